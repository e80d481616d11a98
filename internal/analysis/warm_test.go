package analysis_test

import (
	"fmt"
	"math/rand/v2"
	"os"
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

const extraField = `"a": schema.StringAttribute{Optional: true},

type thingModel struct {
	A     types.String "tfsdk:\"a\""
	Extra types.String "tfsdk:\"extra\""
}

func (r *thing) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var state thingModel
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
}`

func TestAFixHeedsFilesOutsideTheBuild(t *testing.T) {
	m := open(t, extraField)
	const use = "package provider\n\nvar _ = thingModel{}.Extra\n"
	for name, text := range map[string]string{
		"use_test.go":      use,
		"use_plan9.go":     use,
		"acceptance.go":    "//go:build acceptance\n\n" + use,
		"position_test.go": "package provider\n\nvar _ = thingModel{null, null}\n",
	} {
		path := m.path("internal/provider/" + name)
		for _, step := range []struct {
			text    string
			offered bool
		}{{"package provider\n", true}, {text, false}, {"package provider\n", true}} {
			err := os.WriteFile(path, []byte(step.text), 0o600)
			if err == nil {
				m.snapshot, err = m.snapshot.Refresh(t.Context())
			}
			if err != nil {
				t.Fatal(err)
			}
			report := m.finds(analysis.Options{WantsFixes: analysis.AllFixes}, "thing.go model-mismatch error")
			if offered := len(report.Findings[0].Fixes) > 0; offered != step.offered {
				t.Errorf("with %q in %s: %s", step.text, name, described(report))
			}
		}
	}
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
		{"internal/provider/use.go", "//go:build acceptance\n\npackage provider\n\nvar _ = thingModel{}.Extra\n"},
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
