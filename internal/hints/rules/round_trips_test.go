package rules_test

import "testing"

const sharedMistake = `
"open":  schema.SingleNestedAttribute{Required: true, Attributes: window()},
"close": schema.SingleNestedAttribute{Required: true, Attributes: window()},

func window() map[string]schema.Attribute {
	return map[string]schema.Attribute{"day": schema.StringAttribute{Required: true}, "note": schema.StringAttribute{Optional: true}}
}

type windowModel struct {
	Day  types.String ` + "`tfsdk:\"day\"`" + `
	Note types.String ` + "`tfsdk:\"note\"`" + `
}

type thingModel struct {
	Open  windowModel ` + "`tfsdk:\"open\"`" + `
	Close windowModel ` + "`tfsdk:\"close\"`" + `
}

func (w *windowModel) annotate() {
	if w.Note.IsNull() {
		w.Note = types.StringValue("none")
	}
}

func (r *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	plan.Open.annotate()
	plan.Close.annotate()
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}`

func TestSharedMistakeIsReplayedOnce(t *testing.T) {
	findings := findingsOf(newBench(t).analyze(t, expand(t, sharedMistake), ""), "config-overwritten")
	if len(findings) != 1 {
		t.Fatalf("got %d findings, want 1", len(findings))
	}
	occurrences, triggers := findings[0].AllOccurrences(), 0
	for _, o := range occurrences {
		if o.Trigger != nil {
			triggers++
		}
	}
	if len(occurrences) != 2 || triggers != 1 {
		t.Errorf("got %d occurrences with %d triggers, want 2 with 1", len(occurrences), triggers)
	}
}

func TestSharedMistakeLeavesOutWhatValidationRefuses(t *testing.T) {
	const validation = `

func (r *thing) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var note types.String
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("close").AtName("note"), &note)...)
	if note.IsNull() {
		resp.Diagnostics.AddError("No note", "")
	}
}`
	findings := findingsOf(newBench(t).analyze(t, expand(t, sharedMistake+validation), ""), "config-overwritten")
	if len(findings) != 1 {
		t.Fatalf("got %d findings, want 1", len(findings))
	}
	if occurrences := findings[0].AllOccurrences(); len(occurrences) != 1 || occurrences[0].Attribute != "open.note" {
		t.Errorf("got %d occurrences, want only that of open.note", len(occurrences))
	}
}
