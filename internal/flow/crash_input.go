package flow

import (
	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
)

// FollowsImport reports whether the method is the Read that is given what an import left.
func (m *Method) FollowsImport() bool { return m.run.FollowsImport() }

// Input returns the input that the value stands for, and that is null, unknown or empty wherever the operation
// panics. It is the zero Input if there is none.
func (c Crash) Input() Input {
	logic := c.Method.logic()
	switch v := c.value.(type) {
	case *framework.Value:
		return inputOf(runner.InputOf(v))
	case interp.Nil:
		if in, ok := v.Tag.(*runner.Input); ok && logic.Implies(c.when, logic.Or(in.Null(), in.Unknown())) {
			return inputOf(in)
		}
	}
	if c.Cause == KnownShort {
		return c.absentCollection()
	}
	return Input{}
}

// absentCollection returns the collection that the operand has its elements from, if that has none wherever the
// operation panics. The operand may be a nil of the code's own there.
func (c Crash) absentCollection() Input {
	logic := c.Method.logic()
	for _, part := range logic.Inputs(logic.TaintOf(c.hazard.Operand)) {
		for attr := range part.Attribute.Lineage() {
			in := c.Method.run.Input(part.Source, attr)
			if attr.Type != nil && attr.Type.Kind.IsCollection() && logic.Implies(c.when, logic.Or(in.Null(), in.Empty())) {
				return inputOf(in)
			}
		}
	}
	return Input{}
}
