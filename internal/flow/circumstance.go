package flow

import (
	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Circumstance holds on some of a method's paths. An [Event] or a [Value] is one too: that it happens. Those mean
// something only in the method that they come from, and in its replays.
type Circumstance interface{ in(*Method) cond.Cond }

// paths are those of one run, so no verdict that is replayed may rest on them.
type paths cond.Cond

func (p paths) in(*Method) cond.Cond { return cond.Cond(p) }

type question func(*Method) cond.Cond

func (q question) in(m *Method) cond.Cond { return q(m) }

// How a method ends.
var (
	// Returns is that the configuration is valid and the method does not panic.
	Returns Circumstance = question(func(m *Method) cond.Cond { return m.run.Returns })
	// Fails is that the response has an error.
	Fails Circumstance = question(func(m *Method) cond.Cond { return m.run.Fails })
	// Succeeds is that it returns and does not fail.
	Succeeds Circumstance = question(func(m *Method) cond.Cond { return m.run.Succeeds() })
)

// someCallFails is that a call to the API fails.
var someCallFails Circumstance = question(func(m *Method) cond.Cond { return m.run.Failures })

// Not is that a circumstance does not hold.
func Not(c Circumstance) Circumstance {
	return question(func(m *Method) cond.Cond { return c.in(m).Not() })
}

// AnyOf is that at least one of the circumstances holds.
func AnyOf[C Circumstance](all ...C) Circumstance {
	return question(func(m *Method) cond.Cond {
		some := cond.False
		for _, c := range all {
			some = m.logic().Or(some, c.in(m))
		}
		return some
	})
}

// AllOf is that all the circumstances hold.
func AllOf(all ...Circumstance) Circumstance {
	return question(func(m *Method) cond.Cond {
		every := cond.True
		for _, c := range all {
			every = m.logic().And(every, c.in(m))
		}
		return every
	})
}

// Unset is that the configuration leaves an attribute out. A resource's Read and Delete have only the state to go by.
func Unset(attr *schemaindex.Attribute) Circumstance {
	return question(func(m *Method) cond.Cond {
		if m.Phase == Reading {
			return m.run.Input(State, attr).Null()
		}
		return m.run.Input(Config, attr).Unset()
	})
}

// Set is that the configuration gives an attribute a value that is known.
func Set(attr *schemaindex.Attribute) Circumstance {
	return question(func(m *Method) cond.Cond {
		if m.Phase == Reading {
			return Unset(attr).in(m).Not()
		}
		return m.Input(Config, attr).IsSet().in(m)
	})
}

// Empty is that the configuration gives a collection no elements.
func Empty(attr *schemaindex.Attribute) Circumstance {
	return question(func(m *Method) cond.Cond {
		return m.logic().And(Set(attr).in(m), m.configured(attr).Empty())
	})
}

// configured returns the input that tells the method what the configuration has for an attribute.
func (m *Method) configured(attr *schemaindex.Attribute) *runner.Input {
	if m.Phase == Reading {
		return m.run.Input(State, attr)
	}
	return m.run.Input(Config, attr)
}

// Changed is that the plan differs from the state in any of the attributes.
func Changed(attrs ...*schemaindex.Attribute) Circumstance {
	return AnyOf(each(attrs, func(attr *schemaindex.Attribute) question {
		return func(m *Method) cond.Cond { return m.run.Input(Plan, attr).Changed() }
	})...)
}

// Reached is that the configuration has the object that would hold an attribute, with at least one element of each collection above it.
func Reached(attr *schemaindex.Attribute) Circumstance {
	var all []Circumstance
	for parent := range attr.Parent.Lineage() {
		all = append(all, Set(parent))
		if parent.IsCollection() {
			all = append(all, Not(Empty(parent)))
		}
	}
	return AllOf(all...)
}

// Is is that the configuration gives an attribute a string, number or bool, in the form of [schemaindex.Arg.Value].
func Is(attr *schemaindex.Attribute, value any) Circumstance {
	return question(func(m *Method) cond.Cond {
		return m.logic().And(Set(attr).in(m), m.logic().Equal(m.configured(attr).Content(), interp.FromGo(value, nil)))
	})
}

// holdsNull is that the configuration has a null among a collection's elements. Only a replay has such elements.
func holdsNull(attr *schemaindex.Attribute) Circumstance {
	return question(func(m *Method) cond.Cond { return m.run.Input(Config, attr).HoldsNull() })
}

// Added is that an update sets an object that was null, or gives a collection one more element.
func Added(attr *schemaindex.Attribute) Circumstance {
	return question(func(m *Method) cond.Cond { return m.run.Input(Plan, attr).Added() })
}

// Updates is that what is being planned is neither a creation nor a destruction, and that something has been edited.
var Updates Circumstance = question(func(m *Method) cond.Cond {
	root := m.analysis.typ.Schema.Root
	return m.logic().All(m.run.Input(State, root).Null().Not(), m.run.Input(Plan, root).Null().Not(), m.run.Input(Plan, root).Changed())
})

// Kept is that an attribute is not configured, and the plan has a value for it all the same.
func Kept(attr *schemaindex.Attribute) Circumstance {
	return question(func(m *Method) cond.Cond {
		planned := m.run.Input(Plan, attr)
		return m.logic().All(planned.Unset(), planned.Unknown().Not(), planned.Null().Not())
	})
}

// An Event is something that the code does at a place, on some of a method's paths.
type Event struct {
	Site   workspace.Span
	Method *Method

	when cond.Cond
	time int
}

func (e Event) in(*Method) cond.Cond { return e.when }

// Before reports whether the event comes first on any path that has both.
func (e Event) Before(other Event) bool { return e.time < other.time }
