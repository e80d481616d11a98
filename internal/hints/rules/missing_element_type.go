package rules

import (
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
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
			if flaw := lifecycle.TypeFlaw(attr); flaw != "" {
				reportFlaw(p, nameSpan(attr), attr, flaw)
			} else if attr.Nesting == schemaindex.NotNested && lifecycle.HoldsType(attr.Type, lacksElemType) {
				p.ReportIf(p.Flow.During(flow.Creating).Reaches(flow.HoldsValue(attr)), nameSpan(attr), attr,
					"%q holds a collection type that has no ElemType, so reading a value of it fails", attr.Path())
			}
		}
	},
})

func lacksElemType(t *schemaindex.DataType) bool {
	return t.Missing && t.Custom == nil && t.Kind.IsCollection()
}
