package fixes

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// The runs do not come to the code behind a conversion that always fails, so this file finds the uses of a model's
// field from how the code is written.

// usesOfField returns the identifiers that name a field, given by its name in its declaration. They are all there are
// if each value of the model is a literal, or a variable whose declaration shows it.
func usesOfField(k Kit, field workspace.Span) (uses []workspace.Span, all bool) {
	model := ownerOf(field)
	mentions := append(references(k, model), referencesIn(k.View.MentionsOutsideBuild(model.pkg, model.name), model)...)
	if !slices.ContainsFunc(mentions, func(name workspace.Span) bool { return declares(name, field) }) ||
		slices.ContainsFunc(mentions, func(name workspace.Span) bool { return !declares(name, field) && !typesVariableOrLiteral(name) }) {
		return nil, false
	}
	for _, d := range possibleUsers(k, field) {
		if d.Syntax().Broken {
			return nil, false
		}
		file := d.File()
		add := func(name, of ast.Expr) {
			if file.Span(name).Text() == field.Text() && hasType(file.Span(of), mentions) {
				uses = append(uses, file.Span(name))
			}
		}
		for n := range ast.Preorder(d.Syntax().Node) {
			switch n := n.(type) {
			case *ast.SelectorExpr:
				add(n.Sel, n.X)
			case *ast.CompositeLit:
				for _, element := range n.Elts {
					if pair, ok := element.(*ast.KeyValueExpr); ok {
						add(pair.Key, n)
					}
				}
			}
		}
	}
	return uses, true
}

// declares reports whether a name is that of the type declaration whose own struct has a field.
func declares(name, field workspace.Span) bool {
	spec, ok := parentOf(name).(*ast.TypeSpec)
	if !ok {
		return false
	}
	body, ok := spec.Type.(*ast.StructType)
	return ok && slices.ContainsFunc(body.Fields.List, func(f *ast.Field) bool { return len(f.Names) > 0 && name.File.Span(f.Names[0]) == field })
}

// typesVariableOrLiteral reports whether a type's name, or a pointer to it, is the type of a local variable,
// a parameter, a receiver or a literal.
func typesVariableOrLiteral(name workspace.Span) bool {
	nodes := name.File.Enclosing(name)
	for i, n := range nodes {
		switch n := n.(type) {
		case *ast.Ident, *ast.SelectorExpr, *ast.StarExpr, *ast.Field, *ast.FieldList:
		case *ast.ValueSpec:
			return functionAround(name).Body != nil
		case *ast.CompositeLit:
			return true
		case *ast.FuncType:
			return nodes[i-1] == n.Params
		case *ast.FuncDecl:
			return nodes[i-1] != n.Type.Results
		default:
			return false
		}
	}
	return false
}

// hasType reports whether an expression is a value of a type, or a pointer to one. The type is given by all its mentions.
func hasType(expression workspace.Span, mentions []workspace.Span) bool {
	file := expression.File
	names := func(t ast.Expr) bool { return t != nil && slices.ContainsFunc(mentions, file.Span(t).Contains) }
	switch e := edit.NodeAt(expression).(type) {
	case *ast.ParenExpr:
		return hasType(file.Span(e.X), mentions)
	case *ast.StarExpr:
		return hasType(file.Span(e.X), mentions)
	case *ast.CompositeLit:
		return names(e.Type)
	case *ast.Ident:
		t, value := declarationParts(edit.DeclarationOf(expression, e.Name), e.Name)
		return names(t) || t == nil && value != nil && hasType(file.Span(value), mentions)
	}
	return false
}

// declarationParts returns the type and the value that a local declaration gives a name. Either may be nil.
func declarationParts(declaration workspace.Span, name string) (t, value ast.Expr) {
	isNamed := func(e ast.Expr) bool { return declaration.File.Span(e).Text() == name }
	among := func(lists ...*ast.FieldList) ast.Expr {
		for _, list := range slices.DeleteFunc(lists, func(list *ast.FieldList) bool { return list == nil }) {
			for _, f := range list.List {
				if slices.ContainsFunc(f.Names, func(id *ast.Ident) bool { return isNamed(id) }) {
					return f.Type
				}
			}
		}
		return nil
	}
	switch d := edit.NodeAt(declaration).(type) {
	case *ast.FuncDecl:
		return among(d.Recv, d.Type.Params), nil
	case *ast.FuncLit:
		return among(d.Type.Params), nil
	case *ast.ValueSpec:
		if len(d.Values) == len(d.Names) {
			value = d.Values[slices.IndexFunc(d.Names, func(id *ast.Ident) bool { return isNamed(id) })]
		}
		return d.Type, value
	case *ast.AssignStmt:
		if d.Tok == token.DEFINE && len(d.Rhs) == len(d.Lhs) {
			return nil, d.Rhs[slices.IndexFunc(d.Lhs, isNamed)]
		}
	}
	return nil, nil
}
