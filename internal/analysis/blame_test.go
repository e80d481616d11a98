package analysis

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// crowdedFile loads a file with a resource that has the given attributes, and with others that have no mistake.
func crowdedFile(t *testing.T, others int, attributes []string) *workspace.Snapshot {
	t.Helper()
	var source strings.Builder
	declare := func(typ string, attributes ...string) {
		fmt.Fprintf(&source, "func (r *%s) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {\n", typ)
		source.WriteString("resp.Schema = schema.Schema{Attributes: map[string]schema.Attribute{\n")
		for _, name := range attributes {
			fmt.Fprintf(&source, "%q: schema.StringAttribute{Required: true},\n", name)
		}
		source.WriteString("}}\n}\n\n")
	}
	declare("disk", attributes...)
	for i := range others {
		declare(fmt.Sprint("other", i), "name")
	}
	s, err := workspace.Load(t.Context(), testprovider.New(t, "-- internal/disks/disk.go --\n"+source.String()), workspace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// lowercasing fixes each invalid name by putting it in lower case, even if that makes it a reserved one.
func lowercasing(opts Options) Fixer {
	var analyzer Analyzer
	return Fixer{Examine: func(ctx context.Context, s *workspace.Snapshot) (wanted []*hints.Finding, report *Report, err error) {
		report, err = analyzer.Analyze(ctx, s, opts)
		if err != nil {
			return nil, nil, err
		}
		for _, f := range report.Findings {
			if f.Rule == "invalid-name" {
				f.Add("Lower it", hints.Safe, new(edit.Change).Replace(f.Span, strings.ToLower(f.Span.Text())))
				wanted = append(wanted, f)
			}
		}
		return wanted, report, nil
	}}
}

func TestTheSearchForHarmExaminesOnlyTheHarmedType(t *testing.T) {
	attributes := strings.Fields("A B Count C D E F Provider G H I J K Lifecycle L M")
	examinations := func(others int) (n int) {
		r, err := lowercasing(Options{Progress: func(int, int) { n++ }}).Fix(t.Context(), crowdedFile(t, others, attributes))
		if err != nil {
			t.Fatal(err)
		}
		var withheld []string
		for _, w := range r.Withheld {
			withheld = append(withheld, w.Finding.Attribute)
			if !strings.Contains(w.Reason, fmt.Sprintf("%q", strings.ToLower(w.Finding.Attribute))) {
				t.Errorf("the fix of %s is withheld because %s", w.Finding.Attribute, w.Reason)
			}
		}
		if r.Applied != 13 || !slices.Equal(withheld, []string{"Count", "Provider", "Lifecycle"}) {
			t.Errorf("applied %d fixes, and withheld those of %q", r.Applied, withheld)
		}
		return n
	}
	// Once at the start, with all the fixes, with the harmless ones, and with the others again in the last round.
	if each := examinations(1) - examinations(0); each > 4 {
		t.Errorf("a type that only shares the file was examined %d times", each)
	}
}

func TestAHarmfulFixIsNotTriedInEveryRound(t *testing.T) {
	s := loadWords(t, testprovider.Files{"bad.go": program("harmful"), "good.go": program("thrice")})
	harmed := 0
	examine := func(ctx context.Context, s *workspace.Snapshot) ([]*hints.Finding, *Report, error) {
		if strings.Contains(s.Packages()[0].Files[0].Text, "stuck") {
			harmed++
		}
		return wordFindings(ctx, s)
	}
	r, err := Fixer{Examine: examine}.Fix(t.Context(), s)
	if err != nil || r.Applied != 3 || len(r.Withheld) != 1 || harmed > 2 {
		t.Errorf("the harmful fix was tried %d times: %+v, %v", harmed, r, err)
	}
}

func TestAFixThatDidHarmIsAppliedOnceItDoesNone(t *testing.T) {
	s := loadWords(t, testprovider.Files{"bad.go": program("harmful"), "good.go": program("thrice")})
	examine := func(ctx context.Context, s *workspace.Snapshot) ([]*hints.Finding, *Report, error) {
		wanted, report, err := wordFindings(ctx, s)
		if s.Packages()[0].Files[1].Text == program("done") {
			report.Findings = nil
		}
		return wanted, report, err
	}
	if r, err := (Fixer{Examine: examine}).Fix(t.Context(), s); err != nil || r.Applied != 4 || len(r.Withheld) != 0 {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestATypeErrorDoesNotMakeTheRoundsRunAgain(t *testing.T) {
	start := loadWords(t, testprovider.Files{"p.go": program("thrice, mistyped")})
	starts := 0
	examine := func(ctx context.Context, s *workspace.Snapshot) ([]*hints.Finding, *Report, error) {
		if s == start {
			starts++
		}
		return wordFindings(ctx, s)
	}
	r, err := Fixer{Examine: examine, TypeErrors: refusing("*done")}.Fix(t.Context(), start)
	if err != nil || r.Changes()[0].New != program("done, mistyped") || starts != 1 {
		t.Errorf("it started %d times: %+v, %v", starts, r, err)
	}
}

func TestATypeErrorOfALaterRoundIsWithheld(t *testing.T) {
	s := loadWords(t, testprovider.Files{"p.go": program("thrice")})
	r, err := Fixer{Examine: wordFindings, TypeErrors: refusing("done")}.Fix(t.Context(), s)
	if err != nil || r.Changes()[0].New != program("advice") || len(r.Withheld) != 1 {
		t.Errorf("got %+v, %v", r, err)
	}
}

// refusing stands in for a type check that fails on some text.
func refusing(text string) func(context.Context, *workspace.Snapshot, []edit.FileChange) ([]workspace.TypeError, error) {
	return func(_ context.Context, _ *workspace.Snapshot, changes []edit.FileChange) (broken []workspace.TypeError, _ error) {
		for _, change := range changes {
			if strings.Contains(change.New, text) {
				broken = append(broken, workspace.TypeError{Path: change.Path, Message: text})
			}
		}
		return broken, nil
	}
}
