package interp

import (
	"go/ast"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
)

// A schema may look its descriptions up in a document that the machine cannot read, such as an OpenAPI specification.
// The function that does so goes from strings to a string. Its conditions are of no use, and must not outlive it.

// maxWording is how many steps of logic such a function may take.
const maxWording = 5000

// isWording reports whether a call, made by an optimistic machine, only turns strings and numbers into others.
func (m *Machine) isWording(c *Call, signature *ast.FuncType) bool {
	return m.Optimistic && c.Receiver == nil && signature.Results != nil && onlyNamesBasicTypes(signature)
}

// attemptWording is [Machine.attempt] for such a call. One that may panic, but need not, is taken to return.
func (m *Machine) attemptWording(c *Call, f *frame, signature *ast.FuncType) (result Value, ok bool) {
	start := m.startOf(f)
	reserve := max(m.Budget-maxWording, 0)
	m.Budget -= reserve
	defer func() {
		m.Budget += reserve
		if ok || reserve == 0 || m.steps <= 0 {
			return
		}
		if cause := recover(); cause != any(cond.ErrTooComplex) {
			panic(cause)
		}
		m.giveUp(c, f, start)
	}()
	result = m.enter(c, f, signature)
	if m.Path != cond.False {
		m.Path = start.path
	}
	return result, true
}

func onlyNamesBasicTypes(signature *ast.FuncType) bool {
	for _, list := range [...]*ast.FieldList{signature.Params, signature.Results} {
		for _, field := range list.List {
			if name, ok := field.Type.(*ast.Ident); !ok || basic[name.Name].Kind() != Basic {
				return false
			}
		}
	}
	return true
}
