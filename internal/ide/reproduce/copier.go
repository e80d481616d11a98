package reproduce

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A copier takes code out of one of the provider's tests. It fails on code that would not compile in the new test,
// or that is particular to the old one.
type copier struct {
	site
	file *workspace.File
	root ast.Decl // the declaration that holds the code

	locals []local // the variables that the code needs, each after those that it needs itself
	failed bool
}

// A local is a statement such as `env, _ := newEnv(t)`.
type local struct {
	statement *ast.AssignStmt
	value     code
	needed    []string
}

func (c *copier) copy(e ast.Expr) (copied code) {
	span := c.file.Span(e)
	done := int(span.Start)
	replace := func(n ast.Node, with piece) {
		copied = append(copied, piece{text: c.file.Text[done:workspace.Offset(n.Pos())]}, with)
		done = workspace.Offset(n.End())
	}
	ast.PreorderStack(e, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.BasicLit:
			// Outside the factories themselves, a constant names one test's recording, clock or feature.
			c.failed = c.failed || !slices.ContainsFunc(stack, c.isFactoryMap)
		case *ast.CompositeLit:
			c.failed = c.failed || c.servesOthers(c.file, n) || c.isFactoryMap(n) && len(n.Elts) == 0 // the old test fills it in
		case *ast.SelectorExpr:
			if imported, ok := c.imported(n); ok {
				replace(n, imported)
				return false
			}
		case *ast.Ident:
			switch {
			case namesMember(n, stack):
				c.failed = c.failed || !n.IsExported() && c.file.PkgPath != c.home.Path
			case !isDeclared(n, stack):
				replace(n, c.name(n, e))
			}
		}
		return true
	})
	return append(copied, piece{text: c.file.Text[done:span.End]})
}

func (c *copier) isFactoryMap(n ast.Node) bool {
	literal, ok := n.(*ast.CompositeLit)
	return ok && factoryField(c.file, literal.Type) != ""
}

// namesMember reports whether an identifier below some nodes names a field or a method, and so nothing in scope.
func namesMember(id *ast.Ident, stack []ast.Node) bool {
	switch parent := above(stack, 1).(type) {
	case *ast.SelectorExpr:
		return parent.Sel == id
	case *ast.KeyValueExpr:
		if literal, ok := above(stack, 2).(*ast.CompositeLit); ok {
			_, isMap := literal.Type.(*ast.MapType)
			return parent.Key == id && !isMap
		}
	}
	return false
}

// above returns the node that is some levels above the current one, or nil.
func above(stack []ast.Node, levels int) ast.Node {
	if levels > len(stack) {
		return nil
	}
	return stack[len(stack)-levels]
}

// isDeclared reports whether an identifier below some nodes is being declared there.
func isDeclared(id *ast.Ident, stack []ast.Node) bool {
	switch parent := above(stack, 1).(type) {
	case *ast.Field:
		return slices.Contains(parent.Names, id)
	case *ast.ValueSpec:
		return slices.Contains(parent.Names, id)
	case *ast.AssignStmt:
		return parent.Tok == token.DEFINE && slices.Contains(parent.Lhs, ast.Expr(id))
	}
	return false
}

func (c *copier) imported(selector *ast.SelectorExpr) (piece, bool) {
	for _, i := range c.file.Imports {
		if name := c.packageName(i); syntax.IsName(selector.X, name) && syntax.LocalDeclaration(c.root, name, selector.Pos()) == nil {
			c.failed = c.failed || !c.reaches(i.Path, selector.Sel.Name)
			return piece{text: selector.Sel.Name, importPath: i.Path, importName: name}, true
		}
	}
	return piece{}, false
}

// name returns what stands for an identifier of the copied expression in the new test.
func (c *copier) name(id *ast.Ident, copied ast.Expr) piece {
	same := piece{text: id.Name}
	if declaration := syntax.LocalDeclaration(c.root, id.Name, id.Pos()); declaration != nil {
		switch {
		case c.file.Span(copied).Contains(c.file.Span(declaration)):
		case c.isTestingT(declaration, id.Name):
			return piece{text: "t"}
		default:
			c.need(declaration, id.Name)
		}
		return same
	}
	switch p := c.snapshot.Package(c.file.PkgPath); {
	case p == c.home, id.Name == "_":
		c.failed = c.failed || c.isDotImported(id.Name)
	case p.Lookup("", id.Name) != nil && p.Name == c.file.PkgName && c.reaches(p.Path, id.Name):
		return piece{text: id.Name, importPath: p.Path, importName: p.Name}
	case types.Universe.Lookup(id.Name) == nil:
		c.failed = true
	}
	return same
}

func (c *copier) isDotImported(name string) bool {
	own := slices.DeleteFunc(filesOf(c.home), func(f *workspace.File) bool { return f.PkgName != c.file.PkgName })
	return token.IsExported(name) && declaring(own, name) == nil
}

func (c *copier) isTestingT(function ast.Node, name string) bool {
	var signature *ast.FuncType
	switch function := function.(type) {
	case *ast.FuncDecl:
		signature = function.Type
	case *ast.FuncLit:
		signature = function.Type
	default:
		return false
	}
	return slices.ContainsFunc(signature.Params.List, func(p *ast.Field) bool {
		return isTestingT(c.file, p.Type) && slices.ContainsFunc(p.Names, func(id *ast.Ident) bool { return id.Name == name })
	})
}

// need takes along the statement that declares a variable.
func (c *copier) need(declaration ast.Node, name string) {
	statement, ok := declaration.(*ast.AssignStmt)
	if !ok || len(statement.Rhs) != 1 || name == "t" {
		c.failed = true
		return
	}
	i := slices.IndexFunc(c.locals, func(l local) bool { return l.statement == statement })
	if i < 0 {
		value := c.copy(statement.Rhs[0])
		// The statements come from nested scopes, and go into one.
		c.failed = c.failed || slices.ContainsFunc(c.locals, func(l local) bool { return slices.Contains(l.needed, name) })
		i, c.locals = len(c.locals), append(c.locals, local{statement: statement, value: value})
	}
	c.locals[i].needed = append(c.locals[i].needed, name)
}

// setUp returns the statements that declare what was copied needs.
func (c *copier) setUp() (statements code) {
	for _, l := range c.locals {
		var names []string
		for _, variable := range l.statement.Lhs {
			name := types.ExprString(variable)
			if !slices.Contains(l.needed, name) {
				name = "_"
			}
			names = append(names, name)
		}
		statements = slices.Concat(statements, plain(strings.Join(names, ", ")+" := "), l.value, plain("\n"))
	}
	return statements
}
