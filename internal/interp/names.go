package interp

import (
	"go/ast"
	"go/token"
	"iter"
	"slices"
)

// A mention is an identifier in a declaration. Mentions answer questions about code that has not run, by Go's
// rules of scope, so that no answer depends on what a variable is called.
type mention struct {
	*ast.Ident
	local   *ast.Ident // where the declaration itself declares the name, or nil
	parents []ast.Node // outermost first; valid only until the next mention
}

// parent returns the node that holds the mention, some levels up, or nil.
func (m mention) parent(levels int) ast.Node {
	if levels > len(m.parents) {
		return nil
	}
	return m.parents[len(m.parents)-levels]
}

// mentions yields the identifiers of a declaration, leaving out the x of a.x.
func mentions(decl ast.Node) iter.Seq[mention] {
	return func(yield func(mention) bool) {
		type local struct {
			id       *ast.Ident
			block    ast.Node
			from, to token.Pos
		}
		locals, more := map[string][]local{}, true
		ast.PreorderStack(decl, nil, func(n ast.Node, parents []ast.Node) bool {
			id, ok := n.(*ast.Ident)
			if !ok || !more {
				return more
			}
			m := mention{Ident: id, parents: parents}
			if selector, ok := m.parent(1).(*ast.SelectorExpr); ok && selector.Sel == id {
				return true
			}
			known := slices.DeleteFunc(locals[id.Name], func(l local) bool { return l.to <= id.Pos() })
			if block, from := m.declares(); block != nil {
				i := slices.IndexFunc(known, func(l local) bool { return l.block == block })
				if i < 0 {
					i, known = len(known), append(known, local{id, block, from, block.End()})
				}
				m.local = known[i].id
			} else {
				for _, l := range known {
					if l.from <= id.Pos() {
						m.local = l.id
					}
				}
			}
			locals[id.Name] = known
			more = yield(m)
			return more
		})
	}
}

// declares returns the block in which a mention declares a local name, or nil, and where its scope starts.
func (m mention) declares() (block ast.Node, from token.Pos) {
	switch parent := m.parent(1).(type) {
	case *ast.AssignStmt:
		if parent.Tok == token.DEFINE && m.Pos() < parent.TokPos {
			return m.block(), parent.End()
		}
	case *ast.RangeStmt:
		if parent.Tok == token.DEFINE && m.Pos() < parent.TokPos {
			return parent, parent.Body.Pos()
		}
	case *ast.ValueSpec:
		if slices.Contains(parent.Names, m.Ident) {
			return m.block(), parent.End()
		}
	case *ast.Field:
		if !slices.Contains(parent.Names, m.Ident) {
			return nil, 0
		}
		for _, n := range []ast.Node{m.parent(3), m.parent(4)} { // a receiver, or a parameter or result
			if signature, body := function(n); body != nil && m.parent(2) == ast.Node(signature.TypeParams) {
				return body, n.Pos()
			} else if body != nil {
				return body, body.Pos()
			}
		}
		return parent, parent.End() // a struct's field, which no plain name refers to
	}
	return nil, 0
}

func (m mention) block() ast.Node {
	for _, n := range slices.Backward(m.parents) {
		switch n.(type) {
		case *ast.BlockStmt, *ast.IfStmt, *ast.ForStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.CaseClause, *ast.CommClause:
			return n
		}
	}
	return nil
}

// function returns the parts of a function's declaration or literal, and nil for any other node.
func function(n ast.Node) (*ast.FuncType, *ast.BlockStmt) {
	switch n := n.(type) {
	case *ast.FuncDecl:
		return n.Type, n.Body
	case *ast.FuncLit:
		return n.Type, n.Body
	}
	return nil, nil
}
