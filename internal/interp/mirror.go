package interp

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// The machine does not run reflection. It only follows a reflect.Value far enough to tell what that may
// overwrite, so that code which rewrites a schema's descriptions leaves the rest of it known.

// A mirror is a reflect.Value of what a cell holds, or of some part of that.
type mirror struct {
	cell  *Cell
	exact bool
}

var mirrorType = NamedType("reflect", "Value")

func (mirror) GoType() *Type { return mirrorType }

// deeper lists the methods of reflect.Value that return a part of it.
var deeper = strings.Fields("Addr Convert Elem Field FieldByIndex FieldByName FieldByNameFunc Index Key MapIndex MapRange Slice Value")

func (m *Machine) reflection(c *Call) (Value, bool) {
	if c.Pkg == "reflect" && c.Name == "ValueOf" {
		return mirror{m.NewCell(nil, c.Arg(0)), true}, true
	}
	if c.Pkg == "reflect" && c.Name == "TypeOf" {
		return m.Derive(nil, c.Site), true
	}
	if c.Pkg != "" || !c.Receiver.GoType().Identical(mirrorType) || is[*Undetermined](c.Receiver) {
		return nil, false
	}
	return m.Each(c.Receiver, func(v Value) Value {
		of, ok := v.(mirror)
		if !ok {
			return m.Derive(nil, c.Site)
		}
		name, _ := AsString(c.Arg(0))
		switch held := m.Load(of.cell); {
		case of.exact && c.Name == "Elem" && is[Pointer](held):
			return mirror{held.(Pointer).Cell, true}
		case of.exact && c.Name == "FieldByName" && is[*Struct](held) && name != "":
			if field := m.Cell(held.(*Struct), name); field != nil {
				return mirror{field, true}
			}
			return mirror{m.NewCell(nil, Nil{}), false}
		case slices.Contains(deeper, c.Name):
			return mirror{of.cell, false}
		case strings.HasPrefix(c.Name, "Set") || c.Name == "Clear" || c.Name == "Call":
			m.Overwrite(Pointer{of.cell}, c.Site, nil)
		}
		return m.Derive(nil, c.Site)
	}), true
}

// The traits of a function are what a glance at its text tells.
type traits struct {
	pointerReceiver bool
	opaque          bool // the machine does not follow it
}

func (m *Machine) traitsOf(d *workspace.Decl) traits {
	t, ok := m.traits[d]
	if !ok {
		receiver, _, _ := strings.Cut(d.Header(), ")")
		t = traits{pointerReceiver: d.Recv != "" && strings.Contains(receiver, "*")}
		if text := d.Span.Text(); strings.Contains(text, "reflect.") || strings.Contains(text, "goto ") {
			t.opaque = m.parse(d).Broken || m.defeatedBy(m.parse(d).Node)
		}
		m.traits[d] = t
	}
	return t
}

// defeatedBy reports whether a function has a goto, or uses more of reflection than a mirror can follow.
func (m *Machine) defeatedBy(decl ast.Node) bool {
	for n := range ast.Preorder(decl) {
		switch n := n.(type) {
		case *ast.BranchStmt:
			if n.Tok == token.GOTO {
				return true
			}
		case *ast.SelectorExpr:
			mirrored := m.Optimistic && (n.Sel.Name == "ValueOf" || n.Sel.Name == "Value")
			if id, ok := n.X.(*ast.Ident); ok && id.Name == "reflect" && n.Sel.Name != "DeepEqual" && !mirrored && !namesType(n, decl) {
				return true
			}
		}
	}
	return false
}

// namesType reports whether a use of reflect is TypeOf in a function that never looks into fields, as for a log line.
func namesType(use *ast.SelectorExpr, decl ast.Node) bool {
	for n := range ast.Preorder(decl) {
		if id, ok := n.(*ast.Ident); ok && (id.Name == "NumField" || id.Name == "Kind" || id.Name == "Elem") {
			return false
		}
	}
	return use.Sel.Name == "TypeOf"
}
