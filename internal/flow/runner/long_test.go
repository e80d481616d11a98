package runner_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
)

// numbered repeats a line, with its number in the place of each #.
func numbered(times int, line string) string {
	var lines strings.Builder
	for i := range times {
		lines.WriteString(strings.ReplaceAll(line, "#", strconv.Itoa(i)) + "\n")
	}
	return lines.String()
}

func TestLongMethodsAreFollowed(t *testing.T) {
	m := newModule(t)
	for _, p := range []program{
		{
			name:       "a dear helper for each field of a document",
			statements: "var doc http.Request\n" + numbered(500, `doc = set(doc, "a/#", plan.Name.ValueString())`) + "r.client.Send(ctx, doc)",
			declarations: `func set(doc http.Request, key, value string) http.Request {
				for range 400 { key = strings.TrimSpace(key) }
				doc.SetBasicAuth(key, value)
				return doc
			}`,
		},
		{
			name:       "an append for each field",
			statements: "var paths []string\n" + numbered(600, `if os.Getenv("#") != "" { paths = append(paths, "#") }`) + "r.client.Send(ctx, paths)",
		},
	} {
		t.Run(p.name, func(t *testing.T) {
			if !checksCreate(t, m.with(p)) {
				t.Error("Create was not checked")
			}
		})
	}
}

func TestEntangledMethodIsApproximated(t *testing.T) {
	statements := numbered(30, `a# := os.Getenv("A#") == ""`) + numbered(30, `b# := os.Getenv("B#") == ""`) +
		numbered(30, `if a# && b# { resp.Diagnostics.AddError("#", ""); return }`) +
		`var size types.String; req.Plan.GetAttribute(ctx, path.Root("size"), &size)`
	report, err := new(analysis.Analyzer).Analyze(t.Context(), newModule(t).with(program{statements: statements}), analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if !slices.ContainsFunc(report.Findings, func(f *hints.Finding) bool { return f.Rule == "bad-path" }) {
		t.Error("the mistake at the end of Create was not found")
	}
	for _, typ := range report.Types {
		if slices.Contains(typ.Unfollowed, "Create") {
			t.Error("Create was named as unfollowed")
		}
	}
}
