package hover

import (
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/explain"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/navigate"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// What fits a hover.
const (
	maxDescription = 200 // characters
	maxValue       = 80  // characters of one value or type
	maxColumn      = 60  // characters to which a column is padded
	maxValues      = 10
	maxSharers     = 2
)

// attributePage explains the first target, which the source names at a span, and mentions the others.
func attributePage(r *analysis.Report, targets []navigate.Target, at workspace.Span, trail explain.Trail) (p page) {
	t, a := targets[0], targets[0].Attribute
	p.add(code(t.String()) + " · " + typeOf(a) + " · " + role(t))
	if at != a.Key && !a.Literal.Contains(at) {
		p.add(text(shorten(navigate.Description(a), maxDescription)))
	}
	p.add(slices.Concat([]string{item("Invalid", invalidFlags(t))}, planItems(t, r.Snapshot.FrameworkVersion), settingItems(t))...)
	p.add(trail.Line())
	p.add(sharers(targets))
	p.add(flagTable(t)...)
	if t.IsCurrent() && t.Type.Kind == schemaindex.Resource && a.Nesting == schemaindex.SetNested && a.Configurable().IsTrue() {
		p = append(p, setDiff(a)...)
	}
	return p
}

func typeOf(a *schemaindex.Attribute) string {
	name := navigate.TypeName(a)
	if full := a.Type.String(); a.Nesting == schemaindex.NotNested && len(full) <= maxValue {
		name = full
	}
	switch {
	case a.Type == nil:
		return "type undetermined"
	case a.Type.Custom != nil && a.Type.Custom.Value.Name != "":
		value := a.Type.Custom.Value
		return code(name) + " as " + code(workspace.AssumedName(value.Package)+"."+value.Name)
	}
	return code(name)
}

// role says whether a configuration can set it.
func role(t navigate.Target) string {
	a := t.Attribute
	if version, prior := t.PriorVersion(); prior {
		return fmt.Sprintf("**in the schema of version %d**, which only a state upgrader reads", version)
	}
	switch configurable := a.Configurable(); {
	case t.InIdentity():
		return "**part of the resource's identity**, " + navigate.Flags(a)
	case a.Block:
		return "**block**"
	case invalidFlags(t) != "":
		return "**invalid flags**"
	case configurable.IsFalse() && (a.Required.IsTrue() || a.Optional.IsTrue()):
		return "**attribute only**, since a configuration cannot set " + code(a.Parent.Path())
	case configurable.IsFalse():
		return "**attribute only**: a configuration cannot set it"
	case a.Required.IsTrue():
		return "**required argument**"
	case a.Optional.IsTrue():
		return "**optional argument**" + when(a.Computed.IsTrue(), ", computed when unset")
	}
	return "**flags undetermined**"
}

func invalidFlags(t navigate.Target) string {
	switch a := t.Attribute; {
	case a.Block || !t.IsCurrent():
	case a.Required.IsTrue() && a.Optional.IsTrue():
		return "it is both Required and Optional, so the provider will not load"
	case a.Required.IsTrue() && a.Computed.IsTrue():
		return "it is both Required and Computed, so the provider will not load"
	case a.Required.IsFalse() && a.Optional.IsFalse() && a.Computed.IsFalse():
		return "it has no flag that says who sets it, so the provider will not load"
	}
	return ""
}

func settingItems(t navigate.Target) []string {
	a := t.Attribute
	items := []string{
		item("Default", defaultValue(a)),
		item("Plan modifiers", describeAll(a.Modifiers, func(c *schemaindex.Call) string { return ownModifier(a, c) })),
		item("Plan modifiers of each element", describeAll(a.ElementModifiers, modifier)),
		item("Validators", describeAll(validatorsOf(t), validator)),
		item("Validators of each element", describeAll(a.ElementValidators, validator)),
		item("Sensitive", when(a.Sensitive.IsTrue(), "hidden in Terraform's output")),
		item("Deprecated", text(shorten(a.Deprecation.Value, maxDescription))),
	}
	if a.Gap != nil {
		items = append(items, item("Undetermined", cause(*a.Gap)))
	}
	for _, gap := range t.Type.Schema.Gaps {
		if gap.Attribute == a && gap.Children {
			return append(items, item("May have more attributes", cause(gap)))
		}
	}
	return items
}

// cause points at the code that stopped the evaluator.
func cause(gap schemaindex.Gap) string {
	return text(shorten(gap.Reason, maxDescription)) + located(gap.Span)
}

// sharers names the other targets, with their flags where those differ from the first one's.
func sharers(targets []navigate.Target) string {
	if len(targets) < 2 {
		return ""
	}
	others := each(targets[1:], func(t navigate.Target) string {
		if version, prior := t.PriorVersion(); prior {
			return fmt.Sprintf("the prior schema of version %d", version) + when(t.Type != targets[0].Type, " of "+code(t.Type.Address()))
		}
		flags := navigate.Flags(t.Attribute)
		return code(t.String()) + when(flags != navigate.Flags(targets[0].Attribute), " ("+flags+")")
	})
	return "Shared with " + enumerate(others, "and", maxSharers) + "."
}

// flagTable lists the combinations that the kind of schema allows, and marks the attribute's own.
func flagTable(t navigate.Target) []string {
	a, kind := t.Attribute, t.Type.Kind
	if a.Block || !t.IsCurrent() {
		return nil
	}
	computes := kind == schemaindex.Resource || kind == schemaindex.DataSource || kind == schemaindex.Ephemeral
	rows := [][]string{{"", "Flags", "Configuration", "When unset"}}
	for _, c := range []struct {
		required, optional, computed bool
		cells                        [3]string
	}{
		{true, false, false, [...]string{"Required", "must set it", "an error"}},
		{false, true, false, [...]string{"Optional", "may set it", "null"}},
		{false, true, true, [...]string{"Optional + Computed", "may set it", "provider sets it"}},
		{false, false, true, [...]string{"Computed", "cannot set it", "provider sets it"}},
	} {
		switch of := schemaindex.FactOf; {
		case a.Required == of(c.required) && a.Optional == of(c.optional) && a.Computed == of(c.computed):
			rows = append(rows, []string{"→", "**" + c.cells[0] + "**", c.cells[1], c.cells[2]})
		case computes || !c.computed:
			rows = append(rows, append([]string{""}, c.cells[:]...))
		}
	}
	return table(spaced(rows))
}
