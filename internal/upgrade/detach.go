package upgrade

import (
	"go/ast"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// An older upgrader may read its state with today's schema, as the one from the fix of missing-upgrader does. It was
// written for the prior version's, so this file gives it that.

func (w *writer) readsTodaysSchema(a *schemaindex.Adopter) bool {
	return a.Schema != nil && a.Schema.Root.Literal.IsValid() && a.Schema.Root.Literal == w.now.Type.Schema.Root.Literal
}

// replaceableSchema returns the value of an upgrader's PriorSchema, or the zero Span if the prior schema cannot take its
// place: the upgrader has adjusted it, or may read a custom type.
func (w *writer) replaceableSchema(a *schemaindex.Adopter) workspace.Span {
	t := w.now.Type
	readsParts := slices.ContainsFunc(t.Refs, func(ref schemaindex.Ref) bool {
		return ref.Kind != schemaindex.SchemaKey && ref.Attribute.Within(a.Schema.Root)
	})
	literal, ok := edit.NodeAt(a.Literal).(*ast.CompositeLit)
	if !ok || a.Literal.File != w.file || a.Schema.Root.Type.String() != t.Schema.Root.Type.String() || readsParts && hasCustom(w.prior.Type.Schema.Root.Type) {
		return workspace.Span{}
	}
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok && syntax.IsName(pair.Key, "PriorSchema") {
			return w.file.Span(pair.Value)
		}
	}
	return workspace.Span{}
}

func hasCustom(t *schemaindex.DataType) bool {
	if t == nil {
		return false
	}
	for _, member := range t.Attrs {
		if hasCustom(member) {
			return true
		}
	}
	return t.Custom != nil || hasCustom(t.Elem)
}

// detach puts the prior schema in the place of some values, and removes the local variables that served only them.
func (w *writer) detach(values reach) {
	for _, value := range values {
		w.change.Replace(value, w.schema+"()")
	}
	// What is removed with one variable may have been the last use of another.
	gone := slices.Clone(values)
	for i := 0; i < len(gone); i++ {
		for n := range nodesIn(gone[i]) {
			if id, ok := n.(*ast.Ident); ok {
				gone = append(gone, w.removeIfIdle(id.Name, syntax.DeclarationOf(gone[i], id.Name), gone)...)
			}
		}
	}
}

// removeIfIdle removes a variable that is only declared and filled by a call of Schema, once some code is gone.
// It returns the statements that it has removed.
func (w *writer) removeIfIdle(name string, declaration workspace.Span, gone reach) (statements reach) {
	switch edit.NodeAt(declaration).(type) {
	case *ast.AssignStmt, *ast.ValueSpec:
	default:
		return nil
	}
	for n := range nodesIn(declaration.Decl().Span) {
		if !syntax.IsName(n, name) {
			continue
		}
		use := w.file.Span(n)
		isNamesake := !declaration.Contains(use) && syntax.DeclarationOf(use, name) != declaration
		if isNamesake || gone.contains(use) {
			continue
		}
		statement := edit.StatementAt(use)
		if !statement.Contains(declaration) && !fillsBySchema(statement, use) {
			return nil
		}
		statements = appendNew(statements, statement)
	}
	if syntax.Has(edit.NodeAt(declaration), declaresSeveral) {
		w.change.Refuse("it would leave the variable %s unused", name)
	}
	for _, statement := range statements {
		w.change.DeleteLines(statement)
	}
	return statements
}

// fillsBySchema reports whether a statement is a call of Schema that has a variable for its response.
func fillsBySchema(statement, variable workspace.Span) bool {
	call := syntax.CallAt(statement)
	_, method := syntax.MethodCall(call)
	return method == "Schema" && len(call.Args) > 0 && statement.File.Span(call.Args[len(call.Args)-1]).Contains(variable)
}

func declaresSeveral(n ast.Node) bool {
	assignment, ok := n.(*ast.AssignStmt)
	return ok && len(assignment.Lhs) > 1 || len(namesOf(n)) > 1
}
