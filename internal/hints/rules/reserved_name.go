package rules

import (
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

var _ = register(Rule{
	Name:     "reserved-name",
	Severity: hints.Error,
	Doc: Doc{
		Summary: "A top-level attribute or block has the name of one of Terraform's own arguments.",
		Error:   "Reserved Root Attribute/Block Name",
		Why: `Terraform keeps ´connection´, ´count´, ´depends_on´, ´for_each´, ´lifecycle´, ´provider´ and ´provisioner´ for itself, and among
the attributes of the provider block, ´alias´ and ´version´. The framework rejects such a schema, and with it the whole provider.
Nested attributes may have these names.`,
		Bad:  `"count": schema.Int64Attribute{Optional: true},`,
		Good: `"node_count": schema.Int64Attribute{Optional: true},`,
		Fix:  "Choose another name. Renaming it in the editor also changes its tags and paths.",
	},
	Check: func(p *Pass) {
		for _, attr := range p.Type.Schema.Root.Children {
			if schemaindex.ReservedName(p.Type.Kind, attr.Block, attr.Name) {
				p.Report(nameSpan(attr), attr, "%q is reserved by Terraform at the top level of a schema, so the provider will not load", attr.Name)
			}
		}
	},
})
