package flow

import (
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Source is where a request has a value.
type Source = runner.Source

// The sources.
const (
	Config   = runner.Config
	Plan     = runner.Plan
	State    = runner.State
	Imported = runner.Imported // the null that an import leaves in what it does not set
)

// An Input is an attribute, or each element of one, as Terraform sends it to a method. Inputs may be compared.
// The zero Input stands for a value that Terraform did not send, and has no circumstances.
type Input struct {
	Source    Source
	Attribute *schemaindex.Attribute
	Element   bool

	sent *runner.Input
}

func inputOf(in *runner.Input) Input {
	if in == nil {
		return Input{}
	}
	return Input{in.Source, in.Attribute, in.Element, in}
}

// Input returns an attribute as the method's request has it.
func (m *Method) Input(source Source, attr *schemaindex.Attribute) Input {
	return inputOf(m.run.Input(source, attr))
}

// IsNull is that the input is null.
func (in Input) IsNull() Circumstance { return in.ask((*runner.Input).Null) }

// IsUnknown is that the input is unknown, for whatever reason.
func (in Input) IsUnknown() Circumstance { return in.ask((*runner.Input).Unknown) }

// IsUnset is that the configuration leaves the input out.
func (in Input) IsUnset() Circumstance { return in.ask((*runner.Input).Unset) }

// IsPending is that the configuration gives the input a value that is not known yet.
func (in Input) IsPending() Circumstance { return in.ask((*runner.Input).Pending) }

// IsSet is that the configuration gives the input a value that is known.
func (in Input) IsSet() Circumstance {
	return AllOf(Not(in.IsUnset()), Not(in.IsPending()))
}

func (in Input) ask(about func(*runner.Input) cond.Cond) Circumstance {
	return question(func(m *Method) cond.Cond { return about(m.run.Counterpart(in.sent)) })
}

// A Use is a call of a method on a framework value, such as plan.Name.ValueString().
type Use struct {
	Event
	Input    Input
	Name     string // of the value's method
	NameSpan workspace.Span
	Callers  []workspace.Span // that lead to it in validation, outermost first

	use framework.Use
}

// Uses returns the method's uses of values, in order.
func (m *Method) Uses() []Use {
	if m.uses == nil {
		m.uses = each(m.run.Uses, func(u framework.Use) Use {
			return Use{m.event(u.Event), inputOf(runner.InputOf(u.Value)), u.Method, u.Name, u.Callers, u}
		})
	}
	return m.uses
}

// UsesOf returns the method's uses of an attribute's own value, from any source.
func (m *Method) UsesOf(attr *schemaindex.Attribute) []Use {
	return where(m.Uses(), func(u Use) bool { return u.Input.Attribute == attr })
}

// IsTest reports whether the use only asks if the value is null or unknown.
func (u Use) IsTest() bool { return u.use.IsTest() }

// Unwraps reports whether the use takes the Go value out, which is zero for a null or unknown one.
func (u Use) Unwraps() bool { return u.use.Unwraps() }

// SeesNull reports whether the use tells a null from the zero value.
func (u Use) SeesNull() bool { return u.Name == "IsNull" || strings.HasSuffix(u.Name, "Pointer") }

// Quoted returns the source of the text in quotes that the use gives, if it is the String method of a string.
func (u Use) Quoted() (text Origin, ok bool) {
	return u.Method.origin(u.use.Result), u.Name == "String" && u.use.Value.Kind == schemaindex.String
}
