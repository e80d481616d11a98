package explain

import (
	"go/ast"
	"go/token"
	"reflect"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file finds an attribute's assignments by how they are written, for where the runs have lost sight of its value.

// writtenAssignments returns the statements that assign to an attribute's field or key in the code that the runs have
// seen, or failing that in any function that names its model.
func (s *subject) writtenAssignments(attr *schemaindex.Attribute) []workspace.Span {
	if statements := assignmentsTo(s.mentions[attr]); len(statements) > 0 {
		return statements
	}
	var names []workspace.Span
	for _, h := range s.holdersOf(attr) {
		for _, d := range s.View.Mentions(h.field.File.PkgPath, h.model) {
			if d.Kind != token.FUNC || d.File().Generated || d.Syntax().Node == nil {
				continue
			}
			for n := range ast.Preorder(d.Syntax().Node) {
				if syntax.IsName(n, h.field.Text()) && !s.isOfOther(d.File().Span(n), attr, h.model) {
					names = append(names, d.File().Span(n))
				}
			}
		}
	}
	return assignmentsTo(names)
}

// isOfOther reports whether a name is that of another attribute's field, or a key in a literal of another struct than
// the model, such as a request.
func (s *subject) isOfOther(name workspace.Span, attr *schemaindex.Attribute, model string) bool {
	if slices.ContainsFunc(s.Type.Refs, func(ref schemaindex.Ref) bool { return ref.Use == name && ref.Attribute != attr }) {
		return true
	}
	literal := literalKeyedBy(name)
	return literal != nil && literal.Type != nil && !syntax.Has(literal.Type, func(n ast.Node) bool { return syntax.IsName(n, model) })
}

func literalKeyedBy(name workspace.Span) *ast.CompositeLit {
	nodes := syntax.Around(name)
	for i, n := range nodes {
		if entry, ok := n.(*ast.KeyValueExpr); ok && name.File.Span(entry.Key) == name {
			literal, _ := nodes[i+1].(*ast.CompositeLit)
			return literal
		}
	}
	return nil
}

// isKeyOfTypes reports whether a name is a key in a map of attr.Type.
func isKeyOfTypes(name workspace.Span) bool {
	literal := literalKeyedBy(name)
	return literal != nil && literal.Type != nil && syntax.Has(literal.Type, func(n ast.Node) bool {
		pkg, member := syntax.Imported(name.File, n)
		return pkg == workspace.FrameworkModule+"/attr" && member == "Type"
	})
}

// assignmentsTo returns the statements, and the entries of literals, whose targets end with one of the names.
func assignmentsTo(names []workspace.Span) (statements []workspace.Span) {
	for _, name := range names {
		isTarget := func(e ast.Expr) bool {
			if index, ok := e.(*ast.IndexExpr); ok {
				e = index.Index
			}
			return name.File.Span(e).End == name.End
		}
		for _, n := range syntax.Around(name) {
			entry, isEntry := n.(*ast.KeyValueExpr)
			assignment, assigns := n.(*ast.AssignStmt)
			if isEntry && isTarget(entry.Key) && !isKeyOfTypes(name) || assigns && slices.ContainsFunc(assignment.Lhs, isTarget) {
				statements = append(statements, name.File.Span(n).FirstLine())
			}
		}
	}
	return statements
}

// A holder is a model's field for an attribute.
type holder struct {
	model string
	field workspace.Span // its name
}

// holdersOf returns the fields that a conversion pairs with an attribute. If the runs have seen none, they are those of
// the structs, in or imported by the type's package, whose tags are just the names of the attribute and its siblings.
func (s *subject) holdersOf(attr *schemaindex.Attribute) (holders []holder) {
	for _, b := range s.Type.Bindings {
		if field := b.Model.Field(attr.Name); field != nil && b.Object == attr.Parent {
			holders = append(holders, holder{b.Model.Name, field.NameSpan})
		}
	}
	if len(holders) > 0 || attr.IsRoot() {
		return holders
	}
	for _, model := range s.models() {
		isUntagged := func(sibling *schemaindex.Attribute) bool { return !model.fields[sibling.Name].IsValid() }
		if len(model.fields) == len(attr.Parent.Children) && !slices.ContainsFunc(attr.Parent.Children, isUntagged) {
			holders = append(holders, holder{model.name, model.fields[attr.Name]})
		}
	}
	return holders
}

// A writtenModel is a struct with tfsdk tags.
type writtenModel struct {
	name   string
	fields map[string]workspace.Span // their names, by tag
}

func (s *subject) findModels() (models []writtenModel) {
	packages := []string{s.Type.GoPackage}
	for _, f := range s.View.Files(s.Type.GoPackage) {
		for _, i := range f.Imports {
			if strings.HasPrefix(i.Path, s.View.ModulePath()+"/") {
				packages = appendNew(packages, i.Path)
			}
		}
	}
	for _, pkg := range packages {
		for _, f := range s.View.Files(pkg) {
			for _, d := range f.Decls {
				if f.Tagged && d.Kind == token.TYPE && d.Syntax().Node != nil {
					models = append(models, modelsIn(d)...)
				}
			}
		}
	}
	return models
}

func modelsIn(d *workspace.Decl) (models []writtenModel) {
	for n := range ast.Preorder(d.Syntax().Node) {
		switch n := n.(type) {
		case *ast.TypeSpec:
			models = append(models, writtenModel{n.Name.Name, map[string]workspace.Span{}})
		case *ast.Field:
			if n.Tag == nil || len(n.Names) == 0 {
				continue
			}
			if tag := reflect.StructTag(strings.Trim(n.Tag.Value, "`")).Get("tfsdk"); tag != "" && tag != "-" {
				models[len(models)-1].fields[tag] = d.File().Span(n.Names[0])
			}
		}
	}
	return models
}
