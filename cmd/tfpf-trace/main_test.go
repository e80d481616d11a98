package main

import (
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

const provider = `
"note": schema.StringAttribute{Optional: true},
"id":   schema.StringAttribute{Computed: true},

func (r *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	reply, err := r.client.Create(ctx, plan.Note.ValueString())
	if err != nil {
		resp.Diagnostics.AddError("Failed", err.Error())
		return
	}
	if !plan.Note.IsNull() {
		plan.ID = types.StringValue(reply.ID)
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}`

func TestTraceSaysWhatHappensOnWhichPaths(t *testing.T) {
	dir := testprovider.Expand(t, provider).Write(t)
	text, err := trace(t.Context(), []string{dir, "example_thing"})
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"succeeds: not fails(Create)\n",
		`with {the plan's "note"}: always`,
		`leaves "id" as the plan's "id": unset(note) and not fails(Create)`,
	} {
		if !strings.Contains(text, want) {
			t.Errorf("it lacks %q:\n%s", want, text)
		}
	}
	if _, err := trace(t.Context(), []string{dir, "example_other"}); err == nil || !strings.Contains(err.Error(), "no type example_other") {
		t.Errorf("another type gives %v", err)
	}
}
