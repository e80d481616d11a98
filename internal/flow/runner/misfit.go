package runner

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// A Misfit is the innermost place where a Go type and an attribute's type disagree.
type Misfit struct {
	Have    *interp.Type          // nil when Struct has no field for Member
	Want    *schemaindex.DataType // nil when the object type lacks Member
	Element bool                  // they are the types of elements

	// Set when it lies in an object type whose members are not attributes.
	Struct *interp.Type
	Member string
}

// maxFitDepth ends the comparison of a Go type that holds itself.
const maxFitDepth = 8

// misfit returns nil if the framework can convert between the types, or that is undetermined. It binds each
// struct on the way.
func (b binder) misfit(goType *interp.Type, t *schemaindex.DataType, attribute *schemaindex.Attribute, depth int) *Misfit {
	defer b.Descend().Ascend()
	if t == nil || depth > maxFitDepth {
		return nil
	}
	var fits bool
	switch u := b.Underlying(goType); {
	case b.instance.IsValueType(goType):
		b.typeArgument(goType, attribute)
		fits = b.valueFits(goType, t)
	case u.Kind() == interp.UndeterminedKind, !b.read && b.instance.WritesItself(goType):
		fits = true
	case u.Kind() == interp.InterfaceKind:
		fits = !b.read || !u.IsAny()
	case u.Kind() == interp.PointerKind && b.instance.IsValueType(u.Elem):
		fits = !b.read || framework.KindOf(u.Elem) == "" || t.Custom != nil
	case u.Kind() == interp.PointerKind:
		return b.misfit(u.Elem, t, attribute, depth+1)
	case u.Kind() == interp.SliceKind && (t.Kind == schemaindex.List || t.Kind == schemaindex.Set), u.Kind() == interp.MapKind && t.Kind == schemaindex.Map:
		return b.elementMisfit(u.Elem, t.Elem, attribute, depth)
	case u.Kind() == interp.StructKind && t.Kind == schemaindex.Object && attribute.Nesting == schemaindex.NotNested:
		return b.memberMisfit(goType, t, attribute, depth)
	case u.Kind() == interp.StructKind && t.Kind == schemaindex.Object:
		b.object(goType, attribute)
		fits = true
	default:
		fits = b.kindFits(u, t)
	}
	if fits {
		return nil
	}
	return &Misfit{Have: goType, Want: t}
}

// kindFits compares a native type with a type whose parts, if it has any, do not pair with its own.
func (b binder) kindFits(u *interp.Type, t *schemaindex.DataType) bool {
	switch u.Kind() {
	case interp.SliceKind:
		return t.Kind == schemaindex.Tuple
	case interp.MapKind:
		return false
	case interp.StructKind:
		return slices.ContainsFunc(u.Fields, b.unreadable)
	case interp.Basic:
		return t.Kind == schemaindex.Dynamic && !b.read || t.Kind.Wire() == u.Name || t.Kind.IsNumber() && u.Name != "string" && u.Name != "bool"
	}
	return true
}

func (b binder) elementMisfit(goType *interp.Type, t *schemaindex.DataType, attribute *schemaindex.Attribute, depth int) *Misfit {
	m := b.misfit(goType, t, attribute, depth+1)
	if m != nil && m.Struct == nil {
		m.Element = true
	}
	return m
}

// memberMisfit compares a struct with an object type whose members are not attributes.
func (b binder) memberMisfit(goType *interp.Type, t *schemaindex.DataType, attribute *schemaindex.Attribute, depth int) *Misfit {
	l := b.layoutOf(goType)
	if t.Open || t.Missing || l.open || len(l.fields) == 0 {
		return nil
	}
	unmatched := maps.Clone(t.Attrs)
	for _, field := range l.fields {
		tag, _ := framework.Tag(field)
		member, ok := unmatched[tag]
		if !ok {
			return &Misfit{Have: field.Type, Struct: goType, Member: cmp.Or(tag, field.Name)}
		}
		delete(unmatched, tag)
		if m := b.misfit(field.Type, member, attribute, depth+1); m != nil {
			if m.Struct == nil {
				m.Struct, m.Member = goType, tag
			}
			return m
		}
	}
	if len(unmatched) == 0 {
		return nil
	}
	member := slices.Min(slices.Collect(maps.Keys(unmatched)))
	return &Misfit{Want: unmatched[member], Struct: goType, Member: member}
}

// unreadable reports whether a field embeds a type without source, which may be a framework value.
func (b binder) unreadable(field *interp.Field) bool {
	return field.Embedded && b.Underlying(field.Type.Deref()).Kind() != interp.StructKind
}

// valueFits compares a framework value type with an attribute's. Reading needs the very type, and writing only
// the same type on the wire, where dynamic is a type of its own.
func (b binder) valueFits(goType *interp.Type, t *schemaindex.DataType) bool {
	kind := b.instance.BaseKind(goType)
	switch {
	case kind == "", b.inexact && (kind == schemaindex.Dynamic || t.Kind == schemaindex.Dynamic):
		return true
	case !b.read || b.inexact:
		return kind.Wire() == t.Kind.Wire()
	case t.Custom == nil:
		return framework.KindOf(goType) == t.Kind || b.MethodDecl(goType, "FromTerraform5Value") != nil
	}
	want, have := t.Custom.Value, framework.GoTypeOf(goType)
	if strings.Contains(want.Args+have.Args, "?") {
		want.Args = have.Args
	}
	return want == have || want.Name == "" && kind == t.Kind
}
