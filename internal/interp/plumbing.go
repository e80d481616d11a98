package interp

import (
	"go/ast"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// Plumbing is a function that works only on plain values and on those of opaque packages, as one does that sets a field of
// an XML document. Following it tells little, and generated code calls it once for each of hundreds of attributes. So
// once a run has spent much on it, it is treated as part of the library that it works for.

// A function is given up as plumbing when it has been dear so many times in one run, at such a cost in all.
// It stays so in later runs, which would otherwise each pay that cost again.
const (
	dearCall     = 40 // steps, with those of logic
	minDearCalls = 3
	maxPlumbing  = 1500
)

// manyCallSites is how often a caller must name a function to show, at its first dear call, that more will follow.
const manyCallSites = 6

// An expense is what one run has spent on the dear calls of a function.
type expense struct {
	run, calls, cost int
	needed           bool // it is not plumbing
}

func (e *expense) tooDear() bool {
	return e != nil && !e.needed && e.calls >= minDearCalls && e.cost >= maxPlumbing
}

// isDearPlumbing reports whether a call is not worth following.
func (m *Machine) isDearPlumbing(c *Call) bool {
	return m.expenses[c.Decl].tooDear() && !slices.ContainsFunc(c.Args, m.isOwnValue)
}

// A meter is the state of the machine at the start of a call.
type meter struct{ budget, sources int }

func (m *Machine) meter() meter { return meter{m.steps + m.Budget, len(m.sources)} }

// charge notes what a call has cost since it started.
func (m *Machine) charge(c *Call, start meter) {
	cost := start.budget - m.meter().budget
	if cost < dearCall || m.Optimistic {
		return
	}
	if m.expenses == nil {
		m.expenses = map[*workspace.Decl]*expense{}
	}
	e := m.expenses[c.Decl]
	if e == nil {
		e = &expense{needed: !m.takesOnlyForeignValues(c.Func)}
		m.expenses[c.Decl] = e
	}
	if e.run != m.began {
		e.run, e.calls, e.cost = m.began, 0, 0
	}
	e.calls, e.cost = e.calls+1, e.cost+cost
	e.needed = e.needed || len(m.sources) > start.sources // it has called the API, or raised a diagnostic
	if !e.needed && e.calls < minDearCalls && e.cost >= maxPlumbing && m.hasManyCallSites(c.Name) {
		e.calls = minDearCalls
	}
}

// hasManyCallSites reports whether the running function calls a name in many places.
func (m *Machine) hasManyCallSites(name string) bool {
	sites := 0
	for n := range ast.Preorder(m.stack[len(m.stack)-1].body) {
		if call, ok := n.(*ast.CallExpr); ok && baseName(call.Fun).Name == name {
			sites++
		}
		if sites == manyCallSites {
			return true
		}
	}
	return false
}

// takesOnlyForeignValues reports whether a function's signature has a type without source, and no type with source.
func (m *Machine) takesOnlyForeignValues(fn *Func) bool {
	params, results := m.Signature(fn)
	foreign := false
	for _, t := range append(params, results...) {
		for t.Kind() == PointerKind || t.Kind() == SliceKind || t.Kind() == MapKind {
			t = t.Elem
		}
		opaque := t.Kind() == Named && m.Underlying(t) == nil && !t.Is("context", "Context")
		if !opaque && t.Kind() != Basic && t != basic["any"] && t != basic["error"] {
			return false
		}
		foreign = foreign || opaque
	}
	return foreign && fn.Receiver == nil
}

// isOwnValue reports whether an argument may be something that only code with source can look into.
func (m *Machine) isOwnValue(v Value) bool {
	return slices.ContainsFunc(alternatives(v, workspace.Span{}), func(alt Alt) bool {
		return is[Native](alt.Value) || is[*Func](alt.Value) || StructOf(alt.Value) != nil
	})
}
