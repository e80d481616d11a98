package rules

import (
	"maps"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

var _ = register(Rule{
	Name:     "missing-element-type",
	Severity: hints.Error,
	Doc: Doc{
		Summary: "A collection or object does not say what it holds, or a collection holds a dynamic type.",
		Error:   "Invalid Attribute Implementation",
		Why: `A list, set or map needs an ´ElementType´ and an object needs ´AttributeTypes´, unless a ´CustomType´ supplies them. The
elements of a collection all have one type, so without a ´CustomType´ none may hold a dynamic one. The framework rejects such a schema, and
with it the whole provider. A ´types.ListType{}´ without its ´ElemType´ fails later, when a value is read.`,
		Bad:  `"tags": schema.ListAttribute{Optional: true},`,
		Good: `"tags": schema.ListAttribute{Optional: true, ElementType: types.StringType},`,
		Fix:  "Add the type by hand. For dynamic elements, make the whole attribute a `DynamicAttribute`.",
	},
	Check: func(p *Pass) {
		for attr := range p.Type.Attributes() {
			t := attr.Type
			if t == nil || attr.Nesting != schemaindex.NotNested {
				continue
			}
			report := func(problem string) { p.Report(nameSpan(attr), attr, "%q %s", attr.Path(), problem) }
			switch {
			case t.Missing && t.Custom == nil && t.Kind == schemaindex.Object:
				report("has no AttributeTypes, so the provider will not load")
			case t.Missing && t.Custom == nil:
				report("has no ElementType, so the provider will not load")
			case holdsType(t, isDynamic) && attr.Holder(isPlainCollection) != nil,
				t.Custom == nil && holdsType(t, func(t *schemaindex.DataType) bool { return t.Kind.IsCollection() && holdsType(t.Elem, isDynamic) }):
				report("has a dynamic type inside a collection, so the provider will not load")
			case holdsType(t, func(t *schemaindex.DataType) bool { return t.Missing && t.Custom == nil && t.Kind.IsCollection() }):
				p.ReportIf(p.Flow.During(flow.Creating).Reaches(flow.HoldsValue(attr)), nameSpan(attr), attr,
					"%q holds a collection type that has no ElemType, so reading a value of it fails", attr.Path())
			}
		}
	},
})

// isPlainCollection leaves out collections with a CustomType, whose elements the framework does not check.
func isPlainCollection(a *schemaindex.Attribute) bool {
	return a.IsCollection() && a.Type != nil && !a.Field("CustomType").Span.IsValid()
}

func isDynamic(t *schemaindex.DataType) bool { return t.Kind == schemaindex.Dynamic }

// holdsType reports whether a type or any within it passes a test.
func holdsType(t *schemaindex.DataType, test func(*schemaindex.DataType) bool) bool {
	if t == nil {
		return false
	}
	inner := slices.Concat([]*schemaindex.DataType{t.Elem}, t.Elems, slices.Collect(maps.Values(t.Attrs)))
	return test(t) || slices.ContainsFunc(inner, func(t *schemaindex.DataType) bool { return holdsType(t, test) })
}
