package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// repair fixes a module in memory, and reports on what remains. wanted chooses among a report's findings.
func (c Check) repair(ctx context.Context, m *module, o *outcome, wanted func(*analysis.Report) []*hints.Finding) (*analysis.Report, error) {
	p := m.env.startProgress("fixing")
	r, err := c.fixer(m, wanted).Fix(ctx, m.snapshot)
	p.stop()
	if err != nil {
		return nil, fmt.Errorf("nothing was fixed: %w", err)
	}
	if r.Unchecked != nil {
		m.env.note("%v", r.Unchecked)
	}
	o.changes = append(o.changes, r.Changes()...)
	o.fixed += r.Applied
	report, err := m.analyze(ctx, "checking", r.Snapshot, c.options(m))
	if err != nil {
		return nil, err
	}
	type place struct {
		span          workspace.Span
		rule, message string
	}
	withheld := map[place]hints.Refusal{}
	for _, w := range r.Withheld {
		m.env.note("%s: did not apply %q: %s", m.env.position(w.Finding.Span).place(), w.Title, w.Reason)
		withheld[place{w.Finding.Span, w.Finding.Rule, w.Finding.Message}] = w.Refusal
	}
	for _, f := range report.Findings {
		if refusal, ok := withheld[place{f.Span, f.Rule, f.Message}]; ok {
			f.Remedies = without(f.Remedies, refusal)
		}
	}
	return report, nil
}

// without returns what is left of a finding's remedies when its fix is withheld. Since --fix never takes a second
// choice, the others are for the editor alone.
func without(remedies hints.Remedies, withheld hints.Refusal) hints.Remedies {
	left := hints.Remedies{Refusals: append(slices.Clip(remedies.Refusals), withheld)}
	for _, fix := range remedies.Fixes {
		if fix.Title != withheld.Title {
			left.Add(fix.Title, hints.EditorOnly, fix.Change)
		}
	}
	return left
}

func (c Check) fixer(m *module, wanted func(*analysis.Report) []*hints.Finding) analysis.Fixer {
	types := m.snapshot.NewTypeChecker()
	// A rule that the flags leave out would still report the damage on the next plain run.
	guard := m.config.Options()
	guard.Severities = maps.Clone(guard.Severities)
	maps.DeleteFunc(guard.Severities, func(rule string, s hints.Severity) bool { return s == hints.Off && slices.Contains(c.Select, rule) })
	x := analysis.Fixer{
		Examine: func(ctx context.Context, s *workspace.Snapshot) ([]*hints.Finding, *analysis.Report, error) {
			asked, err := m.analyzer.Analyze(ctx, s, c.options(m))
			if err != nil {
				return nil, nil, err
			}
			guarded, err := m.analyzer.Analyze(ctx, s, guard)
			return wanted(asked), guarded, err
		},
		Veto: func(path string) string {
			if !c.Diff && readOnly(path) {
				return m.env.relative(path) + " is read-only"
			}
			return ""
		},
		TypeErrors: func(ctx context.Context, s *workspace.Snapshot, changes []edit.FileChange) ([]workspace.TypeError, error) {
			var paths []string
			for _, change := range changes {
				paths = append(paths, change.Path)
			}
			return types.Added(ctx, s, paths)
		},
	}
	if c.UnsafeFixes {
		x.Allowed = hints.Unsafe
	}
	return x
}
