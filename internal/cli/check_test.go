package cli

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/trigger"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// checkOutput returns what check prints for a finding on line 1 of a.go, after a change to it.
func checkOutput(t *testing.T, format string, change func(*hints.Finding)) string {
	t.Helper()
	var stdout, stderr strings.Builder
	e := &Env{Dir: t.TempDir(), Stdout: &stdout, Stderr: &stderr}
	file := &workspace.File{Path: filepath.Join(e.Dir, "a.go"), Text: strings.Repeat("code\n", 20)}
	f := &hints.Finding{Rule: "stale-computed", Severity: hints.Warning, Message: "it is stale", Span: file.Line(1)}
	change(f)
	if err := (Check{Format: format}).report(t.Context(), e, &outcome{findings: []*hints.Finding{f}}); err != nil {
		t.Fatal(err)
	}
	return stdout.String()
}

func triggered(f *hints.Finding) {
	f.Trigger = &trigger.Trigger{
		Summary: "change name", When: "when `name` changes", Steps: []string{"a\n", "b\n"},
		Assumes: []trigger.Assumption{{Span: f.Span.File.Line(7), Message: "Wait fails"}},
	}
}

func TestEveryFormatSaysWhen(t *testing.T) {
	const when = "when `name` changes, assuming that Wait fails"
	for format, want := range map[string]string{
		"full":    "it is stale [stale-computed]\n  1 | code\n    | ^^^^\n  happens " + when + "\n",
		"concise": "a.go:1:1: warning: it is stale (" + when + ") [stale-computed]\n",
		"github":  "it is stale [stale-computed]%0AIt happens " + when + ".\n",
		"sarif":   `"it is stale\nIt happens ` + when + `."`,
	} {
		if got := checkOutput(t, format, triggered); !strings.Contains(got, want) {
			t.Errorf("%s lacks %q:\n%s", format, want, got)
		}
	}
}

func TestTriggerInJSON(t *testing.T) {
	for want, change := range map[string]func(*hints.Finding){
		``: func(*hints.Finding) {},
		`{"summary":"change name","steps":["a\n","b\n"],"assumes":[{"file":"a.go","line":7,"column":1,"message":"Wait fails"}]}`: triggered,
		`{"summary":"plan","steps":["a"],"state":"{}","assumes":[]}`: func(f *hints.Finding) {
			f.Trigger = &trigger.Trigger{Summary: "plan", Steps: []string{"a"}, State: "{}"}
		},
	} {
		var doc struct {
			Findings []struct {
				Message string
				Trigger json.RawMessage
			}
		}
		if err := json.Unmarshal([]byte(checkOutput(t, "json", change)), &doc); err != nil {
			t.Fatal(err)
		}
		got, _ := json.Marshal(doc.Findings[0].Trigger)
		if strings.TrimPrefix(string(got), "null") != want || doc.Findings[0].Message != "it is stale" {
			t.Errorf("got %s and %q, want %s", got, doc.Findings[0].Message, want)
		}
	}
}

func TestTenRelatedPlacesAtMost(t *testing.T) {
	for format, rest := range map[string]string{"full": "and 3 more places", "github": "and 3 more places", "sarif": "and 3 more places", "json": `"more_related": 3`} {
		for _, places := range []int{10, 13} {
			got := checkOutput(t, format, func(f *hints.Finding) {
				for i := range places {
					f.Relate(f.Span.File.Line(i+2), "%s", fmt.Sprint("related-", i))
				}
			})
			if strings.Count(got, "related-") != 10 || strings.Contains(got, rest) != (places > 10) {
				t.Errorf("%s, with %d places:\n%s", format, places, got)
			}
		}
	}
}
