package lifecycle

import (
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// A replacement takes two. A modifier demands it, on the value that it sees, and core grants it only if the value at
// that path still differs from the stored one in the finished plan. An unknown value differs from any.

// unguarded reports whether nothing can demand a replacement over an attribute, whatever is planned. That is so of most,
// and spares planning them.
func unguarded(a *schemaindex.Attribute) bool {
	mayDemand := func(calls schemaindex.Calls) bool {
		return calls.Open || calls.With(schemaindex.Replacing) != nil
	}
	return !holds(a, namedByModifyPlan) && !a.InLineage(func(at *schemaindex.Attribute) bool {
		return mayDemand(at.Modifiers) || mayDemand(at.ElementModifiers) || at.Gap != nil || namedByModifyPlan(at)
	})
}

func namedByModifyPlan(a *schemaindex.Attribute) bool { return a.MayReplace.IsValid() }

// demandsReplacement returns where one of an attribute's modifiers demands a replacement, given that its value differs in the end.
func (m *Model) demandsReplacement(a *schemaindex.Attribute, n *node, c *schemaindex.Call) cond.Cond {
	demands := m.condition(a, n, c)
	switch {
	case !c.IsFramework():
		return demands
	case a.Nesting == schemaindex.NotNested:
		return m.logic.And(demands, m.differs(n))
	case a.Modifier(schemaindex.UnknownIfChanged) != nil: // it may differ in the end, and not yet
		same := m.logic.And(n.unset, m.differs(n).Not())
		markedWithin := m.and(cond.Of(holds(a, isMarkable)), CodeReplaces, a)
		demands = m.logic.And(demands, m.logic.Or(same.Not(), markedWithin))
	}
	return m.logic.And(demands, n.fromState.Not()) // its children's modifiers have yet to run
}

// condition returns where a modifier answers a difference with a replacement.
func (m *Model) condition(a *schemaindex.Attribute, n *node, c *schemaindex.Call) cond.Cond {
	switch {
	case c.Effect&schemaindex.Replaces != 0:
		return cond.True
	case c.Effect&schemaindex.ReplacesIfConfigured != 0:
		return n.unset.Not()
	case c.Effect&schemaindex.MayReplace != 0:
		return m.facts.Ask(CodeReplaces, a)
	}
	return cond.False
}

// elementGuard returns where a difference in an element replaces the resource. No modifier runs for a removed element.
func (m *Model) elementGuard(a *schemaindex.Attribute, n *node) cond.Cond {
	guard := m.and(cond.Of(a.ElementModifiers.Open), CodeReplaces, a)
	for _, c := range a.ElementModifiers.List {
		guard = m.logic.Or(guard, m.logic.And(m.condition(a, n, c), n.fromState.Not()))
	}
	return guard
}

// differs returns where a value is not the stored one, leaving out what only its children's plans can tell.
func (m *Model) differs(n *node) cond.Cond { return m.logic.Or(n.Changed, n.Unknown) }

// Forces returns where an attribute's own planned value makes an update a replacement, through a modifier of its own or
// of a parent.
func (m *Model) Forces(a *schemaindex.Attribute) cond.Cond {
	l, n := m.logic, m.node(a)
	forces := l.And(n.guard, m.differs(n))
	if n.childGuard != n.guard {
		forces = l.Or(forces, m.and(l.And(n.childGuard, m.hasChildren(n)), IsAdded, a))
	}
	if undone := l.And(n.demanded, forces.Not()); undone != cond.False && !a.Parent.IsRoot() { // core takes a path that the state lacks to differ
		forces = l.Or(forces, m.and(undone, IsAdded, a.Parent))
	}
	if set := enclosingSet(a); set != nil && n.demanded != cond.False && !CodeMayPlan(a) { // the path that core compares ends at the set
		forces = l.Or(forces, l.All(n.demanded, n.unset, m.editedWithin(set)))
	}
	if forces == cond.False {
		return forces
	}
	return l.And(forces, m.creating(a).Not())
}

// mayAlsoForce returns where an attribute may replace the resource without a difference of its own.
func (m *Model) mayAlsoForce(a *schemaindex.Attribute) cond.Cond {
	l, n, where := m.logic, m.node(a), cond.False
	for _, c := range a.Modifiers.List {
		switch demands := m.condition(a, n, c); {
		case demands == cond.False:
		case a.WriteOnly.IsTrue() && !c.IsFramework(): // core does not compare a write-only value
			where = cond.True
		case enclosingSet(a) != nil: // the path that core compares ends at the set, where something else may differ
			marked := l.All(n.guard, m.proposalDiffers(a.Root()), m.lost(a).Not())
			where = l.Or(where, l.And(demands, l.Or(marked, m.shuffled(a))))
		}
	}
	if guard := m.elementGuard(a, n); guard != cond.False && len(a.Children) > 0 {
		where = l.Or(where, l.All(guard, m.hasChildren(n), m.shuffled(a.Children[0])))
	}
	if holds(a, namedByModifyPlan) {
		where = l.Or(where, m.differs(n)) // ModifyPlan may name what is being removed
	}
	return m.and(l.And(where, m.creating(a).Not()), CodeReplaces, a)
}

// hasChildren returns where the framework goes on to plan the children of a value.
func (m *Model) hasChildren(n *node) cond.Cond {
	return m.logic.All(n.Null.Not(), n.Unknown.Not(), n.vacant.Not())
}
