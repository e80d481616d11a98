package hover

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/ide/navigate"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

const unknown = "*known after apply*"

// planItems says what the plan holds for an attribute of a schema that loads.
func planItems(t navigate.Target, frameworkVersion string) []string {
	a := t.Attribute
	flagsKnown := a.Required != schemaindex.Undetermined && a.Optional != schemaindex.Undetermined && a.Computed != schemaindex.Undetermined
	if !t.IsCurrent() || !flagsKnown {
		return nil
	}
	if t.Type.Kind != schemaindex.Resource {
		return []string{withoutPlan(t)}
	}
	return newPlan(t.Type, a, frameworkVersion).items()
}

func (p *plan) items() []string {
	onCreate, onUpdate := p.onCreate(), p.onUpdate()
	values := item("On create", onCreate) + "\n" + item("On update", onUpdate)
	if onCreate == onUpdate {
		values = item("On create and update", onCreate)
	}
	return []string{
		values,
		item("Inside a computed parent", p.underUnsetParent()),
		item("Replacement", p.replacement()),
		item("The plan may differ", p.doubts()),
	}
}

// withoutPlan serves the kinds that have no state to compare with.
func withoutPlan(t navigate.Target) string {
	a := t.Attribute
	switch t.Type.Kind {
	case schemaindex.DataSource:
		return item("On read", configuredOr(a, when(a.Computed.IsTrue(), "what `Read` returns"))+
			when(a.Computed.IsTrue(), " ("+unknown+" if the read must wait for apply)"))
	case schemaindex.Ephemeral:
		return item("On open", configuredOr(a, when(a.Computed.IsTrue(), "what `Open` returns"))+"; never stored in a plan or a state")
	}
	return item("Value", configuredOr(a, "")+"; this kind of schema has no planned values or state")
}

// configuredOr completes what an attribute holds when the configuration leaves it out. "" stands for null.
func configuredOr(a *schemaindex.Attribute, unset string) string {
	switch {
	case a.Block:
		return "the configured block" + when(a.IsCollection(), "s")
	case unset != "" && a.Configurable().IsFalse():
		return unset
	case a.Configurable().IsFalse():
		return "its part of " + code(a.Parent.Path())
	case a.Required.IsTrue():
		return "the configured value"
	case unset == "":
		return "the configured value, or null when unset"
	}
	return "the configured value; when unset, " + unset
}

func (p *plan) onCreate() string {
	configured := p.configured(creating)
	switch {
	case p.WriteOnly.IsTrue() && configured == lifecycle.Null:
		return "null: a write-only value is only in the configuration, never in the plan or the state"
	case p.holder() != nil:
		return p.partOf(p.holder(), p.unset(creating, lifecycle.AsApplied))
	case p.MustBeSet():
		return configuredOr(p.Attribute, "")
	}
	return configuredOr(p.Attribute, p.words(p.unset(creating, lifecycle.AsApplied)))
}

func (p *plan) onUpdate() string {
	configured := p.configured(updating)
	switch holder := p.holder(); {
	case p.WriteOnly.IsTrue() && configured == lifecycle.Null:
		return "null, so changing it alone plans no update"
	case holder != nil:
		v := p.unset(updating, lifecycle.StoredSame)
		skipped := v == lifecycle.Unknown && len(p.Modifiers.List) > 0 && p.followsParent(holder)
		return p.partOf(holder, v) + when(skipped, "; its own plan modifiers do not run while that is unknown")
	case p.MustBeSet():
		return configuredOr(p.Attribute, "")
	case p.Computed.IsTrue() && !p.HasDefault.IsTrue():
		return configuredOr(p.Attribute, p.computed())
	}
	overridden := p.Configurable().IsTrue() && configured != lifecycle.Configured && p.enclosing(schemaindex.SetNested) != nil
	return configuredOr(p.Attribute, p.words(p.unset(updating, lifecycle.AsApplied))) +
		when(overridden, "; in a set with other computed attributes, the default may also replace a configured value")
}

// words names an unset value, or returns "" for the null of an attribute that is not Computed.
func (p *plan) words(v lifecycle.Value) string {
	switch v {
	case lifecycle.Null:
		return when(p.Computed.IsTrue(), "null")
	case lifecycle.Unknown:
		return unknown
	case lifecycle.Default:
		return "its default"
	case lifecycle.Prior:
		return "its prior value"
	}
	if p.HasDefault.IsTrue() {
		return "its default"
	}
	return "a value that depends on the other attributes" + when(p.enclosing(schemaindex.SetNested) != nil, " of its element")
}

// partOf names a value that comes with a parent which is not configured.
func (p *plan) partOf(parent *schemaindex.Attribute, v lifecycle.Value) string {
	switch {
	case v == lifecycle.Unknown && p.followsParent(parent):
		return unknown + ", with all of " + code(parent.Path())
	case v == lifecycle.Unknown && parent.HasDefault.IsTrue():
		return unknown + ", whatever the default of " + code(parent.Path()) + " has for it"
	case v == lifecycle.Default:
		return "its part of the default of " + code(parent.Path())
	case v == lifecycle.Null:
		return "null"
	case v == lifecycle.Undetermined:
		return "its part of " + code(parent.Path())
	}
	return p.words(v)
}

// followsParent reports whether an unset parent is unknown as a whole in an update.
func (p *plan) followsParent(parent *schemaindex.Attribute) bool {
	return p.resource.Plan(updating.With(parent, lifecycle.Given{Config: lifecycle.Unset, Stored: lifecycle.StoredSame})).Value(parent) == lifecycle.Unknown
}

// holder returns the outermost parent that no configuration can set.
func (p *plan) holder() (outermost *schemaindex.Attribute) {
	for at := range p.Parent.Lineage() {
		if at.Configurable().IsFalse() && at.Computed.IsTrue() {
			outermost = at
		}
	}
	return outermost
}

func (p *plan) underUnsetParent() string {
	for at := range p.Parent.Lineage() {
		if at.Optional.IsTrue() && at.Computed.IsTrue() && p.holder() == nil {
			v := p.unset(updating.With(at, lifecycle.Given{Config: lifecycle.Unset}), lifecycle.StoredSame)
			return "while " + code(at.Path()) + " is unset, an update plans " + p.partOf(at, v)
		}
	}
	return ""
}

// computed is the planned value, in an update, of an unset Computed attribute that has no default.
func (p *plan) computed() string {
	v, ofNull := p.unset(updating, lifecycle.StoredSame), p.unset(updating, lifecycle.StoredNull)
	set, watched := p.enclosing(schemaindex.SetNested), p.watched()
	switch {
	case v == lifecycle.Unknown:
		return unknown + " whenever anything in the resource changes"
	case v != lifecycle.Prior:
		return p.words(v)
	case len(watched) > 0:
		return "its prior value, or " + unknown + " if " + enumerate(watched, "or", maxValues) + " changes"
	case set != nil && p.unset(updating.With(set, elementAdded), lifecycle.AsApplied) == lifecycle.Unknown:
		return "its prior value in an unchanged element of the set, and " + unknown + " in a new or changed one"
	case set != nil:
		return "its prior value in an unchanged element of the set" + p.matching()
	case ofNull == lifecycle.Unknown:
		return "its prior value, or " + unknown + " if that is null" + p.matching()
	}
	return "its prior value" + when(ofNull == lifecycle.Null, p.nullPrior()) + p.matching()
}

// watched names the arguments whose change makes the attribute unknown.
func (p *plan) watched() (names []string) {
	for _, c := range p.Modifiers.List {
		for _, arg := range c.Args {
			if c.Effect&schemaindex.UnknownIfChanged == 0 {
				break
			}
			if arg.Path == nil || arg.Path.Target == nil || p.unknownAfterEdit(arg.Path.Target) {
				names = append(names, value(arg))
			}
		}
	}
	return names
}

func (p *plan) unknownAfterEdit(watched *schemaindex.Attribute) bool {
	leaf := firstArgument(watched)
	return leaf != nil && p.unset(settled.With(leaf, lifecycle.Edit), lifecycle.StoredSame) == lifecycle.Unknown
}

// nullPrior says when a null that is kept comes about.
func (p *plan) nullPrior() string {
	for at := range p.Parent.Lineage() {
		added := settled.With(at, lifecycle.Addition)
		if at.IsCollection() {
			added = settled.With(at, elementAdded)
		} else if at.MustBeSet() {
			continue
		}
		if !p.resource.Plan(added).Forces(at).IsTrue() && p.unset(added, lifecycle.AsApplied) == lifecycle.Null {
			return ", and so **null** when " + when(at.IsCollection(), "an element of ") + code(at.Path()) + " is added"
		}
	}
	return ", even if that is null"
}

// matching says which element a modifier takes a prior value from, where that may be the wrong one.
func (p *plan) matching() string {
	at := p.enclosing(schemaindex.SetNested, schemaindex.ListNested)
	keeps := p.Modifier(schemaindex.KeepsState|schemaindex.KeepsNonNullState) != nil
	return when(keeps && at != nil && !lifecycle.ForcesReplacement(at).IsTrue(), "; elements are matched by position, so one may get another's value")
}

// enclosing returns the nearest parent with one of the nestings, or nil.
func (p *plan) enclosing(nestings ...schemaindex.Nesting) *schemaindex.Attribute {
	for at := range p.Parent.Lineage() {
		if slices.Contains(nestings, at.Nesting) {
			return at
		}
	}
	return nil
}

// doubts names the code that may change the planned value in ways that are not understood.
func (p *plan) doubts() string {
	var causes []string
	inModifyPlan := false
	for at := range p.Lineage() {
		of := when(at != p.Attribute, " on "+code(at.Path()))
		for _, calls := range []schemaindex.Calls{at.Modifiers, at.ElementModifiers} {
			for _, c := range calls.List {
				if c.Effect&schemaindex.MayChangePlan != 0 {
					causes = append(causes, reference(c)+of)
				}
			}
			if calls.Open {
				causes = append(causes, "undetermined plan modifiers"+of+fieldLink(at, "PlanModifiers"))
			}
		}
		if at.HasDefault == schemaindex.Undetermined {
			causes = append(causes, "an undetermined default"+of+fieldLink(at, "Default"))
		}
		if at.ModifyPlan.IsValid() && !inModifyPlan {
			causes, inModifyPlan = append(causes, "`ModifyPlan`"+located(at.ModifyPlan)), true
		}
	}
	return when(len(causes) > 0, enumerate(tally(causes), "or", maxSharers)+" may change it")
}

func fieldLink(a *schemaindex.Attribute, field string) string {
	return located(a.Field(field).Value.Or(a.Literal).Or(a.Key))
}
