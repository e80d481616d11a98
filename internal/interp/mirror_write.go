package interp

import (
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// The methods of reflect.Value that change something, or may.

// set answers Set, and its relatives that take a plain value.
func (m *Machine) set(c *Call, of mirror) Value {
	if !of.addressable || of.hidden() {
		return nil
	}
	v := c.Arg(0)
	if c.Name == "Set" {
		v = m.mirrored(c, v)
	} else {
		v = m.as(v, of.typ, c.Site)
	}
	m.Store(of.cell, v, m.trials.site.Or(c.Site))
	of.cell.Expr = workspace.Span{}
	return Tuple{}
}

// mirrored returns the value that an argument of type reflect.Value stands for.
func (m *Machine) mirrored(c *Call, arg Value) Value {
	return m.Each(arg, func(arg Value) Value {
		if of, ok := arg.(mirror); ok && of.cell != nil && !of.vague {
			return m.Load(of.cell)
		}
		m.failTrial()
		return m.Derive(nil, c.Site, arg)
	})
}

// mapMethod answers the methods of the Value of a map with an underlying type.
func (m *Machine) mapMethod(c *Call, dict Value, t *Type) Value {
	switch c.Name {
	case "MapKeys":
		keys := &Slice{Type: SliceOf(reflectValue), Site: c.Site}
		for _, e := range m.Elems(dict) {
			m.Spend(1)
			key := m.NewElem(reflectValue, m.mirrorAs(t.Key, e.Key), workspace.Span{})
			key.When, key.Many = e.When, e.Many
			keys.Elems = append(keys.Elems, key)
		}
		return keys
	case "MapIndex":
		key := m.mirrored(c, c.Arg(0))
		present, entry := m.hasKey(dict, key), mirror{}
		m.Under(present, func() { entry = m.mirrorAs(t.Elem, m.load(m.elements(dict, key, workspace.Span{}))) })
		return m.Either(present, entry, mirror{})
	case "SetMapIndex":
		key := m.mirrored(c, c.Arg(0))
		return m.Each(c.Arg(1), func(entry Value) Value {
			if same(entry, mirror{}) {
				m.remove(dict, key, workspace.Span{})
				return Tuple{}
			}
			v := m.mirrored(c, entry)
			for _, l := range m.indexPlace(dict, key, workspace.Span{}) {
				m.Under(l.when, func() { m.Store(l.cell, v, c.Site) })
			}
			return Tuple{}
		})
	}
	return nil
}

// methodMirror answers MethodByName.
func (m *Machine) methodMirror(of mirror, name Value) Value {
	wanted, known := AsString(name)
	s := m.find(of.typ, wanted)
	switch {
	case !known || s != nil && s.unsure:
		return nil
	case !m.hasMethod(of.typ, s):
		return mirror{}
	}
	return m.mirrorAs(&Type{kind: FuncKind, id: "func", Args: []*Type{nil}}, m.Method(m.Load(of.cell), wanted))
}

// callMirror answers Call, for a function whose signature is known.
func (m *Machine) callMirror(c *Call, held Value) Value {
	fn, ok := held.(*Func)
	if !ok || fn.Decl == nil && fn.literal == nil || !m.Exact(m.Elems(c.Arg(0))) {
		return nil
	}
	var args []Value
	for _, e := range m.Elems(c.Arg(0)) {
		args = append(args, m.mirrored(c, m.Load(e.Cell)))
	}
	_, types := m.Signature(fn)
	result := m.dispatch(fn, Call{Args: args, Site: c.Site})
	if len(types) == 1 {
		result = Tuple{result}
	}
	results := &Slice{Type: SliceOf(reflectValue), Site: c.Site}
	for i, v := range m.spread(result, len(types)) {
		results.Elems = append(results.Elems, m.NewElem(reflectValue, m.mirrorAs(types[i], v), workspace.Span{}))
	}
	return results
}
