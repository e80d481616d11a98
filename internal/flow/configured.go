package flow

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// This file compares a method's own value with what the configuration has for its attribute.

// CertainlyFillsUnset reports whether the attribute certainly ends up with the value, which is not null, when it is left out.
func (v Value) CertainlyFillsUnset() bool {
	attr := v.Attribute
	switch {
	case !v.IsOwn() || v.AlwaysNull() || v.Method.May(v.IsUnknown()):
		return false
	case v.isOptionalInReply():
		return false // the API can leave it out, and the code has made sure that it did not
	}
	leftOut := v.Method.Given(Unset(attr), Succeeds)
	staysNull := func(other Value) bool { return other.Undetermined() || leftOut.May(other, other.IsNull()) }
	if !attr.Parent.IsRoot() && slices.ContainsFunc(leftOut.Values(attr), staysNull) {
		return false // its object is built in several ways, one for each kind of reply
	}
	return leftOut.Given(v.ParentIsThere()).Forces(v, Not(v.IsNull())) == Proven
}

// CertainlyReplacesSet reports whether the value certainly takes the place of a configured one.
func (v Value) CertainlyReplacesSet() bool {
	switch {
	case !v.IsOwn():
		return false
	case v.Attribute.Nesting != schemaindex.NotNested && !v.AlwaysNull():
		return false // its children tell
	}
	return !v.Echoes(Plan) && v.Method.Given(Set(v.Attribute), Succeeds, v.ParentIsThere()).Forces(v) == Proven
}
