package fixes

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file keeps a method from reading its request while that holds what the model cannot. The findings of one read
// share an edit where they can.

// ReturnWithoutObject ends ModifyPlan before it reads the plan of a destroy, or the state of a create.
func ReturnWithoutObject(u flow.Unrepresentable) hints.Offer {
	field, occasion := "Plan", "destroy"
	if u.Input.Source == flow.State {
		field, occasion = "State", "create"
	}
	return unsafe("Return on "+occasion, func() *edit.Change {
		c, first := new(edit.Change), failingBeside(u, func(other flow.Unrepresentable) bool {
			return other.Input.Attribute.IsRoot() && (other.Input.Source == flow.State) == (u.Input.Source == flow.State)
		})[0]
		fn := functionAround(first.Site)
		return c.InsertBefore(withDeclarations(first.Site), fmt.Sprintf("if %s.%s.Raw.IsNull() {\n%s\n}\n", fn.param(c, "Request"), field, fn.bareReturn(c)))
	})
}

// ReturnWhileUnknown ends validation or planning before it reads an argument that is not known yet.
// Terraform calls the method again once it is. So it ends each of the method's helpers that reads the argument.
func ReturnWhileUnknown(u flow.Unrepresentable) hints.Offer {
	return unsafe(fmt.Sprintf("Return from %s while it is unknown", u.Method.Name), func() *edit.Change {
		if !readsPending(u) || u.Method.Phase > flow.Planning { // a provider that is not configured cannot refresh
			return nil
		}
		c := returnBeforeRead(u)
		for _, other := range u.Method.Unrepresentables() {
			if other.Input.Attribute == u.Input.Attribute && !other.Site.SameDecl(u.Site) && readsPending(other) && !u.Method.May(other, flow.Succeeds) {
				c.Include(returnBeforeRead(other))
			}
		}
		return c
	})
}

func readsPending(u flow.Unrepresentable) bool { return readsRequest(u) && u.IsPending() }

// returnBeforeRead ends one function while any value that it cannot read is unknown.
func returnBeforeRead(u flow.Unrepresentable) *edit.Change {
	failing := failingBeside(u, readsPending)
	c, fn := new(edit.Change), functionAround(failing[0].Site)
	// In planning, to wait for a whole collection would change plans that work today.
	waitsForCollections := u.Method.Phase == flow.Validating && u.Converted().Attribute.IsRoot()
	var inputs []flow.Input
	for _, other := range failing {
		if waitsForCollections || !liesInCollection(other) {
			inputs = append(inputs, other.Input)
		}
	}
	switch late := tooLateToPlan(u.Method, inputs...); {
	case late != "" && (liesInCollection(u) || tooLateToPlan(u.Method, u.Input) != ""):
		return c.Refuse("%s", late)
	case liesInCollection(u) && !waitsForCollections:
		return c.Refuse("the value lies in a collection, so no single path leads to it")
	case late != "":
		inputs = []flow.Input{u.Input} // what comes late lies within this one
	}
	return c.InsertBefore(withDeclarations(fn.place), modelCannotHoldIt+"\n"+fn.returnIfAnyUnknown(c, configurationAt(c, failing[0]), inputs))
}

// configurationAt spells the configuration where a value is read. A helper may be given it without the request.
func configurationAt(c *edit.Change, u flow.Unrepresentable) string {
	fn, receiver := functionAround(u.Site), syntax.ReceiverOf(u.Site).Text()
	_, isParameter := edit.NodeAt(edit.DeclarationOf(u.Site, receiver)).(*ast.FuncDecl)
	if isParameter && u.Input.Source == flow.Config {
		return receiver
	}
	return fn.param(c, "Request") + ".Config"
}

const modelCannotHoldIt = "// The model cannot hold an unknown value here. Terraform calls this again once it is known."

// withDeclarations returns the statement that holds a place, or the first of the declarations and other reads that lead up to it.
func withDeclarations(place workspace.Span) workspace.Span {
	statement := edit.StatementAt(place)
	for _, n := range place.File.Enclosing(place) {
		if block, ok := n.(*ast.BlockStmt); ok {
			i := slices.IndexFunc(block.List, func(s ast.Stmt) bool { return place.File.Span(s) == statement })
			for ; i > 0 && (isDeclaration(block.List[i-1]) || isModelRead(block.List[i-1])); i-- {
				statement = place.File.Span(block.List[i-1])
			}
			break
		}
	}
	return statement
}

func isDeclaration(s ast.Stmt) bool {
	_, declares := s.(*ast.DeclStmt)
	return declares
}

// isModelRead reports whether a statement just hands on the diagnostics of a Get.
func isModelRead(s ast.Stmt) bool {
	statement, ok := s.(*ast.ExprStmt)
	if !ok {
		return false
	}
	if _, method := syntax.MethodCall(statement.X); method != "Append" {
		return false
	}
	return syntax.Has(statement, func(n ast.Node) bool {
		_, method := syntax.MethodCall(n)
		return method == "Get"
	})
}

// failingBeside returns, in order, the values that pass a test among those that the same function cannot convert.
func failingBeside(u flow.Unrepresentable, test func(flow.Unrepresentable) bool) []flow.Unrepresentable {
	fn := functionAround(u.Site)
	return slices.DeleteFunc(u.Method.Unrepresentables(), func(other flow.Unrepresentable) bool {
		return !fn.isAround(other.Site) || !test(other)
	})
}

// readsRequest reports whether the conversion is a Get or a GetAttribute.
func readsRequest(u flow.Unrepresentable) bool {
	return strings.HasPrefix(methodCalled(u), "Get")
}

func methodCalled(u flow.Unrepresentable) string {
	call := syntax.CallAt(u.Site)
	if call == nil {
		return ""
	}
	_, method := syntax.MethodCall(call)
	return method
}

func liesInCollection(u flow.Unrepresentable) bool { return isInCollection(u.Input) }
