package flow

import (
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Miscount is a call that reads arguments which a function does not have, or does not read all that it has.
type Miscount struct {
	Event
	Function string // "Get" or "GetArgument"
	Asked    int    // how many targets Get is given, or the position that GetArgument is
}

func (c Miscount) in(m *Method) cond.Cond { return again(c, m, (*Method).Miscounts, nil) }

// Miscounts returns the method's, in order.
func (m *Method) Miscounts() []Miscount {
	return each(m.run.Miscounts, func(c framework.Miscount) Miscount { return Miscount{m.event(c.Event), c.Function, c.Asked} })
}

// TargetOf returns the first argument of Get or GetArgument that a parameter is read into, or the zero Span.
func (m *Method) TargetOf(parameter *schemaindex.Attribute) workspace.Span {
	for _, target := range m.run.Targets {
		if target.Parameter.Literal == parameter.Literal {
			return target.Arg
		}
	}
	return workspace.Span{}
}

// ScalarKind returns the kind of string, number or bool that the type converts to, or "".
func (g GoType) ScalarKind() schemaindex.TypeKind { return g.analysis.runs.ScalarKind(g.t) }

// IsOfParameter reports whether the Go type is that of a function's whole argument.
func (m TypeMismatch) IsOfParameter() bool {
	f := m.GoType.analysis.typ.Function
	return f != nil && m.GoType.Field == nil && m.Member == "" && m.Attribute != f.Return
}
