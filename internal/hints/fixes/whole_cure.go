package fixes

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
)

// This file widens a guard into a cure: the configuration is still rejected while the value reaches any other failure.

// cureRejection adds to the guard of a check those that its value needs elsewhere, and those of its twins: the other
// values that the same statement tests, or the same error is about.
func cureRejection(r flow.Rejection, own unknownGuard, mistakes []flow.Rejection) *edit.Change {
	if !own.applicable() {
		return own.change()
	}
	others := guardsOf(r.Error.Event, own, mistakes)
	for _, twin := range mistakes {
		isTwin := twin.Error.SiteIn(r.Test()) == own.failure || edit.StatementAt(twin.Test()) == edit.StatementAt(r.Test())
		if !isTwin || twin.Use.Input == r.Use.Input {
			continue
		}
		// A twin gets no block of its own, and no other jump than the finding's: either could cut across that.
		g := anyGuard(twin, mistakes)
		jumpsAlike := g.jump != "" && g.jump == own.jump
		if g.applicable() && (!g.first.IsValid() || g.placement == own.placement || jumpsAlike) {
			others = append(others, g)
		}
	}
	return joinGuards(own, others, mistakes)
}

// cureConversion adds to the guard of a conversion in validation those that its value needs elsewhere.
func cureConversion(u flow.Unrepresentable, own unknownGuard) *edit.Change {
	if !own.applicable() || !u.IsPending() || u.Method.Phase != flow.Validating {
		return own.change()
	}
	mistakes := slices.DeleteFunc(u.Method.Rejections(), func(r flow.Rejection) bool { return r.Use.Input != u.Input || !r.IsMistaken() })
	return joinGuards(own, guardsOf(u.Event, own, mistakes), mistakes)
}

// guardsOf returns a guard for each other check, and each other conversion in the same function, that a guard's value fails.
// A last resort puts other checks off, so it is taken only for an error that comes together with the guard's own failure.
func guardsOf(failure flow.Event, own unknownGuard, mistakes []flow.Rejection) (guards []unknownGuard) {
	m := failure.Method
	for _, r := range mistakes {
		if r.Use.Input != own.input {
			continue
		}
		g := narrowGuard(r, mistakes)
		if !g.applicable() && m.May(failure, r.Error, own.input.IsPending()) {
			g = rejectionOf(r).leaveAtTest()
		}
		guards = append(guards, g)
	}
	for _, u := range m.Unrepresentables() {
		if u.Input == own.input && u.Site.SameDecl(own.failure) && u.IsPending() && !m.May(u, flow.Succeeds) {
			guards = append(guards, guardConversion(u))
		}
	}
	return slices.DeleteFunc(guards, func(g unknownGuard) bool {
		return g.failure == own.failure && slices.Equal(g.tests, own.tests) || !g.applicable()
	})
}

// narrowGuard returns a guard for a check that puts off no other. It may not be applicable.
func narrowGuard(r flow.Rejection, mistakes []flow.Rejection) unknownGuard {
	x := rejectionOf(r)
	if g := x.skipWhileUnknown(); g.applicable() {
		return g
	}
	return x.withholdErrors(mistakes)
}

// anyGuard is like narrowGuard, but goes on to the last resort.
func anyGuard(r flow.Rejection, mistakes []flow.Rejection) unknownGuard {
	if g := narrowGuard(r, mistakes); g.applicable() {
		return g
	}
	return rejectionOf(r).leaveAtTest()
}
