package interp

import (
	"go/ast"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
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
	if m.isWording(c, signature) {
		return m.attemptWording(c, f, signature)
	}
	if m.isDearPlumbing(c) {
		return nil, false
	}
	m.interruptDearPlumbing()
	f.metered = meteredCall{call: c, start: m.meter()}
	defer m.charge(c, f.metered.start)
	start, atoms := m.startOf(f), m.Size()
	defer m.expectRefusal(atoms + minBlame)()
	defer func() {
		if f.metered.interrupted {
			_ = recover() // it is errDearPlumbing
			m.unwind(f, start)
			return
		}
		if ok || m.Budget <= 0 || m.steps <= 0 || m.Size()-atoms < minBlame {
			return
		}
		if cause := recover(); cause != any(cond.ErrTooComplex) {
			panic(cause)
		}
		m.giveUp(c, f, start)
	}()
	result = m.enter(c, f, signature)
	if m.Size()-atoms >= minBlame && !m.Optimistic {
		result = m.lighten(result)
	}
	return result, true
}

// A callStart is where the machine was when it entered a function.
type callStart struct {
	path                    cond.Cond
	depth, repeating, later int
	scope                   *scope
}

func (m *Machine) startOf(f *frame) callStart {
	return callStart{m.Path, len(m.stack), m.repeating, m.later, f.scope}
}

// giveUp leaves a function whose conditions grew too large, as if it had not been entered.
func (m *Machine) giveUp(c *Call, f *frame, start callStart) {
	m.unwind(f, start)
	m.givenUp[c.Decl] = true
	m.GaveUp++
}

func (m *Machine) unwind(f *frame, start callStart) {
	m.Path, m.stack, m.repeating, m.later, f.scope = start.path, m.stack[:start.depth], start.repeating, start.later, start.scope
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
	var conds []cond.Cond
	for _, alt := range alternatives(result, workspace.Span{}) {
		conds = append(conds, alt.When)
		switch v := alt.Value.(type) {
		case Bool:
			conds = append(conds, v.Cond)
		case *Slice:
			for _, e := range v.Elems {
				conds = append(conds, e.When)
			}
		}
	}
	if !m.heavy(conds...) {
		return result
	}
	if simple := m.simplified(result); simple != nil {
		return simple
	}
	m.GaveUp++
	return m.Derive(result.GoType(), m.Site(), result)
}

// simplified returns a choice without what its conditions only repeat of the current paths, or nil if they stay large.
// It leaves slices alone: those of successive calls are joined, which is cheap only while their conditions exclude each other.
func (m *Machine) simplified(v Value) Value {
	choice, ok := v.(*Choice)
	if !ok || slices.ContainsFunc(choice.Alts, func(alt Alt) bool { return is[*Slice](alt.Value) }) {
		return nil
	}
	alts, conds := slices.Clone(choice.Alts), make([]cond.Cond, len(choice.Alts))
	finished := m.try(func() {
		for i := range alts {
			alts[i].When = m.Simplify(alts[i].When, m.Path)
			conds[i] = alts[i].When
		}
	})
	if !finished || m.Weight(maxWeight, conds...) >= maxWeight {
		return nil
	}
	return &Choice{alts}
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
