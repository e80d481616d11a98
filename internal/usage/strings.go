package usage

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A scope works out strings in one top-level declaration, as far as they are spelled out in its file.
// Tests are not interpreted: most of what they build their strings from is random, or comes from the environment.
type scope struct {
	file     *workspace.File
	decl     ast.Node
	locals   map[string]bool // the names that it declares anywhere
	changed  map[string]bool // those that it assigns again, and the fields that it assigns, with a dot in front
	replaced map[string]bool // those of changed that lose their value, as opposed to growing
	globals  map[string]global
	fuel     *int // how many more names may be followed
}

// A global is a package-level constant or variable with its value, or a function with its only result.
type global struct {
	scope *scope
	value ast.Expr
}

const (
	// maxNames is how many names are followed for one string, so that cycles end.
	maxNames = 64
	// maxPieces bounds the result of a format, which may double in each of those names by repeating an argument.
	maxPieces = 256
)

// scopesOf parses a file, and returns a scope for each declaration that has no syntax error.
func scopesOf(f *workspace.File) (scopes []*scope) {
	globals, fuel := map[string]global{}, new(int)
	for _, d := range f.Decls {
		parsed := d.Syntax()
		if parsed.Broken || d.Kind == token.TYPE {
			continue
		}
		s := &scope{file: f, decl: parsed.Node, globals: globals, fuel: fuel}
		s.locals, s.changed, s.replaced = map[string]bool{}, map[string]bool{}, map[string]bool{}
		s.noteNames()
		scopes = append(scopes, s)
	}
	return scopes
}

func (s *scope) noteNames() {
	note := func(set map[string]bool, exprs ...ast.Expr) {
		for _, e := range exprs {
			if id, ok := e.(*ast.Ident); ok {
				set[id.Name] = true
			} else if selector, ok := e.(*ast.SelectorExpr); ok {
				set["."+selector.Sel.Name] = true
			}
		}
	}
	ast.PreorderStack(s.decl, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			if result := onlyResult(n); result != nil && n.Recv == nil {
				s.globals[n.Name.Name] = global{s, result}
			}
		case *ast.ValueSpec:
			for i, id := range n.Names {
				if len(stack) > 1 {
					s.locals[id.Name] = true
				} else if len(n.Values) == len(n.Names) {
					s.globals[id.Name] = global{s, n.Values[i]}
				}
			}
		case *ast.Field:
			for _, id := range n.Names {
				s.locals[id.Name] = true
			}
		case *ast.RangeStmt:
			note(s.locals, n.Key, n.Value)
		case *ast.AssignStmt:
			if n.Tok == token.DEFINE {
				note(s.locals, n.Lhs...)
			} else {
				note(s.changed, n.Lhs...)
			}
			if n.Tok == token.ASSIGN {
				note(s.replaced, n.Lhs...)
			}
		}
		return true
	})
}

// onlyResult returns what a function of one statement returns, or nil.
func onlyResult(fn *ast.FuncDecl) ast.Expr {
	if fn.Body != nil && len(fn.Body.List) == 1 {
		if ret, ok := fn.Body.List[0].(*ast.ReturnStmt); ok && len(ret.Results) == 1 {
			return ret.Results[0]
		}
	}
	return nil
}

// declaration returns what declares a local name, and nil for any other.
func (s *scope) declaration(id *ast.Ident) ast.Node {
	if !s.locals[id.Name] {
		return nil
	}
	n := syntax.LocalDeclaration(s.decl, id.Name, id.Pos())
	if group, ok := s.decl.(*ast.GenDecl); ok && slices.ContainsFunc(group.Specs, func(spec ast.Spec) bool { return spec == n }) {
		return nil
	}
	return n
}

// definition returns the only value that a name has, with its scope. A name that takes one of a call's results gets the call.
func (s *scope) definition(id *ast.Ident) global {
	if *s.fuel <= 0 || s.changed[id.Name] {
		return global{}
	}
	*s.fuel--
	if s.declaration(id) == nil {
		return s.globals[id.Name]
	}
	return global{s, s.initialValue(id)}
}

// initialValue returns what a local variable is declared with, or nil.
func (s *scope) initialValue(id *ast.Ident) ast.Expr {
	var values []ast.Expr
	var i int
	switch n := s.declaration(id).(type) {
	case *ast.AssignStmt:
		values, i = n.Rhs, slices.IndexFunc(n.Lhs, func(e ast.Expr) bool { return syntax.IsName(e, id.Name) })
	case *ast.ValueSpec:
		values, i = n.Values, slices.IndexFunc(n.Names, func(e *ast.Ident) bool { return e.Name == id.Name })
	}
	if len(values) == 0 {
		return nil
	}
	return values[min(i, len(values)-1)]
}

// resolve follows names to the expression that gives them their value.
func (s *scope) resolve(e ast.Expr) (*scope, ast.Expr) {
	*s.fuel = maxNames
	for {
		id, ok := e.(*ast.Ident)
		if !ok {
			return s, e
		}
		def := s.definition(id)
		if def.value == nil {
			return s, e
		}
		s, e = def.scope, def.value
	}
}

// text works out a string.
func (s *scope) text(e ast.Expr) text {
	*s.fuel = maxNames
	return s.evaluate(e)
}

func (s *scope) evaluate(e ast.Expr) text {
	switch e := ast.Unparen(e).(type) {
	case *ast.BasicLit:
		return s.literal(e)
	case *ast.BinaryExpr:
		if e.Op == token.ADD {
			return append(s.evaluate(e.X), s.evaluate(e.Y)...)
		}
	case *ast.Ident:
		if def := s.definition(e); def.value != nil {
			return def.scope.evaluate(def.value)
		}
		if s.declaration(e) == nil {
			return text{{isHole: true, name: e.Name}}
		}
	case *ast.CallExpr:
		return s.call(e)
	}
	return text{hole}
}

func (s *scope) call(call *ast.CallExpr) text {
	var args []text
	for _, arg := range call.Args {
		args = append(args, s.evaluate(arg))
	}
	if s.isSprintf(call) {
		if t := args[0].formatted(args[1:]); len(t) <= maxPieces {
			return t
		}
		return text{hole}
	}
	result := hole
	if id, ok := call.Fun.(*ast.Ident); ok && s.declaration(id) == nil {
		if def := s.definition(id); def.value != nil {
			return def.scope.evaluate(def.value)
		}
		result.name = id.Name
	}
	for _, arg := range args {
		if word, ok := arg.word(); ok {
			result.given = append(result.given, word)
		}
	}
	return text{result}
}

// imported is like [syntax.Imported], and quick enough to ask of every call.
func (s *scope) imported(e ast.Expr) (pkg, name string) {
	if selector, ok := e.(*ast.SelectorExpr); ok {
		for _, i := range s.file.Imports {
			if syntax.IsName(selector.X, i.Name) && s.declaration(selector.X.(*ast.Ident)) == nil {
				return i.Path, selector.Sel.Name
			}
		}
	}
	return "", ""
}

func (s *scope) isSprintf(call *ast.CallExpr) bool {
	pkg, name := s.imported(call.Fun)
	return pkg == "fmt" && name == "Sprintf" && len(call.Args) > 0 && !call.Ellipsis.IsValid()
}

// literal returns the value of a string or an integer, with a piece of its own for each escape.
func (s *scope) literal(lit *ast.BasicLit) (t text) {
	span := s.file.Span(lit)
	written := span.Text() // unlike the syntax, it has the carriage returns of a raw string
	switch {
	case lit.Kind == token.INT:
		return text{{literal: written, offset: int(span.Start)}}
	case lit.Kind != token.STRING || len(lit.Value) < 2:
		return text{hole}
	}
	rest, end := written[1:len(written)-1], int(span.End)-1
	for written[0] == '"' && strings.Contains(rest, `\`) {
		i := strings.IndexByte(rest, '\\')
		char, _, tail, err := strconv.UnquoteChar(rest[i:], '"')
		if err != nil {
			return text{hole}
		}
		t, rest = append(t, piece{literal: rest[:i], offset: end - len(rest)}, piece{literal: string(char), offset: nowhere}), tail
	}
	return append(t, piece{literal: rest, offset: end - len(rest)})
}
