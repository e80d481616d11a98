package lifecycle

import (
	"golang.org/x/mod/semver"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// The versions of the framework that change how a plan is made.
const (
	KeepsNullSince    = "v1.15.1" // UseStateForUnknown copies a stored null
	KeepsNonNullSince = "v1.17.0" // there is a UseNonNullStateForUnknown
)

func (m *Model) keepsNull() bool {
	return !semver.IsValid(m.framework) || semver.Compare(m.framework, KeepsNullSince) >= 0
}

// modify runs the plan modifiers and ModifyPlan. Those of a parent run before those of its children, and each sees
// the value that the last one left.
func (m *Model) modify(a *schemaindex.Attribute, n, parent *node) {
	l := m.logic
	runCode := func() { m.runCode(a, n, providerChooses(a, n, parent)) }
	if a.Gap != nil || a.HasDefault == schemaindex.Undetermined || modifiedFromAbove(a) {
		runCode()
	}
	n.guard = parent.childGuard
	if a.Modifier(schemaindex.UnknownIfChanged) != nil { // the parent's modifiers do not see what that makes unknown
		unseen := l.All(n.guard, n.unset, m.differs(n).Not())
		n.guard = l.And(n.guard, m.and(unseen, SiblingsSame, a).Not())
	}
	if enclosingSet(a) != nil { // a parent's demand stands there, even if this unknown is put back
		n.demanded = l.All(n.guard, n.unset, n.Unknown)
	}
	finished := m.stopsAt == nil
	for _, c := range a.Modifiers.List {
		if !finished && m.stopsAt(a, c) {
			break
		}
		switch {
		case c.Effect&schemaindex.MayChangePlan != 0:
			runCode()
		case c.Effect&schemaindex.UnknownIfChanged != 0:
			m.unknownIfChanged(a, n, c)
		case c.Effect&schemaindex.KeepsState != 0 && m.keepsNull():
			m.keep(a, n, m.creating(a).Not())
		case c.Effect&(schemaindex.KeepsState|schemaindex.KeepsNonNullState) != 0:
			m.keep(a, n, m.priorForModifier(a).Null.Not())
		}
		demands := m.demandsReplacement(a, n, c)
		n.guard, n.demanded = l.Or(n.guard, demands), l.Or(n.demanded, l.And(demands, m.differs(n)))
	}
	if a.Modifiers.Open || finished && a.InLineage(func(at *schemaindex.Attribute) bool { return at.ModifyPlan.IsValid() }) {
		runCode()
	}
	if a.Modifiers.Open || a.Gap != nil || a.MayReplace.IsValid() {
		n.guard = l.Or(n.guard, m.facts.Ask(CodeReplaces, a))
	}
	n.childGuard = l.Or(n.guard, m.elementGuard(a, n))
}

// keep puts the stored value in the place of an unknown one that is not pending.
func (m *Model) keep(a *schemaindex.Attribute, n *node, where cond.Cond) {
	n.Conditions = m.choose(m.logic.All(where, n.Unknown, n.unset), func() Conditions { return m.priorForModifier(a) }, n.Conditions)
}

// priorForModifier returns a modifier's req.StateValue.
func (m *Model) priorForModifier(a *schemaindex.Attribute) Conditions {
	v := m.prior(a)
	v.Null = m.logic.Or(v.Null, m.creating(a))
	return m.choose(m.logic.And(m.creating(a).Not(), m.shuffled(a)), func() Conditions {
		return Conditions{Null: m.facts.Ask(OtherElements, a), Changed: m.facts.Ask(CodePlansChange, a), fromState: cond.True}
	}, v)
}

// unknownIfChanged runs the modifier that a fix generates.
func (m *Model) unknownIfChanged(a *schemaindex.Attribute, n *node, c *schemaindex.Call) {
	l, fires := m.logic, cond.False
	for _, arg := range c.Args {
		if arg.Path == nil || arg.Path.Target == nil || arg.Path.Target.IsRoot() {
			fires = l.Or(fires, m.facts.Ask(CodePlansUnknown, a))
			continue
		}
		fires = l.Or(fires, m.looksChanged(a, arg.Path.Target))
	}
	updating := m.creating(a).Not()
	hasPrior := m.priorForModifier(a).Null.Not()
	if m.keepsNull() {
		hasPrior = cond.True
		if !a.Parent.IsRoot() {
			hasPrior = m.facts.Ask(IsAdded, a.Parent).Not()
		}
	}
	m.keep(a, n, l.And(updating, hasPrior))
	n.Conditions = m.choose(l.All(updating, n.unset, fires), unknown, n.Conditions)
}

// looksChanged returns where the UnknownIfChanged of an attribute finds a difference in one that it watches.
func (m *Model) looksChanged(a, watched *schemaindex.Attribute) cond.Cond {
	l, configured, unsure := m.logic, cond.True, cond.False
	defaults := watched.InLineage(hasDefault) || holds(watched, hasDefault)
	for holder := range watched.Parent.Lineage() {
		if !holder.Computed.IsFalse() { // while it is unset, only a default can differ from the state
			unset := m.facts.Ask(IsUnset, holder)
			configured, unsure = l.And(configured, unset.Not()), l.Or(unsure, l.And(unset, cond.Of(defaults)))
		}
		if !a.Within(holder) { // it may have gained or lost a watched value
			unsure = l.Or(unsure, m.proposed(holder).Changed)
		}
	}
	if CodeMayPlan(watched) { // it previews the watched attribute's modifiers
		configured = l.And(configured, m.and(m.facts.Ask(CodeActs, watched), CodeSuppresses, watched).Not())
	}
	return l.Or(l.And(configured, m.editedWithin(watched)), m.and(unsure, CodePlansUnknown, a))
}

// runCode lets code that is not understood do all that core accepts: plan any value where the provider chooses, and
// elsewhere keep the stored value.
func (m *Model) runCode(a *schemaindex.Attribute, n *node, chooses cond.Cond) {
	if m.facts.Ask(CodeActs, a) == cond.False {
		return
	}
	suppressed := m.and(m.logic.And(n.Changed, n.unset.Not()), CodeSuppresses, a)
	n.Conditions = m.choose(suppressed, func() Conditions { return Conditions{fromState: cond.True} }, n.Conditions)
	n.Conditions = m.choose(chooses, func() Conditions { return m.undetermined(a) }, n.Conditions)
}

func (m *Model) undetermined(a *schemaindex.Attribute) Conditions {
	known := m.facts.Ask(CodePlansUnknown, a).Not()
	return Conditions{Unknown: known.Not(), Null: m.and(known, CodePlansNull, a), Changed: m.and(known, CodePlansChange, a)}
}

func mayChangePlan(calls schemaindex.Calls) bool {
	return calls.Open || calls.With(schemaindex.MayChangePlan) != nil
}

func modifiedFromAbove(a *schemaindex.Attribute) bool {
	return a.Parent.InLineage(func(at *schemaindex.Attribute) bool {
		return at.Gap != nil || at.HasDefault == schemaindex.Undetermined || mayChangePlan(at.Modifiers) || mayChangePlan(at.ElementModifiers)
	})
}

// CodeMayPlan reports whether code that is not understood has a say in an attribute's planned value.
func CodeMayPlan(a *schemaindex.Attribute) bool {
	return a.InLineage(func(at *schemaindex.Attribute) bool {
		return at.Gap != nil || at.HasDefault == schemaindex.Undetermined || at.ModifyPlan.IsValid() ||
			mayChangePlan(at.Modifiers) || mayChangePlan(at.ElementModifiers)
	})
}

// CodeMayFill reports whether ModifyPlan may write below an attribute, which makes an object of it where it was null.
func CodeMayFill(a *schemaindex.Attribute) bool {
	return holds(a, func(inner *schemaindex.Attribute) bool { return inner.ModifyPlan.IsValid() })
}

// holds reports whether an attribute has one below it that passes a test.
func holds(a *schemaindex.Attribute, test func(*schemaindex.Attribute) bool) bool {
	for inner := range a.Descendants() {
		if test(inner) {
			return true
		}
	}
	return false
}
