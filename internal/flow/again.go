package flow

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
)

// An event or a value is found in one run, and is then asked about in a replay of the same method. This file finds
// its counterparts there: those of the same kind, at the same place, about the same input.

type happening interface{ event() Event }

func (e Event) event() Event { return e }

// again returns where an event happens in its own method, or its counterparts do in another.
func again[E happening](e E, m *Method, all func(*Method) []E, alike func(E) bool) cond.Cond {
	own := e.event()
	if own.Method == m {
		return own.when
	}
	some := cond.False
	for _, other := range all(m) {
		if other.event().Site == own.Site && (alike == nil || alike(other)) {
			some = m.logic().Or(some, other.event().when)
		}
	}
	return some
}

func (in Input) is(other Input) bool {
	return in.Source == other.Source && in.Attribute == other.Attribute && in.Element == other.Element
}

func (b Built) in(m *Method) cond.Cond       { return again(b, m, (*Method).Built, nil) }
func (b BadArgument) in(m *Method) cond.Cond { return again(b, m, (*Method).BadArguments, nil) }
func (e NilEmbed) in(m *Method) cond.Cond    { return again(e, m, (*Method).NilEmbeds, nil) }
func (c Call) in(m *Method) cond.Cond        { return again(c, m, (*Method).Calls, nil) }
func (d Dereference) in(m *Method) cond.Cond { return again(d, m, (*Method).Dereferences, nil) }
func (p Panic) in(m *Method) cond.Cond       { return again(p, m, (*Method).Panics, nil) }
func (c frameworkCall) in(m *Method) cond.Cond {
	return again(c, m, (*Method).frameworkCalls, func(other frameworkCall) bool { return other.converts == c.converts })
}

func (d Diagnostic) in(m *Method) cond.Cond {
	return again(d, m, (*Method).Diagnostics, func(other Diagnostic) bool {
		return other.IsError == d.IsError && slices.Equal(other.Callers, d.Callers)
	})
}

func (u Unrepresentable) in(m *Method) cond.Cond {
	return again(u, m, (*Method).Unrepresentables, func(other Unrepresentable) bool { return other.Input.is(u.Input) && other.Null == u.Null })
}

func (u Untyped) in(m *Method) cond.Cond {
	return again(u, m, (*Method).Untyped, func(other Untyped) bool {
		return other.Zeroed == u.Zeroed && (u.Field == nil || other.Field != nil && *other.Field == *u.Field)
	})
}

func (u Use) in(m *Method) cond.Cond {
	return again(u, m, (*Method).Uses, func(other Use) bool { return other.Input.is(u.Input) })
}

func (w Write) in(m *Method) cond.Cond {
	return again(w, m, (*Method).Writes, func(other Write) bool { return other.Attribute == w.Attribute })
}

// wherever returns the circumstance that something holds of a value, or of any of its counterparts.
func (v Value) wherever(holds func(Value) cond.Cond) Circumstance {
	return question(func(m *Method) cond.Cond {
		if v.Method == m {
			return holds(v)
		}
		some := cond.False
		for _, other := range m.counterparts(v) {
			some = m.logic().Or(some, holds(other))
		}
		return some
	})
}

// counterparts returns the values of a replay that the same code made, and put in the same attribute.
func (m *Method) counterparts(v Value) []Value {
	all := m.leftIn(v.Attribute)
	if v.ofWrite {
		all = nil
		for _, w := range m.Writes() {
			if w.Site == v.Save {
				all = append(all, w.Values()...)
			}
		}
	}
	return where(all, func(other Value) bool {
		return other.Attribute == v.Attribute && other.Element == v.Element && other.Save == v.Save &&
			other.Constructor() == v.Constructor() && other.Undetermined() == v.Undetermined() && other.Input().is(v.Input())
	})
}
