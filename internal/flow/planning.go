package flow

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// This file tells what the provider's own plan modifiers and ModifyPlan make of a plan.

// What is being planned.
var (
	// Destroying is that there is no plan, since the resource is to be destroyed.
	Destroying Circumstance = question(func(m *Method) cond.Cond { return m.run.Input(Plan, m.analysis.typ.Schema.Root).Null() })
	// Stateless is that there is no state, since the resource is to be created.
	Stateless Circumstance = question(func(m *Method) cond.Cond { return m.run.Input(State, m.analysis.typ.Schema.Root).Null() })
	// Unedited is that the resource exists, and its configuration is the one that was applied.
	Unedited Circumstance = question(func(m *Method) cond.Cond {
		root := m.analysis.typ.Schema.Root
		return m.logic().All(m.run.Input(State, root).Null().Not(), Destroying.in(m).Not(), m.run.Input(Plan, root).Changed().Not())
	})
)

// Replanned yields each value that a plan modifier or ModifyPlan may put in the place of the planned one.
func (a *Analysis) Replanned(yield func(*Method, Value) bool) {
	for _, m := range a.Methods(Planning) {
		for _, v := range m.Left() {
			if !v.Attribute.IsRoot() && !v.Element && !v.Undetermined() && !v.Echoes(Plan) && !yield(m, v) {
				return
			}
		}
	}
}

// Modifier returns the method of one of the provider's own plan modifiers, or nil if it was not run.
func (a *Analysis) Modifier(owner *schemaindex.Attribute, c *schemaindex.Call) *Method {
	i := slices.IndexFunc(a.methods, func(m *Method) bool { return m.Phase == Planning && m.Owner == owner && m.Span == c.Span.FirstLine() })
	if i < 0 {
		return nil
	}
	return a.methods[i]
}

// HasLastWord reports whether nothing that runs after a modifier, or after ModifyPlan, may change what it plans for an attribute.
func (m *Method) HasLastWord(attr *schemaindex.Attribute) bool {
	if m.Owner == nil {
		return true
	}
	const changes = schemaindex.MayChangePlan | schemaindex.Keeping | schemaindex.UnknownIfChanged
	return !attr.InLineage(func(at *schemaindex.Attribute) bool {
		later := at.Modifiers.List
		if at == m.Owner {
			later = later[1+slices.IndexFunc(later, func(c *schemaindex.Call) bool { return c.Span.FirstLine() == m.Span }):]
		}
		return at.ModifyPlan.IsValid() || at.Within(m.Owner) && (at.Modifiers.Open || schemaindex.Calls{List: later}.With(changes) != nil)
	})
}

// DiffersFrom is that the method's own string, number or bool is not the one that a source has for its attribute.
func (v Value) DiffersFrom(source Source) Circumstance {
	return v.wherever(func(v Value) cond.Cond {
		logic := v.Method.logic()
		return logic.And(v.outcome.When, logic.Equal(v.content(), v.Method.run.Input(source, v.Attribute).Content()).Not())
	})
}

// HasBlank is that the configuration or the state has "" or 0 for an attribute.
func HasBlank(attr *schemaindex.Attribute) Circumstance {
	return question(func(m *Method) cond.Cond {
		if attr.Type == nil || attr.Type.Kind.HasParts() || attr.Type.Kind == schemaindex.Bool {
			return cond.False
		}
		var blank any = int64(0)
		if attr.Type.Kind == schemaindex.String {
			blank = ""
		}
		logic, stored := m.logic(), m.run.Input(State, attr)
		return logic.Or(Is(attr, blank).in(m), logic.All(Stateless.in(m).Not(), stored.Null().Not(), logic.Equal(stored.Content(), interp.FromGo(blank, nil))))
	})
}

// BlankIsConfigured is what a mistake rests on that no other value shows.
var BlankIsConfigured = usually(`somebody sets the argument to "" or 0`)

// Literal returns the string, number or bool that the method's own value always holds, in the form of
// [schemaindex.Arg.Value]. It is nil for any other value.
func (v Value) Literal() any {
	if !v.IsConstant() || v.AlwaysNull() || v.Kind().HasParts() {
		return nil
	}
	return interp.AsGo(v.content())
}

// AlwaysUnknown reports whether the value is unknown whatever the path.
func (v Value) AlwaysUnknown() bool {
	return !v.Undetermined() && v.outcome.Value.Unknown() == cond.True
}

// IsRandom reports whether what [Origin.HasClock] finds is a random value, and not the time.
func (o Origin) IsRandom() bool { return o.HasClock() && o.method.logic().Clock(o.taint).Pkg != "time" }

// MayForce reports whether a replay has a chance to show that the configuration alone brings the circumstances about.
// Unlike [Scenario.Forces], it allows for tests of the arguments that only their values decide.
func (s Scenario) MayForce(all ...Circumstance) bool {
	m := s.method
	beyondControl := func(atom cond.Atom) bool {
		u, undetermined := atom.About.(*interp.Undetermined)
		ofArguments := undetermined && m.isInternal(atom) && len(m.origin(u.Taint).Inputs()) > 0
		return atom.Class != cond.Input && !ofArguments && !runner.IsChosen(atom)
	}
	return m.logic().CanForce(AllOf(all...).in(m), s.paths(), beyondControl)
}

// What a plan that is made from the time rests on.
var (
	TimePasses     = usually("the time has changed between the plan and the apply")
	DeadlinePasses = perhaps("the moment that the time is compared with falls between the plan and the apply")
)

// UpdateIsInPlace is what a mistake in Update rests on, if code that is not understood may keep it from being called.
var UpdateIsInPlace = usually("the provider's own code does not make the change a replacement")

// ObjectVanishes is what a removal in Update rests on, if the API's answer decides it.
var ObjectVanishes = perhaps("the object is deleted between the refresh and the apply")

// Compared returns the top-level arguments whose plan is compared with their state on the way into the scenario.
func (s Scenario) Compared() []*schemaindex.Attribute { return s.method.logic().Compared(s.paths()) }

// TrustsValidation reports whether a replayed verdict takes validation that was not understood to accept its trigger.
func (v Verdict) TrustsValidation() bool { return slices.Contains(v.assumed, validationAccepts) }

// DependsOnOthers reports whether a top-level attribute that does not hold the given one helps to decide the scenario.
func (s Scenario) DependsOnOthers(attr *schemaindex.Attribute) bool {
	return slices.ContainsFunc(s.method.analysis.typ.Schema.Root.Children, func(other *schemaindex.Attribute) bool {
		return !attr.Within(other) && s.DependsOn(other)
	})
}
