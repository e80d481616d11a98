package interp

import (
	"go/constant"
	"go/token"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// structMethod answers the methods of reflect.Type that are about fields.
func (m *Machine) structMethod(c *Call, t *Type, fields []*Field) Value {
	switch c.Name {
	case "NumField":
		return Int(len(fields))
	case "Field":
		if i, ok := AsInt(c.Arg(0)); ok && 0 <= i && int(i) < len(fields) {
			return m.structField(indexedField{fields[i], []int{int(i)}}, c.Site)
		}
	case "FieldByName":
		field, sure := m.fieldByName(t, c.Arg(0))
		switch {
		case sure && field.Field == nil:
			return Tuple{m.Zero(m.Type(reflectPkg, "StructField"), c.Site), Bool{}}
		case sure:
			return Tuple{m.structField(field, c.Site), Bool{Cond: cond.True}}
		}
	}
	return nil
}

// An indexedField is a struct's own or promoted field, with the positions that lead to it.
type indexedField struct {
	*Field
	index []int
}

// structField returns a reflect.StructField.
func (m *Machine) structField(field indexedField, site workspace.Span) Value {
	index := &Slice{Type: SliceOf(basic["int"])}
	for _, i := range field.index {
		index.Elems = append(index.Elems, m.NewElem(basic["int"], Int(i), workspace.Span{}))
	}
	pkgPath := ""
	if !token.IsExported(field.Name) {
		pkgPath = field.Span.File.PkgPath
	}
	s := m.Zero(m.Type(reflectPkg, "StructField"), site).(*Struct)
	values := [...]Value{ // in the order of its fields
		&Const{Value: constant.MakeString(field.Name), Site: field.NameSpan, Computed: true},
		String(pkgPath),
		m.typeConst(field.Type, field.TypeSpan),
		&Const{Value: constant.MakeString(string(field.Tag)), Type: reflectTag, Site: field.TagSpan},
		&Undetermined{Site: site},
		index,
		Bool{Cond: cond.Of(field.Embedded)},
	}
	for i, v := range values {
		s.cells[i] = &Cell{Type: s.fields[i].Type, value: v, born: s.born}
	}
	return s
}

// structFields answers reflect.VisibleFields.
func (m *Machine) structFields(t *Type, site workspace.Span) Value {
	fields, complete := m.visibleFields(t)
	if !complete {
		return nil
	}
	s := &Slice{Type: SliceOf(m.Type(reflectPkg, "StructField")), Site: site}
	for _, field := range fields {
		m.Spend(1)
		s.Elems = append(s.Elems, m.NewElem(s.Type.Elem, m.structField(field, site), workspace.Span{}))
	}
	return s
}

// fieldByName returns no field if a struct type has none with the name. That is not sure if it embeds a type without source.
func (m *Machine) fieldByName(t *Type, name Value) (field indexedField, sure bool) {
	wanted, known := AsString(name)
	own := m.shape(t).Fields
	if i := slices.IndexFunc(own, func(f *Field) bool { return f.Name == wanted }); i >= 0 {
		return indexedField{own[i], []int{i}}, true
	}
	if !slices.ContainsFunc(own, func(f *Field) bool { return f.Embedded }) {
		return field, known
	}
	fields, complete := m.visibleFields(t)
	if i := slices.IndexFunc(fields, func(f indexedField) bool { return f.Name == wanted }); i >= 0 {
		field = fields[i]
	}
	return field, known && complete
}

// visibleFields lists the fields that a name leads to, each embedded one before its own, and reports whether those are all.
func (m *Machine) visibleFields(t *Type) (visible []indexedField, complete bool) {
	type shallowest struct{ depth, count int }
	names := map[string]shallowest{}
	complete = m.shape(t).Kind() == StructKind
	var walk func(s *Type, index []int, outer []*Type)
	walk = func(s *Type, index []int, outer []*Type) {
		defer m.Descend().Ascend()
		complete = complete && s != nil
		if s.Kind() != StructKind || slices.Contains(outer, s) {
			return
		}
		m.Spend(1 + len(s.Fields)/8)
		for i, field := range s.Fields {
			index := append(slices.Clip(index), i)
			visible = append(visible, indexedField{field, index})
			if best, seen := names[field.Name]; !seen || len(index) < best.depth {
				names[field.Name] = shallowest{len(index), 1}
			} else if len(index) == best.depth {
				names[field.Name] = shallowest{best.depth, best.count + 1}
			}
			if field.Embedded {
				walk(m.shape(field.Type.Deref()), index, append(outer, s))
			}
		}
	}
	walk(m.shape(t), nil, nil)
	return slices.DeleteFunc(visible, func(f indexedField) bool { return names[f.Name] != shallowest{len(f.index), 1} }), complete
}

// fieldMirror returns the mirror of a struct's own or promoted field.
func (m *Machine) fieldMirror(c *Call, of mirror, index []int) Value {
	fields := m.shape(of.typ).Fields
	if index[0] < 0 || index[0] >= len(fields) {
		return nil
	}
	field := fields[index[0]]
	part := mirror{typ: field.Type, addressable: of.addressable, sealed: of.sealed}
	if !token.IsExported(field.Name) {
		part.unexported, part.sealed = true, part.sealed || !field.Embedded
	}
	result := m.mirrorsAt(m.step(at(of.cell), field, workspace.Span{}), part)
	if len(index) == 1 {
		return result
	}
	if field.Type.Kind() == PointerKind {
		result = m.eachMirror(c, result, func(pointer mirror) Value { return m.elem(pointer) })
	}
	return m.eachMirror(c, result, func(embedded mirror) Value { return m.fieldMirror(c, embedded, index[1:]) })
}

// eachMirror applies a function to the valid mirrors that v may be. It panics on the others.
func (m *Machine) eachMirror(c *Call, v Value, apply func(mirror) Value) Value {
	return m.Each(v, func(v Value) Value {
		of, ok := v.(mirror)
		switch {
		case !ok || of.vague:
			return m.beyond(c, v)
		case of.cell == nil:
			m.panics(c.Site)
			return nil
		}
		return apply(of)
	})
}
