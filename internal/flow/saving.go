package flow

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file tells what a method leaves in its response beside the attributes.

// SavesNothing is that the response certainly has no state, or no identity if that is what the method upgrades.
var SavesNothing Circumstance = question(func(m *Method) cond.Cond { return m.run.SavesNothing() })

// KeepsIdentity is that the response still has the identity that it started with, which may be none.
var KeepsIdentity Circumstance = question(func(m *Method) cond.Cond { return m.run.KeepsIdentity() })

// ReadsIdentity reports whether the method reads the identity that it is given, and so may find that there is none.
func (m *Method) ReadsIdentity() bool { return m.run.ReadsIdentity() }

// A Renewal is an assignment that gives the response of an ephemeral resource a time to be renewed at.
type Renewal struct{ Event }

func (r Renewal) in(m *Method) cond.Cond { return again(r, m, (*Method).Renewals, nil) }

// Renewals returns those that may be the method's last.
func (m *Method) Renewals() []Renewal {
	return each(m.run.Renewals(), func(e framework.Event) Renewal { return Renewal{m.event(e)} })
}

// A PrivateUse is a call of SetKey or GetKey on the private state.
type PrivateUse struct {
	Event
	Function         string
	Key              string         // "" when undetermined
	KeyLiteral       workspace.Span // where that is written out; may be invalid
	KeyArg, ValueArg workspace.Span

	use framework.PrivateUse
}

// PrivateUses returns the method's, in order.
func (m *Method) PrivateUses() []PrivateUse {
	return each(m.run.PrivateUses, func(u framework.PrivateUse) PrivateUse {
		key, _ := interp.AsString(u.Key)
		return PrivateUse{m.event(u.Event), u.Function, key, framework.LiteralOf(u.Key), u.KeyArg, u.Value, u}
	})
}

// wherever returns the circumstance that the call is made, and that something holds of it.
func (u PrivateUse) wherever(holds func(PrivateUse) cond.Cond) Circumstance {
	return question(func(m *Method) cond.Cond {
		some := cond.False
		for _, other := range where(m.PrivateUses(), func(other PrivateUse) bool { return other.Site == u.Site }) {
			some = m.logic().Or(some, m.logic().And(other.when, holds(other)))
		}
		return some
	})
}

// IsReserved is that the framework refuses the key.
func (u PrivateUse) IsReserved() Circumstance {
	return u.wherever(func(u PrivateUse) cond.Cond { return u.use.Reserved })
}

// IsMalformed is that the value is not JSON. An argument is taken not to be, until a replay gives it a value.
func (u PrivateUse) IsMalformed() Circumstance {
	return u.wherever(func(u PrivateUse) cond.Cond {
		if u.Argument() != nil && !u.Method.run.IsReplay() {
			return cond.True
		}
		return u.use.Malformed
	})
}

// Constant returns the text that is stored and the literal that it is written as, which is invalid if there is none.
func (u PrivateUse) Constant() (text string, literal workspace.Span) {
	text, _ = interp.AsString(u.use.Text)
	return text, framework.LiteralOf(u.use.Text)
}

// Argument returns the attribute whose configured text is stored as it is, or nil.
func (u PrivateUse) Argument() *schemaindex.Attribute {
	if bytes, ok := u.use.Bytes.(*interp.Undetermined); ok {
		if in, ok := bytes.Tag.(*runner.Input); ok && in.Attribute.Type != nil && in.Attribute.Configurable().IsTrue() {
			return in.Attribute
		}
	}
	return nil
}

// ParsesAsJSON reports whether some method checks or decodes an attribute's text as JSON.
func (a *Analysis) ParsesAsJSON(attr *schemaindex.Attribute) bool {
	return slices.ContainsFunc(a.Methods(), func(m *Method) bool {
		return slices.ContainsFunc(m.run.Externals, func(x *interp.External) bool {
			return x.Pkg == "encoding/json" && checkers.has(x) && m.origin(x.Takes).Has(attr)
		})
	})
}

// StoresReply reports whether a string in a reply of the API is stored as it is.
func (u PrivateUse) StoresReply() bool {
	bytes, ok := u.use.Bytes.(*interp.Undetermined)
	if !ok || bytes.Call == nil || !bytes.Call.Remote {
		return false
	}
	member, _ := u.Method.logic().MemberOf(bytes)
	return member.Field != nil && member.Field.Type.Deref().Identical(interp.String("").GoType())
}

// NoCallFails is that every call to the API goes well.
var NoCallFails = Not(someCallFails)
