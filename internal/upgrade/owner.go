package upgrade

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file tells the resource's own code from what other resources share, which must not get its version or its upgrader.

// ownMethod returns the name of a method that the resource's Go type declares, and the zero Span for one that it inherits or lacks.
func (s Source) ownMethod(name string) workspace.Span {
	if at := s.Type.Methods[name]; functionAt(at) != nil && s.isOwnMethod(at.Decl()) {
		return at
	}
	return workspace.Span{}
}

func (s Source) isOwnMethod(d *workspace.Decl) bool {
	return d.Recv == s.Type.GoName && d.File().PkgPath == s.Type.GoPackage
}

// home returns the file for the new code, which may be nil.
func (s Source) home() *workspace.File {
	return s.ownMethod("UpgradeState").Or(s.ownMethod("Schema")).Or(s.Type.Decl).File
}

// receiver spells the receiver of a new method as the others have it.
func (s Source) receiver() string {
	for _, name := range []string{"Schema", "Create", "Metadata"} {
		if at := s.ownMethod(name); at.IsValid() {
			return at.File.Span(functionAt(at).Recv.List[0]).Text()
		}
	}
	return s.Type.GoName
}

// obstacle says why the resource's code cannot take an upgrader, or returns "".
func (s Source) obstacle() string {
	t := s.Type
	switch {
	case !s.home().Editable():
		return "the resource's code is generated, or in another module"
	case len(t.Upgraders) > 0 && !s.ownMethod("UpgradeState").IsValid():
		return fmt.Sprintf("%s inherits its UpgradeState, which may serve other resources", t.GoName)
	case t.HidesUpgraders:
		return "the resource is served through a wrapper that has no UpgradeState"
	case s.servesSeveralSchemas():
		return t.GoName + " may serve resources with other schemas, which would get the upgrader too"
	}
	return ""
}

// servesSeveralSchemas reports whether the Schema method may answer differently for other values of the Go type.
func (s Source) servesSeveralSchemas() bool {
	at := s.ownMethod("Schema")
	if at.IsValid() && !usesReceiver(functionAt(at)) {
		return false
	}
	var made []ast.Expr
	takesArguments := false
	for _, d := range s.View.Mentions(s.Type.GoPackage, s.Type.GoName) {
		for n := range nodesIn(d.Span) {
			literal, ok := n.(*ast.CompositeLit)
			if ok && s.isOwnType(d.File(), literal.Type) && (d.Kind == token.FUNC || len(literal.Elts) > 0) {
				signature := syntax.FunctionAround(d.File().Span(literal)).Signature
				made, takesArguments = append(made, literal), takesArguments || signature.Params.NumFields() > 0 && d.Recv == ""
			}
		}
	}
	if slices.ContainsFunc(made, func(literal ast.Expr) bool { return !syntax.Alike(literal, made[0]) }) {
		return true
	}
	if !takesArguments || !at.IsValid() {
		return takesArguments
	}
	// The arguments do not matter if the method itself leads to the attributes.
	code := reachedFrom(s.View, at.Decl().Span)
	return !slices.ContainsFunc(s.Type.Schema.Root.Children, func(a *schemaindex.Attribute) bool { return code.contains(a.Key) })
}

// borrower returns another Go type whose Schema method makes a value of the resource, as it would to ask for its schema, or "".
func (s Source) borrower() string {
	for _, at := range []workspace.Span{s.Type.Decl, s.Type.Constructor} {
		if !at.IsValid() {
			continue
		}
		made := at.Decl()
		for _, name := range made.Names {
			for _, user := range s.View.Mentions(at.File.PkgPath, name) {
				if user.Recv != "" && slices.Contains(user.Names, "Schema") && !s.isOwnMethod(user) && refersTo(s.View, user, made) {
					return user.Recv
				}
			}
		}
	}
	return ""
}

func (s Source) isOwnType(file *workspace.File, e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.IndexExpr:
		return s.isOwnType(file, e.X)
	case *ast.IndexListExpr:
		return s.isOwnType(file, e.X)
	case *ast.Ident:
		return file.PkgPath == s.Type.GoPackage && e.Name == s.Type.GoName
	}
	pkg, name := syntax.Imported(file, e)
	return pkg == s.Type.GoPackage && name == s.Type.GoName
}

func usesReceiver(method *ast.FuncDecl) bool {
	names := method.Recv.List[0].Names
	return len(names) > 0 && syntax.Has(method.Body, func(n ast.Node) bool { return syntax.IsName(n, names[0].Name) })
}

// owns reports whether code is editable, and every chain of references to it starts in the resource's methods or its constructor.
func (s Source) owns(code workspace.Span) bool {
	if !code.File.Editable() {
		return false
	}
	users := []*workspace.Decl{code.Decl()}
	for i := 0; i < len(users); i++ {
		d := users[i]
		switch {
		case s.isOwnMethod(d) || d.Span.Contains(s.Type.Constructor):
		case !slices.ContainsFunc(d.Names, func(name string) bool { return name != "_" }): // it asserts an interface
		case d.Recv != "" || len(d.Names) != 1:
			return false
		default:
			for _, user := range s.View.Mentions(d.File().PkgPath, d.Names[0]) {
				if refersTo(s.View, user, d) {
					users = appendNew(users, user)
				}
			}
		}
	}
	return true
}

// refersTo reports whether one declaration names another, and not just something that is called the same.
func refersTo(view *workspace.View, user, used *workspace.Decl) bool {
	for _, declaration := range mentionsIn(view, user.Span) {
		if used.Span.Contains(declaration) {
			return true
		}
	}
	return false
}
