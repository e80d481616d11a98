package cli

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// wordRules stand in for rules: each reports a name, and its fix replaces it.
var wordRules = map[string]struct {
	severity    hints.Severity
	safety      hints.Safety
	replacement string
}{
	"good":      {hints.Error, hints.Safe, "done"},
	"twice":     {hints.Error, hints.Safe, "advice"},
	"advice":    {hints.Hint, hints.Safe, "done"},
	"harmful":   {hints.Error, hints.Safe, "stuck"},
	"stuck":     {hints.Warning, hints.EditorOnly, "done"},
	"risky":     {hints.Error, hints.Unsafe, "done"},
	"malformed": {hints.Error, hints.Safe, "func ("},
	"endless":   {hints.Error, hints.Safe, "f(endless)"},
	"idle":      {hints.Error, hints.Safe, "idle"},
}

func wordFindings(_ context.Context, s *workspace.Snapshot) (findings []*hints.Finding, _ error) {
	for file := range filesOf(s) {
		for _, at := range regexp.MustCompile(`\w+`).FindAllStringIndex(file.Text, -1) {
			span := file.Range(at[0], at[1])
			if rule, ok := wordRules[span.Text()]; ok {
				f := &hints.Finding{Rule: span.Text(), Severity: rule.severity, Span: span, Attribute: "a"}
				f.Add("Replace it", rule.safety, new(edit.Change).Replace(span, rule.replacement))
				findings = append(findings, f)
			}
		}
	}
	return findings, nil
}

func TestFixLoop(t *testing.T) {
	program := func(words string) string { return "package p\n\nvar _ = []any{" + words + "}\n" }
	dir := testprovider.Files{"go.mod": "module p\n", "p.go": program("good, harmful, twice, malformed, endless, stuck, risky, idle, good")}.Write(t)
	s, err := workspace.Load(t.Context(), dir, workspace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for allowed, want := range map[hints.Safety]string{
		hints.Safe:   "done, harmful, done, malformed, endless, stuck, risky, idle, done",
		hints.Unsafe: "done, harmful, done, malformed, endless, stuck, done, idle, done",
	} {
		r, err := (&fixer{wanted: wordFindings, guarded: wordFindings, allowed: allowed, endless: map[identity]bool{}}).run(t.Context(), s)
		if err != nil {
			t.Fatal(err)
		}
		change := r.changes()[0]
		if change.New != program(want) || change.Old != s.File(change.Path) {
			t.Errorf("fixed to %s", change.New)
		}
		refusals := map[string]string{}
		for _, c := range r.withheld {
			refusals[c.finding.Rule] = c.refusal
		}
		if len(refusals) != 4 {
			t.Errorf("withheld: %q", refusals)
		}
		for rule, why := range map[string]string{"harmful": "a new warning", "malformed": "cannot edit", "endless": "does not remove"} {
			if !strings.Contains(refusals[rule], why) {
				t.Errorf("the fix of %s is withheld because %q", rule, refusals[rule])
			}
		}
	}
}

func TestWriteLeavesChangedFilesAlone(t *testing.T) {
	files := testprovider.Files{"a.go": "a", "b.go": "saved meanwhile"}
	dir := files.Write(t)
	change := func(name, old string) edit.FileChange {
		return edit.FileChange{Path: filepath.Join(dir, name), Old: &workspace.File{Text: old}, New: "fixed"}
	}
	for _, second := range []edit.FileChange{change("b.go", "b"), change("deleted.go", "c"), {Path: filepath.Join(dir, "b.go"), New: "created"}} {
		err := writeFiles([]edit.FileChange{change("a.go", "a"), second})
		if err == nil || !strings.Contains(err.Error(), second.Path+" changed since it was read") {
			t.Errorf("got %v", err)
		}
		if diff := cmp.Diff(files, testprovider.Read(t, dir)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestWriteFollowsLinks(t *testing.T) {
	dir := testprovider.Files{"real.go": "a"}.Write(t)
	link := filepath.Join(dir, "link.go")
	if err := os.Symlink("real.go", link); err != nil {
		t.Skip(err)
	}
	if err := writeFiles([]edit.FileChange{{Path: link, Old: &workspace.File{Text: "a"}, New: "b"}}); err != nil {
		t.Fatal(err)
	}
	if got := testprovider.Read(t, dir)["real.go"]; got != "b" {
		t.Errorf("the link's target holds %q", got)
	}
}
