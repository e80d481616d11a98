package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
)

// This file finds what a replay had to assume.

// onlyCallsFail narrows some paths to those on which no call fails that is not made, whichever way some atoms go.
func (m *Method) onlyCallsFail(given, outcome cond.Cond, mayGoAgainst func(cond.Atom) bool) cond.Cond {
	logic, narrowed := m.logic(), given
	for _, c := range [...]cond.Cond{given, outcome} {
		for atom, fails := range logic.Atoms(c) {
			if u, ok := atom.About.(*interp.Undetermined); ok && atom.Class == cond.Failure {
				narrowed = logic.And(narrowed, logic.Or(fails.Not(), logic.Forget(u.Call.When.Not(), mayGoAgainst).Not()))
			}
		}
	}
	return narrowed
}

// maxAssumptions is how many of a replay's assumptions are put in words.
const maxAssumptions = 4

// assumptions returns the fewest calls that must fail, and tests that must go one way, for an outcome to follow.
// If the outcome may follow once the pending value is known too, then such a test may be its whole cause.
func (m *Method) assumptions(given, outcome cond.Cond, alsoOnceKnown bool) (all []Assumption) {
	logic := m.logic()
	enough := logic.Forced(outcome, given, cond.Opaque.Has)
	if enough == cond.False {
		enough = logic.And(given, outcome)
	}
	literals := logic.Cheapest(enough, func(atom cond.Atom, holds bool) int {
		switch {
		case atom.Class == cond.Failure && holds, atom.About == nil:
			return 3
		case atom.Class == cond.Failure:
			return 0
		}
		return 1
	})
	avoided := logic.And(given, outcome.Not())
	for i := len(literals) - 1; i >= 0; i-- {
		others := slices.Delete(slices.Clone(literals), i, i+1)
		if literals[i].Class != cond.Failure && !logic.Possible(avoided, logic.Conjunction(others)) {
			literals = others
		}
	}
	for _, l := range literals {
		if l.Class == cond.Failure && !l.Holds {
			continue
		}
		a := m.assumptionOf(l)
		if alsoOnceKnown && !m.checksBlank(l.Atom) {
			a.surest = Doubtful
		}
		if len(all) < maxAssumptions || a.surest == Doubtful {
			all = append(all, a)
		}
	}
	return all
}

func (m *Method) assumptionOf(l cond.Literal) Assumption {
	site, predicate := m.run.TestOf(l), interp.Predicate(l)
	u, isValue := l.About.(*interp.Undetermined)
	switch {
	case m.isApproximation(l.Atom):
		return PathIsReal.Saying(site, "this test, which was only approximated, goes the way that leads there")
	case !isValue:
		return CodeLeavesPlan.Saying(m.Span, "%s", runner.Supposition(l))
	case asksSchema(u):
		return PathIsReal.Saying(site, "the schema answers this test in the way that leads there")
	case l.Class == cond.Failure:
		return Assumption{Proven, nameOf(u.Call) + " fails", u.Call.Site, true}
	case u.Error && u.Call != nil && l.Holds && (encoders.has(u.Call) || !m.mayBeMalformed(m.origin(u.Call.Takes))):
		return LocalCallFails.Saying(u.Call.Site, "%s fails", nameOf(u.Call))
	case u.Error && u.Call != nil && l.Holds: // on what a user or the API gives it
		return Assumption{Likely, nameOf(u.Call) + " fails", u.Call.Site, true}
	case u.Error && u.Call != nil && slices.ContainsFunc(u.Call.Args, isFailure):
		return PathIsReal.Saying(u.Call.Site, "%s makes nil of the error that it is given", nameOf(u.Call))
	case u.Error && u.Call != nil:
		return BranchIsTaken.Saying(u.Call.Site, "%s succeeds", nameOf(u.Call))
	case u.Call != nil && predicate != "" && u.Name != "":
		return BranchIsTaken.Saying(site, "%s in the result of %s %s", u.Name, nameOf(u.Call), predicate)
	case u.Call != nil && predicate != "" && u.Call.Remote:
		return BranchIsTaken.Saying(site, "the result of %s %s", nameOf(u.Call), predicate)
	case u.Call != nil && predicate != "": // a name such as Contains says little by itself
		return BranchIsTaken.Saying(site, "the result of `%.60s` %s", u.Call.Site.FirstLine().Text(), predicate)
	case site.IsValid():
		return BranchIsTaken.Saying(site, "`%.60s` goes the way that leads there", strings.TrimRight(site.Text(), "{ \t\r"))
	}
	return BranchIsTaken
}

func isFailure(v interp.Value) bool {
	u, isValue := v.(*interp.Undetermined)
	return isValue && u.Error
}

// isApproximation reports whether an atom of a replay stands for code that was given up.
func (m *Method) isApproximation(atom cond.Atom) bool {
	return atom.About == nil || m.Approximate && m.isInternal(atom)
}

// asksSchema reports whether a value comes from a method of the schema in a request or a response. That has one answer,
// which is not worked out.
func asksSchema(u *interp.Undetermined) bool {
	for u != nil && u.Call != nil {
		if _, isSchema := u.Call.Receiver.(*framework.Data); isSchema {
			return true
		}
		u, _ = u.Call.Receiver.(*interp.Undetermined)
	}
	return false
}

// isInternal reports whether an atom of a replay tests a value that neither the API, a library nor the provider's
// settings decide. It is then undetermined only for want of a better model.
func (m *Method) isInternal(atom cond.Atom) bool {
	u, isValue := atom.About.(*interp.Undetermined)
	switch {
	case !isValue || atom.Class == cond.Failure:
		return false
	case u.Call != nil:
		return u.Call.GivenUp
	}
	origin := m.origin(u.Taint)
	return !u.Client && !origin.HasReply() && !origin.Meets(m.ImportID())
}

// needsLuck reports whether a test of the configuration, which the replay could not decide, can keep the scenario
// from coming about at all.
func (m *Method) needsLuck(given, outcome cond.Cond) bool {
	ofConfiguration := func(atom cond.Atom) bool {
		u, _ := atom.About.(*interp.Undetermined)
		return m.isInternal(atom) && len(m.origin(u.Taint).Inputs()) > 0
	}
	return !m.logic().CanForce(m.logic().And(given, outcome), cond.True, ofConfiguration)
}

// checksBlank reports whether an atom is a parser's verdict on the zero that an unknown value gives.
func (m *Method) checksBlank(atom cond.Atom) bool {
	u, isValue := atom.About.(*interp.Undetermined)
	return isValue && u.Call != nil && checkers.has(u.Call) && slices.ContainsFunc(m.origin(u.Call.Takes).Blanks(), func(b Blank) bool { return b.OfUnknown })
}

// mayBeMalformed reports whether a value comes from the API, or from an argument that no validator has yet seen.
func (m *Method) mayBeMalformed(origin Origin) bool {
	validated := func(in Input) bool { return m.Phase != Validating && len(in.Attribute.Validators.List) > 0 }
	return !origin.IsEmpty() && !slices.ContainsFunc(origin.Inputs(), validated)
}

func nameOf(call *interp.External) string { return cmp.Or(call.Name, "a call") }
