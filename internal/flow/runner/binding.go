package runner

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A TypeMismatch is a Go type that cannot be converted to or from its attribute's type.
type TypeMismatch struct {
	Attribute *schemaindex.Attribute
	Member    string // set when the Go type holds a struct for an object type, and they differ in this member
	GoType    *interp.Type
	Field     *interp.Field // nil when it is the target of the call itself
	Site      workspace.Span
}

type bindingKey struct {
	model  string
	object *schemaindex.Attribute
}

// bind finds the structs that the runs convert to and from the schema.
func (a *Analysis) bind() {
	a.bound, a.models = map[bindingKey]*schemaindex.Binding{}, map[string]*schemaindex.Model{}
	for _, r := range slices.Concat(a.Runs, a.Abandoned) {
		for _, c := range r.Conversions {
			t := c.Attribute.Type
			if c.Element && t != nil {
				t = t.Elem
			}
			binder{a, c.Site, c.Read, r.Unreachable, false, nil}.fit(c.Type, t, c.Attribute, nil)
		}
	}
	for _, r := range a.Runs {
		for _, w := range r.Writes {
			for _, o := range a.Outcomes(w) {
				a.refs.outcome(o)
				if o.IsOwn() && o.Value.Model != nil && o.Attribute.Nesting != schemaindex.NotNested && (o.Element || !o.Attribute.IsCollection()) {
					binder{a, o.Value.Site, false, r.Unreachable, false, nil}.object(o.Value.Model, o.Attribute)
				}
			}
		}
	}
}

// A binder matches Go types with attributes for one call.
type binder struct {
	*Analysis
	site        workspace.Span
	read        bool
	unreachable bool
	inexact     bool    // the types of the attributes at hand are known only as they are on the wire
	member      *string // where fit learns which member of an object type does not fit
}

func (b binder) fit(goType *interp.Type, t *schemaindex.DataType, attribute *schemaindex.Attribute, field *interp.Field) {
	b.member = new(string)
	if !uncertain(attribute) && !b.fits(goType, t, attribute, 0) && !b.unreachable {
		mismatch := TypeMismatch{attribute, *b.member, goType, field, b.site}
		if !slices.ContainsFunc(b.TypeMismatches, func(m TypeMismatch) bool { return m.Attribute == attribute && m.GoType.Identical(goType) }) {
			b.TypeMismatches = append(b.TypeMismatches, mismatch)
		}
	}
}

// uncertain reports whether an attribute or one that holds it may not be as the model has it.
func uncertain(attribute *schemaindex.Attribute) bool {
	return attribute != nil && (attribute.Gap != nil || uncertain(attribute.Parent))
}

// retypesChildren reports whether a custom type at or above an object may give its children other types than their
// own, and those of a struct's fields. One such as NestedObject[Model] takes them from the fields of Model, which
// excuses no other struct.
func retypesChildren(object *schemaindex.Attribute, model *interp.Type) bool {
	for holder := range object.Lineage() {
		for t := holder.Type; t != nil; t = t.Elem {
			if t.Custom == nil {
				continue
			}
			args := t.Custom.Type.Args
			return holder != object || args == "" || strings.Contains(args, "?") || args == interp.TypeArgs([]*interp.Type{model})
		}
	}
	return false
}

// fits reports whether the framework can convert between the types, or that is undetermined. It binds each
// struct on the way.
func (b binder) fits(goType *interp.Type, t *schemaindex.DataType, attribute *schemaindex.Attribute, depth int) bool {
	defer b.Descend().Ascend()
	u := b.Underlying(goType)
	if t == nil || depth > 8 {
		return true
	}
	if b.instance.IsValueType(goType) {
		b.typeArgument(goType, attribute)
		return b.valueFits(goType, t)
	}
	switch u.Kind() {
	case interp.PointerKind:
		if b.read && framework.KindOf(u.Elem) != "" && t.Custom == nil {
			return false
		}
		return b.instance.IsValueType(u.Elem) || b.fits(u.Elem, t, attribute, depth+1)
	case interp.SliceKind:
		return t.Kind == schemaindex.Tuple || (t.Kind == schemaindex.List || t.Kind == schemaindex.Set) && b.fits(u.Elem, t.Elem, attribute, depth+1)
	case interp.MapKind:
		return t.Kind == schemaindex.Map && b.fits(u.Elem, t.Elem, attribute, depth+1)
	case interp.StructKind:
		if t.Kind == schemaindex.Object && attribute.Nesting != schemaindex.NotNested {
			b.object(goType, attribute)
		} else if t.Kind == schemaindex.Object {
			return b.membersFit(goType, t, attribute, depth)
		}
		return t.Kind == schemaindex.Object || slices.ContainsFunc(u.Fields, b.unreadable)
	case interp.Basic:
		return t.Kind == schemaindex.Dynamic || t.Kind.Wire() == u.Name || t.Kind.IsNumber() && u.Name != "string" && u.Name != "bool"
	}
	return true
}

// membersFit compares a struct with an object type whose members are not attributes, and notes which does not fit.
func (b binder) membersFit(goType *interp.Type, t *schemaindex.DataType, attribute *schemaindex.Attribute, depth int) bool {
	fields, complete := b.fieldsOf(goType, 0)
	if t.Open || t.Missing || !complete || len(fields) == 0 {
		return true
	}
	unmatched := maps.Clone(t.Attrs)
	for _, field := range fields {
		tag, _ := framework.Tag(field)
		member, ok := unmatched[tag]
		delete(unmatched, tag)
		if !ok || !b.fits(field.Type, member, attribute, depth+1) {
			*b.member = cmp.Or(*b.member, cmp.Or(tag, field.Name))
			return false
		}
	}
	if len(unmatched) > 0 {
		*b.member = slices.Min(slices.Collect(maps.Keys(unmatched)))
	}
	return len(unmatched) == 0
}

// unreadable reports whether a field embeds a type without source, which may be a framework value.
func (b binder) unreadable(field *interp.Field) bool {
	return field.Embedded && b.Underlying(field.Type.Deref()).Kind() != interp.StructKind
}

// valueFits compares a framework value type with an attribute's. Reading needs the very type, and writing only
// the same type on the wire.
func (b binder) valueFits(goType *interp.Type, t *schemaindex.DataType) bool {
	kind := b.instance.BaseKind(goType)
	switch {
	case kind == "" || t.Kind == schemaindex.Dynamic && !b.read:
		return true
	case !b.read || b.inexact:
		return kind.Wire() == t.Kind.Wire() || kind == schemaindex.Dynamic
	case t.Custom == nil:
		return framework.KindOf(goType) == t.Kind || b.MethodDecl(goType, "FromTerraform5Value") != nil
	}
	want, have := t.Custom.Value, framework.GoTypeOf(goType)
	if strings.Contains(want.Args+have.Args, "?") {
		want.Args = have.Args
	}
	return want == have || want.Name == "" && kind == t.Kind
}

// typeArgument binds the model in a custom type such as NestedObject[Model].
func (b binder) typeArgument(goType *interp.Type, attribute *schemaindex.Attribute) {
	if len(goType.Args) != 1 || attribute.Nesting == schemaindex.NotNested || attribute.Type.Custom == nil {
		return
	}
	if model := goType.Args[0]; b.Underlying(model).Kind() == interp.StructKind && !b.instance.IsValueType(model) {
		b.read = false // whether anything ever converts to it is not known
		b.object(model, attribute)
	}
}

func (b binder) object(goType *interp.Type, object *schemaindex.Attribute) {
	b.Spend(1)
	if uncertain(object) {
		return
	}
	key := bindingKey{goType.String(), object}
	binding := b.bound[key]
	if binding != nil && (binding.Read || !b.read) && (!binding.Unreachable || b.unreachable) {
		return
	}
	if binding == nil {
		binding = &schemaindex.Binding{Model: b.model(goType), Object: object, Site: b.site, Unreachable: true}
		b.bound[key], b.typ.Bindings = binding, append(b.typ.Bindings, binding)
	}
	binding.Read, binding.Unreachable = binding.Read || b.read, binding.Unreachable && b.unreachable
	b.inexact = retypesChildren(object, goType)
	fields, _ := b.fieldsOf(goType, 0)
	for _, field := range fields {
		if tag, _ := framework.Tag(field); object.Child(tag) != nil {
			b.fit(field.Type, object.Child(tag).Type, object.Child(tag), field)
		}
	}
}
