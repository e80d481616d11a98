package interp

import (
	"go/ast"
	"slices"
)

// A value receiver is a copy. A model may have hundreds of fields, and a small method that is called once for each of them,
// so only the fields that the method can see are copied.

// receiverFor returns what a method's receiver starts as.
func (m *Machine) receiverFor(c *Call, decl *ast.FuncDecl) Value {
	whole, ok := c.Receiver.(*Struct)
	if !ok || whole.unowned {
		return c.Receiver
	}
	use, known := m.receiverUses[c.Decl]
	if !known {
		use = receiverUseOf(decl)
		m.receiverUses[c.Decl] = use
	}
	if use.asWhole {
		return whole
	}
	part := m.blankCopy(whole, m.Path)
	for _, name := range use.selected {
		i := slices.IndexFunc(whole.fields, func(field *Field) bool { return field.Name == name })
		if i < 0 {
			return whole // a method or a promoted field
		}
		part.cells[i] = m.copyCell(whole.cells[i], m.Path)
	}
	part.unowned = true
	return part
}

// A receiverUse is what a method does with its receiver. A variable that shadows the receiver counts too, which
// can only have more copied.
type receiverUse struct {
	selected []string // the x of each receiver.x
	asWhole  bool     // it is mentioned in some other way
}

func receiverUseOf(method *ast.FuncDecl) (use receiverUse) {
	name := fieldNames(method.Recv)[0]
	isReceiver := func(n ast.Node) bool {
		id, ok := n.(*ast.Ident)
		return ok && id.Name == name
	}
	ast.Inspect(method.Body, func(n ast.Node) bool {
		selector, ok := n.(*ast.SelectorExpr)
		if ok && isReceiver(selector.X) {
			use.selected = append(use.selected, selector.Sel.Name)
			return false
		}
		use.asWhole = use.asWhole || isReceiver(n)
		return !use.asWhole
	})
	slices.Sort(use.selected)
	use.selected = slices.Compact(use.selected)
	return use
}
