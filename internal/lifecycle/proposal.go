package lifecycle

import (
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// This file has the steps before any plan modifier: core's objchange.ProposedNew, and then the framework's
// TransformDefaults, NullifyWriteOnlyAttributes and MarkComputedNilsAsUnknown.

// proposed returns the value, with its default in place, of an attribute whose parent is configured.
func (m *Model) proposed(a *schemaindex.Attribute) Conditions {
	if a.WriteOnly.IsTrue() {
		return Conditions{Null: cond.True}
	}
	l, unset, pending := m.logic, m.facts.Ask(IsUnset, a), m.facts.Ask(IsPending, a)
	v := Conditions{Null: unset, Unknown: pending, fromConfig: l.And(unset.Not(), pending.Not())}
	if a.Configurable() != schemaindex.False {
		v.Changed = m.and(pending.Not(), IsEdited, a)
	}
	switch {
	case a.HasDefault.IsTrue():
		v = m.choose(unset, func() Conditions { return m.ownDefault(a, IsEdited) }, v)
		return m.choose(l.And(unset.Not(), m.filled(a)), func() Conditions { return m.ownDefault(a, CodePlansChange) }, v)
	case a.Computed.IsFalse():
		return v
	}
	return m.choose(unset, func() Conditions {
		return m.choose(m.unmatched(a), func() Conditions { return m.dropped(a) }, m.prior(a))
	}, v)
}

// dropped returns the null that core proposes in a set's element for which it finds no stored one.
func (m *Model) dropped(a *schemaindex.Attribute) Conditions {
	return Conditions{Null: cond.True, Changed: m.StoredNull(a).Not()}
}

func (m *Model) prior(a *schemaindex.Attribute) Conditions {
	return Conditions{Null: m.StoredNull(a), fromState: cond.True}
}

// inherited returns a child's part of a value that the configuration does not give. Its own default plays no part:
// defaults are applied from the leaves up, so the parent's replaces it.
func (m *Model) inherited(a *schemaindex.Attribute, parent *node) Conditions {
	v := m.choose(m.logic.Or(parent.fromState, parent.fromDefault).Not(), func() Conditions { return m.undetermined(a) }, m.priorForModifier(a))
	return m.choose(parent.fromDefault, func() Conditions { return m.partOfDefault(a, parent) }, v)
}

// markUnknown makes an unset Computed attribute unknown, if the resource is to change at all.
func (m *Model) markUnknown(a *schemaindex.Attribute, n, parent *node) {
	if !isMarkable(a) {
		return
	}
	// A parent that is the stored value was either never marked, or has been put back whole by its modifier.
	marked := m.logic.All(n.unset, parent.vacant.Not(), parent.fromState.Not())
	if marked != cond.False {
		marked = m.logic.All(marked, m.proposalDiffers(a.Root()), m.lost(a).Not())
	}
	n.Conditions = m.choose(marked, unknown, n.Conditions)
}

func (m *Model) proposalDiffers(root *schemaindex.Attribute) cond.Cond {
	creating := m.creating(root)
	if creating == cond.True {
		return creating
	}
	return m.logic.Or(creating, m.facts.Summarize(ProposalDiffers, root, func() cond.Cond { return m.anyChild(root, m.differsInProposal) }))
}

func (m *Model) differsInProposal(a *schemaindex.Attribute) cond.Cond {
	l, v := m.logic, m.proposed(a)
	differs := l.Or(v.Changed, v.Unknown)
	if a.Nesting == schemaindex.NotNested {
		return differs
	}
	if v.fromConfig != cond.False {
		differs = l.Or(differs, l.And(v.fromConfig, m.anyChild(a, m.differsInProposal)))
	}
	if kept := l.And(v.fromState, v.Null.Not()); kept != cond.False {
		differs = l.Or(differs, l.And(kept, l.Or(m.wasConfigured(a), m.anyChild(a, m.storedOffDefault))))
	}
	return differs
}

// wasConfigured returns where core takes a stored Optional and Computed object to have come from a configuration,
// because it holds an argument that is not Computed. Once that object is unset, core proposes null for it.
func (m *Model) wasConfigured(a *schemaindex.Attribute) cond.Cond {
	var holdsArgument func(*schemaindex.Attribute) cond.Cond
	holdsArgument = func(child *schemaindex.Attribute) cond.Cond {
		if child.Computed.IsFalse() {
			return m.StoredNull(child).Not()
		}
		return m.logic.And(m.StoredNull(child).Not(), m.anyChild(child, holdsArgument))
	}
	if a.Optional.IsFalse() {
		return cond.False
	}
	return m.anyChild(a, holdsArgument)
}

// storedOffDefault returns where a default, at or below a child of a stored object, is not the stored value.
func (m *Model) storedOffDefault(a *schemaindex.Attribute) cond.Cond {
	if a.HasDefault.IsTrue() {
		return m.facts.Ask(IsEdited, a)
	}
	return m.logic.And(m.StoredNull(a).Not(), m.anyChild(a, m.storedOffDefault))
}

// editedWithin returns where the proposal has a known difference or a pending value, at or below an attribute.
func (m *Model) editedWithin(a *schemaindex.Attribute) cond.Cond {
	v := m.proposed(a)
	if isMarkable(a) { // a value that a set has dropped may yet be marked, or put back
		v.Changed = m.logic.Or(m.logic.And(v.Changed, v.Null.Not()), m.and(m.logic.And(v.Changed, v.Null), CodePlansChange, a))
	}
	own := m.logic.Or(v.Changed, m.facts.Ask(IsPending, a))
	if a.Nesting == schemaindex.NotNested {
		return own
	}
	return m.facts.Summarize(EditedWithin, a, func() cond.Cond {
		return m.logic.Or(own, m.logic.And(v.fromConfig, m.anyChild(a, m.editedWithin)))
	})
}

// anyChild returns where a test holds of some child. It must stay cheap however large the schema is, so it is exact
// only for the children that are mentioned. Once the answer for another varies, one atom stands for all the rest.
func (m *Model) anyChild(a *schemaindex.Attribute, test func(*schemaindex.Attribute) cond.Cond) cond.Cond {
	some := cond.False
	for _, mentioned := range [...]cond.Cond{cond.True, cond.False} {
		for _, child := range a.Children {
			if some == cond.True || m.facts.Ask(IsMentioned, child) != mentioned {
				continue
			}
			holds := test(child)
			if mentioned == cond.False && holds != cond.False && holds != cond.True {
				return m.logic.Or(some, m.logic.NewAtom(cond.Atom{Class: cond.Opaque}))
			}
			some = m.logic.Or(some, holds)
		}
	}
	return some
}
