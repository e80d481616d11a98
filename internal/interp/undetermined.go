package interp

import (
	"go/token"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// An Undetermined is a value that the machine cannot know. Asked the same question twice, it gives the same condition.
type Undetermined struct {
	Type    *Type // static, so the dynamic type may differ when it is an interface; nil when undetermined
	Taint   Taint
	Site    workspace.Span // the code that could not be evaluated
	Call    *External      // the call whose result it is, or is part of
	Name    string         // the field or getter that it was selected by, or last was on the way to it
	Tag     any            // for the caller. What is derived or selected from it has none.
	Text    Value          // the string whose bytes it is, if a conversion made it
	Part    bool           // it was selected from another Undetermined
	Pointee bool           // it is what another Undetermined points at

	NonNil   bool
	NonEmpty bool // it is a string other than ""
	Error    bool // it is an error
	Client   bool // calling it reaches a remote API
	Free     bool // it is an input, which can have any value
	// Stored says that it is an input which has been through the API, so nobody is free to make it "".
	Stored bool

	constant *Func     // the constant of an irrelevant package that it is, which is read only if it matters
	empty    cond.Cond // when it is a length: where that is zero
	isLength bool
	position *Elem // when it is the index of a range statement: the element that it has reached

	whole   *Undetermined // what it was selected from
	step    string        // its name among the parts of that
	decoded *Member       // the field of a struct with source that a call has written it to

	parts    []part
	written  bool  // parts may hold more than its own taint
	absorbed bool  // its methods have been given things to keep
	kept     Taint // what those are derived from. It is somewhere in the whole, but in no field that can be named.
	answers  map[any]cond.Cond
	examined map[examination]examined // if it is an error, or the text of one
	matched  cond.Cond                // where it equals any of the constants asked about so far
	typed    cond.Cond                // where it has one of the concrete types that it was asserted to have
}

type part struct {
	name string
	cell *Cell
}

// GoType implements Value.
func (u *Undetermined) GoType() *Type { return u.Type }

// Questions about an Undetermined that the machine itself asks.
type (
	isNil     struct{}
	isTrue    struct{}
	isEmpty   struct{}
	hasType   string
	hasKey    struct{ key any }
	equalTo   struct{ value any }
	isExactly string // of this concrete type, and so of no other
	relatesTo struct {
		op    string
		other any
	}
)

// Ask returns the condition under which the answer to a question about u is yes. A question is any comparable value.
func (m *Machine) Ask(u *Undetermined, question any) cond.Cond {
	if answer, ok := u.answers[question]; ok {
		return answer
	}
	class := cond.Opaque
	switch question.(type) {
	case isNil:
		if u.NonNil || u.Client && !u.Error {
			return cond.False
		}
		if u.Error && (m.Optimistic || u.Call != nil && u.Call.succeeds) {
			return cond.True
		}
		if u.Error && u.Call != nil && !u.Part && u.Call.fails != cond.False {
			return u.remember(question, u.Call.fails.Not())
		}
		if u.Error && u.Call != nil && u.Call.Remote {
			class = cond.Failure
		}
	case isTrue, isEmpty, equalTo, isExactly:
		if u.Free && (!u.Stored || question != equalTo{""}) {
			class = cond.Input
		}
	}
	answer := m.pose(class, u, question)
	switch question.(type) {
	case isNil:
		answer = answer.Not() // the atom of an error is that the call failed
	case equalTo:
		answer = m.And(answer, u.matched.Not())
		u.matched = m.Or(u.matched, answer)
	case isExactly:
		answer = m.And(answer, u.typed.Not())
		u.typed = m.Or(u.typed, answer)
	}
	return u.remember(question, answer)
}

// pose returns the atom of a new question.
func (m *Machine) pose(class cond.Class, u *Undetermined, question any) cond.Cond {
	atom := cond.Atom{Class: class, About: u, Asked: question}
	holds := m.NewAtom(atom)
	if m.Asked != nil {
		m.Asked(atom, holds)
	}
	return holds
}

func (u *Undetermined) remember(question any, answer cond.Cond) cond.Cond {
	if u.answers == nil {
		u.answers = map[any]cond.Cond{}
	}
	u.answers[question] = answer
	return answer
}

// Failed returns where u is not nil, which for an error is where the call failed, if anything has asked.
func (u *Undetermined) Failed() (cond.Cond, bool) {
	answer, ok := u.answers[isNil{}]
	return answer.Not(), ok
}

// Derive returns an Undetermined that is computed from operands, and blames what they blame.
func (m *Machine) Derive(t *Type, site workspace.Span, operands ...Value) *Undetermined {
	u := &Undetermined{Type: t, Taint: m.TaintOf(operands...), Site: site}
	for _, v := range operands {
		if blame := m.Blame(v); blame.IsValid() {
			u.Site = blame
			break
		}
	}
	return u
}

// Blame returns the code that kept a value from being known, if any did.
func (m *Machine) Blame(v Value) workspace.Span {
	switch v := v.(type) {
	case *Undetermined:
		return v.Site
	case Bool:
		return m.BlameCond(v.Cond)
	case *Choice:
		return m.BlameCond(v.Alts[0].When)
	}
	return workspace.Span{}
}

// BlameCond returns the code that kept a condition from being known. It is only worked out when the machine is optimistic.
func (m *Machine) BlameCond(c cond.Cond) workspace.Span {
	if m.Optimistic {
		for atom := range m.Atoms(c) {
			if u, ok := atom.About.(*Undetermined); ok && u.Site.IsValid() {
				return u.Site
			}
		}
	}
	return workspace.Span{}
}

// partOf returns the cell of a field, an element or the target of u, which is the same each time.
func (m *Machine) partOf(u *Undetermined, name string, t *Type) *Cell {
	for _, p := range u.parts {
		if p.name == name {
			return p.cell
		}
	}
	value := &Undetermined{Type: t, Taint: u.Taint, Site: u.Site, Call: u.Call, Part: true, Pointee: name == "*", Client: u.Client, Free: u.Free}
	value.Name, value.whole, value.step = u.Name, u, name
	if token.IsExported(name) {
		value.Name = name
	}
	switch {
	case value.Pointee:
		value.kept = u.kept
	case name == "key" || strings.HasPrefix(name, "["):
		value.Taint = value.Taint.Union(u.kept)
	}
	c := &Cell{Type: t, value: value, born: cond.True}
	u.parts = append(u.parts, part{name, c})
	return c
}

// retyped returns u as a value of another type, about which the same things are true.
func (u *Undetermined) retyped(t *Type) *Undetermined {
	if u.answers == nil {
		u.answers = map[any]cond.Cond{}
	}
	copied := *u
	copied.Type = t
	return &copied
}

func (m *Machine) touch(u *Undetermined, use workspace.Span) {
	if m.Touched != nil && u.Call != nil && !u.Part {
		m.Touched(u, use)
	}
}
