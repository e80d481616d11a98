// Package reproduce writes a finding's trigger out for its reader to run: as configurations, or as an acceptance test.
package reproduce

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// At returns the findings that start on a line or, failing those, that have an occurrence there, or else a related
// place. The most severe come first. A finding that is met at an occurrence with a trigger is narrowed to that.
func At(findings []*hints.Finding, file *workspace.File, line int) (found []*hints.Finding) {
	here := func(s workspace.Span) bool {
		s.End = s.Start
		return file.Line(line).Contains(s)
	}
	own := func(f *hints.Finding) *hints.Finding {
		if here(f.Span) {
			return f
		}
		return nil
	}
	occurring := func(f *hints.Finding) *hints.Finding {
		return narrowed(f, func(o hints.Occurrence) bool { return here(o.Span) })
	}
	related := func(f *hints.Finding) *hints.Finding {
		if !slices.ContainsFunc(f.Related, func(r hints.Related) bool { return here(r.Span) }) {
			return nil
		}
		return cmp.Or(narrowed(f, func(o hints.Occurrence) bool { return here(o.Subject) }), f)
	}
	for _, meet := range []func(*hints.Finding) *hints.Finding{own, occurring, related} {
		for _, f := range findings {
			if met := meet(f); met != nil {
				found = append(found, met)
			}
		}
		if len(found) > 0 {
			break
		}
	}
	slices.SortStableFunc(found, func(a, b *hints.Finding) int { return cmp.Compare(b.Severity, a.Severity) })
	return found
}

// narrowed returns a finding about the first wanted occurrence that has a trigger, or f if none of them has,
// or nil if none is wanted.
func narrowed(f *hints.Finding, wanted func(hints.Occurrence) bool) (met *hints.Finding) {
	for _, o := range f.AllOccurrences() {
		switch {
		case !wanted(o):
		case o.Trigger == nil:
			met = f
		default:
			return &hints.Finding{
				Rule: f.Rule, Severity: o.Severity, Message: o.Message, Span: o.Span,
				Type: o.Type, Subject: o.Subject, Attribute: o.Attribute, Trigger: o.Trigger,
			}
		}
	}
	return met
}

// preface says what a trigger shows, how, and what it assumes, in lines that are fit for comments.
func preface(r *analysis.Report, f *hints.Finding) []string {
	lines := []string{fmt.Sprintf("%s: %s: %s [%s]", place(r, f.Span), f.Severity, f.Message, f.Rule), "", "To reproduce: " + f.Trigger.Summary + "."}
	if len(f.Trigger.Assumes) > 0 {
		lines = append(lines, "That assumes:")
	}
	for _, a := range f.Trigger.Assumes {
		lines = append(lines, fmt.Sprintf("  - %s (%s)", a.Message, place(r, a.Span.Or(f.Span))))
	}
	if f.Trigger.Silent {
		lines = append(lines, "Terraform cannot see this mistake, so a test of it needs a check of your own.")
	}
	return lines
}

// place names a line in a way that holds on any machine: from the module's root, or by a dependency's import path.
func place(r *analysis.Report, s workspace.Span) string {
	line, _ := s.File.Position(int(s.Start))
	name := s.File.PkgPath + "/" + filepath.Base(s.File.Path)
	return fmt.Sprintf("%s:%d", strings.TrimPrefix(name, r.Snapshot.ModulePath+"/"), line)
}

// comment puts a marker before each line. Messages quote the source, which must not be able to end the comment.
func comment(marker string, lines ...string) string {
	var b strings.Builder
	for _, line := range lines {
		b.WriteString(strings.TrimRight(marker+" "+strings.Map(blankUnprintable, line), " ") + "\n")
	}
	return b.String()
}

func blankUnprintable(r rune) rune {
	if unicode.IsPrint(r) {
		return r
	}
	return ' '
}
