package fixes

import (
	"go/ast"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// copiedDiagnostics is a parameter of type diag.Diagnostics, so what its function adds to it stays there.
type copiedDiagnostics struct {
	function workspace.Span // the declaration
	typ      workspace.Span
	name     string
	index    int
}

// copiedParameter returns the parameter that a variable is, if it is such a one of a declared function.
func copiedParameter(variable workspace.Span) (copiedDiagnostics, bool) {
	declaration := edit.DeclarationOf(variable, variable.Text())
	fn, ok := edit.NodeAt(declaration).(*ast.FuncDecl)
	if !ok {
		return copiedDiagnostics{}, false
	}
	index := 0
	for _, field := range fn.Type.Params.List {
		if len(field.Names) == 1 && field.Names[0].Name == variable.Text() {
			return copiedDiagnostics{declaration, variable.File.Span(field.Type), variable.Text(), index}, isDiagnosticsType(variable.File, field.Type)
		}
		index += len(field.Names)
	}
	return copiedDiagnostics{}, false
}

// arguments returns what each caller passes for the parameter. It refuses the change if it cannot be sure to find them all.
func (p copiedDiagnostics) arguments(k Kit, c *edit.Change) (arguments []workspace.Span) {
	fn := edit.NodeAt(p.function).(*ast.FuncDecl)
	name, pkg := fn.Name.Name, p.function.File.PkgPath
	if fn.Name.IsExported() && (fn.Recv != nil || !strings.Contains(pkg+"/", "/internal/")) {
		c.Refuse("%s is exported, so it may have callers that are not in sight", name)
	}
	if len(k.View.MentionsOutsideBuild(pkg, name)) > 0 {
		c.Refuse("a test or a file outside the build uses %s", name)
	}
	uses := references(k, packageName{pkg, name})
	if fn.Recv != nil {
		uses = identifiers(k.View.Mentions(pkg, name), name)
	}
	for _, use := range uses {
		if use == p.function.File.Span(fn.Name) {
			continue
		}
		call := callOf(use)
		if call == nil || len(call.Args) <= p.index {
			c.Refuse("%s is also declared or used in another way, at %s", name, use)
			continue
		}
		arguments = append(arguments, use.File.Span(call.Args[p.index]))
	}
	return arguments
}

// identifiers returns each place where some declarations have a name, whatever it means there.
func identifiers(decls []*workspace.Decl, name string) (places []workspace.Span) {
	for _, d := range decls {
		if node := d.Syntax().Node; node != nil {
			for n := range ast.Preorder(node) {
				if syntax.IsName(n, name) {
					places = append(places, d.File().Span(n))
				}
			}
		}
	}
	return places
}

// callOf returns the call of the function or method that an identifier names, or nil if it is not called there.
func callOf(name workspace.Span) *ast.CallExpr {
	for _, n := range syntax.Around(name) {
		switch n := n.(type) {
		case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.IndexListExpr:
			continue
		case *ast.CallExpr:
			if name.File.Span(n.Fun).Contains(name) {
				return n
			}
		}
		break
	}
	return nil
}

// addressOf spells the address of an argument, which must be a variable, a field of one, or what a pointer points at.
func addressOf(c *edit.Change, argument workspace.Span) string {
	if target, ok := edit.NodeAt(argument).(*ast.StarExpr); ok {
		return argument.File.Span(target.X).Text()
	}
	if variableIn(argument) == "" || argument.Text() == "nil" {
		c.Refuse("the caller at %s has no diagnostics to pass", argument)
	}
	return "&" + argument.Text()
}

// makePointer changes the parameter's type, and its uses to match. Those in pointers are passed on as pointers.
func (p copiedDiagnostics) makePointer(c *edit.Change, pointers map[workspace.Span]bool) {
	c.Replace(p.typ, "*"+p.typ.Text())
	for _, use := range usesOf(p.name, p.function, functionAround(p.typ)) {
		switch parent := parentOf(use).(type) {
		case *ast.SelectorExpr:
		case *ast.UnaryExpr:
			c.Replace(use.File.Span(parent), p.name)
		case *ast.CallExpr:
			// Each argument is rewritten, even to itself, so that the same fix for another callee overlaps this one and waits.
			if pointers[use] {
				c.Replace(use, p.name)
			} else {
				c.Replace(use, "*"+p.name)
			}
		default:
			c.Refuse("the function also reads or assigns %s as a whole, at %s", p.name, use)
		}
	}
}
