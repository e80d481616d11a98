package usage

import (
	"go/ast"
	"go/token"

	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
)

// A built is a string that a function puts together in a variable, statement by statement. It has every branch once.
type built struct {
	first ast.Node
	text  text
}

// builts returns the strings of a declaration that are made in several statements, and notes their parts as taken.
func (s *scope) builts(taken map[ast.Node]bool) (all []*built) {
	type variable struct {
		name        string
		declaration ast.Node
	}
	if !syntax.Has(s.decl, s.isAddition) {
		return nil // as for most, which spares a search for the declaration of every argument
	}
	current := map[variable]*built{}
	touched := map[variable]bool{} // something else may have added to it since its last part
	for n := range ast.Preorder(s.decl) {
		id, part := s.addition(n)
		if id == nil {
			for _, id := range mayAddTo(n) {
				touched[variable{id.Name, s.declaration(id)}] = true
			}
		}
		if id == nil || s.declaration(id) == nil {
			continue
		}
		v := variable{id.Name, s.declaration(id)}
		if current[v] == nil {
			current[v] = &built{first: n}
			if start := s.initialValue(id); start != nil && !taken[start] {
				current[v].text = s.code(start, taken)
			}
			all = append(all, current[v])
		}
		if touched[v] {
			current[v].text, touched[v] = append(current[v].text, hole), false
		}
		current[v].text = append(current[v].text, part(taken)...)
	}
	return all
}

// mayAddTo returns the variables that a node assigns, passes to a function, or calls a method of.
func mayAddTo(n ast.Node) (variables []*ast.Ident) {
	var exprs []ast.Expr
	switch n := n.(type) {
	case *ast.AssignStmt:
		if n.Tok == token.ASSIGN {
			exprs = n.Lhs
		}
	case *ast.CallExpr:
		receiver, _ := syntax.MethodCall(n)
		exprs = append([]ast.Expr{receiver}, n.Args...)
	}
	for _, e := range exprs {
		if pointer, ok := e.(*ast.UnaryExpr); ok {
			e = pointer.X
		}
		if id, ok := e.(*ast.Ident); ok {
			variables = append(variables, id)
		}
	}
	return variables
}

func (s *scope) isAddition(n ast.Node) bool {
	variable, _ := s.addition(n)
	return variable != nil
}

// addition takes apart v += x, v.WriteString(x) and fmt.Fprintf(&v, ...). For any other node, the variable is nil.
func (s *scope) addition(n ast.Node) (variable *ast.Ident, part func(taken map[ast.Node]bool) text) {
	plain := func(target, value ast.Expr) (*ast.Ident, func(map[ast.Node]bool) text) {
		id, _ := target.(*ast.Ident)
		return id, func(taken map[ast.Node]bool) text { return s.code(value, taken) }
	}
	switch n := n.(type) {
	case *ast.AssignStmt:
		if n.Tok == token.ADD_ASSIGN {
			return plain(n.Lhs[0], n.Rhs[0])
		}
	case *ast.CallExpr:
		if method, ok := n.Fun.(*ast.SelectorExpr); ok && method.Sel.Name == "WriteString" && len(n.Args) == 1 {
			return plain(method.X, n.Args[0])
		}
		if pkg, name := s.imported(n.Fun); pkg == "fmt" && name == "Fprintf" && len(n.Args) > 1 {
			return variableOf(n.Args[0]), func(taken map[ast.Node]bool) text { return s.format(n.Args[1:], taken) }
		}
	}
	return nil, nil
}
