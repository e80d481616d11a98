package flow

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// This file follows a Computed attribute through the provider's own modifiers and ModifyPlan, for the update of a replay.

// A plannedAs says what the plan has so far for an attribute that is not configured.
type plannedAs uint8

const (
	asAnything plannedAs = iota
	asUnknown
	asStored
	asUnknownOrStored
)

// CodeKeeps is that the provider's own modifiers and ModifyPlan certainly plan the stored value of a top-level attribute,
// or leave it so. Only a replay of Update can tell, since it has the configuration to run them on.
func CodeKeeps(attr *schemaindex.Attribute) Circumstance {
	return question(func(update *Method) cond.Cond {
		if !attr.Parent.IsRoot() || attr.Gap != nil || attr.Modifiers.Open {
			return cond.False
		}
		if !update.run.IsReplay() {
			return cond.True
		}
		a, planned := update.analysis, asUnknown
		for _, c := range attr.Modifiers.List {
			switch {
			case planned == asAnything:
			case c.Effect&schemaindex.MayChangePlan != 0:
				planned = update.beside(a.Modifier(attr, c)).plans(attr, planned)
			case c.Effect&schemaindex.UnknownIfChanged != 0:
				planned = asUnknownOrStored
			case c.Effect&schemaindex.Keeping != 0:
				planned = asStored
			}
		}
		if attr.ModifyPlan.IsValid() {
			planned = update.beside(a.ModifyPlan).plans(attr, planned)
		}
		return cond.Of(planned == asStored)
	})
}

// beside returns another method, as it runs on what a replay was given. It is nil if that was too complex.
func (m *Method) beside(other *Method) *Method {
	if other == nil {
		return nil
	}
	if run := m.run.Beside(other.run); run != nil {
		return m.analysis.replayed(run)
	}
	return nil
}

// plans returns what a method makes of the planned value of an attribute that has a stored one.
func (m *Method) plans(attr *schemaindex.Attribute, given plannedAs) plannedAs {
	if m == nil || m.Approximate || given != asUnknown && given != asStored {
		return asAnything
	}
	input := Kept(attr)
	if given == asUnknown {
		input = m.Input(Plan, attr).IsUnknown()
	}
	var all []plannedAs
	for _, v := range m.Given(input, Not(m.Input(State, attr).IsNull())).Values(attr) {
		switch {
		case v.From(State):
			all = append(all, asStored)
		case v.From(Plan):
			all = append(all, given)
		case v.AlwaysUnknown():
			all = append(all, asUnknown)
		default:
			return asAnything
		}
	}
	switch all = slices.Compact(all); len(all) {
	case 0:
		return asAnything
	case 1:
		return all[0]
	}
	return asUnknownOrStored
}

// CopiesState reports whether one of the provider's own modifiers, or ModifyPlan, may plan an attribute's stored value.
func (a *Analysis) CopiesState(attr *schemaindex.Attribute) bool {
	return slices.ContainsFunc(a.Methods(Planning), func(m *Method) bool { return m.CopiesState(attr) })
}

// CopiesState reports whether a method that plans may put an attribute's stored value in the plan. One that is nil does not.
func (m *Method) CopiesState(attr *schemaindex.Attribute) bool {
	return m != nil && slices.ContainsFunc(m.leftIn(attr), func(v Value) bool { return v.From(State) })
}

// Watched returns the arguments whose change a modifier answers by making its attribute unknown.
func (a *Analysis) Watched(attr *schemaindex.Attribute, c *schemaindex.Call) []*schemaindex.Attribute {
	m := a.Modifier(attr, c)
	if m == nil || c.Effect&schemaindex.UnknownIfChanged != 0 {
		return c.Watched()
	}
	return m.Given(AnyOf(where(m.leftIn(attr), func(v Value) bool { return v.IsOwn() && v.AlwaysUnknown() })...)).Compared()
}
