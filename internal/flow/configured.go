package flow

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// This file compares a method's own value with what the configuration has for its attribute.

// FillsUnset tells whether the attribute ends up with the value, which is not null, when it is left out.
func (v Value) FillsUnset() Verdict {
	attr := v.Attribute
	switch {
	case !v.IsOwn() || v.AlwaysNull() || v.Method.May(v.IsUnknown()):
		return Verdict{}
	case v.isOptionalInReply():
		return Verdict{} // the API can leave it out, and the code has made sure that it did not
	}
	leftOut := v.Method.Given(Unset(attr), Succeeds)
	staysNull := func(other Value) bool { return other.Undetermined() || leftOut.May(other, other.IsNull()) }
	if !attr.Parent.IsRoot() && slices.ContainsFunc(leftOut.Values(attr), staysNull) {
		return Verdict{} // its object is built in several ways, one for each kind of reply
	}
	return leftOut.Given(v.ParentIsThere()).Forces(v, Not(v.IsNull())).withTrigger(Reached(attr))
}

// ReplacesSet tells whether the value takes the place of a configured one that it differs from.
func (v Value) ReplacesSet() Verdict {
	attr := v.Attribute
	switch {
	case !v.IsOwn() || v.Echoes(Plan):
		return Verdict{}
	case attr.Nesting != schemaindex.NotNested && !v.AlwaysNull():
		return Verdict{} // its children tell
	}
	verdict := v.Method.Given(Set(attr), Succeeds, v.ParentIsThere()).Forces(v).withTrigger(Reached(attr))
	if constant := interp.AsGo(v.content()); constant != nil {
		return verdict.withTrigger(Not(Is(attr, constant)))
	}
	if _, example := v.normalization(); example != "" {
		return verdict.withTrigger(Is(attr, example))
	}
	return verdict
}
