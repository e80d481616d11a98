package fixes

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// AddToResponse raises an error on the diagnostics that the caller sees, in place of a local variable.
func AddToResponse(d flow.Diagnostic) hints.Offer {
	return unsafe("Add it to the response", func() *edit.Change {
		c, variable := new(edit.Change), collectorOf(d)
		fn, declaration := functionAround(variable), edit.DeclarationOf(variable, variable.Text())
		if fn.Body == nil || !fn.File.Span(fn.Body).Contains(declaration) {
			return nil
		}
		spec, ok := edit.NodeAt(declaration).(*ast.ValueSpec)
		if !ok || len(spec.Names) > 1 || spec.Values != nil || !isDiagnosticsType(fn.File, spec.Type) {
			return nil
		}
		uses := usesOf(variable.Text(), declaration, fn)
		if fn.Parameter("Response") == "" || slices.ContainsFunc(uses, func(use workspace.Span) bool { return !isAddedTo(use) }) {
			return nil
		}
		for _, use := range uses {
			c.Replace(use, function{fn.Function, use}.diagnostics(c))
		}
		return c.DeleteLines(edit.StatementAt(declaration))
	})
}

// PassByPointer turns the parameter whose copy a diagnostic is added to into a pointer, and so each one that it is a copy of.
func (k Kit) PassByPointer(d flow.Diagnostic) hints.Offer {
	return unsafe("Pass the diagnostics by pointer", func() *edit.Change {
		first, ok := copiedParameter(collectorOf(d))
		if !ok {
			return nil
		}
		c, all, pointers := new(edit.Change), []copiedDiagnostics{first}, map[workspace.Span]bool{}
		for i := 0; i < len(all); i++ {
			for _, argument := range all[i].arguments(k, c) {
				outer, isCopy := copiedParameter(argument)
				if !isCopy {
					c.Replace(argument, addressOf(c, argument))
					continue
				}
				pointers[argument] = true
				if !slices.Contains(all, outer) {
					all = append(all, outer)
				}
			}
		}
		for _, parameter := range all {
			parameter.makePointer(c, pointers)
			guardHiddenFailures(k, c, parameter.function)
		}
		return c
	})
}

// collectorOf returns the variable that a diagnostic is added to where it is asked for, or else the zero Span.
func collectorOf(d flow.Diagnostic) workspace.Span {
	file := d.Asker().File
	for _, n := range syntax.Around(d.Asker()) {
		call, ok := n.(*ast.CallExpr)
		if !ok {
			break
		}
		for _, e := range append([]ast.Expr{call.Fun}, call.Args...) {
			switch e := e.(type) {
			case *ast.SelectorExpr:
				if _, isVariable := e.X.(*ast.Ident); isVariable && isAddedTo(file.Span(e.X)) {
					return file.Span(e.X)
				}
			case *ast.UnaryExpr:
				if _, isVariable := e.X.(*ast.Ident); isVariable && d.Asker() != d.Site && isAddedTo(file.Span(e.X)) {
					return file.Span(e.X)
				}
			}
		}
	}
	return workspace.Span{}
}

// isAddedTo reports whether a variable is the receiver of a method that adds diagnostics, or lends its address.
func isAddedTo(variable workspace.Span) bool {
	switch parent := parentOf(variable).(type) {
	case *ast.SelectorExpr:
		return slices.Contains([]string{"AddAttributeError", "AddAttributeWarning", "AddError", "AddWarning", "Append"}, parent.Sel.Name)
	case *ast.UnaryExpr:
		return parent.Op == token.AND
	}
	return false
}

func parentOf(span workspace.Span) ast.Node {
	if nodes := syntax.Around(span); len(nodes) > 1 {
		return nodes[1]
	}
	return nil
}

func isDiagnosticsType(file *workspace.File, t ast.Expr) bool {
	pkg, name := syntax.Imported(file, t)
	return pkg == workspace.FrameworkModule+"/diag" && name == "Diagnostics"
}

// usesOf returns the identifiers in a function's body that mean the variable of a declaration.
func usesOf(name string, declaration workspace.Span, fn function) (uses []workspace.Span) {
	for n := range ast.Preorder(fn.Body) {
		if !syntax.IsName(n, name) || edit.DeclarationOf(fn.File.Span(n), name) != declaration {
			continue
		}
		if selector, ok := parentOf(fn.File.Span(n)).(*ast.SelectorExpr); !ok || selector.Sel != n {
			uses = append(uses, fn.File.Span(n))
		}
	}
	return uses
}

// guardHiddenFailures guards the conversions of a function that works only because its diagnostics are lost, or else
// refuses the change.
func guardHiddenFailures(k Kit, c *edit.Change, function workspace.Span) {
	for d := range k.Flow.Fates {
		if d.Raised || !function.Contains(d.Site) {
			continue
		}
		if snag, fails := k.Flow.SnagOf(d.Site); fails && snag.Kind == flow.WrongType || !spareValid(k, c, d.Site) {
			c.Refuse("the conversion at %s fails for a valid configuration, so mend that first", d.Site)
		}
	}
}
