package upgrade

import (
	"fmt"
	"go/ast"
	"slices"
	"strconv"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file decides whether a schema can get a new version, and raises the number.

// versionObstacle says why the prior version can get no upgrader, or returns "".
func (s step) versionObstacle() string {
	t, old := s.now.Type, s.prior.Type.Schema
	switch {
	case !old.VersionKnown || !t.Schema.VersionKnown:
		return "the schema's version is undetermined"
	case t.UpgradersOpen:
		return "the versions that UpgradeState lists are undetermined"
	case t.Schema.Version < old.Version:
		return fmt.Sprintf("the version was %d then, which is above today's %d", old.Version, t.Schema.Version)
	case !slices.Contains(t.Upgraders, old.Version):
		return ""
	case t.Schema.Version == old.Version:
		return fmt.Sprintf("version %d has an upgrader already, which only needs Version to be raised", old.Version)
	}
	return fmt.Sprintf("the version was %d then, which has its upgrader: start from a revision that has version %d", old.Version, t.Schema.Version)
}

// undetermined names the first part of a schema whose type is not known, or returns "".
func undetermined(root *schemaindex.Attribute) string {
	if root.Open {
		return "not all of the schema's attributes can be determined"
	}
	for a := range root.Descendants() {
		if a.Open || a.Type == nil || a.Nesting == schemaindex.NotNested && !a.Type.Complete() {
			return fmt.Sprintf("the type of %q is undetermined", a.Path())
		}
		if !schemaindex.ValidName(a.Name) {
			return fmt.Sprintf("%q is not a valid name", a.Path())
		}
	}
	return ""
}

// setVersion writes the version where the resource alone has it, and else at the end of the Schema method.
func (s Source) setVersion(c *edit.Change, version int64) {
	root, number := s.Type.Schema.Root, strconv.FormatInt(version, 10)
	value := root.Field("Version").Value
	literal, _ := edit.NodeAt(root.Literal).(*ast.CompositeLit)
	switch {
	case s.owns(value):
		c.ReplaceExpression(s.constantBehind(value).Or(value), number)
	case !value.IsValid() && s.owns(root.Literal) && literal != nil && len(literal.Elts) > 0:
		c.InsertElementBefore(root.Literal.File.Span(literal.Elts[0]), "Version: "+number)
	default:
		at := s.ownMethod("Schema")
		method := syntax.FunctionAround(at)
		response := method.Parameter("Response")
		if response == "" || !at.File.Editable() || len(method.Body.List) == 0 || len(returnsOf(method.Body)) > 0 {
			c.Refuse("the resource has no place of its own for the version: raise Version by hand first")
			return
		}
		c.InsertAfter(at.File.Span(method.Body.List[len(method.Body.List)-1]), response+".Schema.Version = "+number)
	}
}

// constantBehind returns the number in the declaration of a constant that has no other use, or else the zero Span.
func (s Source) constantBehind(use workspace.Span) workspace.Span {
	name, ok := edit.NodeAt(use).(*ast.Ident)
	if !ok || syntax.DeclarationOf(use, name.Name).IsValid() {
		return workspace.Span{}
	}
	declaration := declarationOf(s.View, use.File.PkgPath, "", name.Name)
	spec, ok := edit.NodeAt(declaration).(*ast.ValueSpec)
	if !ok || len(spec.Values) != 1 || len(s.View.Mentions(use.File.PkgPath, name.Name)) != 2 {
		return workspace.Span{}
	}
	number, _ := spec.Values[0].(*ast.BasicLit)
	if number == nil {
		return workspace.Span{}
	}
	return declaration.File.Span(number)
}

// returnsOf returns the return statements of a function's body, without those of the closures in it.
func returnsOf(body *ast.BlockStmt) (returns []*ast.ReturnStmt) {
	ast.Inspect(body, func(n ast.Node) bool {
		if statement, ok := n.(*ast.ReturnStmt); ok {
			returns = append(returns, statement)
		}
		_, isClosure := n.(*ast.FuncLit)
		return !isClosure
	})
	return returns
}

// functionAt returns the declared function that holds a span, if it has a body.
func functionAt(code workspace.Span) *ast.FuncDecl {
	for _, n := range syntax.Around(code) {
		if function, ok := n.(*ast.FuncDecl); ok && function.Body != nil {
			return function
		}
	}
	return nil
}
