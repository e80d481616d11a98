package lifecycle

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// Saved is what Create or Update puts into the state for an attribute.
type Saved uint8

// The kinds of Saved.
const (
	SavedCompleted Saved = iota // the planned value, with a known one for each unknown
	SavedPlanned                // the planned value as it is
	SavedStored                 // the prior state's value
	SavedNew                    // a known value that is neither the planned one nor null
)

// An Ending is what core makes of the state that an apply returns.
type Ending uint8

// The endings.
const (
	EndingUndetermined Ending = iota
	Accepted
	LeftUnknown  // "Provider returned invalid result object after apply"
	Inconsistent // "Provider produced inconsistent result after apply"
	PlanChanged  // "Provider produced inconsistent final plan"
)

func (e Ending) String() string {
	return [...]string{"undetermined", "accepted", "left unknown", "inconsistent", "plan changed"}[e]
}

// Confirms tells how core judges the final plan, which it makes just before an apply, once nothing is pending. An update
// must not turn into a replacement, as it does when the modifier that demands one is below a pending value.
func (p *Plan) Confirms(first *Plan) Ending {
	switch before, now := first.Replaces(), p.Replaces(); {
	case before.IsTrue() || now.IsFalse():
		return Accepted
	case before.IsFalse() && now.IsTrue():
		return PlanChanged
	}
	return EndingUndetermined
}

// Ending tells how core judges what is saved for an attribute that has no children: nothing may be unknown, and what
// the plan knew must not change. The plan must be the final one, in which nothing is pending.
func (p *Plan) Ending(a *schemaindex.Attribute, saved Saved) Ending {
	if saved == SavedCompleted || a.WriteOnly.IsTrue() { // the framework makes a write-only value null
		return Accepted
	}
	unknown, differs := p.IsUnknown(a), p.Differs(a)
	switch {
	case unknown == schemaindex.Undetermined:
		return EndingUndetermined
	case unknown.IsTrue() && saved == SavedPlanned:
		return LeftUnknown
	case unknown.IsTrue() || saved == SavedPlanned || saved == SavedStored && differs.IsFalse():
		return Accepted
	case saved == SavedNew || differs.IsTrue():
		return Inconsistent
	}
	return EndingUndetermined
}

// FirstEnding returns how an apply ends, given the endings of its attributes. Core looks for unknown values first.
func FirstEnding(endings ...Ending) Ending {
	for _, ending := range []Ending{LeftUnknown, EndingUndetermined, Inconsistent} {
		if slices.Contains(endings, ending) {
			return ending
		}
	}
	return Accepted
}
