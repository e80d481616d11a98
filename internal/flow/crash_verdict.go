package flow

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/trigger"
)

// This file tells what a crash depends on. A value is often nil on just those paths that a test which the run cannot
// relate to it turns away, so that it is merely possible says little.

// converting is that every conversion gets a value that it can hold. One that fails leaves nil behind, and is the
// mistake to report.
var converting Circumstance = question(func(m *Method) cond.Cond { return AnyOf(m.Unrepresentables()...).in(m).Not() })

// Happens tells whether the method gets to the operation with such a value.
func (c Crash) Happens() Verdict { return c.Method.Given(converting).Reaches(c) }

// IsChosen reports whether the configuration and failing calls decide that the value is at fault, once the method
// gets to the operation.
func (c Crash) IsChosen() bool { return c.Method.Given(converting, c.IsReached()).Shows(c).IsProven() }

// despite tells whether the crash can be brought about however some atoms go, unless the method then raises an error
// or removes the resource instead of getting there. That it is merely possible counts for nothing.
func (c Crash) despite(against func(cond.Atom) bool, given ...Circumstance) Verdict {
	goesOn := AnyOf[Circumstance](c, c.IsReached(), AllOf(Succeeds, Not(AnyOf(c.Method.Removals()...))))
	return c.Method.Given(converting, goesOn).Given(given...).judge(claim{outcome: []Circumstance{c}, beyondControl: against})
}

// IsCertain tells whether the configuration and failing calls bring the crash about, whatever else happens.
func (c Crash) IsCertain() Verdict { return c.despite(cond.Opaque.Has) }

// WithAnyReply tells whether the crash happens whatever the API's replies hold.
func (c Crash) WithAnyReply() Verdict {
	return c.despite(func(atom cond.Atom) bool { return c.testedReply(atom) != nil })
}

// WhenNothingMatches tells whether the crash follows once no element of a reply is the one that the code looks for.
func (c Crash) WhenNothingMatches() Verdict {
	if !c.followsSearch() {
		return Verdict{}
	}
	return c.despite(func(atom cond.Atom) bool {
		u := c.testedReply(atom)
		return atom.Class == cond.Opaque && (u == nil || !u.IsInElement() && !interp.AsksIfEmpty(atom))
	}, NoCallFails)
}

// followsSearch reports whether an empty reply leads to the crash, or a comparison of a reply with the request does.
// One that only needs two parts of a reply to disagree is not expected.
func (c Crash) followsSearch() bool {
	logic, empty := c.Method.logic(), cond.True
	for atom, holds := range logic.Atoms(c.when) {
		switch u := c.testedReply(atom); {
		case u != nil && interp.AsksIfEmpty(atom):
			empty = logic.And(empty, holds)
		case u != nil && u.IsInElement() && slices.ContainsFunc(c.Method.analysis.typ.Schema.Root.Children, func(attr *schemaindex.Attribute) bool {
			return logic.Concerns(attr)(atom)
		}):
			return true
		}
	}
	return c.despite(cond.Opaque.Has, NoCallFails, paths(empty)).Holds()
}

// testedReply returns the value from the API that an atom asks about, or nil.
func (c Crash) testedReply(atom cond.Atom) *interp.Undetermined {
	if u, ok := atom.About.(*interp.Undetermined); ok && atom.Class == cond.Opaque && c.Method.origin(u.Taint).HasReply() {
		return u
	}
	return nil
}

// IsUnderstood reports whether the crash can happen whatever the code does that was given up, and whatever the errors
// and diagnostics are that the run has lost track of.
func (c Crash) IsUnderstood() bool {
	return c.Method.logic().CanForce(c.when, cond.True, func(atom cond.Atom) bool {
		u, ok := atom.About.(*interp.Undetermined)
		switch {
		case atom.About == nil || atom.Asked == "HasError":
			return true
		case !ok || atom.Class != cond.Opaque:
			return false
		case u.Call == nil:
			return c.Method.Approximate && interp.AsksIfNil(atom)
		}
		wrapsError := !u.Call.Remote && slices.ContainsFunc(u.Call.Args, c.Method.logic().IsError)
		return u.Call.GivenUp || wrapsError && interp.AsksIfNil(atom)
	})
}

// MayBeRefused reports whether the crash needs an attribute to be left out whose own validator demands it in some cases,
// and the trigger of a replayed verdict is not sure to pass validation as it is.
func (c Crash) MayBeRefused(v Verdict) bool {
	if v.Trigger == nil || !slices.ContainsFunc(v.Trigger.Assumes, func(a trigger.Assumption) bool { return a.OfExample }) {
		return false
	}
	crashes := c.Method.Given(converting, c)
	return slices.ContainsFunc(c.Method.analysis.Methods(Validating), func(validator *Method) bool {
		attr := validator.Owner
		return attr != nil && validator.May(Unset(attr), Fails) && !crashes.May(Set(attr)) && crashes.May(Unset(attr))
	})
}

// NeedsNoFailure reports whether the crash can happen while all calls succeed and no error is raised.
func (c Crash) NeedsNoFailure() bool {
	return c.Method.May(c, converting, NoCallFails, Not(AnyOf(c.Method.Errors()...)))
}

// FollowsAnyFailure reports whether the crash follows from a failure that the code has no particular test for, as
// when the server cannot be reached.
func (c Crash) FollowsAnyFailure() bool {
	logic, err := c.Method.logic(), c.callError()
	ordinary := logic.All(c.Source.when, c.Method.passesNoTest(err, c.when), mayBeNil(c.value.(*interp.Undetermined)))
	return logic.CanForce(c.when, ordinary, cond.Opaque.Has)
}

// NeedsLaterSuccess reports whether the way from the call that failed to the operation depends on how another call ends.
// The two may well be related, as when one asks for what the other has not found, or repeats it.
func (c Crash) NeedsLaterSuccess() bool {
	logic, source := c.Method.logic(), c.callError().Call
	failed, _ := c.callError().Failed()
	isOther := func(atom cond.Atom) bool {
		u, ok := atom.About.(*interp.Undetermined)
		return ok && u.Error && u.Call != nil && u.Call != source && !dependsOn(logic, source.When, u)
	}
	return !logic.CanForce(c.when, logic.And(source.When, failed), isOther)
}

// MayFindNothing reports whether the call that gave the value looks for something that the request names, and the method
// has no other way to learn from that call that there is no such thing.
func (c Crash) MayFindNothing() bool {
	m, err := c.Method, c.callError()
	if len(m.origin(c.value.(*interp.Undetermined).Call.Takes).Inputs()) == 0 {
		return false
	}
	return err == nil || !m.May(AnyOf(m.Removals()...), paths(mayBeNil(err).Not()))
}

// ErrorBefore returns an error that the method has raised whenever it gets to the crash.
func (c Crash) ErrorBefore() (Diagnostic, bool) {
	for _, err := range slices.Backward(c.Method.Errors()) {
		if err.time <= c.time && c.Method.Given(converting, c).Always(err) {
			return err, true
		}
	}
	return Diagnostic{}, false
}

// What a crash assumes, besides what any verdict does. docs/guesses.md has the reasons.
var (
	FailureLeavesNil  = usually("a call that fails gives nil for its result")
	ServerRefuses     = usually("the server answers with a status other than success")
	LookupFails       = usually("the lookup finds nothing")
	TextIsMalformed   = usually("the text lacks the separator")
	CallsAreUnrelated = perhaps("another call succeeds although that one has failed")
	ReplyHasMore      = perhaps("the reply has what the configuration leaves out")
	ReplyLacksIt      = perhaps("the API leaves it out of this reply")
)
