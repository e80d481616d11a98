package runner

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// A layout is a struct's fields as the framework sees them, with those of the structs that it embeds.
type layout struct {
	fields     []*interp.Field
	pointers   []*interp.Field // that it embeds
	unexported []*interp.Field // that have a tag all the same
	open       bool            // there may be more fields
}

// maxEmbedding ends the reading of a struct that embeds a pointer to itself.
const maxEmbedding = 8

func (a *Analysis) layoutOf(t *interp.Type) (l layout) {
	a.extendLayout(&l, t, 0)
	return l
}

func (a *Analysis) extendLayout(l *layout, t *interp.Type, depth int) {
	defer a.Descend().Ascend()
	a.Spend(1)
	u := a.Underlying(t)
	if u.Kind() != interp.StructKind || depth > maxEmbedding {
		l.open = true
		return
	}
	for _, field := range u.Fields {
		switch tag, mapped := framework.Tag(field); {
		case tag == "-" || tag == "" && !mapped:
		case !mapped:
			l.unexported = append(l.unexported, field)
		case field.Embedded && tag == "":
			before := len(l.fields)
			a.extendLayout(l, field.Type.Deref(), depth+1)
			if field.Type.Kind() == interp.PointerKind && len(l.fields) > before {
				l.pointers = append(l.pointers, field)
			}
		default:
			l.fields, l.open = append(l.fields, field), l.open || field.Embedded
		}
	}
}

func (a *Analysis) model(t *interp.Type) *schemaindex.Model {
	if known := a.models[t.String()]; known != nil {
		return known
	}
	body, l := a.Underlying(t).Span, a.layoutOf(t)
	model := &schemaindex.Model{
		GoType: framework.GoTypeOf(t), Decl: body.FirstLine(), Body: body, Open: l.open,
		Fields: modelFields(l.fields), Pointers: modelFields(l.pointers), Unexported: modelFields(l.unexported),
	}
	if t.Kind() == interp.Named {
		model.Decl = t.Span.Or(model.Decl)
	}
	a.models[t.String()] = model
	return model
}

func modelFields(fields []*interp.Field) (converted []*schemaindex.ModelField) {
	for _, field := range fields {
		tag, _ := framework.Tag(field)
		tagSpan := field.TagSpan.Find(`tfsdk:"`, tag, "").Or(field.TagSpan.Find(`tfsdk:\"`, tag, ""))
		converted = append(converted, &schemaindex.ModelField{
			Name: field.Name, Tag: tag, Embedded: field.Embedded,
			Span: field.Span, NameSpan: field.NameSpan, TypeSpan: field.TypeSpan, TagSpan: tagSpan,
		})
	}
	return converted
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
		fields := a.layoutOf(model.Deref().Deref()).fields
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
