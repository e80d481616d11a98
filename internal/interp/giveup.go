package interp

import (
	"go/ast"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
)

// Some code has conditions whose diagrams grow exponentially. The machine then forgets as little as it can:
// a single condition, a function's result, or all that the function does.

// minBlame is how many conditions a function must have met before it is blamed for formulas that grow too large.
const minBlame = 12

// attempt runs a function, and gives up on it alone if its conditions become too many to follow. All that it
// could write is then overwritten by the caller, so the rest of the run stays true.
func (m *Machine) attempt(c *Call, f *frame, signature *ast.FuncType) (result Value, ok bool) {
	if len(m.stack) == 0 {
		return m.enter(c, f, signature), true
	}
	path, depth, repeating, later, atoms, scope := m.Path, len(m.stack), m.repeating, m.later, m.Size(), f.scope
	defer m.expectRefusal(atoms + minBlame)()
	defer func() {
		if ok || m.Budget <= 0 || m.steps <= 0 || m.Size()-atoms < minBlame {
			return
		}
		if cause := recover(); cause != any(cond.ErrTooComplex) {
			panic(cause)
		}
		m.Path, m.stack, m.repeating, m.later, f.scope = path, m.stack[:depth], repeating, later, scope
		m.traits[c.Decl] = traits{m.traitsOf(c.Decl).pointerReceiver, true}
		m.GaveUp++
	}()
	result = m.enter(c, f, signature)
	if m.Size()-atoms >= minBlame && !m.Optimistic {
		result = m.lighten(result)
	}
	return result, true
}

// expectRefusal has large operations refused early once there are so many atoms, until the returned function is called.
func (m *Machine) expectRefusal(atoms int) (restore func()) {
	before := m.PatientUntil
	m.PatientUntil = min(before, atoms)
	return func() { m.PatientUntil = before }
}

// maxWeight is how much larger than the path's own condition those of a function's result may be.
const maxWeight = 200

// lighten makes undetermined each result whose conditions are so large that they would bring the caller down too,
// unless they only repeat what the current paths say.
func (m *Machine) lighten(result Value) Value {
	defer m.Descend().Ascend()
	if results, several := result.(Tuple); several {
		for i, v := range results {
			results[i] = m.lighten(v)
		}
		return results
	}
	if !m.heavy(conditionsOf(result)...) {
		return result
	}
	var simple Value
	if m.try(func() { simple = mapConditions(result, func(c cond.Cond) cond.Cond { return m.Simplify(c, m.Path) }) }) &&
		m.Weight(maxWeight, conditionsOf(simple)...) < maxWeight {
		return simple
	}
	m.GaveUp++
	return m.Derive(result.GoType(), m.Site(), result)
}

func conditionsOf(v Value) (conds []cond.Cond) {
	mapConditions(v, func(c cond.Cond) cond.Cond {
		conds = append(conds, c)
		return c
	})
	return conds
}

// mapConditions returns v with other conditions for its alternatives, its truth and the presence of its elements.
func mapConditions(v Value, change func(cond.Cond) cond.Cond) Value {
	switch v := v.(type) {
	case Bool:
		return Bool{change(v.Cond), v.Taint}
	case *Slice:
		elems := make([]*Elem, len(v.Elems))
		for i, e := range v.Elems {
			copied := *e
			copied.When, elems[i] = change(e.When), &copied
		}
		return &Slice{v.Type, elems, v.Site}
	case *Choice:
		alts := make([]Alt, len(v.Alts))
		for i, alt := range v.Alts {
			alts[i] = Alt{change(alt.When), mapConditions(alt.Value, change), alt.Site}
		}
		return &Choice{alts}
	}
	return v
}

// Bounded returns the condition that compute works out without side effects, or a new opaque one if that is too large.
func (m *Machine) Bounded(compute func() cond.Cond) (c cond.Cond) {
	budget := m.Budget
	if !m.try(func() { c = compute() }) || budget-m.Budget > maxWeight && m.heavy(c) {
		return m.forget()
	}
	return c
}

// try calls work, which has no side effects, and reports whether none of its operations was too large.
func (m *Machine) try(work func()) (ok bool) {
	path := m.Path
	defer m.expectRefusal(0)()
	defer func() {
		if ok || m.Budget <= 0 || m.steps <= 0 {
			return
		}
		if cause := recover(); cause != any(cond.ErrTooComplex) {
			panic(cause)
		}
		m.Path = path
	}()
	work()
	return true
}

func (m *Machine) forget() cond.Cond {
	m.GaveUp++
	return m.Atom(cond.Opaque, nil)
}

func (m *Machine) heavy(conds ...cond.Cond) bool {
	limit := m.Weight(maxWeight*8, m.Path) + maxWeight
	return m.Weight(limit, conds...) >= limit
}
