package fixes

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// ProvideData has the provider give a type's kind the data of another kind, if that is what the type asserts.
func ProvideData(t *schemaindex.Type, provides map[schemaindex.Kind]schemaindex.Provided) hints.Offer {
	return unsafe("Set "+t.Kind.DataField(), func() *edit.Change {
		for kind := range schemaindex.ProviderBlock {
			if other := provides[kind]; other.Name != "" && slices.ContainsFunc(t.Expects.Asserts, other.Is) {
				c := new(edit.Change)
				resp := functionAround(other.Span).param(c, "ConfigureResponse")
				return c.InsertAfter(other.Span, fmt.Sprintf("%s.%s = %[1]s.%[3]s", resp, t.Kind.DataField(), kind.DataField()))
			}
		}
		return nil
	})
}

// AssertProvided adds or removes the * of an assertion that declares a variable, and adapts the uses of that.
func AssertProvided(asserted, given schemaindex.DataShape) hints.Offer {
	return unsafe(fmt.Sprintf("Assert %s", given), func() *edit.Change {
		c, file := new(edit.Change), asserted.Span.File
		variable, assertion := assertionAt(asserted.Span)
		if assertion == nil || asserted.GoType != given.GoType {
			return nil
		}
		if pointer, ok := assertion.Type.(*ast.StarExpr); ok {
			c.Replace(file.Span(pointer), file.Span(pointer.X).Text())
		} else {
			c.Insert(file, workspace.Offset(assertion.Type.Pos()), "*")
		}
		operator, opposite := "&", token.MUL // which gives a use the value that it had
		if given.Pointer {
			operator, opposite = "*", token.AND
		}
		ast.PreorderStack(functionAround(asserted.Span).Body, nil, func(n ast.Node, stack []ast.Node) bool {
			if n == variable || !syntax.IsName(n, variable.Name) || !edit.DeclarationOf(file.Span(n), variable.Name).Contains(file.Span(variable)) {
				return true
			}
			switch parent := stack[len(stack)-1]; {
			case is[*ast.SelectorExpr](parent) || isKey(parent, n):
			case file.Span(parent).Text() == opposite.String()+variable.Name:
				c.Replace(file.Span(parent), variable.Name)
			case is[*ast.BinaryExpr](parent):
				c.Abandon()
			default:
				c.Insert(file, workspace.Offset(n.Pos()), operator)
			}
			return true
		})
		return c
	})
}

func is[T ast.Node](n ast.Node) bool {
	_, ok := n.(T)
	return ok
}

func isKey(parent, n ast.Node) bool {
	pair, ok := parent.(*ast.KeyValueExpr)
	return ok && pair.Key == n
}

// assertionAt takes apart the statement x := y.(T) or x, ok := y.(T) at a place. For any other, it returns nil.
func assertionAt(place workspace.Span) (*ast.Ident, *ast.TypeAssertExpr) {
	for _, n := range syntax.Around(place) {
		if s, ok := n.(*ast.AssignStmt); ok && s.Tok == token.DEFINE && len(s.Rhs) == 1 {
			variable, _ := s.Lhs[0].(*ast.Ident)
			if assertion, ok := s.Rhs[0].(*ast.TypeAssertExpr); ok && variable != nil && assertion.Type != nil {
				return variable, assertion
			}
		}
	}
	return nil, nil
}
