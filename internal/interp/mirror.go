package interp

import (
	"slices"
	"strings"
)

// The machine does not run reflection. It only follows a reflect.Value far enough to tell what that may
// overwrite, so that code which sets one field of a struct leaves the rest of it known.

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
