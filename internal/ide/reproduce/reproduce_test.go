package reproduce

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/trigger"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var file = &workspace.File{Path: "/m/p/a.go", PkgPath: "m/p", Text: strings.Repeat("code\n", 9), Local: true}

func TestAt(t *testing.T) {
	named := func(summary string) *trigger.Trigger { return &trigger.Trigger{Summary: summary} }
	findings := []*hints.Finding{
		{Severity: hints.Warning, Span: file.Line(1), Trigger: named("lesser")},
		{
			Severity: hints.Error, Span: file.Line(1), Trigger: named("shared"),
			Related: []hints.Related{{Span: file.Line(2)}, {Span: file.Line(4)}, {Span: file.Line(5)}, {Span: file.Line(6)}},
			Occurrences: []hints.Occurrence{
				{}, {Span: file.Line(3), Trigger: named("in Update")}, {Span: file.Line(7)},
				{Type: "other", Subject: file.Line(5), Trigger: named("in the other type")},
			},
		},
		{Severity: hints.Warning, Span: file.Line(2), Trigger: named("own"), Occurrences: []hints.Occurrence{{}, {Span: file.Line(6)}}},
	}
	for line, want := range map[int][]string{
		1: {"shared", "lesser"}, 2: {"own"}, 3: {"in Update"}, 4: {"shared"}, 5: {"in the other type"}, 6: {"own"}, 7: {"shared"}, 8: nil,
	} {
		var got []string
		for _, f := range At(findings, file, line) {
			got = append(got, f.Trigger.Summary)
		}
		if !cmp.Equal(got, want) {
			t.Errorf("line %d has %q, want %q", line, got, want)
		}
	}
}

func TestConfigurations(t *testing.T) {
	report := &analysis.Report{Snapshot: &workspace.Snapshot{ModulePath: "m"}}
	stale := &hints.Finding{Rule: "stale-computed", Severity: hints.Warning, Message: "it is stale", Span: file.Line(2), Trigger: &trigger.Trigger{
		Summary: "create it, then change name", Steps: []string{"a {}\n", "b {}\n"}, State: `{"glob": "*/"}`,
		Assumes: []trigger.Assumption{{Span: file.Line(5), Message: "Wait fails"}},
	}}
	const want = `# p/a.go:2: warning: it is stale [stale-computed]
#
# To reproduce: create it, then change name.
# That assumes:
#   - Wait fails (p/a.go:5)
#
# Each step is a whole configuration, less your terraform block. Apply each in turn, then plan again and destroy.
# One of those fails, or that plan is not empty.

# Before step 1: save this as terraform.tfstate.
/*
{"glob": "*\/"}
*/

# Step 1 of 2
a {}

# Step 2 of 2
b {}
`
	if diff := cmp.Diff(want, Configurations(report, []*hints.Finding{stale})); diff != "" {
		t.Error(diff)
	}
	if got := Configurations(report, []*hints.Finding{stale, stale}); strings.Count(got, want) != 2 || !strings.Contains(got, "= Finding 2 of 2") {
		t.Errorf("two findings give\n%s", got)
	}
}
