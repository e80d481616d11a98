package runner

import (
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// fieldsOf lists the fields that the framework maps, with those of embedded structs, and reports whether those are all.
func (a *Analysis) fieldsOf(t *interp.Type, depth int) (fields []*interp.Field, complete bool) {
	defer a.Descend().Ascend()
	u := a.Underlying(t)
	if u.Kind() != interp.StructKind || depth > 8 {
		return nil, false
	}
	complete = true
	for _, field := range u.Fields {
		switch tag, mapped := framework.Tag(field); {
		case !mapped:
		case field.Embedded && tag == "" && field.Type.Kind() != interp.PointerKind:
			more, all := a.fieldsOf(field.Type, depth+1)
			fields, complete = append(fields, more...), complete && all
		default:
			fields, complete = append(fields, field), complete && !field.Embedded
		}
	}
	return fields, complete
}

func (a *Analysis) model(t *interp.Type) *schemaindex.Model {
	if known := a.models[t.String()]; known != nil {
		return known
	}
	body := a.Underlying(t).Span
	fields, complete := a.fieldsOf(t, 0)
	model := &schemaindex.Model{GoType: framework.GoTypeOf(t), Decl: body.FirstLine(), Body: body, Open: !complete}
	if t.Kind() == interp.Named {
		model.Decl = t.Span.Or(model.Decl)
	}
	for _, field := range fields {
		tag, _ := framework.Tag(field)
		model.Fields = append(model.Fields, &schemaindex.ModelField{
			Name: field.Name, Tag: tag, Embedded: field.Embedded,
			Span: field.Span, NameSpan: field.NameSpan, TypeSpan: field.TypeSpan, TagSpan: tagName(field.TagSpan, tag),
		})
	}
	a.models[t.String()] = model
	return model
}

// tagName returns where a struct tag has its tfsdk name.
func tagName(tag workspace.Span, name string) workspace.Span {
	for _, opening := range [...]string{`tfsdk:"`, `tfsdk:\"`} {
		if i := strings.Index(tag.Text(), opening+name); i >= 0 {
			start := int(tag.Start) + i + len(opening)
			return tag.File.Range(start, start+len(name))
		}
	}
	return workspace.Span{}
}

// A Step is one field on the way from a model to an attribute.
type Step struct {
	*interp.Field
	Pointer bool // the field points at the next model
	Slice   bool // the field is a slice of the next model, or of pointers to it
}

// Access returns the fields that lead from a model to an attribute, or nil when it lies within a framework value or a map.
func (a *Analysis) Access(model *interp.Type, attribute *schemaindex.Attribute) (steps []Step) {
	for _, at := range slices.Backward(slices.Collect(attribute.Lineage())) {
		fields, _ := a.fieldsOf(model.Deref().Deref(), 0)
		i := slices.IndexFunc(fields, func(f *interp.Field) bool { tag, _ := framework.Tag(f); return tag == at.Name })
		if i < 0 || a.instance.IsValueType(model.Deref()) {
			return nil
		}
		model = fields[i].Type
		step := Step{fields[i], model.Kind() == interp.PointerKind, model.Kind() == interp.SliceKind}
		if step.Slice {
			model = model.Elem
		}
		steps = append(steps, step)
	}
	return steps
}

// BaseField returns the names of the embedded fields that lead from a custom value type to its base value, and
// reports whether the type is a framework value with such a base, or is one itself.
func (a *Analysis) BaseField(t *interp.Type) (names []string, ok bool) {
	for _, field := range a.instance.EmbeddedBase(t) {
		names = append(names, field.Name)
	}
	return names, a.instance.BaseKind(t) != ""
}
