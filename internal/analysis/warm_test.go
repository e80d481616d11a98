package analysis_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

// described writes out all that a report says, with the text that each fix gives.
func described(report *analysis.Report) string {
	var b strings.Builder
	for _, f := range report.Findings {
		fmt.Fprintln(&b, f.Span, f.Rule, f.Severity, f.Message, f.Related, f.Refusals)
		for _, fix := range f.Fixes {
			files, err := fix.Change.RenderIn(report.Snapshot)
			fmt.Fprintln(&b, fix.Title, fix.Safety, err)
			for _, file := range files {
				fmt.Fprintln(&b, file.Path, file.Old == report.Snapshot.File(file.Path), file.New)
			}
		}
	}
	return b.String()
}

// TestWarmEqualsCold adds and removes files that no type reaches, and on which fixes depend all the same.
func TestWarmEqualsCold(t *testing.T) {
	m := open(t, `"a": schema.StringAttribute{Optional: true, Validators: []validator.String{stringvalidator.ExactlyOneOf(path.MatchRoot("b"))}},
"b": schema.StringAttribute{Optional: true},

type thingModel struct {
	A     types.String "tfsdk:\"a\""
	B     types.String "tfsdk:\"b\""
	Extra types.String "tfsdk:\"extra\""
}

func (r *thing) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var state thingModel
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
}`)
	versions := [][2]string{
		{"internal/provider/use.go", "package provider\n\nfunc use(m thingModel) { _ = m.Extra }\n"},
		{"internal/provider/use.go", "package provider\n\nfunc (m thingModel) extra() any { return m.Extra }\n"},
		{"internal/provider/use.go", "package provider\n"},
		{"internal/planmodifiers/plan_check.go", "package planmodifiers\n"},
		{"internal/planmodifiers/other.go", "package planmodifiers\n\nimport _ \"" + testprovider.Module + "/internal/provider\"\n"},
		{"internal/planmodifiers/other.go", "package modifiers\n"},
	}
	random, seen := rand.New(rand.NewPCG(1, 0)), map[string]bool{}
	opts := analysis.Options{WantsFixes: analysis.AllFixes}
	for range 80 {
		version := versions[random.IntN(len(versions))]
		if random.IntN(3) == 0 {
			m.snapshot = m.snapshot.Remove(m.path(version[0]))
		} else {
			m.edit(version[0], "", version[1])
		}
		warm, cold := described(m.analyze(opts)), described((&module{t: t, snapshot: m.snapshot}).analyze(opts))
		if diff := cmp.Diff(cold, warm); diff != "" {
			t.Fatalf("after %q (-cold +warm):\n%s", version, diff)
		}
		seen[fmt.Sprint(strings.Contains(cold, "Remove the field 1"), strings.Contains(cold, "Also warn at plan time 1"))] = true
	}
	if len(seen) < 4 {
		t.Errorf("the edits do not turn both fixes on and off: %v", seen)
	}
}
