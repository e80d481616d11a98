package explain

import (
	"strconv"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/tfoutput"
)

// This file compares the values that Terraform printed with those that a method can make.

// given narrows a scenario to where an input is what the output shows.
func given(s flow.Scenario, in flow.Input, shown tfoutput.Value) flow.Scenario {
	narrowed := s
	switch {
	case shown.Class == tfoutput.Null:
		narrowed = s.Given(in.IsNull())
	case shown.Class == tfoutput.Unknown:
		narrowed = s.Given(in.IsUnknown())
	case shown.Class != tfoutput.Unshown:
		narrowed = s.Given(flow.Not(in.IsNull()), flow.Not(in.IsUnknown()))
	}
	if attr := in.Attribute; attr.Computed.IsFalse() && attr.Type != nil && shown.Text != "" {
		switch scalar := scalarOf(shown); {
		case attr.Type.Kind.IsCollection() && shown.Class == tfoutput.Empty:
			narrowed = narrowed.Given(flow.Empty(attr))
		case scalar != nil && attr.Type.Kind.Zero() != nil:
			narrowed = narrowed.Given(flow.Is(attr, scalar))
		}
	}
	return narrowed
}

// mayBe reports whether a value can be the one that the output shows.
func mayBe(s flow.Scenario, v flow.Value, shown tfoutput.Value) bool {
	switch scalar := scalarOf(shown); {
	case shown.Class == tfoutput.Unshown || v.Undetermined():
		return true
	case shown.Class == tfoutput.Null:
		return s.May(v, v.IsNull())
	case shown.Class == tfoutput.Unknown:
		return s.May(v, v.IsUnknown())
	case !s.May(v, flow.Not(v.IsNull()), flow.Not(v.IsUnknown())):
		return false
	case scalar != nil:
		return s.May(v, flow.Not(v.IsNull()), v.Holds(scalar))
	case !v.Kind().IsCollection():
		return true
	case shown.Class == tfoutput.Empty:
		return v.MayBeEmpty(s)
	}
	return !v.AlwaysEmpty()
}

// mustBe reports whether a value is a constant, and the one that the output shows.
func mustBe(v flow.Value, shown tfoutput.Value) bool {
	switch {
	case !v.IsOwn() || shown.Class == tfoutput.Unshown:
		return false
	case shown.Class == tfoutput.Null:
		return v.AlwaysNull()
	case shown.Class == tfoutput.Unknown:
		return v.AlwaysUnknown()
	case v.Kind().IsCollection():
		return shown.Class == tfoutput.Empty && v.NeverNull() && v.AlwaysEmpty()
	}
	return v.Literal() != nil && v.Literal() == scalarOf(shown)
}

// scalarOf returns a string, a whole number or a bool in the form of [schemaindex.Arg.Value], and nil for any other value.
func scalarOf(v tfoutput.Value) any {
	if text, err := strconv.Unquote(v.Text); err == nil {
		return text
	}
	if number, err := strconv.ParseInt(v.Text, 10, 64); err == nil {
		return number
	}
	if v.Text == "true" || v.Text == "false" {
		return v.Text == "true"
	}
	return nil
}

// proneness tells how easily an attribute comes back changed, where the output does not say which one did.
func proneness(d difference) weight {
	attr := d.attr
	switch {
	case isBlank(d.before) || isBlank(d.after) && attr.Optional.IsTrue():
		return nudge // an API fills in defaults, and does not tell nothing from zero
	case attr.Sensitive.IsTrue():
		return nudge // it withholds secrets
	case d.before.Class == tfoutput.Unshown && attr.Configurable().IsFalse() && !hasPromise(attr):
		return -8 * nudge // the plan has it unknown
	case attr.Type == nil || attr.Type.Kind == schemaindex.Bool || attr.Type.Kind.IsNumber() || attr.Type.Custom != nil && attr.Type.Custom.ComparesByMeaning:
		return -2 * nudge // it has one spelling, or all are accepted
	}
	return -nudge
}
