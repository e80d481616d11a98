package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

func TestAValidatorThatCountsManyAttributesIsReplayed(t *testing.T) {
	var kinds strings.Builder
	for i := range 20 {
		fmt.Fprintf(&kinds, "\"kind_%d\": schema.StringAttribute{Optional: true},\n", i)
	}
	// The mistake in ValidateConfig is replayed first, so the search has met all the kinds by then.
	source := `
"name": schema.StringAttribute{Required: true},
"step": schema.ListNestedAttribute{Optional: true, NestedObject: schema.NestedAttributeObject{
	Validators: []validator.Object{oneKind{}},
	Attributes: map[string]schema.Attribute{` + kinds.String() + `},
}},

func (r *thing) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var name types.String
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("name"), &name)...)
	if name.ValueString() == "" {
		resp.Diagnostics.AddError("No name", "")
	}
}

type oneKind struct{ validator.Describer }

func (oneKind) ValidateObject(ctx context.Context, req validator.ObjectRequest, resp *validator.ObjectResponse) {
	var given []string
	for name, value := range req.ConfigValue.Attributes() {
		if !value.IsNull() && !value.IsUnknown() {
			given = append(given, name)
		}
	}
	if len(given) == 0 {
		resp.Diagnostics.AddAttributeError(req.Path, "No kind", "")
	}
}`
	text, err := trace(t.Context(), []string{testprovider.New(t, source), "example_thing", "validator-rejects-unknown"})
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(text, "validate it with step.kind_") {
		t.Errorf("no trigger has a kind that is unknown:\n%s", text)
	}
}
