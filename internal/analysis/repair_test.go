package analysis

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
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
	"thrice":    {hints.Error, hints.Safe, "note"},
	"note":      {hints.Hint, hints.Safe, "advice"},
	"advice":    {hints.Hint, hints.Safe, "done"},
	"harmful":   {hints.Error, hints.Safe, "stuck"},
	"stuck":     {hints.Warning, hints.EditorOnly, "done"},
	"risky":     {hints.Error, hints.Unsafe, "done"},
	"malformed": {hints.Error, hints.Safe, "func ("},
	"endless":   {hints.Error, hints.Safe, "f(endless)"},
	"mild":      {hints.Warning, hints.Safe, "done"},
	"mistyped":  {hints.Error, hints.Safe, "*done"},
	"idle":      {hints.Error, hints.Safe, "idle"},
}

func wordFindings(_ context.Context, s *workspace.Snapshot) ([]*hints.Finding, *Report, error) {
	report := &Report{Snapshot: s}
	for _, file := range s.Packages()[0].Files {
		for _, at := range regexp.MustCompile(`\w+`).FindAllStringIndex(file.Text, -1) {
			span := file.Range(at[0], at[1])
			if rule, ok := wordRules[span.Text()]; ok {
				f := &hints.Finding{Rule: span.Text(), Severity: rule.severity, Span: span, Attribute: "a"}
				f.Add("Replace it", rule.safety, new(edit.Change).Replace(span, rule.replacement))
				report.Findings = append(report.Findings, f)
			}
		}
	}
	return report.Findings, report, nil
}

func program(words string) string { return "package p\n\nvar _ = []any{" + words + "}\n" }

func loadWords(t *testing.T, files testprovider.Files) *workspace.Snapshot {
	t.Helper()
	files["go.mod"] = "module p\n"
	s, err := workspace.Load(t.Context(), files.Write(t), workspace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestFixLoop(t *testing.T) {
	s := loadWords(t, testprovider.Files{"p.go": program("good, harmful, twice, malformed, endless, stuck, risky, idle, good")})
	for allowed, want := range map[hints.Safety]string{
		hints.Safe:   "done, harmful, done, malformed, endless, stuck, risky, idle, done",
		hints.Unsafe: "done, harmful, done, malformed, endless, stuck, done, idle, done",
	} {
		r, err := Fixer{Examine: wordFindings, Allowed: allowed}.Fix(t.Context(), s)
		if err != nil {
			t.Fatal(err)
		}
		change := r.Changes()[0]
		if change.New != program(want) || change.Old != s.File(change.Path) {
			t.Errorf("fixed to %s", change.New)
		}
		refusals := map[string]string{}
		for _, w := range r.Withheld {
			refusals[w.Finding.Rule] = w.Reason
		}
		if len(r.Withheld) != 4 {
			t.Errorf("withheld: %q", refusals)
		}
		for rule, why := range map[string]string{"harmful": "a new warning", "malformed": "cannot edit", "endless": "does not remove"} {
			if !strings.Contains(refusals[rule], why) {
				t.Errorf("the fix of %s is withheld because %q", rule, refusals[rule])
			}
		}
	}
}

func TestErrorsInThePlaceOfWarningsAreHarm(t *testing.T) {
	s := loadWords(t, testprovider.Files{"p.go": program("mild")})
	examine := func(ctx context.Context, s *workspace.Snapshot) ([]*hints.Finding, *Report, error) {
		// The fix cures its own finding, and makes another rule's three warnings errors.
		wanted, report, err := wordFindings(ctx, s)
		file, severity := s.Packages()[0].Files[0], hints.Warning
		if len(wanted) == 0 {
			severity = hints.Error
		}
		for _, attribute := range []string{"a", "b", "c"} {
			report.Findings = append(report.Findings, &hints.Finding{Rule: "other", Severity: severity, Attribute: attribute, Span: file.Range(0, 1)})
		}
		return wanted, report, err
	}
	r, err := Fixer{Examine: examine}.Fix(t.Context(), s)
	if err != nil || r.Applied != 0 || len(r.Withheld) != 1 || !strings.Contains(r.Withheld[0].Reason, "a new error") {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestAnErrorThatWasWaitingIsNoHarm(t *testing.T) {
	s := loadWords(t, testprovider.Files{"p.go": program("mild")})
	examine := func(ctx context.Context, s *workspace.Snapshot) ([]*hints.Finding, *Report, error) {
		wanted, report, err := wordFindings(ctx, s)
		behind := &hints.Finding{Rule: "other", Severity: hints.Hint, Latent: hints.Error, Span: s.Packages()[0].Files[0].Range(0, 1)}
		if len(wanted) == 0 {
			behind.Severity, behind.Latent = hints.Error, hints.Off
		}
		report.Findings = append(report.Findings, behind)
		return wanted, report, err
	}
	if r, err := (Fixer{Examine: examine}).Fix(t.Context(), s); err != nil || r.Applied != 1 {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestOneHarmfulFixDoesNotMakeTheOthersBeTriedOneByOne(t *testing.T) {
	files := testprovider.Files{"bad.go": program("harmful")}
	for i := range 64 {
		files[fmt.Sprintf("good%d.go", i)] = program("good")
	}
	trials := 0
	examine := func(ctx context.Context, s *workspace.Snapshot) ([]*hints.Finding, *Report, error) {
		trials++
		return wordFindings(ctx, s)
	}
	r, err := Fixer{Examine: examine}.Fix(t.Context(), loadWords(t, files))
	if err != nil || r.Applied != 64 || trials > 6 {
		t.Errorf("applied %d fixes in %d examinations: %v", r.Applied, trials, err)
	}
}

func TestAFixThatAddsATypeErrorIsWithheld(t *testing.T) {
	s := loadWords(t, testprovider.Files{
		"p.go":     program("good, mistyped, good, brokenAlready"),
		"names.go": "package p\n\nvar done int\n",
	})
	types := s.NewTypeChecker()
	check := func(ctx context.Context, s *workspace.Snapshot, changes []edit.FileChange) ([]workspace.TypeError, error) {
		return types.Added(ctx, s, []string{changes[0].Path})
	}
	r, err := Fixer{Examine: wordFindings, TypeErrors: check}.Fix(t.Context(), s)
	if err != nil {
		t.Fatal(err)
	}
	if got := r.Changes()[0].New; got != program("done, mistyped, done, brokenAlready") {
		t.Errorf("fixed to %s", got)
	}
	if len(r.Withheld) != 1 || !strings.Contains(r.Withheld[0].Reason, "it would not compile: ") {
		t.Errorf("withheld %+v", r.Withheld)
	}
}
