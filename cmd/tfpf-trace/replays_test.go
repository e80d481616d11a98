package main

import (
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

func TestADoubtfulTriggerIsTheLastToBeTried(t *testing.T) {
	const source = `
"note": schema.StringAttribute{Optional: true},
"zone": schema.StringAttribute{Optional: true},

func (r *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	if !plan.Note.IsNull() || !plan.Zone.IsNull() {
		if _, err := json.Marshal(r.client); err != nil {
			var diags diag.Diagnostics
			diags.AddError("Failed", err.Error())
		}
	}
	r.client.Create(ctx, plan.Note.ValueString())
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}`
	text, err := trace(t.Context(), []string{testprovider.New(t, source), "example_thing", "dropped-diagnostics"})
	if err != nil {
		t.Fatal(err)
	}
	if strings.Count(text, ": doubtful") != 1 {
		t.Errorf("want one doubtful trigger:\n%s", text)
	}
}
