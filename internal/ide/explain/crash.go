package explain

import (
	"context"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// This file explains a panic that was printed without its stack, as OpenTofu does.

// A protocolCall is what the framework runs for one call of Terraform's plugin protocol, beside Configure.
type protocolCall struct {
	kind    schemaindex.Kind
	methods []string
}

var protocolCalls = map[string]protocolCall{
	"ValidateProviderConfig":          {schemaindex.ProviderBlock, []string{"ValidateConfig"}},
	"ConfigureProvider":               {schemaindex.ProviderBlock, []string{"Configure"}},
	"ValidateResourceConfig":          {schemaindex.Resource, []string{"ValidateConfig"}},
	"UpgradeResourceState":            {schemaindex.Resource, []string{"UpgradeState"}},
	"MoveResourceState":               {schemaindex.Resource, []string{"MoveState"}},
	"ImportResourceState":             {schemaindex.Resource, []string{"ImportState"}},
	"ReadResource":                    {schemaindex.Resource, []string{"Read"}},
	"PlanResourceChange":              {schemaindex.Resource, []string{"ModifyPlan"}},
	"ApplyResourceChange":             {schemaindex.Resource, []string{"Create", "Update", "Delete"}},
	"ValidateDataResourceConfig":      {schemaindex.DataSource, []string{"ValidateConfig"}},
	"ReadDataSource":                  {schemaindex.DataSource, []string{"Read"}},
	"ValidateEphemeralResourceConfig": {schemaindex.Ephemeral, []string{"ValidateConfig"}},
	"OpenEphemeralResource":           {schemaindex.Ephemeral, []string{"Open"}},
	"RenewEphemeralResource":          {schemaindex.Ephemeral, []string{"Renew"}},
	"CloseEphemeralResource":          {schemaindex.Ephemeral, []string{"Close"}},
	"CallFunction":                    {schemaindex.ProviderFunction, []string{"Run"}},
}

func isCrash(f *hints.Finding) bool { return slices.Contains(crashRules, f.Rule) }

// blameCrashes blames the crashes that the call which got no answer can reach.
func (q *inquiry) blameCrashes(ctx context.Context, p *Provider) {
	report, err := p.wholeReport(ctx)
	if err != nil {
		return
	}
	types := map[string]*schemaindex.Type{}
	for _, t := range slices.Concat(report.Types, report.Functions) {
		types[t.Address()] = t
	}
	for _, f := range report.Findings {
		for _, o := range f.AllOccurrences() {
			t := types[o.Type]
			if t == nil || !isCrash(f) || f.Symptom == hints.RaisesError || q.subject != nil && o.Type != q.Type.Address() {
				continue
			}
			if w := reachOf(q.problem.Call, t, o); w > lastResort {
				q.add(lead{at: o.Span, weight: w + weight(o.Severity)*nudge, message: o.Message, finding: f})
			}
		}
	}
}

// reachOf tells how surely a call of the protocol gets to a crash.
func reachOf(name string, t *schemaindex.Type, crash hints.Occurrence) weight {
	call, known := protocolCalls[name]
	method := crash.Via
	for each, span := range t.Methods {
		if span.SameDecl(crash.Span) {
			method = each
		}
	}
	switch {
	case !known:
		return leadsThere
	case t.Kind != call.kind:
		return lastResort
	case slices.Contains(call.methods, method):
		return evident
	case method == "Configure":
		return possible
	case t.Methods[method].IsValid():
		return lastResort
	}
	return leadsThere // it is in a helper, a validator or a modifier
}
