package workspace

import (
	"go/ast"
	"go/token"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"
)

// This file cuts a dependency down to its outline: the declarations that give its names their types.

// withoutBodies empties a file's functions, which is far quicker than parsing them.
func withoutBodies(text string) (outline []byte) {
	decls, _ := (&File{Text: text}).splitByBrackets()
	done := int32(0)
	for _, d := range decls {
		// A function without a body, as for assembly, may end with the braces of a result's type.
		if d.Kind == token.FUNC && d.bodyStart > 0 && text[d.Span.End-1] == '}' && !opensType(d.Header()) {
			outline, done = append(outline, text[done:d.bodyStart+1]...), d.Span.End-1
		}
	}
	return append(outline, text[done:]...)
}

func opensType(header string) bool {
	header = strings.TrimSpace(header)
	return strings.HasSuffix(header, "struct") || strings.HasSuffix(header, "interface")
}

// emptyTables drops the elements of the literals that a file's variables start with, unless their number is part of the type.
func emptyTables(file *ast.File) {
	ast.Inspect(file, func(n ast.Node) bool {
		literal, isLiteral := n.(*ast.CompositeLit)
		if isLiteral && !countsElements(literal) {
			literal.Elts = nil
		}
		return !isLiteral
	})
}

// countsElements reports whether a literal is like [...]int{1, 2}.
func countsElements(literal *ast.CompositeLit) bool {
	array, isArray := literal.Type.(*ast.ArrayType)
	if !isArray {
		return false
	}
	_, isCounted := array.Len.(*ast.Ellipsis)
	return isCounted
}

// namedImports returns the paths of the imports that a package's files may refer to. An outline needs few of them.
func namedImports(p *packages.Package, files []*ast.File) []string {
	paths := map[string]bool{}
	for _, file := range files {
		qualifiers := map[string]bool{".": true}
		for n := range ast.Preorder(file) {
			if selector, ok := n.(*ast.SelectorExpr); ok {
				if qualifier, ok := selector.X.(*ast.Ident); ok {
					qualifiers[qualifier.Name] = true
				}
			}
		}
		for _, spec := range file.Imports {
			path, _ := strconv.Unquote(spec.Path.Value)
			imported := p.Imports[path]
			if imported != nil && (qualifiers[imported.Name] || spec.Name != nil && qualifiers[spec.Name.Name]) {
				paths[path] = true
			}
		}
	}
	return slices.Collect(maps.Keys(paths))
}
