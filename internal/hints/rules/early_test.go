package rules_test

import (
	"fmt"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/rules"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// TestAGlanceFindsWhatTheFullReportDoes edits each function of each fixture, in a way that changes no finding.
func TestAGlanceFindsWhatTheFullReportDoes(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*/*.txtar")
	b, glanced := newBench(t), map[string]bool{}
	for _, path := range paths {
		f := readFixture(t, path, filepath.Base(filepath.Dir(path)))
		s := b.empty
		for _, name := range sourcesOf(f.files) {
			s = s.Edit(filepath.Join(s.Root, name), enlarged(f.files[name]))
		}
		if f.framework != "" {
			s.FrameworkVersion = f.framework
		}
		var analyzer analysis.Analyzer
		full, err := analyzer.Analyze(t.Context(), s, analysis.Options{})
		if err != nil {
			t.Fatal(err)
		}
		shown := analysis.Shown{}.Next(full)
		for _, d := range functionsOf(s) {
			file := d.File()
			edited := s.Edit(file.Path, file.Text[:d.Span.End-1]+" "+file.Text[d.Span.End-1:])
			focus := analysis.Options{Focus: file.Path}
			_, _ = analyzer.Glance(t.Context(), s, focus) // at the undoing of the last edit
			glance, _ := analyzer.Glance(t.Context(), edited, focus)
			if glance == nil {
				continue
			}
			want, got := linesIn(file.Path, shown.Findings), linesIn(file.Path, shown.Next(glance).Findings)
			if diff := cmp.Diff(want, got); diff != "" || len(glance.Problems) > 0 {
				t.Errorf("%s, after an edit to %s: %q (-full +glance):\n%s", path, d.Names[0], glance.Problems, diff)
			}
			for _, finding := range glance.Findings {
				glanced[finding.Rule] = true
			}
		}
	}
	for _, rule := range slices.Concat(rules.SchemaAlone, rules.MethodAlone) {
		if !glanced[rule] {
			t.Errorf("no glance has a finding of %s", rule)
		}
	}
}

var schemaHeader = regexp.MustCompile(`SchemaResponse\) \{`)

// enlarged makes the types in a file large enough for a glance.
func enlarged(text string) string {
	return schemaHeader.ReplaceAllString(text, "$0"+strings.Repeat(" ", 13<<10))
}

func functionsOf(s *workspace.Snapshot) (functions []*workspace.Decl) {
	for _, p := range s.Packages() {
		for _, f := range p.Files {
			functions = append(functions, f.Decls...)
		}
	}
	return slices.DeleteFunc(functions, func(d *workspace.Decl) bool { return d.Kind != token.FUNC })
}

func linesIn(path string, findings []*hints.Finding) (lines []string) {
	for _, f := range findings {
		if f.Span.File.Path == path {
			lines = append(lines, fmt.Sprint(f.Span, f.Rule, f.Severity, f.MessageAndWhen()))
		}
	}
	return lines
}
