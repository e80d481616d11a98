package wire

import (
	"cmp"
	"go/ast"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A family is all that must have the attribute once its own object does: that object's structs and maps, the objects
// that share one of those, their structs and maps, and so on.
type family struct {
	report  *analysis.Report
	attr    *schemaindex.Attribute
	objects []object // the attribute's own comes first
	homes   []home
	maps    []attrMap
}

// An object is a schema's root, or a nested attribute or block.
type object struct {
	typ *schemaindex.Type
	*schemaindex.Attribute
}

// A home is the struct that has, or gets, a model's field for the attribute: the model itself, or one that it embeds.
type home struct {
	body  workspace.Span
	model *schemaindex.Model
}

func familyOf(r *analysis.Report, key Key) *family {
	f := &family{report: r, attr: key.Attribute}
	f.add(object{key.Type, key.Attribute.Parent})
	return f
}

func (f *family) add(o object) {
	if slices.Contains(f.objects, o) {
		return
	}
	f.objects = append(f.objects, o)
	for _, b := range o.typ.Bindings {
		if b.Object != o.Attribute {
			continue
		}
		body := f.homeOf(b.Model)
		if !slices.ContainsFunc(f.homes, func(h home) bool { return h.body == body }) {
			f.homes = append(f.homes, home{body, b.Model})
			for _, user := range f.usersOfStruct(body) {
				f.add(user)
			}
		}
	}
	for _, twin := range f.twinsInSameField(o) {
		f.add(twin)
	}
	for _, m := range f.mapsOf(o) {
		if !slices.ContainsFunc(f.maps, func(known attrMap) bool { return known.span == m.span }) {
			f.maps = append(f.maps, m)
			for _, user := range f.usersOfMap(m.span) {
				f.add(user)
			}
		}
	}
}

// twinsInSameField returns the objects of data sources that have a nested object's other children, and are held by the same
// field of a model. Such a field may be a types.Object that no code takes apart.
func (f *family) twinsInSameField(o object) (twins []object) {
	if o.IsRoot() {
		return nil
	}
	names := func(a *schemaindex.Attribute) (names []string) {
		for _, child := range a.Children {
			if child.Name != f.attr.Name {
				names = append(names, child.Name)
			}
		}
		return names
	}
	for _, field := range o.typ.ModelFields(o.Attribute) {
		for _, user := range f.usersOfStruct(around[*ast.StructType](field.NameSpan)) {
			twin := user.Child(o.Name)
			if user.typ.Kind == schemaindex.DataSource && twin != nil && slices.Equal(names(twin), names(o.Attribute)) {
				twins = append(twins, object{user.typ, twin})
			}
		}
	}
	return twins
}

// homeOf prefers the struct with most of the siblings, unless that would force the attribute on another resource or on
// an older version of the schema.
func (f *family) homeOf(model *schemaindex.Model) workspace.Span {
	if field := model.Field(f.attr.Name); field != nil {
		return around[*ast.StructType](field.NameSpan)
	}
	cannotHaveIt := func(o object) bool {
		return o.Child(f.attr.Name) == nil && fixes.TwinFlag(o.typ, o.Attribute) != "Computed"
	}
	var bodies []workspace.Span
	for _, field := range model.Fields {
		bodies = append(bodies, around[*ast.StructType](field.NameSpan))
	}
	for _, body := range commonestFirst(bodies) {
		if body.File.Editable() && !slices.ContainsFunc(f.usersOfStruct(body), cannotHaveIt) {
			return body
		}
	}
	return model.Body
}

func (f *family) usersOfStruct(body workspace.Span) (users []object) {
	isWithin := func(field *schemaindex.ModelField) bool {
		return body.Contains(field.Span) && around[*ast.StructType](field.NameSpan) == body
	}
	for _, t := range f.report.Involving(body.File) {
		for _, b := range t.Bindings {
			if b.Model.Body == body || slices.ContainsFunc(b.Model.Fields, isWithin) {
				users = append(users, object{t, b.Object})
			}
		}
	}
	return users
}

// around returns the innermost node of a kind that holds a span, or else the zero Span.
func around[N ast.Node](span workspace.Span) workspace.Span {
	for _, n := range syntax.Around(span) {
		if _, ok := n.(N); ok {
			return span.File.Span(n)
		}
	}
	return workspace.Span{}
}

// commonestFirst returns each valid span once.
func commonestFirst(spans []workspace.Span) (distinct []workspace.Span) {
	count := map[workspace.Span]int{}
	for _, span := range spans {
		if span.IsValid() && count[span] == 0 {
			distinct = append(distinct, span)
		}
		count[span]++
	}
	slices.SortStableFunc(distinct, func(a, b workspace.Span) int { return cmp.Compare(count[b], count[a]) })
	return distinct
}
