package runner

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/trigger"
)

// This file turns a run's conditions into those of a search for a trigger.

// A reading says which configuration a run is given, and where it also has the state that the step Before left.
type reading struct {
	*trigger.Search
	run      *Run
	step     trigger.Step
	hasState cond.Cond
	pending  bool // the pending values are not known yet
}

func (r reading) where(kind trigger.Kind, step trigger.Step, a *schemaindex.Attribute) cond.Cond {
	return r.Where(trigger.Fact{Kind: kind, Step: step, Attribute: a})
}

// chosen has the questions that a case answers.
var chosen = []lifecycle.Question{
	lifecycle.IsUnset, lifecycle.IsPending, lifecycle.IsEmpty, lifecycle.IsEdited, lifecycle.IsAdded,
	lifecycle.WasNull, lifecycle.WasEmpty, lifecycle.ProposalDiffers,
}

// IsChosen reports whether it is for the configuration to decide an atom.
func IsChosen(atom cond.Atom) bool {
	if about, ok := atom.About.(fact); ok {
		return slices.Contains(chosen, about.question) && about.attribute.Configurable().IsTrue()
	}
	_, _, compares := interp.Comparison(atom)
	in := contentOf(atom)
	return compares && in != nil && in.Attribute.Configurable().IsTrue()
}

// contentOf returns the input whose own string, number or bool an atom tests, or nil.
func contentOf(atom cond.Atom) *Input { return inputWithContent(atom.About) }

// inputWithContent returns the input whose own string, number or bool a value is, or nil.
func inputWithContent(v any) *Input {
	u, ok := v.(*interp.Undetermined)
	if !ok {
		return nil
	}
	in, _ := u.Tag.(*Input)
	return in
}

// translate returns where the configuration lets a condition of the machine's hold.
func (r reading) translate(a *Analysis, c cond.Cond) cond.Cond {
	c = a.Forget(c, func(atom cond.Atom) bool { return !IsChosen(atom) })
	meanings := map[cond.Atom]cond.Cond{}
	translated := r.Import(&a.Space, c, func(atom cond.Atom) cond.Cond {
		if _, ok := meanings[atom]; !ok {
			meanings[atom] = r.meaning(atom)
		}
		return meanings[atom]
	})
	return r.Forget(translated, cond.Opaque.Has)
}

func (r reading) meaning(atom cond.Atom) cond.Cond {
	about, isFact := atom.About.(fact)
	if !isFact {
		return r.comparison(atom)
	}
	a := about.attribute
	changes := cond.False
	if r.step == trigger.After {
		changes = r.hasState
	}
	switch q := about.question; {
	case q == lifecycle.IsUnset && a.IsRoot():
		return r.And(cond.Of(r.pending), r.where(trigger.Destroys, 0, nil))
	case q == lifecycle.IsUnset && about.element:
		return r.where(trigger.ElementIsNull, r.step, a)
	case q == lifecycle.IsUnset:
		return r.onlyWhere(r.Reaches(r.step, a), r.where(trigger.IsSet, r.step, a).Not())
	case q == lifecycle.IsPending && about.element:
		return r.And(cond.Of(r.pending), r.where(trigger.ElementIsPending, r.step, a))
	case q == lifecycle.IsPending:
		return r.And(cond.Of(r.pending), r.where(trigger.IsPending, r.step, a))
	case q == lifecycle.IsEmpty:
		return r.unlessProviderFills(r.step, a, r.where(trigger.IsEmpty, r.step, a))
	case q == lifecycle.WasEmpty:
		return r.unlessProviderFills(trigger.Before, a, r.where(trigger.IsEmpty, trigger.Before, a))
	case q == lifecycle.WasNull:
		return r.Or(r.hasState.Not(), r.unlessProviderFills(trigger.Before, a, r.where(trigger.IsSet, trigger.Before, a).Not()))
	case q == lifecycle.IsAdded:
		return r.And(changes, r.where(trigger.IsAdded, 0, a))
	}
	return r.And(changes, r.where(trigger.IsEdited, 0, a))
}

func (r reading) comparison(atom cond.Atom) cond.Cond {
	in, step := contentOf(atom), r.step
	if in.Source == State {
		step = trigger.Before
	}
	op, operand, _ := interp.Comparison(atom)
	return r.unlessProviderFills(step, in.Attribute, r.Where(trigger.Fact{Kind: trigger.Compares, Step: step, Attribute: in.Attribute, Op: op, Operand: operand}))
}

// unlessProviderFills returns a condition on a value, and leaves it open where the configuration has no say in that.
func (r reading) unlessProviderFills(step trigger.Step, a *schemaindex.Attribute, c cond.Cond) cond.Cond {
	configured := r.Reaches(step, a)
	if !a.IsRoot() && !a.Computed.IsFalse() {
		configured = r.And(configured, r.where(trigger.IsSet, step, a))
	}
	return r.onlyWhere(configured, c)
}

// onlyWhere returns a condition where it has a meaning, and leaves it open elsewhere. That doubles a formula for each
// attribute that it counts, so it is not done for the cases in which the run's call is not made anyway.
func (r reading) onlyWhere(meaningful, c cond.Cond) cond.Cond {
	if meaningful == cond.True || r.Implies(r.isCalled(), meaningful) {
		return c
	}
	return r.If(meaningful, c, r.NewAtom(cond.Atom{Class: cond.Opaque}))
}

// isCalled returns where the framework calls the run's validator or modifier at all.
func (r reading) isCalled() cond.Cond {
	run := r.run
	if run.Owner == nil {
		return cond.True
	}
	called := r.Reaches(r.step, run.Owner)
	if run.element {
		called = r.All(called, r.where(trigger.IsSet, r.step, run.Owner), r.where(trigger.IsEmpty, r.step, run.Owner).Not())
	}
	return called
}

// goal returns the cases in which Terraform makes a run's call, and a condition of the run's can hold.
func (r *Run) goal(s *trigger.Search, c cond.Cond) cond.Cond {
	read := reading{Search: s, run: r, step: trigger.After, pending: true}
	updates, destroys := read.where(trigger.Updates, 0, nil), read.where(trigger.Destroys, 0, nil)
	edited := read.where(trigger.IsEdited, 0, r.a.typ.Schema.Root)
	called := s.And(updates.Not(), destroys.Not())
	switch {
	case r.Phase == Planning:
		read.hasState, called = updates, s.Or(destroys.Not(), s.And(updates, edited.Not()))
	case r.Phase == Updating:
		read.hasState, called = cond.True, s.All(updates, edited, destroys.Not())
	case r.Phase == Reading && r.prior == nil:
		read.hasState, called = cond.True, s.All(updates, edited.Not(), destroys.Not())
	case r.Phase == Upgrading:
		read.hasState = cond.True
		called = s.And(called, s.Where(r.adoptionFact()))
	}
	return s.All(read.translate(r.a, c), called, read.isCalled())
}

// demands returns what a case must be like for a stage to let it pass. The condition that a long method succeeds may
// have been given up, while that of each of its errors is still exact.
func (st stage) demands(s *trigger.Search) (demands []cond.Cond) {
	r := st.run
	read := reading{Search: s, run: r, step: st.step, hasState: cond.Of(st.hasState)}
	demand := func(passes cond.Cond) {
		called := read.isCalled()
		if st.step == trigger.Before {
			called = s.And(called, read.where(trigger.Updates, 0, nil))
		}
		if allowed := read.translate(r.a, passes); allowed != cond.False { // a stage that lets nothing pass is for a replay to explain
			demands = append(demands, s.Or(called.Not(), allowed))
		}
	}
	if r.exhausted || r.onChange || interp.StructOf(r.response) == nil {
		return nil
	}
	exact := r.a.WithOwnBudget(func() { demand(r.Succeeds()) }) && !r.Approximate
	if r.Phase == Creating {
		r.a.WithOwnBudget(func() { demand(r.isAccepted()) })
	}
	if exact {
		return demands
	}
	r.a.WithOwnBudget(func() {
		for _, raised := range r.ownErrors() {
			demand(raised.Not())
		}
	})
	return demands
}
