package fixes

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// nativeScalars has the Go type that the framework's value of each kind wraps.
var nativeScalars = map[schemaindex.TypeKind]string{
	schemaindex.String: "string", schemaindex.Bool: "bool",
	schemaindex.Int64: "int64", schemaindex.Int32: "int32", schemaindex.Float64: "float64", schemaindex.Float32: "float32",
}

// RetypeWithUses gives a scalar field its attribute's framework type, wraps what the code stores in it, and unwraps
// what the code takes from it.
func (k Kit) RetypeWithUses(field *schemaindex.ModelField, attr *schemaindex.Attribute) hints.Offer {
	return unsafe("Change the type to "+attr.Type.ValueTypeName()+", and convert where it is used", func() *edit.Change {
		native, isPointer := strings.CutPrefix(field.TypeSpan.Text(), "*")
		if attr.Type.Custom != nil || native != nativeScalars[attr.Type.Kind] || !mentioned(k, field.NameSpan) {
			return nil
		}
		c := retypeField(k, field, attr)
		if c == nil {
			return nil
		}
		uses, all := usesOfField(k, field.NameSpan)
		if !all {
			return c.Refuse("not every use of the field can be found")
		}
		kind := string(attr.Type.Kind)
		if isPointer {
			kind += "Pointer"
		}
		for _, use := range uses {
			convertUse(c, use, uses, kind)
		}
		return c
	})
}

// convertUse rewrites one use of a field, given by its name. Kind is as in "StringPointer".
func convertUse(c *edit.Change, use workspace.Span, all []workspace.Span, kind string) {
	file := use.File
	isUse := func(e ast.Expr) bool {
		selector, ok := e.(*ast.SelectorExpr)
		return ok && slices.Contains(all, file.Span(selector.Sel)) || slices.Contains(all, file.Span(e))
	}
	named := use
	if selector, ok := parentOf(use).(*ast.SelectorExpr); ok {
		named = file.Span(selector)
	}
	target, stored := storeAround(named)
	switch {
	case target != nil && isUse(target) && isUse(stored): // a copy between two models keeps null and unknown
	case target != nil && file.Span(target) == named:
		value := file.Span(stored)
		c.Insert(file, int(value.Start), c.Framework(file, "types", kind+"Value")+"(").Insert(file, int(value.End), ")")
	case isChangedInPlace(named):
		c.Refuse("%s changes the field in place", use)
	default:
		c.Insert(file, int(named.End), ".Value"+kind+"()")
	}
}

// storeAround returns both sides of the plain assignment, or of the field in a literal, that an expression is one side of.
func storeAround(side workspace.Span) (target, value ast.Expr) {
	switch parent := parentOf(side).(type) {
	case *ast.KeyValueExpr:
		return parent.Key, parent.Value
	case *ast.AssignStmt:
		if parent.Tok == token.ASSIGN && len(parent.Lhs) == 1 {
			return parent.Lhs[0], parent.Rhs[0]
		}
	}
	return nil, nil
}

// isChangedInPlace reports whether code needs the variable that an expression names, or the one that it points to.
func isChangedInPlace(variable workspace.Span) bool {
	isVariable := func(e ast.Expr) bool { return e != nil && variable.File.Span(e) == variable }
	switch parent := parentOf(variable).(type) {
	case *ast.AssignStmt:
		return slices.ContainsFunc(parent.Lhs, isVariable)
	case *ast.RangeStmt:
		return isVariable(parent.Key) || isVariable(parent.Value)
	case *ast.IncDecStmt:
		return true
	case *ast.UnaryExpr:
		return parent.Op == token.AND
	case *ast.StarExpr:
		return isChangedInPlace(variable.File.Span(parent))
	}
	return false
}
