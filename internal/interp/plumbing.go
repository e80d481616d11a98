package interp

import (
	"errors"
	"go/ast"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// Plumbing is a function that works only on plain values and on those of opaque packages, as one does that sets a field of
// an XML document. Following it tells little, and generated code calls it once for each of hundreds of attributes. So
// once a run has spent much on it, it is treated as part of the library that it works for.

// A function is given up as plumbing when it has been dear so many times in one run, at such a cost in all.
// It stays so in later runs, which would otherwise each pay that cost again. See also [Machine.isRoutine].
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

// A meteredCall is a running call that may prove to be plumbing.
type meteredCall struct {
	call        *Call // nil in a frame that cannot, such as a closure's
	start       meter
	weighed     bool // it has cost maxPlumbing, and has been looked at
	interrupted bool
}

var errDearPlumbing = errors.New("plumbing that is not worth finishing")

// interruptDearPlumbing ends a running call that has already cost enough for its function to be given up.
// It panics, and [Machine.attempt] recovers in that call's frame.
func (m *Machine) interruptDearPlumbing() {
	if m.Optimistic || m.IsInitializing() { // a variable that is cut short is lost to all later runs
		return
	}
	now := m.meter()
	for i := len(m.stack) - 1; i > 0 && m.stack[i].metered.call != nil; i-- {
		running := &m.stack[i].metered
		if running.weighed || running.start.budget-now.budget < maxPlumbing {
			continue
		}
		running.weighed = true
		c := running.call
		if now.sources == running.start.sources && !m.expenseOf(c).needed && m.isRoutine(m.stack[i-1], c) && !slices.ContainsFunc(c.Args, m.isOwnValue) {
			running.interrupted = true
			panic(errDearPlumbing)
		}
	}
}

// isClient reports whether an argument is a client from Configure, with which a function may yet call the API.
func isClient(v Value) bool {
	return slices.ContainsFunc(alternatives(v, workspace.Span{}), func(alt Alt) bool {
		u, ok := alt.Value.(*Undetermined)
		return ok && u.Client
	})
}

// charge notes what a call has cost since it started.
func (m *Machine) charge(c *Call, start meter) {
	cost := start.budget - m.meter().budget
	if cost < dearCall || m.Optimistic {
		return
	}
	e := m.expenseOf(c)
	if e.run != m.began {
		e.run, e.calls, e.cost = m.began, 0, 0
	}
	e.calls, e.cost = e.calls+1, e.cost+cost
	e.needed = e.needed || len(m.sources) > start.sources // it has called the API, or raised a diagnostic
	if !e.needed && e.calls < minDearCalls && e.cost >= maxPlumbing && m.isRoutine(m.stack[len(m.stack)-1], c) {
		e.calls = minDearCalls
	}
}

func (m *Machine) expenseOf(c *Call) *expense {
	if m.expenses == nil {
		m.expenses = map[*workspace.Decl]*expense{}
	}
	if m.expenses[c.Decl] == nil {
		m.expenses[c.Decl] = &expense{needed: !m.takesOnlyForeignValues(c.Func)}
	}
	return m.expenses[c.Decl]
}

// isRoutine reports whether one dear call shows that a function is plumbing: its caller names it in many places, or it
// takes a document and hands it back, as in body = set(body, path, value). A pointer or a second result does not count,
// since either may tell the caller that an argument was refused.
func (m *Machine) isRoutine(caller *frame, c *Call) bool {
	params, results := m.Signature(c.Func)
	handsBack := len(params) > 0 && len(results) == 1 && results[0].Kind() == Named && results[0].Identical(params[0])
	return (handsBack || hasManyCallSites(caller, c.Name)) &&
		!slices.ContainsFunc(c.Args, isClient) && !m.changesGlobals(c.Decl, map[*workspace.Decl]bool{})
}

// hasManyCallSites reports whether a function calls a name in many places.
func hasManyCallSites(caller *frame, name string) bool {
	sites := 0
	for n := range ast.Preorder(caller.body) {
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
