// Package lifecycle is the one account of what Terraform and the framework do with a resource's values:
//
//	core's proposal → defaults → marking unknown → plan modifiers, in order → ModifyPlan → replace or update → apply
//
// The account is a [Model], which is written over conditions so that it serves every configuration at once. Most callers
// want plain answers instead: they describe a [Situation] to [Resource.Plan], or ask [ForcesReplacement] or [InPlace].
//
// One element stands for all those of a nested collection, and what is said of a child holds where its parent is known
// and not null. docs/lifecycle.md says how the account is checked against OpenTofu.
package lifecycle

import (
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// A Question is something that a Model needs to be told about an attribute.
type Question uint8

// The questions about the configuration and the prior state.
const (
	Creating    Question = iota // of the root: there is no prior state
	IsUnset                     // the configuration leaves it out
	IsPending                   // the configuration gives it a value that is not known until apply
	WasNull                     // the prior state has no value for it
	IsEdited                    // its configured value, or else its default or its null, is not the stored one
	IsAdded                     // the prior state lacks the object that holds its children
	IsEmpty                     // the configuration gives it no elements
	IsMentioned                 // the facts say something particular of it, or of an attribute below it
	WasEmpty                    // the prior state has it with no elements
)

// The questions that the Model can work out, by looking at many attributes. See [Facts.Summarize].
const (
	ProposalDiffers Question = iota + WasEmpty + 1 // of the root: with the defaults in place, the proposal is not the prior state
	EditedWithin                                   // it or something below it is edited or pending
	Unmatched                                      // of a set: core finds no stored element for the configured one
	Filled                                         // of a set: core copies some stored value into the configured element
	Defaulted                                      // of a set: the framework puts some default into the configured element
)

// The questions that the Model cannot answer, mostly because they are about code that is not understood.
const (
	CodeActs         Question = iota + Defaulted + 1 // it is to be reckoned with at all
	CodeSuppresses                                   // it plans the stored value in place of the configured one
	CodePlansNull                                    // for an unset value
	CodePlansUnknown                                 // likewise
	CodePlansChange                                  // likewise
	CodeReplaces
	DefaultIsNull
	DefaultIsEmpty
	SiblingsSame  // nothing beside it differs when the modifiers of its parents run
	OtherElements // what the other elements of a collection hold decides the matter
	OthersFilled  // of a collection that gains an element: core copies some stored value into the earlier ones

	questions // how many there are
)

// Facts answers a Model's questions. It must give the same answer each time.
type Facts interface {
	Ask(Question, *schemaindex.Attribute) cond.Cond
	// Summarize returns what derive does, or else one atom in its place, to keep the formulas small.
	Summarize(q Question, a *schemaindex.Attribute, derive func() cond.Cond) cond.Cond
}

// A Model plans the attributes of one resource. It does not notice later changes to the schema.
type Model struct {
	logic     *cond.Space
	facts     Facts
	framework string
	nodes     map[*schemaindex.Attribute]*node
	stopsAt   func(*schemaindex.Attribute, *schemaindex.Call) bool // see StopAt; nil for a finished plan
}

// NewModel returns the model for a version of the framework, such as "v1.15.0". "" stands for the latest.
func NewModel(logic *cond.Space, facts Facts, framework string) *Model {
	return &Model{logic: logic, facts: facts, framework: framework, nodes: map[*schemaindex.Attribute]*node{}}
}

// StopAt makes a new model give the plan that the provider's own code is shown. ModifyPlan has yet to run, and so have an
// attribute's modifiers from the first that passes the test.
func (m *Model) StopAt(test func(*schemaindex.Attribute, *schemaindex.Call) bool) { m.stopsAt = test }

// Conditions say where a planned value is of each kind.
type Conditions struct {
	Null, Unknown cond.Cond
	Changed       cond.Cond // it is known, and is not the stored value

	fromConfig, fromDefault, fromState cond.Cond
}

// A node is the plan for one attribute.
type node struct {
	Conditions
	unset cond.Cond // the configuration has null for it, or for a parent that the provider supplies
	// supplied is where its children come whole from the state, a default or the provider's code.
	supplied cond.Cond
	// vacant is where it is unset and, though not null, has no children to plan.
	vacant cond.Cond
	// guard is where a difference in its value replaces the resource, and childGuard likewise for its children.
	guard, childGuard cond.Cond
	// demanded is where a modifier of its own saw a difference, and demanded a replacement.
	demanded cond.Cond
}

// Planned returns what the plan holds for an attribute. A replacement is planned a second time, as a creation.
func (m *Model) Planned(a *schemaindex.Attribute) Conditions { return m.node(a).Conditions }

// Sent returns what the plan holds for an attribute when Update is called, which is never a value that forces replacement.
func (m *Model) Sent(a *schemaindex.Attribute) Conditions {
	v, inPlace := m.Planned(a), m.Forces(a).Not()
	v.Unknown, v.Changed = m.logic.And(v.Unknown, inPlace), m.logic.And(v.Changed, inPlace)
	return v
}

// SentUnknownWithin returns where Update is sent an unknown value at or below an attribute.
func (m *Model) SentUnknownWithin(a *schemaindex.Attribute) cond.Cond {
	some := m.Sent(a).Unknown
	for inner := range a.Descendants() {
		if !inner.Computed.IsFalse() {
			some = m.logic.Or(some, m.Sent(inner).Unknown)
		}
	}
	return some
}

// StoredNull returns where the prior state has no value for an attribute.
func (m *Model) StoredNull(a *schemaindex.Attribute) cond.Cond {
	if a.WriteOnly.IsTrue() {
		return cond.True
	}
	return m.facts.Ask(WasNull, a)
}

func (m *Model) node(a *schemaindex.Attribute) *node {
	if n := m.nodes[a]; n != nil {
		return n
	}
	n := &node{}
	if !a.IsRoot() {
		parent := m.node(a.Parent)
		n.unset = m.logic.Or(m.facts.Ask(IsUnset, a), parent.supplied)
		inherits := m.logic.Or(parent.supplied, m.logic.And(parent.fromDefault, parent.vacant.Not()))
		n.Conditions = m.choose(inherits, func() Conditions { return m.inherited(a, parent) }, m.proposed(a))
		m.markUnknown(a, n, parent)
		m.modify(a, n, parent)
		m.openToChildren(a, n, parent)
	}
	m.nodes[a] = n
	return n
}

// openToChildren works out what the children of a planned value start from.
func (m *Model) openToChildren(a *schemaindex.Attribute, n, parent *node) {
	if a.Nesting == schemaindex.NotNested {
		return
	}
	l, chosen := m.logic, providerChooses(a, n, parent)
	n.vacant = l.Or(parent.vacant, l.And(chosen, n.Unknown))
	if n.fromDefault != cond.False {
		n.vacant = l.Or(n.vacant, l.And(n.fromDefault, m.defaultIsEmpty(a)))
	}
	n.supplied = l.And(chosen, n.vacant.Not())
}

// providerChooses returns where core lets the provider plan any value.
func providerChooses(a *schemaindex.Attribute, n, parent *node) cond.Cond {
	if a.Computed.IsFalse() {
		return parent.supplied
	}
	return n.unset
}

// choose returns then where c holds, and otherwise elsewhere.
func (m *Model) choose(c cond.Cond, then func() Conditions, otherwise Conditions) Conditions {
	if c == cond.False {
		return otherwise
	}
	l, t := m.logic, then()
	return Conditions{
		Null:        l.If(c, t.Null, otherwise.Null),
		Unknown:     l.If(c, t.Unknown, otherwise.Unknown),
		Changed:     l.If(c, t.Changed, otherwise.Changed),
		fromConfig:  l.If(c, t.fromConfig, otherwise.fromConfig),
		fromDefault: l.If(c, t.fromDefault, otherwise.fromDefault),
		fromState:   l.If(c, t.fromState, otherwise.fromState),
	}
}

// and returns where c and a fact both hold. It does not ask when c never does.
func (m *Model) and(c cond.Cond, q Question, a *schemaindex.Attribute) cond.Cond {
	if c == cond.False {
		return c
	}
	return m.logic.And(c, m.facts.Ask(q, a))
}

func (m *Model) creating(a *schemaindex.Attribute) cond.Cond { return m.facts.Ask(Creating, a.Root()) }

func unknown() Conditions { return Conditions{Unknown: cond.True} }
