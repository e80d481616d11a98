package rules

import (
	"fmt"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
)

var _ = register(Rule{
	Name:     "model-type-mismatch",
	Severity: hints.Error,
	Doc: Doc{
		Summary: "The Go type of a model's field cannot hold its attribute.",
		Error:   "Value Conversion Error",
		Why: `Reading into a framework value needs the very type: ´types.Int64´ does not read an Int32 attribute, ´types.List´ a set, or
´types.String´ one with a ´CustomType´. Writing compares only what Terraform sees, and native Go types convert by kind.`,
		Bad:  fmt.Sprintf(modelExample, "types.Int32 ´tfsdk:\"disk_size\"´"),
		Good: fmt.Sprintf(modelExample, "types.Int64 ´tfsdk:\"disk_size\"´"),
		Fix:  "Changes the field's type, where no code uses the field yet.",
	},
	Check: func(p *Pass) {
		for _, m := range p.Flow.TypeMismatches() {
			attr, span := m.Attribute, m.Site.FirstLine()
			if m.Member != "" {
				continue // a matter for attr-types-mismatch
			}
			if attr.IsRoot() {
				p.Report(span, nil, "%s is converted to or from %s, which is not a struct, so the conversion fails", p.Type.Address(), m.GoType)
				continue
			}
			if field := m.GoType.Field; field != nil {
				span = field.TypeSpan.FirstLine()
			}
			verdict := flow.Proven.AssumingIf(p.Flow.Ignores(m.Site), flow.FailureMatters)
			p.ReportIf(verdict, span, attr, "%s cannot hold %q, which needs %s, so converting it fails", m.GoType, attr.Path(), attr.Type.ValueTypeName()).
				Relate(attr.Key, "the attribute").Relate(m.Site.FirstLine(), "it is converted here").Offer(p.Fixes.RetypeField(m.GoType.Field, attr))
		}
	},
})
