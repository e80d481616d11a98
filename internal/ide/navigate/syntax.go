package navigate

import (
	"go/ast"
	"go/token"
	"reflect"
	"slices"
	"strconv"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

func stringOf(e ast.Expr) string {
	literal, ok := e.(*ast.BasicLit)
	if !ok || literal == nil {
		return ""
	}
	value, _ := strconv.Unquote(literal.Value) // anything but a string is no name
	return value
}

func tagOf(field *ast.Field) string { return reflect.StructTag(stringOf(field.Tag)).Get("tfsdk") }

func tagsOf(fields *ast.FieldList) (tags []string) {
	for _, field := range fields.List {
		if tag := tagOf(field); tag != "" && tag != "-" {
			tags = append(tags, tag)
		}
	}
	return tags
}

func keysOf(entries *ast.CompositeLit) (keys []string) {
	for _, e := range entries.Elts {
		if entry, ok := e.(*ast.KeyValueExpr); ok {
			keys = append(keys, stringOf(entry.Key))
		}
	}
	return keys
}

func selected(e ast.Expr) string {
	if selector, ok := e.(*ast.SelectorExpr); ok {
		return selector.Sel.Name
	}
	return ""
}

func isIdent(e ast.Expr, name string) bool {
	id, ok := e.(*ast.Ident)
	return ok && id.Name == name
}

// isPlainMap reports whether a type is a map of anything but attr.Type, attr.Value and the like.
func isPlainMap(typ ast.Expr) bool {
	m, ok := typ.(*ast.MapType)
	return ok && !slices.Contains([]string{"Type", "Value", "Attribute", "Block"}, selected(m.Value))
}

// isPlainValue reports whether an element of a map shows that the map's values are no interface, as attr.Type is.
func isPlainValue(e ast.Expr) bool {
	_, basic := e.(*ast.BasicLit)
	composite, ok := e.(*ast.CompositeLit)
	return basic || ok && composite.Type == nil
}

// A scope judges expressions by the syntax of one declaration. Where that does not tell, it assumes the worst.
type scope struct {
	pkg  *workspace.Package
	file *workspace.File
	decl ast.Node
}

// mayHoldAttributes reports whether an expression may be a map by attribute name.
func (s scope) mayHoldAttributes(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.Ident:
		origin := originOf(e.Name, s.decl)
		if global := s.pkg.Lookup("", e.Name); origin == nil && global != nil && global.Kind == token.VAR {
			origin = originOf(e.Name, global.Syntax().Node)
		}
		return origin == nil || scope{file: s.file}.mayHoldAttributes(origin) // one step only, so it ends
	case *ast.SelectorExpr:
		return slices.Contains([]string{"Attributes", "Blocks", "AttributeTypes", "AttrTypes"}, e.Sel.Name) ||
			slices.ContainsFunc(s.file.Imports, func(i workspace.Import) bool { return isIdent(e.X, i.Name) })
	case *ast.CompositeLit:
		return s.mayHoldAttributes(e.Type)
	case *ast.TypeAssertExpr:
		return s.mayHoldAttributes(e.Type)
	case *ast.CallExpr:
		return !isIdent(e.Fun, "make") || len(e.Args) == 0 || s.mayHoldAttributes(e.Args[0])
	}
	return !isPlainMap(e)
}

// originOf returns the type or the first value of a variable. It is nil when the declaration has neither.
func originOf(variable string, decl ast.Node) ast.Expr {
	if decl == nil {
		return nil
	}
	named := func(id *ast.Ident) bool { return id.Name == variable }
	for n := range ast.Preorder(decl) {
		switch n := n.(type) {
		case *ast.AssignStmt:
			if i := slices.IndexFunc(n.Lhs, func(e ast.Expr) bool { return isIdent(e, variable) }); i >= 0 {
				return n.Rhs[min(i, len(n.Rhs)-1)]
			}
		case *ast.ValueSpec:
			if i := slices.IndexFunc(n.Names, named); i >= 0 && i < len(n.Values) {
				return n.Values[i]
			} else if i >= 0 {
				return n.Type
			}
		case *ast.Field:
			if slices.ContainsFunc(n.Names, named) {
				return n.Type
			}
		}
	}
	return nil
}

// mayBeName reports whether an expression is the key of a loop over what may be attributes.
func (s scope) mayBeName(e ast.Expr) bool {
	if variable, ok := e.(*ast.Ident); ok {
		for n := range ast.Preorder(s.decl) {
			if loop, ok := n.(*ast.RangeStmt); ok && isIdent(loop.Key, variable.Name) && s.mayHoldAttributes(loop.X) {
				return true
			}
		}
	}
	return false
}
