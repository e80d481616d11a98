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
		for n := range nodesIn(value) {
			if id, ok := n.(*ast.Ident); ok {
				w.removeIfIdle(id.Name, syntax.DeclarationOf(value, id.Name), values)
			}
		}
	}
}

// removeIfIdle removes a variable that is only declared and filled by a call of Schema, once some uses are gone.
func (w *writer) removeIfIdle(name string, declaration workspace.Span, gone reach) {
	switch edit.NodeAt(declaration).(type) {
	case *ast.AssignStmt, *ast.ValueSpec:
	default:
		return
	}
	var statements []workspace.Span
	for n := range nodesIn(declOf(declaration).Span) {
		if !syntax.IsName(n, name) || gone.contains(w.file.Span(n)) {
			continue
		}
		statement := edit.StatementAt(w.file.Span(n))
		if _, method := syntax.MethodCall(syntax.CallAt(statement)); method != "Schema" && !statement.Contains(declaration) {
			return
		}
		statements = append(statements, statement)
	}
	if syntax.Has(edit.NodeAt(declaration), declaresSeveral) {
		w.change.Refuse("it would leave the variable %s unused", name)
	}
	for _, statement := range statements {
		w.change.DeleteLines(statement)
	}
}

func declaresSeveral(n ast.Node) bool {
	assignment, ok := n.(*ast.AssignStmt)
	return ok && len(assignment.Lhs) > 1 || len(namesOf(n)) > 1
}
