package rules_test

import "testing"

func TestSharedMistakeIsReplayedOnce(t *testing.T) {
	const source = `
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

func (w *windowModel) annotate() { w.Note = types.StringValue("none") }

func (r *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	plan.Open.annotate()
	plan.Close.annotate()
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}`
	findings := findingsOf(newBench(t).analyze(t, expand(t, source), ""), "config-overwritten")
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
