package rules

import (
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

var _ = register(Rule{
	Name:     "missing-method",
	Severity: hints.Error,
	Doc: Doc{
		Summary: "An ephemeral resource sets RenewAt and has no Renew, or a list resource has no resource.",
		Error:   "Ephemeral Resource Renew Not Implemented",
		Why: `Terraform calls ´Renew´ if an ephemeral resource is still in use at its ´RenewAt´, so only a long apply shows that it is missing.

A list resource must have the name of one of the provider's resources, or else the provider does not load. For a resource that is not written on the
framework, it needs ´RawV5Schemas´ or ´RawV6Schemas´.`,
		Bad:  fmt.Sprintf(renewExample, ""),
		Good: fmt.Sprintf(renewExample, "\n\nfunc (r *token) Renew(context.Context, ephemeral.RenewRequest, *ephemeral.RenewResponse) {}"),
		Fix:  "Removes the `RenewAt`, or gives the list resource the name of the resource that it nearly has.",
	},
	Check: func(p *Pass) {
		if p.Type.Kind != schemaindex.Ephemeral || !p.Type.Renews.IsFalse() {
			return
		}
		for _, m := range p.Flow.Methods() {
			for _, renewal := range m.Renewals() {
				verdict := m.Reaches(flow.Succeeds, renewal).Assuming(flow.OutlastsRenewal)
				p.ReportIf(verdict, renewal.Site.FirstLine(), nil, "%s has no Renew method, so it fails if it is still in use at this time", p.Type.Address()).
					Offer(fixes.RemoveRenewal(renewal))
			}
		}
	},
	CheckModule: func(p *Pass) {
		for _, t := range p.Types {
			hasRawSchemas := t.Methods["RawV5Schemas"].IsValid() || t.Methods["RawV6Schemas"].IsValid()
			if t.Kind == schemaindex.ListResource && t.Registered.IsTrue() && t.Name != "" && t.Decl.IsValid() && !hasRawSchemas {
				checkListed(p, t)
			}
		}
	},
})

const renewExample = `
func (r *token) Schema(context.Context, ephemeral.SchemaRequest, *ephemeral.SchemaResponse) {}

func (r *token) Open(_ context.Context, _ ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	resp.RenewAt = time.Now().Add(time.Hour)
}%s`

func checkListed(p *Pass, list *schemaindex.Type) {
	resources := slices.DeleteFunc(slices.Clone(p.Types), func(t *schemaindex.Type) bool {
		return t.Kind != schemaindex.Resource || t.Provider != list.Provider || t.Registered.IsFalse()
	})
	_, open := list.Provider.Open[schemaindex.Resource]
	if open || slices.ContainsFunc(resources, func(t *schemaindex.Type) bool { return t.Name == list.Name || t.Name == "" }) {
		return
	}
	f := p.Report(list.NameSpan.Or(list.Decl), nil, "there is no resource %s for this list resource, so the provider will not load", list.Name).
		Relate(list.Provider.Registers[schemaindex.Resource].FirstLine(), "the provider's resources").Offer(fixes.NameAfterResource(list, resources))
	f.Type = list.Address()
}
