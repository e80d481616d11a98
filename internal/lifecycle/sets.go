package lifecycle

import (
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// A set's element has no name but its value, and each step finds its counterpart in another way. Core looks for a stored
// element that the configured one could have become. Defaults and marking look the proposed element up in the
// configuration, which fails once anything has been filled in. Plan modifiers go by position.

// enclosingSet returns the outermost set that holds an attribute, or nil. What befalls its element befalls those inside.
func enclosingSet(a *schemaindex.Attribute) (set *schemaindex.Attribute) {
	for at := range a.Parent.Lineage() {
		if at.Nesting == schemaindex.SetNested && at.Configurable() != schemaindex.False {
			set = at
		}
	}
	return set
}

// unmatched returns where an attribute is in an element that core takes for a new one.
func (m *Model) unmatched(a *schemaindex.Attribute) cond.Cond {
	set := enclosingSet(a)
	if set == nil {
		return cond.False
	}
	return m.logic.Or(m.creating(a), m.facts.Summarize(Unmatched, set, func() cond.Cond {
		return m.logic.Or(m.facts.Ask(IsAdded, set), m.anyChild(set, m.spoilsMatch))
	}))
}

// spoilsMatch returns where a stored value cannot have come from the configured one, as core's validPriorFromConfig sees it.
func (m *Model) spoilsMatch(a *schemaindex.Attribute) cond.Cond {
	l, unset := m.logic, m.facts.Ask(IsUnset, a)
	stored := m.StoredNull(a).Not()
	whenUnset := stored // core excuses only a Computed value without parts
	switch {
	case a.Computed.IsFalse() || a.Nesting == schemaindex.SingleNested || a.Type != nil && a.Type.Kind == schemaindex.Set:
	case a.Type == nil || a.Type.Kind.IsCollection() || a.Type.Kind == schemaindex.Object:
		whenUnset = m.and(stored, OtherElements, a) // it may be empty
	default:
		whenUnset = cond.False
	}
	whenSet := l.Or(l.Or(m.facts.Ask(IsPending, a), m.facts.Ask(IsEdited, a)), m.anyChild(a, m.spoilsMatch))
	if a.Nesting == schemaindex.SetNested { // core cannot look into a set, so it must be the same
		whenSet = l.Or(whenSet, m.anyChild(a, m.takesStored))
	} else if a.Nesting != schemaindex.NotNested { // core walks the stored value, so it overlooks an object that is added
		added := m.facts.Ask(IsAdded, a)
		whenSet = l.And(stored, l.If(added, m.and(added, OtherElements, a), whenSet))
	}
	return l.If(unset, whenUnset, whenSet)
}

// DefaultSpoilsMatch reports whether core certainly takes a set's element for a new one in every plan, once an attribute
// in it has its default. Nothing is then filled in from the state, so no default replaces a configured value.
func DefaultSpoilsMatch(a *schemaindex.Attribute) bool {
	values := staticDefault(a)
	if len(values) == 0 || values[0] == nil || values[0] == (schemaindex.Null{}) || a.Type == nil {
		return false
	}
	elements, _ := schemaindex.ElementsOf(values[0])
	return a.Type.Kind == schemaindex.Object || a.Type.Kind == schemaindex.Set || len(elements) > 0 || InInnerSet(a)
}

// InInnerSet reports whether an attribute is in a set within another's element. Core cannot look into the inner one,
// so it takes that element for a new one if anything there is stored that is not configured.
func InInnerSet(a *schemaindex.Attribute) bool {
	inner := a.HoldingSet()
	return inner != nil && enclosingSet(inner) != nil
}

// filled returns where an attribute is in an element to which core has added stored values. A default then
// replaces even a configured value.
func (m *Model) filled(a *schemaindex.Attribute) cond.Cond {
	set := enclosingSet(a)
	if set == nil {
		return cond.False
	}
	matched := m.unmatched(a).Not()
	if matched == cond.False {
		return matched
	}
	return m.logic.And(matched, m.facts.Summarize(Filled, set, func() cond.Cond { return m.anyChild(set, m.takesStored) }))
}

func (m *Model) takesStored(a *schemaindex.Attribute) cond.Cond {
	own := cond.False
	if !a.Computed.IsFalse() {
		own = m.StoredNull(a).Not()
	}
	return m.logic.Or(m.fills(a, own, m.takesStored), m.othersTakeStored(a))
}

// othersTakeStored returns where a collection has stored values in the elements before an added one, which has none itself.
func (m *Model) othersTakeStored(a *schemaindex.Attribute) cond.Cond {
	if !a.IsCollection() || !holds(a, func(inner *schemaindex.Attribute) bool { return !inner.Computed.IsFalse() }) {
		return cond.False
	}
	grows := m.and(m.StoredNull(a).Not(), IsAdded, a)
	return m.and(grows, OthersFilled, a)
}

func (m *Model) takesDefault(a *schemaindex.Attribute) cond.Cond {
	own := cond.False
	if a.HasDefault.IsTrue() {
		own = m.defaultIsNull(a, staticDefault(a)).Not()
	}
	return m.fills(a, own, m.takesDefault)
}

// fills returns whenUnset where an attribute is unset, and elsewhere what holds of any of its children.
func (m *Model) fills(a *schemaindex.Attribute, whenUnset cond.Cond, child func(*schemaindex.Attribute) cond.Cond) cond.Cond {
	below := m.anyChild(a, child)
	if below != cond.False {
		below = m.logic.And(below, m.facts.Ask(IsPending, a).Not())
	}
	if whenUnset == cond.False && below == cond.False {
		return cond.False
	}
	return m.logic.If(m.facts.Ask(IsUnset, a), whenUnset, below)
}

// lost returns where marking cannot find an attribute's element in the configuration, and so leaves it alone.
func (m *Model) lost(a *schemaindex.Attribute) cond.Cond {
	set := enclosingSet(a)
	if set == nil {
		return cond.False
	}
	lost := m.filled(a)
	if holds(set, hasDefault) {
		lost = m.logic.Or(lost, m.facts.Summarize(Defaulted, set, func() cond.Cond { return m.anyChild(set, m.takesDefault) }))
	}
	return m.logic.And(m.node(set).unset.Not(), lost)
}

// shuffled returns where the plan modifiers of an attribute may be given another element's stored value.
func (m *Model) shuffled(a *schemaindex.Attribute) cond.Cond {
	set := enclosingSet(a)
	if set == nil {
		return cond.False
	}
	n := m.node(set)
	return m.logic.And(m.StoredNull(set).Not(), m.logic.Or(n.Changed, m.logic.And(n.fromConfig, m.unmatched(a))))
}
