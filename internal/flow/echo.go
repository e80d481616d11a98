package flow

import (
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// This file says what the reply is like when the API returns what it was sent. The client's code is not followed, so
// an argument's echo is taken to be the part of the reply that the method saves in it.

// echoesZero is that the echo of a string, number or bool is "", 0 or false.
func echoesZero(attr *schemaindex.Attribute) Circumstance {
	return question(func(m *Method) cond.Cond {
		logic, all := m.logic(), cond.True
		for _, v := range m.leftIn(attr) {
			if v.content() == nil {
				continue
			}
			if interp.AsGo(v.content()) == true && v.followsFlag() {
				all = logic.And(all, v.outcome.When.Not())
			}
			for _, alt := range logic.Alts(v.content()) {
				if u, ok := alt.Value.(*interp.Undetermined); ok {
					all = logic.And(all, logic.AnswersAsZero(u))
				}
			}
		}
		return all
	})
}

// needsEcho reports whether the value is there only if the API was sent one: it comes through a pointer, or the code
// has made sure that it is not empty or zero.
func (v Value) needsEcho(s Scenario) bool {
	if u, ok := v.content().(*interp.Undetermined); ok && !v.Kind().HasParts() {
		return u.Pointee || !s.May(v, paths(v.Method.logic().AnswersAsZero(u)))
	}
	return v.isOptionalInReply() || v.Kind().IsCollection() && v.content() != nil && v.Method.origin(v.Method.logic().TaintOf(v.content())).HasReply() && !v.MayBeEmpty(s)
}

// followsFlag reports whether the value is saved just where one bool of a reply is true.
func (v Value) followsFlag() bool {
	logic := v.Method.logic()
	chosen := logic.Simplify(v.outcome.When, v.outcome.Reached)
	for atom, holds := range logic.Atoms(chosen) {
		u, _ := atom.About.(*interp.Undetermined)
		if _, operand, _ := interp.Comparison(atom); holds == chosen && operand == true && u.Part {
			return v.Method.origin(u.Taint).HasReply()
		}
	}
	return false
}

// parentIsEchoed is that the reply has all that the method looks for before it builds the object that holds the value.
func (v Value) parentIsEchoed() Circumstance {
	return v.wherever(func(v Value) cond.Cond {
		logic, all := v.Method.logic(), cond.True
		for _, present := range v.Method.presenceTests(v.outcome.Reached) {
			if logic.Implies(v.outcome.Reached, present) {
				all = logic.And(all, present)
			}
		}
		return all
	})
}

// hasNoEcho is that the reply has the object that holds the value, and none of its optional parts that the method
// looks for on the way to it.
func (v Value) hasNoEcho() Circumstance {
	return v.wherever(func(v Value) cond.Cond {
		logic, all := v.Method.logic(), v.outcome.Reached
		for _, present := range v.Method.presenceTests(logic.Simplify(v.outcome.When, v.outcome.Reached)) {
			all = logic.And(all, present.Not())
		}
		return all
	})
}

// isEmptyWithoutEcho reports whether the value is a collection that has no elements when the reply has no echo of it.
func (v Value) isEmptyWithoutEcho() (empty bool) {
	if !v.Kind().IsCollection() || v.content() == nil || v.AlwaysEmpty() {
		return v.AlwaysEmpty()
	}
	logic := v.Method.logic()
	logic.Under(AllOf(v, v.hasNoEcho()).in(v.Method), func() { empty = logic.Must(logic.IsEmpty(v.content())) })
	return empty
}

// ReplyIsWhole is that the reply has all the optional parts that decide whether the method leaves the value.
func (v Value) ReplyIsWhole() Circumstance {
	return v.wherever(func(v Value) cond.Cond { return v.Method.logic().All(v.Method.presenceTests(v.outcome.When)...) })
}

// presenceTests returns, for each part of a reply that a condition tests for nil or for elements, where it is there.
func (m *Method) presenceTests(c cond.Cond) (tests []cond.Cond) {
	for atom, holds := range m.logic().Atoms(c) {
		present, asks := interp.Presence(atom, holds)
		if asks && m.origin(atom.About.(*interp.Undetermined).Taint).HasReply() {
			tests = append(tests, present)
		}
	}
	return tests
}
