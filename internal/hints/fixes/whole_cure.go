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
	others := guardsOf(r.Use.Method, own, mistakes)
	for _, twin := range mistakes {
		isTwin := twin.Error.SiteIn(r.Test()) == own.failure || edit.StatementAt(twin.Test()) == edit.StatementAt(r.Test())
		if !isTwin || twin.Use.Input == r.Use.Input {
			continue
		}
		// A twin gets no jump or block of its own, which could cut across the finding's.
		if g := narrowestGuard(twin, mistakes); g.applicable() && (!g.first.IsValid() || g.placement == own.placement) {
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
	return joinGuards(own, guardsOf(u.Method, own, mistakes), mistakes)
}

// guardsOf returns a guard for each other check, and each other conversion in the same function, that a guard's value fails.
func guardsOf(m *flow.Method, own unknownGuard, mistakes []flow.Rejection) (guards []unknownGuard) {
	for _, r := range mistakes {
		if r.Use.Input == own.input {
			guards = append(guards, narrowestGuard(r, mistakes))
		}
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

// narrowestGuard returns the guard for a check that puts off the least. It may not be applicable.
func narrowestGuard(r flow.Rejection, mistakes []flow.Rejection) unknownGuard {
	x := rejectionOf(r)
	if g := x.skipWhileUnknown(); g.applicable() {
		return g
	}
	if g := x.withholdErrors(mistakes); g.applicable() {
		return g
	}
	return x.leaveAtTest()
}
