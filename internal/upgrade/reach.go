package upgrade

import (
	"go/ast"
	"go/token"
	"iter"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file finds the declarations that a piece of code depends on, by the names in it.

// A reach is some code, and each declaration of the main module that it depends on.
type reach []workspace.Span

func (r reach) contains(code workspace.Span) bool {
	return slices.ContainsFunc(r, func(s workspace.Span) bool { return s.Contains(code) })
}

// reachedFrom takes a selector for a method of any type that was met, and of the receiver of the method that it is in.
func reachedFrom(view *workspace.View, roots ...workspace.Span) (found reach) {
	type goType struct{ pkg, name string }
	var met []goType
	var selected []string
	add := func(code workspace.Span) {
		if code.IsValid() && code.File.Local && !found.contains(code) {
			found = append(found, code)
		}
	}
	for _, root := range roots {
		add(root)
	}
	for i := 0; i < len(found); i++ {
		code := found[i]
		met = appendNew(met, goType{code.File.PkgPath, code.Decl().Recv})
		for _, declaration := range mentionsIn(view, code) {
			add(declaration)
		}
		for n := range nodesIn(code) {
			switch n := n.(type) {
			case *ast.TypeSpec:
				met = appendNew(met, goType{code.File.PkgPath, n.Name.Name})
			case *ast.CallExpr:
				_, method := syntax.MethodCall(n)
				selected = appendNew(selected, method)
			}
		}
		if i < len(found)-1 {
			continue
		}
		for _, t := range met {
			for _, method := range selected {
				if t.name != "" {
					add(declarationOf(view, t.pkg, t.name, method))
				}
			}
		}
	}
	return found
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// nodesIn yields the syntax of a piece of code, parents first. That of a function leaves out the receiver and the name.
func nodesIn(code workspace.Span) iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		around := syntax.Around(code)
		if len(around) == 0 {
			return
		}
		parts := around[:1]
		if function, ok := around[0].(*ast.FuncDecl); ok && function.Body != nil {
			parts = []ast.Node{function.Type, function.Body}
		}
		for _, part := range parts {
			for n := range ast.Preorder(part) {
				if !yield(n) {
					return
				}
			}
		}
	}
}

// mentionsIn yields each name in a piece of code that the main module declares at the top level, with that declaration.
func mentionsIn(view *workspace.View, code workspace.Span) iter.Seq2[workspace.Span, workspace.Span] {
	return func(yield func(name, declaration workspace.Span) bool) {
		file, members := code.File, map[ast.Node]bool{}
		for n := range nodesIn(code) {
			pkg, name := syntax.Imported(file, n)
			switch n := n.(type) {
			case *ast.SelectorExpr:
				members[n.Sel] = true
			case *ast.KeyValueExpr:
				if key, ok := n.Key.(*ast.Ident); ok {
					decl := view.Lookup(file.PkgPath, "", key.Name)
					members[key] = decl == nil || decl.Kind == token.TYPE || decl.Kind == token.FUNC
				}
			case *ast.Field:
				for _, id := range n.Names {
					members[id] = true
				}
			case *ast.Ident:
				if !members[n] && view.Lookup(file.PkgPath, "", n.Name) != nil && !syntax.DeclarationOf(file.Span(n), n.Name).IsValid() {
					pkg, name = file.PkgPath, n.Name
				}
			}
			if !strings.HasPrefix(pkg, view.ModulePath()) {
				continue
			}
			if declaration := declarationOf(view, pkg, "", name); declaration.IsValid() && !yield(file.Span(n), declaration) {
				return
			}
		}
	}
}

// declarationOf returns a function, or the one specification of a group that declares a name, or else the zero Span.
func declarationOf(view *workspace.View, pkg, recv, name string) workspace.Span {
	decl := view.Lookup(pkg, recv, name)
	if decl == nil {
		return workspace.Span{}
	}
	if group, ok := decl.Syntax().Node.(*ast.GenDecl); ok {
		for _, spec := range group.Specs {
			if slices.Contains(namesOf(spec), name) {
				return decl.File().Span(spec)
			}
		}
	}
	return decl.Span
}

func namesOf(n ast.Node) (names []string) {
	switch n := n.(type) {
	case *ast.TypeSpec:
		names = append(names, n.Name.Name)
	case *ast.ValueSpec:
		for _, id := range n.Names {
			names = append(names, id.Name)
		}
	}
	return names
}

// changedSince reports whether an earlier view lacks a piece of today's code in that declaration, layout aside.
func changedSince(earlier *workspace.View, code workspace.Span) bool {
	decl := code.Decl()
	words := func(s workspace.Span) string { return strings.Join(strings.Fields(s.Text()), "") }
	return !slices.ContainsFunc(decl.Names, func(name string) bool {
		old := earlier.Lookup(code.File.PkgPath, decl.Recv, name)
		return old != nil && strings.Contains(words(old.Span), words(code))
	})
}
