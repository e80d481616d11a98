package interp

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// The traits of a function are what can be told without running it.
type traits struct {
	pointerReceiver bool
	opaque          bool // the machine does not follow it
	reflects        bool
}

func (m *Machine) traitsOf(d *workspace.Decl) traits {
	t, ok := m.traits[d]
	if !ok {
		receiver, _, _ := strings.Cut(d.Header(), ")")
		t = traits{pointerReceiver: d.Recv != "" && strings.Contains(receiver, "*"), opaque: m.hasGoto(d), reflects: m.reflects(d)}
		m.traits[d] = t
	}
	return t
}

func (m *Machine) hasGoto(d *workspace.Decl) bool {
	for n := range ast.Preorder(m.syntaxWith(d, "goto")) {
		if branch, ok := n.(*ast.BranchStmt); ok && branch.Tok == token.GOTO {
			return true
		}
	}
	return false
}

// reflects reports whether a function uses reflection for more than a single question.
func (m *Machine) reflects(d *workspace.Decl) bool {
	return slices.ContainsFunc(d.File().Imports, func(i workspace.Import) bool {
		return i.Path == "reflect" && m.anyMention(d, i.Name+".", func(use mention) bool {
			selector, ok := use.parent(1).(*ast.SelectorExpr)
			if !ok || use.Name != i.Name {
				return false
			}
			switch selector.Sel.Name {
			case "DeepEqual":
				return false
			case "ValueOf":
				method, ok := use.parent(3).(*ast.SelectorExpr)
				return !ok || method.Sel.Name != "IsZero" && method.Sel.Name != "IsNil"
			case "TypeOf":
				return !onlyNamesType(use.parent(3))
			}
			return true
		})
	})
}

// onlyNamesType reports whether the code around a call of reflect.TypeOf just prints or compares the type.
func onlyNamesType(around ast.Node) bool {
	switch n := around.(type) {
	case *ast.CallExpr, *ast.BinaryExpr, *ast.KeyValueExpr:
		return true
	case *ast.SelectorExpr:
		return n.Sel.Name == "Name" || n.Sel.Name == "String"
	}
	return false
}

// isAccessor reports whether a call is of a method that calls nothing, on a struct whose fields are known apart.
// Following it costs little, and keeps a setter from being taken to change them all.
func (m *Machine) isAccessor(c *Call) bool {
	if s := StructOf(c.Receiver); s == nil || s.made <= m.began || slices.ContainsFunc(c.Args, IsContext) {
		return false
	}
	for n := range ast.Preorder(m.syntaxWith(c.Decl, "")) {
		if call, ok := n.(*ast.CallExpr); ok && !isBuiltin(call.Fun) {
			return false
		}
	}
	return true
}

func isBuiltin(function ast.Expr) bool {
	id, ok := function.(*ast.Ident)
	return ok && builtins[id.Name]
}
