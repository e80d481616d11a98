package wire

import (
	"go/ast"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// An attrMap is the literal of a map from the names of attributes to attr.Type or attr.Value.
type attrMap struct {
	span    workspace.Span
	element string // "Type" or "Value"
	keys    int
	hasAttr bool
}

func (f *family) usersOfMap(literal workspace.Span) (users []object) {
	for _, t := range f.report.Involving(literal.File) {
		for _, ref := range t.Refs {
			if ref.Kind == schemaindex.MapKey && literal.Contains(ref.Use) && literalOfKey(ref.Use) == literal {
				users = append(users, object{t, ref.Attribute.Parent})
			}
		}
	}
	return users
}

// mapsOf returns the maps that list an object's children. Of several that are merged, it takes the largest.
func (f *family) mapsOf(o object) (found []attrMap) {
	most := map[string]int{}
	for _, ref := range o.typ.Refs {
		if ref.Kind != schemaindex.MapKey || ref.Attribute.Parent != o.Attribute {
			continue
		}
		literal := literalOfKey(ref.Use)
		i := slices.IndexFunc(found, func(m attrMap) bool { return m.span == literal })
		if i < 0 {
			i, found = len(found), append(found, attrMap{span: literal, element: elementOf(literal)})
		}
		m := &found[i]
		if ref.Attribute.Name == f.attr.Name {
			m.hasAttr = true
		} else {
			m.keys++
		}
		most[m.element] = max(most[m.element], m.keys)
	}
	found = slices.DeleteFunc(found, func(m attrMap) bool { return m.element == "" || m.keys < most[m.element] })
	return append(found, f.unreachedMaps(o)...)
}

// unreachedMaps returns the maps beside a nested object's code that have exactly its other children as keys, and that no
// run has seen in use for any object.
func (f *family) unreachedMaps(o object) (found []attrMap) {
	var siblings []string
	for _, child := range o.Children {
		if child.Name != f.attr.Name {
			siblings = append(siblings, strconv.Quote(child.Name))
		}
	}
	if o.IsRoot() || len(siblings) < 2 {
		return nil
	}
	files := map[*workspace.File]bool{}
	for _, ref := range o.typ.Refs {
		if ref.Attribute.Parent == o.Attribute {
			files[ref.Use.File] = true
		}
	}
	for file := range files {
		for _, literal := range literalsWithKeys(file, siblings) {
			if element := elementOf(literal); element != "" && len(f.usersOfMap(literal)) == 0 {
				found = append(found, attrMap{span: literal, element: element, keys: len(siblings)})
			}
		}
	}
	return found
}

func literalsWithKeys(file *workspace.File, keys []string) (literals []workspace.Span) {
	isOther := func(e ast.Expr) bool {
		pair, ok := e.(*ast.KeyValueExpr)
		return !ok || !slices.Contains(keys, file.Span(pair.Key).Text())
	}
	for _, decl := range file.Decls {
		if !strings.Contains(decl.Span.Text(), keys[0]) || decl.Syntax().Node == nil {
			continue
		}
		for n := range ast.Preorder(decl.Syntax().Node) {
			if literal, ok := n.(*ast.CompositeLit); ok && len(literal.Elts) == len(keys) && !slices.ContainsFunc(literal.Elts, isOther) {
				literals = append(literals, file.Span(literal))
			}
		}
	}
	return literals
}

// literalOfKey returns the composite literal in which an expression is a key, or else the zero Span.
func literalOfKey(key workspace.Span) workspace.Span {
	nodes := syntax.Around(key)
	for i, n := range nodes {
		if pair, ok := n.(*ast.KeyValueExpr); ok && key.File.Span(pair.Key) == key {
			return key.File.Span(nodes[i+1])
		}
	}
	return workspace.Span{}
}

// elementOf returns the X of a literal map[string]attr.X, and else "".
func elementOf(literal workspace.Span) string {
	composite, isLiteral := edit.NodeAt(literal).(*ast.CompositeLit)
	if !isLiteral {
		return ""
	}
	if mapType, ok := composite.Type.(*ast.MapType); ok {
		if pkg, name := syntax.Imported(literal.File, mapType.Value); pkg == workspace.FrameworkModule+"/attr" {
			return name
		}
	}
	return ""
}
