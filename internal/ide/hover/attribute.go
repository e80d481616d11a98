package hover

import (
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/explain"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/navigate"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// What fits a hover.
const (
	maxDescription = 200 // characters
	maxValue       = 80  // characters of one value or type
	maxColumn      = 60  // characters to which a column is padded
	maxValues      = 8
	maxClauses     = 5 // validators or plan modifiers
	maxSharers     = 2
)

// attributePage explains the first target, and mentions the others. An editor shows only the top of a long hover,
// so what holds of every attribute comes last.
func attributePage(r *analysis.Report, targets []navigate.Target, trail explain.Trail) (p page) {
	t, a := targets[0], targets[0].Attribute
	p.add(code(t.String()) + " · " + typeOf(a) + " · " + role(t))
	p.add(description(a, maxDescription))
	rejection := rejectionItem(t)
	items := []string{rejection, item("Deprecated", text(shorten(a.Deprecation.Value, maxDescription)))}
	if rejection == "" {
		items = append(items, planItems(t, r.Snapshot.FrameworkVersion)...)
	}
	p.add(slices.Concat(items, combinationItems(t, rejection == ""), settingItems(t))...)
	if rejection == "" && t.IsCurrent() && t.Type.Kind == schemaindex.Resource && a.Nesting == schemaindex.SetNested && a.Configurable().IsTrue() {
		p = append(p, setDiff(a)...)
	}
	p.add(trail.Line())
	p.add(sharers(targets))
	p.add(flagTable(t)...)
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
	case lifecycle.FlagsFlaw(a) != "":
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

// rejectionItem says why the target's schema cannot load, and so has no plan. It names the target's own flaw, or else the first.
func rejectionItem(t navigate.Target) string {
	if _, prior := t.PriorVersion(); prior {
		return ""
	}
	const consequence = ", so the schema cannot load and nothing is planned"
	if !t.Attribute.IsRoot() {
		if flaw := lifecycle.FlawOf(t.Type, t.Attribute); flaw != "" {
			return item("Invalid", code(t.Attribute.Name)+" "+string(flaw)+consequence)
		}
	}
	if a := lifecycle.FirstFlawed(t.Type); a != nil {
		return item("Invalid schema", code(a.Path())+located(a.Key)+" "+string(lifecycle.FlawOf(t.Type, a))+consequence)
	}
	return ""
}

func settingItems(t navigate.Target) []string {
	a := t.Attribute
	items := []string{
		item("Default", defaultValue(a)),
		item("Plan modifiers", describeAll(a.Modifiers, func(c *schemaindex.Call) string { return ownModifier(a, c) })),
		item("Plan modifiers of each element", describeAll(a.ElementModifiers, modifier)),
		item("Validators", describeAll(withoutRelations(a.Validators), validator)),
		item("Validators of each element", describeAll(a.ElementValidators, validator)),
		item("Sensitive", when(a.Sensitive.IsTrue(), "hidden in Terraform's output")),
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
