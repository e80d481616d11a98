package runner

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// This file says what is free to vary in each phase. Package lifecycle works out the plan from that.

// A fact is an atom about one attribute, which its inputs share.
type fact struct {
	question  lifecycle.Question
	attribute *schemaindex.Attribute
	element   bool
}

// A draft is where a run's inputs are worked out. The lifecycle asks about more than the code goes on to test, and the
// machine's formulas stay small only if each atom is made when the code first depends on it. So the conditions in this
// file belong to a space of their own, until [Run.reveal] brings one over.
type draft struct {
	cond.Space
	model    *lifecycle.Model
	atoms    map[fact]cond.Cond
	revealed map[cond.Cond]cond.Cond
}

func newDraft(r *Run) *draft {
	d := &draft{atoms: map[fact]cond.Cond{}, revealed: map[cond.Cond]cond.Cond{}}
	d.Budget = Budget.Conditions
	d.model = lifecycle.NewModel(&d.Space, runFacts{r}, r.a.View.FrameworkVersion())
	if r.Phase == Planning && r.call != nil {
		d.model.StopAt(func(owner *schemaindex.Attribute, c *schemaindex.Call) bool {
			return owner == r.Owner && c.Span.FirstLine() == r.Span
		})
	}
	return d
}

// ask returns the atom for a fact about the input's attribute, unless a replay has decided it.
func (in *Input) ask(q lifecycle.Question, class cond.Class) cond.Cond {
	if answer := in.run.moment.answer(q, in); answer != schemaindex.Undetermined {
		return cond.Of(answer.IsTrue())
	}
	if in.run.moment != nil {
		class = cond.Opaque // the configuration has had its say
	}
	d, key := in.run.draft, fact{q, in.Attribute, in.Element}
	if _, ok := d.atoms[key]; !ok {
		d.atoms[key] = d.NewAtom(cond.Atom{Class: class, About: key})
	}
	return d.atoms[key]
}

// reveal turns a condition of the draft's into one of the machine's.
func (r *Run) reveal(drafted cond.Cond) cond.Cond {
	c, ok := r.draft.revealed[drafted]
	if !ok {
		c = r.a.Space.Import(&r.draft.Space, drafted, func(atom cond.Atom) cond.Cond {
			key, _ := atom.About.(fact)
			if _, ok := r.facts[key]; !ok {
				r.facts[key] = r.a.NewAtom(atom)
			}
			return r.facts[key]
		})
		r.draft.revealed[drafted] = c
	}
	return c
}

// runFacts answers the lifecycle's questions with the atoms of a run.
type runFacts struct{ *Run }

// Ask implements lifecycle.Facts.
func (r runFacts) Ask(q lifecycle.Question, attribute *schemaindex.Attribute) cond.Cond {
	in := r.Input(Config, attribute)
	switch q {
	case lifecycle.Creating:
		return r.draft.Or(cond.Of(r.Phase == Creating), r.Input(State, attribute).absent())
	case lifecycle.IsUnset:
		return in.unset()
	case lifecycle.IsPending:
		return in.pending()
	case lifecycle.WasNull:
		return in.storedNull()
	case lifecycle.IsEdited:
		return in.edited()
	case lifecycle.IsAdded:
		return r.draft.And(in.edited(), in.ask(q, cond.Opaque))
	case lifecycle.CodeActs:
		return cond.True
	case lifecycle.CodeSuppresses:
		return cond.False // the atom for an edit stands for those that reach the plan
	}
	return in.ask(q, cond.Opaque)
}

// Summarize implements lifecycle.Facts. Only a replay derives, since the formulas of a run on all paths must stay small.
func (r runFacts) Summarize(q lifecycle.Question, attribute *schemaindex.Attribute, derive func() cond.Cond) cond.Cond {
	in := r.Input(Config, attribute)
	switch {
	case q == lifecycle.ProposalDiffers && r.Phase == Updating && r.a.updates.IsTrue():
		return cond.True
	case q == lifecycle.Filled:
		return cond.True // the state seldom has null for all that is computed
	case q == lifecycle.Unmatched && r.Phase == Planning:
		return cond.True
	case q == lifecycle.EditedWithin || q == lifecycle.Unmatched:
		return r.draft.Or(in.edited(), in.pending())
	case q == lifecycle.Defaulted && r.moment != nil:
		return derive()
	}
	return in.ask(q, cond.Opaque)
}

// above reports whether the input holds the attribute whose validator or modifier is running, and so is there.
func (in *Input) above() bool {
	r := in.run
	return r.Owner.Within(in.Attribute) && (r.Owner != in.Attribute || r.element && !in.Element) && in.Source != State
}

// isEarly reports whether Terraform makes the call before the whole configuration is known. It does so to validate,
// to plan, and to configure the provider.
func (r *Run) isEarly() bool {
	return r.Phase == Validating || r.Phase == Planning || r.a.typ.Kind == schemaindex.ProviderBlock
}

func (in *Input) pending() cond.Cond {
	a := in.Attribute
	switch {
	case !in.run.isEarly(), a.IsRoot(), in.above(), !a.Configurable().IsTrue():
		return cond.False
	case a.Block && a.Nesting == schemaindex.SingleNested, in.Element && a.NeedsEachElement():
		return cond.False
	}
	return in.ask(lifecycle.IsPending, cond.Input)
}

func (in *Input) unset() cond.Cond {
	a := in.Attribute
	switch configurable := a.Configurable(); {
	case in.Element && in.run.moment != nil:
		return in.ask(lifecycle.IsUnset, cond.Input)
	case a.IsRoot(), in.Element, in.above():
		return cond.False
	case configurable.IsFalse():
		return cond.True
	case configurable == schemaindex.Undetermined:
		return in.ask(lifecycle.IsUnset, cond.Opaque)
	case a.MustBeSet():
		return cond.False
	}
	return in.run.draft.And(in.pending().Not(), in.ask(lifecycle.IsUnset, in.freedom()))
}

// freedom says whether a configuration is free to set the attribute or not. Validation that the provider has
// written itself may forbid one of the two.
func (in *Input) freedom() cond.Class {
	if in.run.Phase != Validating && (in.run.a.strict || in.run.a.demanded[in.Attribute]) {
		return cond.Opaque
	}
	return cond.Input
}

// edited returns where the configuration differs from the state, at or below the attribute.
func (in *Input) edited() cond.Cond {
	a, r := in.Attribute, in.run
	if r.Phase == Creating || in.fixed() {
		return cond.False
	}
	if r.Phase == Updating && a.IsRoot() {
		return cond.True // or Terraform would not call it
	}
	parent, class := cond.True, cond.Opaque
	if !a.IsRoot() && !a.Parent.IsRoot() {
		parent = r.Input(Config, a.Parent).edited()
	}
	if r.a.InPlace(a).IsTrue() {
		class = cond.Input
	}
	return r.draft.And(parent, in.ask(lifecycle.IsEdited, class))
}

// fixed reports whether the run is an update, which no change to the argument leads to.
func (in *Input) fixed() bool {
	a := in.Attribute
	return in.run.Phase == Updating && a.Configurable().IsTrue() && in.run.a.InPlace(a).IsFalse()
}

// absent returns where there is no plan, for a destroy, or no state, for a create.
func (in *Input) absent() cond.Cond {
	r := in.run
	if r.Phase != Planning {
		return cond.False
	}
	destroying := cond.False
	if r.Owner == nil {
		destroying = in.ask(lifecycle.IsUnset, cond.Input)
	}
	if in.Source == State {
		return r.draft.And(destroying.Not(), in.ask(lifecycle.WasNull, cond.Input))
	}
	return destroying
}

func (in *Input) storedNull() cond.Cond {
	a, r := in.Attribute, in.run
	creating := cond.False
	if r.Owner == a {
		creating = r.Input(State, r.a.typ.Schema.Root).absent()
	}
	switch {
	case r.Phase == Creating:
		return cond.True
	case a.Required.IsTrue() && r.Owner == nil:
		return cond.False
	case a.Computed.IsFalse() && in.fixed():
		return in.unset()
	case a.Computed.IsFalse() && a.Configurable().IsTrue() && !a.Required.IsTrue():
		return r.draft.Or(creating, in.ask(lifecycle.WasNull, in.freedom()))
	}
	return r.draft.Or(creating, in.ask(lifecycle.WasNull, cond.Opaque))
}

// Empty returns where a collection that is neither null nor unknown has no elements.
func (in *Input) Empty() cond.Cond {
	a := in.Attribute
	if a.Block || in.above() || in.run.Phase != Validating && RejectsEmpty(a) {
		return cond.False // the framework turns no blocks into null
	}
	class := cond.Opaque
	if a.Configurable().IsTrue() {
		class = cond.Input
	}
	if in.Source == State {
		return in.run.reveal(in.ask(lifecycle.WasEmpty, class))
	}
	return in.run.reveal(in.ask(lifecycle.IsEmpty, class))
}

// RejectsEmpty reports whether a validator of the framework's refuses an empty value, or has a minimum that may.
func RejectsEmpty(a *schemaindex.Attribute) bool {
	return a.MayBeEmpty().IsFalse() || slices.ContainsFunc(a.Constraints(), func(c schemaindex.Constraint) bool {
		return c.Least != nil && c.Least.Value == nil
	})
}
