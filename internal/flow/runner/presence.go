package runner

import (
	"slices"

	"golang.org/x/mod/semver"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// This file holds the framework's rules for when an input is null or unknown.

// A fact is an atom about one attribute, which its inputs share.
type fact struct {
	question  question
	attribute *schemaindex.Attribute
	element   bool
}

type question uint8

const (
	unset      question = iota // the configuration leaves it out
	pending                    // the configuration gives it a value that is not known yet
	empty                      // the configuration gives it no elements
	changed                    // the plan differs from the state
	storedNull                 // the state has it null
	storedEmpty
	plannedNull    // by code that is not understood
	plannedUnknown // likewise
)

func (in *Input) ask(q question, class cond.Class) cond.Cond {
	key := fact{q, in.Attribute, in.Element}
	c, ok := in.run.facts[key]
	if !ok {
		c = in.run.a.Atom(class, key)
		in.run.facts[key] = c
	}
	return c
}

// above reports whether the input holds the attribute whose validator or modifier is running, and so is there.
func (in *Input) above() bool {
	r := in.run
	return r.Owner.Within(in.Attribute) && (r.Owner != in.Attribute || r.element && !in.Element) && in.Source != State
}

// Pending returns where the configuration gives a value that is not known until apply.
func (in *Input) Pending() cond.Cond {
	a, phase := in.Attribute, in.run.Phase
	switch {
	case phase != Validating && phase != Planning, a.IsRoot(), in.above(), !a.Configurable().IsTrue():
		return cond.False
	case a.Block && a.Nesting == schemaindex.SingleNested, in.Element && a.Nesting != schemaindex.NotNested:
		return cond.False
	}
	return in.ask(pending, cond.Input)
}

// Unset returns where the configuration leaves the attribute null.
func (in *Input) Unset() cond.Cond {
	a := in.Attribute
	switch configurable := a.Configurable(); {
	case a.IsRoot(), in.Element, in.above(), a.Required.IsTrue() && configurable.IsTrue():
		return cond.False
	case configurable.IsFalse():
		return cond.True
	case configurable == schemaindex.Undetermined:
		return in.ask(unset, cond.Opaque)
	case slices.ContainsFunc(a.Validators.List, func(c *schemaindex.Call) bool { return c.Is("IsRequired") }):
		return cond.False
	}
	return in.run.a.And(in.Pending().Not(), in.ask(unset, in.freedom()))
}

// freedom says whether a configuration is free to set the attribute or not. Validation that the provider has
// written itself may forbid one of the two.
func (in *Input) freedom() cond.Class {
	if in.run.Phase != Validating && (in.run.a.strict || in.run.a.demanded[in.Attribute]) {
		return cond.Opaque
	}
	return cond.Input
}

// Changed returns where the plan for the attribute differs from its state.
func (in *Input) Changed() cond.Cond {
	parent := cond.True
	if a := in.Attribute; !a.IsRoot() && !a.Parent.IsRoot() {
		parent = in.run.Input(in.Source, a.Parent).Changed()
	}
	switch inPlace := InPlace(in.Attribute); {
	case in.run.Phase == Updating && in.Attribute.ForcesReplacement().IsTrue() && !in.Attribute.Computed.IsTrue():
		return cond.False
	case inPlace.IsTrue():
		return in.run.a.And(parent, in.ask(changed, cond.Input))
	}
	return in.run.a.And(parent, in.ask(changed, cond.Opaque))
}

// Null implements framework.Input.
func (in *Input) Null() cond.Cond {
	a, logic := in.Attribute, in.run.a
	switch {
	case in.Source == Imported:
		return cond.True
	case a.IsRoot():
		return in.absent()
	case in.Element:
		return cond.False
	case in.Source == Config:
		return in.Unset()
	case a.WriteOnly.IsTrue():
		return cond.True
	case in.Source == State:
		return in.storedNull()
	case a.Computed.IsFalse():
		return in.Unset()
	case a.PlanUndetermined() || a.HasDefault.IsTrue() && !hasStaticDefault(a):
		return logic.All(in.Unset(), in.Unknown().Not(), in.ask(plannedNull, cond.Opaque))
	case a.HasDefault.IsTrue() || in.run.Phase == Creating || !in.keepsNull():
		return cond.False
	}
	return logic.All(in.Unset(), in.Unknown().Not(), in.storedNull())
}

// absent returns where there is no plan, for a destroy, or no state, for a create.
func (in *Input) absent() cond.Cond {
	r := in.run
	if r.Phase != Planning {
		return cond.False
	}
	destroying := cond.False
	if r.Owner == nil {
		destroying = in.ask(unset, cond.Input)
	}
	if in.Source == State {
		return r.a.And(destroying.Not(), in.ask(storedNull, cond.Input))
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
	case a.Required.IsTrue() && r.Owner == nil:
		return cond.False
	case r.Phase == Updating && a.Computed.IsFalse() && a.ForcesReplacement().IsTrue():
		return in.Unset()
	case a.Computed.IsFalse() && a.Configurable().IsTrue() && !a.Required.IsTrue():
		return r.a.Or(creating, in.ask(storedNull, in.freedom()))
	}
	return r.a.Or(creating, in.ask(storedNull, cond.Opaque))
}

func hasStaticDefault(a *schemaindex.Attribute) bool {
	return a.Default.IsFramework() && len(a.Default.Args) == 1 && !isNull(a.Default.Args[0]) &&
		(a.Default.Args[0].Value != nil || a.Default.Name != "StaticValue")
}

func isNull(arg schemaindex.Arg) bool {
	_, null := arg.Value.(schemaindex.Null)
	return null
}

// keepsNull reports whether the attribute's modifiers copy a null from the state into the plan.
func (in *Input) keepsNull() bool {
	version := in.run.a.View.FrameworkVersion()
	return in.Attribute.Modifier(schemaindex.UnknownIfChanged) != nil ||
		in.Attribute.Modifier(schemaindex.KeepsState) != nil && (version == "" || semver.Compare(version, "v1.15.1") >= 0)
}

// Unknown implements framework.Input.
func (in *Input) Unknown() cond.Cond {
	a := in.Attribute
	switch {
	case in.Source == State || in.Source == Imported || a.IsRoot() || in.Source == Plan && a.WriteOnly.IsTrue():
		return cond.False
	case in.Source == Config || in.Element || a.Computed.IsFalse() || in.above():
		return in.Pending()
	}
	if marked := in.marked(); marked != cond.False {
		return in.run.a.Or(in.Pending(), in.run.a.And(in.Unset(), marked))
	}
	return in.Pending()
}

// marked returns where the plan has an unconfigured Computed attribute as "known after apply".
func (in *Input) marked() cond.Cond {
	a, r := in.Attribute, in.run
	switch {
	case a.PlanUndetermined() || a.Computed != schemaindex.True:
		return in.ask(plannedUnknown, cond.Opaque)
	case a.HasDefault.IsTrue():
		return cond.False
	}
	marked := cond.True
	for parent := range a.Parent.Lineage() {
		if parent.Computed.IsTrue() { // left out, it is unknown as a whole, or comes whole from the state or a default
			marked = r.a.And(marked, r.Input(Config, parent).Unset().Not())
		}
	}
	switch {
	case r.Phase == Creating || marked == cond.False:
		return marked
	case r.Phase == Planning && a.Modifier(schemaindex.KeepsState|schemaindex.KeepsNonNullState|schemaindex.UnknownIfChanged) == nil:
		return r.a.And(marked, r.a.Or(r.Input(State, r.a.typ.Schema.Root).absent(), in.ask(plannedUnknown, cond.Opaque)))
	case r.Phase == Planning:
		return r.a.And(marked, r.Input(State, r.a.typ.Schema.Root).absent())
	}
	return r.a.And(marked, in.markedInUpdate())
}

func (in *Input) markedInUpdate() cond.Cond {
	a, r := in.Attribute, in.run
	if watcher := a.Modifier(schemaindex.UnknownIfChanged); watcher != nil {
		fires := cond.False
		for _, arg := range watcher.Args {
			if arg.Path == nil || arg.Path.Target == nil {
				return in.ask(plannedUnknown, cond.Opaque)
			}
			fires = r.a.Or(fires, r.Input(Plan, arg.Path.Target).Changed())
		}
		return fires
	}
	switch {
	case in.keepsNull():
		return cond.False
	case a.Modifier(schemaindex.KeepsState|schemaindex.KeepsNonNullState) != nil:
		return in.storedNull()
	case a.Modifier(schemaindex.Replaces) != nil || a.Parent.ForcesReplacement().IsTrue():
		return cond.False // had it become unknown, this would be a replacement
	case !a.ForcesReplacement().IsFalse() && a.Modifier(schemaindex.ReplacesIfConfigured) == nil, !InPlace(r.a.typ.Schema.Root).IsTrue():
		return in.ask(plannedUnknown, cond.Opaque)
	}
	return cond.True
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
		return in.ask(storedEmpty, class)
	}
	return in.ask(empty, class)
}

// RejectsEmpty reports whether a validator of the framework's refuses an empty value, or has a minimum that may.
func RejectsEmpty(a *schemaindex.Attribute) bool {
	return a.MayBeEmpty().IsFalse() || slices.ContainsFunc(a.Constraints(), func(c schemaindex.Constraint) bool {
		return c.Least != nil && c.Least.Value == nil
	})
}
