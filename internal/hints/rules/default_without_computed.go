package rules

import (
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
)

var _ = register(Rule{
	Name:     "default-without-computed",
	Severity: hints.Error,
	Doc: Doc{
		Summary: "An attribute has a Default but is not Computed.",
		Error:   "Schema Using Attribute Default For Non-Computed Attribute",
		Why: `A default is a value that the provider chooses, which Terraform allows only for a Computed attribute. The framework
rejects the schema, and with it the whole provider.`,
		Bad:  `"size": schema.Int64Attribute{Optional: true, Default: int64default.StaticInt64(10)},`,
		Good: `"size": schema.Int64Attribute{Optional: true, Computed: true, Default: int64default.StaticInt64(10)},`,
		Fix:  "Makes the attribute Optional and Computed. For one that is Required or write-only, another fix removes the Default.",
	},
	Check: func(p *Pass) {
		for attr := range p.Type.Attributes() {
			if !lifecycle.DefaultLacksComputed(attr) {
				continue
			}
			f := reportFlaw(p, fieldSpan(attr, "Default"), attr, lifecycle.DefaultNotComputed).Relate(attr.Key, "the attribute")
			safety := hints.Unsafe
			if attr.Optional.IsTrue() && attr.Required.IsFalse() && !attr.HoldsWriteOnly() && attr.Literal.Contains(f.Span) && attr.Key.SameDecl(attr.Literal) {
				safety = hints.Safe
			}
			if !attr.HoldsWriteOnly() && attr.Literal.Contains(f.Span) {
				f.Offer(fixes.SetFlags(safety, attr, "Optional", "Computed"))
			}
			if safety != hints.Safe {
				f.Offer(fixes.RemoveDefault(attr))
			}
		}
	},
})
