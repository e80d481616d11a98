package rules

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

var _ = register(Rule{
	Name:     "required-in-single-block",
	Severity: hints.Hint,
	Doc: Doc{
		Summary: "A Required attribute makes a single block impossible to leave out.",
		Error:   "Missing Configuration for Required Attribute",
		Why: `The framework demands the Required attributes of a ´SingleNestedBlock´ even when the block is absent, although the schema and the generated
documentation call the block optional. If it is meant to be required, ´objectvalidator.IsRequired´ says so.`,
		Bad: `
"backup": schema.SingleNestedBlock{
	Attributes: map[string]schema.Attribute{"target": schema.StringAttribute{Required: true}},
},`,
		Good: `
"backup": schema.SingleNestedBlock{
	Attributes: map[string]schema.Attribute{"target": schema.StringAttribute{Optional: true}},
	Validators: []validator.Object{objectvalidator.AlsoRequires(path.MatchRelative().AtName("target"))},
},`,
		Fix: "Makes the attributes Optional, and has the block demand them with `AlsoRequires`.",
	},
	Check: func(p *Pass) {
		for block := range p.Type.Attributes() {
			if !block.Block || block.Nesting != schemaindex.SingleNested || block.Constraints().Has(schemaindex.IsRequired) || block.Validators.Open {
				continue
			}
			required := slices.DeleteFunc(slices.Clone(block.Children), func(attr *schemaindex.Attribute) bool { return !attr.Required.IsTrue() })
			if len(required) > 0 {
				p.Report(nameSpan(block), block, "the block %q cannot be left out, since %s is demanded even without it", block.Path(), schemaindex.Listed(required[0])).
					Relate(fieldSpan(required[0], "Required"), "it is Required").Offer(p.Fixes.RequireWithBlock(block, required))
			}
		}
	},
})
