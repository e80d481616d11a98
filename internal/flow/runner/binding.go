package runner

import (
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
	GoType    *interp.Type
	Field     *interp.Field // nil when it is the target of the call itself
	Sites     []workspace.Span
	Misfit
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
			from, _ := c.From.(*Input)
			b := binder{Analysis: a, site: c.Site, read: c.Read, fromConfig: from != nil && from.Source == Config, unreachable: r.Unreachable}
			b.fit(c.Type, t, c.Attribute, nil, c.Element)
		}
	}
	for _, r := range a.Runs {
		for _, w := range r.Writes {
			for _, o := range a.Outcomes(w) {
				a.refs.outcome(o)
				if o.IsOwn() && o.Value.Model != nil && o.Attribute.Nesting != schemaindex.NotNested && (o.Element || !o.Attribute.IsCollection()) {
					binder{Analysis: a, site: o.Value.Converted, unreachable: r.Unreachable}.object(o.Value.Model, o.Attribute)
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
	fromConfig  bool // it reads the configuration
	unreachable bool // the call is never made, or never meets a value of the attribute at hand
	inexact     bool // the types of the attributes at hand are known only as they are on the wire
}

// fit compares a Go type with that of an attribute, or of an element of it, and records how they differ.
func (b binder) fit(goType *interp.Type, t *schemaindex.DataType, attribute *schemaindex.Attribute, field *interp.Field, element bool) {
	if uncertain(attribute) {
		return
	}
	if b.fromConfig && attribute.Configurable().IsFalse() && !b.instance.IsValueType(goType.Deref()) {
		b.unreachable = true // it is null, and the framework does not look into a native type for a null
	}
	misfit := b.misfit(goType, t, attribute, 0)
	if misfit == nil || b.unreachable {
		return
	}
	misfit.Element = misfit.Element || element
	i := slices.IndexFunc(b.TypeMismatches, func(m TypeMismatch) bool { return m.Attribute == attribute && m.GoType.Identical(goType) })
	if i < 0 {
		b.TypeMismatches = append(b.TypeMismatches, TypeMismatch{attribute, goType, field, []workspace.Span{b.site}, *misfit})
	} else if m := &b.TypeMismatches[i]; !slices.Contains(m.Sites, b.site) {
		m.Sites = append(m.Sites, b.site)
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
	if binding == nil {
		binding = &schemaindex.Binding{Model: b.model(goType), Object: object, Site: b.site}
		b.bound[key], b.typ.Bindings = binding, append(b.typ.Bindings, binding)
	} else if b.unreachable || slices.Contains(binding.Sites, b.site) {
		return
	}
	if !b.unreachable {
		binding.Read, binding.Sites = binding.Read || b.read, append(binding.Sites, b.site)
	}
	b.inexact = retypesChildren(object, goType)
	for _, field := range b.layoutOf(goType).fields {
		if tag, _ := framework.Tag(field); object.Child(tag) != nil {
			b.fit(field.Type, object.Child(tag).Type, object.Child(tag), field, false)
		}
	}
}
