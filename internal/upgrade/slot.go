package upgrade

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// A slot is a place for a value in a state: an attribute, a block, an element, or a member of an object type.
type slot struct {
	name, path string                 // an element has those of its collection
	typ        *schemaindex.DataType  // without custom types, which are stored as their base types
	attr       *schemaindex.Attribute // the attribute that it is, or is an element of; nil for a member of an object type
	isElement  bool
	sensitive  bool
}

func rootSlot(root *schemaindex.Attribute) slot { return slot{typ: storedType(root), attr: root} }

func storedType(a *schemaindex.Attribute) *schemaindex.DataType {
	if a.Nesting == schemaindex.NotNested && !a.IsRoot() {
		return baseType(a.Type)
	}
	object := &schemaindex.DataType{Kind: schemaindex.Object, Attrs: map[string]*schemaindex.DataType{}}
	for _, child := range a.Children {
		object.Attrs[child.Name] = storedType(child)
	}
	if a.IsCollection() {
		return &schemaindex.DataType{Kind: a.Type.Kind, Elem: object}
	}
	return object
}

func baseType(t *schemaindex.DataType) *schemaindex.DataType {
	base := &schemaindex.DataType{Kind: t.Kind, Attrs: map[string]*schemaindex.DataType{}}
	if t.Elem != nil {
		base.Elem = baseType(t.Elem)
	}
	for name, member := range t.Attrs {
		base.Attrs[name] = baseType(member)
	}
	for _, element := range t.Elems {
		base.Elems = append(base.Elems, baseType(element))
	}
	return base
}

func (s slot) element() slot {
	s.typ, s.isElement = s.typ.Elem, true
	return s
}

// members returns those of an object, as they are written in the schema.
func (s slot) members() (members []slot) {
	for _, name := range slices.Sorted(maps.Keys(s.typ.Attrs)) {
		members = append(members, s.member(name))
	}
	slices.SortStableFunc(members, func(a, b slot) int { return a.declared().Key.Compare(b.declared().Key) })
	return members
}

func (s slot) member(name string) slot {
	m := slot{name: name, path: strings.TrimPrefix(s.path+"."+name, "."), typ: s.typ.Attrs[name]}
	if s.attr != nil {
		m.attr = s.attr.Child(name)
	}
	m.sensitive = s.sensitive || m.declared().Sensitive.IsTrue()
	return m
}

// lacking returns the members of an object that another does not have.
func (s slot) lacking(other slot) []slot {
	return slices.DeleteFunc(s.members(), func(m slot) bool { return other.typ.Attrs[m.name] != nil })
}

// declared returns the attribute that the slot is, and else one of which nothing is known.
func (s slot) declared() *schemaindex.Attribute {
	if s.attr == nil || s.isElement {
		return &schemaindex.Attribute{}
	}
	return s.attr
}

// shape is like [schemaindex.Attribute.Shape].
func (s slot) shape() string {
	if s.attr == nil || s.isElement {
		return s.typ.String()
	}
	return s.attr.Shape()
}

func (s slot) isSequence() bool {
	return s.typ.Kind == schemaindex.List || s.typ.Kind == schemaindex.Set
}

// fieldIn returns the name of the field that holds the slot in a model of the resource, or "".
func (s slot) fieldIn(t *schemaindex.Type) string {
	if s.attr != nil {
		for _, field := range t.ModelFields(s.attr) {
			return field.Name
		}
	}
	return ""
}

// goName is the slot's part in the name of a declaration.
func (s slot) goName() string {
	return edit.FieldName(strings.NewReplacer(".", "_", "-", "_").Replace(s.path))
}

// alike reports whether a stored value means the same in another slot.
func alike(old, now slot) bool {
	switch {
	case old.typ.Kind.Wire() != now.typ.Kind.Wire() || len(old.typ.Attrs) != len(now.typ.Attrs) || leavesBlock(old, now) || narrows(old, now):
		return false
	case old.typ.Kind.IsCollection():
		return alike(old.element(), now.element())
	case old.typ.Kind == schemaindex.Tuple:
		return old.typ.String() == now.typ.String()
	}
	for name := range old.typ.Attrs {
		if now.typ.Attrs[name] == nil || !alike(old.member(name), now.member(name)) {
			return false
		}
	}
	return true
}

// leavesBlock reports whether blocks have become an attribute. To have none was stored as empty, and is now null.
func leavesBlock(old, now slot) bool {
	return old.isSequence() && old.declared().Block && !now.declared().Block
}

// narrows reports whether a number's new type cannot hold all that its old one did.
func narrows(old, now slot) bool {
	width := func(s slot) int {
		return slices.Index([]schemaindex.TypeKind{schemaindex.Int32, schemaindex.Int64}, s.typ.Kind)
	}
	return old.typ.Kind.IsNumber() && width(now) >= 0 && (width(old) < 0 || width(old) > width(now))
}
