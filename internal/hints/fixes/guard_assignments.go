package fixes

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// The guards, which test the value that an assignment would replace.
const (
	unlessNull = "!%s.IsNull()"
	ifUnknown  = "%s.IsUnknown()"
)

// guardAssignments puts a guard on the assignments that give some values of one attribute. It is withheld unless all
// of them are plain assignments to a field that still has the prior value.
func guardAssignments(k Kit, guard string, values []flow.Value) *edit.Change {
	c := new(edit.Change)
	for _, v := range values {
		if v.Method == k.Flow.Read && fillsAfterImport(k, v.Attribute) {
			return c.Refuse("an import leaves %q null too, so Read would never fill it in", v.Attribute.Path())
		}
		a := assignmentOf(v)
		if a == nil || !k.Flow.ReplacesOnlyPrior(a.span, v.Attribute) || isShared(k, v) || len(a.Lhs) > 1 || v.Method.Given(v).DependsOn(v.Attribute) {
			return c.Refuse("%s does not simply assign to a field of the model that it read", v.Method.Name)
		}
		a.guard(c, fmt.Sprintf(guard, a.field()), a.span.Text())
	}
	return c
}

// fillsAfterImport reports whether Read may be what gives an imported resource an attribute's value.
func fillsAfterImport(k Kit, attr *schemaindex.Attribute) bool {
	if k.Flow.Import == nil {
		return false
	}
	imported := k.Flow.Import.Values(attr)
	return len(imported) == 0 || slices.ContainsFunc(imported, func(v flow.Value) bool { return !v.NeverNull() })
}

// An assignment is a statement `x.Field = value` or `x.Field, diags = value`.
type assignment struct {
	*ast.AssignStmt
	span workspace.Span
}

// assignmentOf returns the statement that gives a value to a field, or nil.
func assignmentOf(v flow.Value) *assignment {
	statement, ok := edit.NodeAt(v.Assigned).(*ast.AssignStmt)
	if !ok || statement.Tok != token.ASSIGN || len(statement.Rhs) > 1 || edit.StatementAt(v.Assigned) != v.Assigned {
		return nil
	}
	if _, toField := statement.Lhs[0].(*ast.SelectorExpr); !toField {
		return nil
	}
	return &assignment{statement, v.Assigned}
}

// isShared reports whether another type may run the statement that gives a value.
func isShared(k Kit, v flow.Value) bool {
	return v.Assigned.IsValid() && !v.Assigned.SameDecl(v.Method.Span) && !servesOnly(k, v.Assigned)
}

func (a *assignment) text(e ast.Expr) string { return a.span.File.Span(e).Text() }

func (a *assignment) field() string { return a.text(a.Lhs[0]) }

// guard puts an if statement in the assignment's place, or in that of an else block which has nothing more.
func (a *assignment) guard(c *edit.Change, condition, body string) {
	replaced := a.span
	for _, n := range syntax.Around(a.span) {
		branch, ok := n.(*ast.IfStmt)
		if !ok || branch.Else == nil {
			continue
		}
		if block := a.span.File.Span(branch.Else); block.Contains(a.span) && strings.Trim(block.Text(), "{} \t\r\n") == a.span.Text() {
			replaced = block
		}
	}
	c.Replace(replaced, fmt.Sprintf("if %s {\n%s\n}", condition, body))
}
