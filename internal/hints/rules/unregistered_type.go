package rules

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var _ = register(Rule{
	Name:     "unregistered-type",
	Severity: hints.Hint,
	Doc: Doc{
		Summary: "No provider lists this resource or data source.",
		Error:   "does not support resource type",
		Why:     "Terraform knows only the types that the provider's `Resources`, `DataSources` and similar methods return.",
		Bad: `
"name": schema.StringAttribute{Required: true},

func (p *exampleProvider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{}
}`,
		Good: `
"name": schema.StringAttribute{Required: true},

func (p *exampleProvider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{NewThing}
}`,
		Fix: "Adds the type's constructor to the provider's list.",
	},
	CheckModule: func(p *Pass) {
		inUse := map[workspace.Span]bool{} // a struct with several constructors needs only one listed
		for _, t := range p.Types {
			inUse[t.Decl] = inUse[t.Decl] || !t.Registered.IsFalse()
		}
		for _, t := range p.Types {
			if !inUse[t.Decl] && t.Provider != nil && t.Kind != schemaindex.ProviderBlock && !mayBeHidden(p, t) {
				f := p.Report(t.Constructor.Or(t.Decl), nil, "the provider does not list the %s %s, so Terraform cannot use it", t.Kind, t.Address()).
					Relate(t.Provider.Registers[t.Kind].FirstLine(), "the provider's list").
					Offer(p.Fixes.Register(t, p.Types))
				f.Type = t.Address()
			}
		}
	},
})

// mayBeHidden reports whether half-typed code, or a listed type that was not understood, may be what registers t.
func mayBeHidden(p *Pass, t *schemaindex.Type) bool {
	halfTyped := func(s workspace.Span) bool {
		return s.IsValid() && (s.File.Damaged || slices.ContainsFunc(s.File.Decls, func(d *workspace.Decl) bool { return d.Syntax().Broken }))
	}
	return halfTyped(t.Decl) || halfTyped(t.Constructor) || halfTyped(t.Provider.Registers[t.Kind]) ||
		slices.ContainsFunc(p.Types, func(other *schemaindex.Type) bool {
			return other.Kind == t.Kind && !other.Registered.IsFalse() && !other.Decl.IsValid()
		})
}
