package navigate

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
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

func selected(e ast.Expr) string {
	if selector, ok := e.(*ast.SelectorExpr); ok {
		return selector.Sel.Name
	}
	return ""
}

// isTerraforms reports whether a package is the framework's, or that of the protocol's types.
func isTerraforms(importPath string) bool {
	return strings.HasPrefix(importPath, workspace.FrameworkModule) || strings.HasSuffix(importPath, "/terraform-plugin-go/tftypes")
}

// A scope judges expressions by the syntax of one declaration, and of those that it names.
type scope struct {
	index *nameIndex
	file  *workspace.File
	decl  ast.Node
}

// nameOf returns the string that a literal or a constant holds, or "".
func (s scope) nameOf(e ast.Expr) string {
	if _, value := s.index.constantAt(s.file.Span(e)); isQuoted(value.Text()) {
		return unquoted(value).Text()
	}
	return stringOf(e)
}

func (s scope) keysOf(entries *ast.CompositeLit) (keys []string) {
	for _, e := range entries.Elts {
		if entry, ok := e.(*ast.KeyValueExpr); ok && s.nameOf(entry.Key) != "" {
			keys = append(keys, s.nameOf(entry.Key))
		}
	}
	return keys
}

// indexesOf returns the names by which the declaration indexes a map.
func (s scope) indexesOf(m ast.Expr) (keys []string) {
	for n := range ast.Preorder(s.decl) {
		if index, ok := n.(*ast.IndexExpr); ok && s.nameOf(index.Index) != "" && syntax.Same(s.file, index.X, m) {
			keys = append(keys, s.nameOf(index.Index))
		}
	}
	return keys
}

// comparison returns the role of a name that is compared with some expressions. Only the key of a loop may be an attribute's.
func (s scope) comparison(operands ...ast.Expr) role {
	for _, e := range operands {
		if variable, ok := e.(*ast.Ident); ok {
			switch declaration := syntax.LocalDeclaration(s.decl, variable.Name, variable.Pos()).(type) {
			case *ast.RangeStmt:
				if syntax.IsName(declaration.Key, variable.Name) {
					return role{names: s.holdsAttributes(declaration.X), kind: schemaindex.MapKey}
				}
			case *ast.FuncDecl, *ast.FuncLit:
				return role{names: schemaindex.Undetermined, kind: schemaindex.MapKey}
			}
		}
	}
	return noRole
}

// attributeHolders are the framework's fields and methods that give a map by attribute name.
var attributeHolders = []string{"Attributes", "Blocks", "AttributeTypes", "AttrTypes", "GetAttributes", "GetBlocks"}

// attributeParts are the framework's types for the values of such a map.
var attributeParts = []string{"Type", "Value", "Attribute", "Block"}

// maxSteps is how many variables, functions and types are followed to learn what a map holds.
const maxSteps = 8

// holdsAttributes reports whether an expression or a type is a map by attribute name.
func (s scope) holdsAttributes(e ast.Expr) schemaindex.Fact {
	var callee ast.Expr
	for range maxSteps {
		switch n := e.(type) {
		case *ast.MapType:
			return s.describesAttribute(n.Value)
		case *ast.CompositeLit:
			e = n.Type
		case *ast.TypeAssertExpr:
			e = n.Type
		case *ast.CallExpr:
			e, callee = n.Fun, n.Fun
			if pkg, name := syntax.Imported(s.file, e); len(n.Args) > 0 && (syntax.IsName(e, "make") || pkg == "maps" && name == "Clone") {
				e = n.Args[0]
			}
		case *ast.Ident, *ast.SelectorExpr:
			if selector, ok := e.(*ast.SelectorExpr); ok && s.isAttributeHolder(selector, e == callee) {
				return schemaindex.True
			}
			s, e = s.originOf(e)
		}
	}
	return schemaindex.Undetermined
}

// isAttributeHolder reports whether a field, or a method that is called, is one of attributeHolders. An API's structs
// have Attributes and Blocks too, so those count only when they are a schema's.
func (s scope) isAttributeHolder(e *ast.SelectorExpr, called bool) bool {
	name := e.Sel.Name
	if !slices.Contains(attributeHolders, name) || globalName(s.file, e) != (goName{}) {
		return false
	}
	return strings.HasSuffix(name, "Types") || name == "Attributes" && called || s.isSchema(e.X)
}

// isSchema reports whether an expression is known to be a schema of the framework's, or a part of one.
func (s scope) isSchema(e ast.Expr) bool {
	for range maxSteps {
		switch n := e.(type) {
		case *ast.CompositeLit:
			e = n.Type
		case *ast.TypeAssertExpr:
			e = n.Type
		case *ast.StarExpr:
			e = n.X
		case *ast.UnaryExpr:
			e = n.X
		case *ast.CallExpr:
			e = n.Fun
		case *ast.Ident, *ast.SelectorExpr:
			if pkg, _ := syntax.Imported(s.file, e); isTerraforms(pkg) {
				return true
			}
			if field, ok := e.(*ast.SelectorExpr); ok && globalName(s.file, e) == (goName{}) {
				e = field.X
			} else {
				s, e = s.originOf(e)
			}
		}
	}
	return false
}

// describesAttribute reports whether the values of a map have a type such as attr.Value or schema.Attribute.
func (s scope) describesAttribute(typ ast.Expr) schemaindex.Fact {
	if pkg, name := syntax.Imported(s.file, typ); isTerraforms(pkg) && slices.Contains(attributeParts, name) {
		return schemaindex.True
	}
	switch typ := typ.(type) {
	case *ast.Ident:
		if types.Universe.Lookup(typ.Name) != nil {
			return schemaindex.False
		}
	case *ast.ArrayType:
		return s.describesAttribute(typ.Elt)
	case *ast.InterfaceType:
		return schemaindex.False
	}
	return schemaindex.Undetermined
}

// originOf returns a variable's type or first value, a function's first result, or what a Go type stands for.
// The expression is nil when there is none.
func (s scope) originOf(e ast.Expr) (scope, ast.Expr) {
	name := globalName(s.file, e)
	if id, ok := e.(*ast.Ident); ok && name == (goName{}) {
		return s, declaredIn(syntax.LocalDeclaration(s.decl, id.Name, id.Pos()), id.Name)
	}
	if !s.index.reach.packages[name.pkg] {
		return s, nil
	}
	d := s.index.report.Snapshot.Package(name.pkg).Lookup("", name.name)
	if d == nil || d.Syntax().Node == nil {
		return s, nil
	}
	s.file, s.decl = d.File(), d.Syntax().Node
	if f, ok := s.decl.(*ast.FuncDecl); ok && f.Type.Results.NumFields() > 0 {
		return s, f.Type.Results.List[0].Type
	}
	if d.Kind == token.FUNC {
		return s, nil
	}
	return s, declaredIn(s.decl, name.name)
}

// declaredIn returns the type or the first value that a node gives to a name, or nil.
func declaredIn(declaration ast.Node, name string) ast.Expr {
	if declaration == nil {
		return nil
	}
	named := func(id *ast.Ident) bool { return id.Name == name }
	for n := range ast.Preorder(declaration) {
		switch n := n.(type) {
		case *ast.RangeStmt:
			return nil
		case *ast.AssignStmt:
			if i := slices.IndexFunc(n.Lhs, func(e ast.Expr) bool { return syntax.IsName(e, name) }); i >= 0 {
				return n.Rhs[min(i, len(n.Rhs)-1)]
			}
		case *ast.ValueSpec:
			if i := slices.IndexFunc(n.Names, named); i >= 0 && i < len(n.Values) {
				return n.Values[i]
			} else if i >= 0 {
				return n.Type
			}
		case *ast.TypeSpec:
			if named(n.Name) {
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
