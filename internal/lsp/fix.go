package lsp

import (
	"context"
	"errors"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// findFixable is like findAny, with a report in which the findings in the target's file have their fixes.
func (s *server) findFixable(ctx context.Context, docs *documents, id protocol.TextDocumentIdentifier, r protocol.Range) (*target, error) {
	t, err := s.findAny(ctx, docs, id, r)
	if t == nil {
		return nil, err
	}
	t.report, err = t.view.fixable(ctx, t.file.Path)
	if err != nil {
		return nil, err
	}
	return t, nil
}

// hasSafeFix reports whether a plain check --fix would fix a finding.
func hasSafeFix(f *hints.Finding) bool {
	_, ok := f.Best(hints.Safe)
	return ok && f.Severity > hints.Hint
}

// edit works an action out. The error is the reason that it is withheld.
func (t *target) edit(ctx context.Context, a action, can abilities) (*protocol.WorkspaceEdit, error) {
	switch {
	case a.refusal != "":
		return nil, errors.New(a.refusal)
	case a.kind == fixAll:
		return t.fixAll(ctx, can)
	case a.test:
		return t.writeTest(a.finding, can)
	case a.key != nil:
		return t.wireUp(ctx, a.key, can)
	case a.guarded:
		reason, err := t.fixer(nil).Vet(ctx, t.view.snapshot, a.finding, a.fix)
		if err != nil {
			return nil, err
		}
		if reason != "" {
			return nil, errors.New(reason)
		}
	}
	return t.workspaceEdit(a.fix.Change, can)
}

func (t *target) fixAll(ctx context.Context, can abilities) (*protocol.WorkspaceEdit, error) {
	wanted := func(f *hints.Finding) bool { return f.Span.File.Path == t.file.Path && f.Severity > hints.Hint }
	repair, err := t.fixer(wanted).Fix(ctx, t.view.snapshot)
	switch {
	case err != nil:
		return nil, err
	case repair.Applied > 0:
		return t.fileEdits(repair.Changes(), can)
	case len(repair.Withheld) > 0:
		return nil, errors.New(repair.Withheld[0].Reason)
	}
	return nil, errors.New("there is no safe fix")
}

// fixer returns the fix loop for the wanted findings, which may be nil for none. It leaves the types to gopls,
// since checking them takes seconds.
func (t *target) fixer(wanted func(*hints.Finding) bool) analysis.Fixer {
	analyzer, options := t.view.analyzer.Fork(), t.view.options
	options.Focus, options.WantsFixes = t.file.Path, wanted
	examine := func(ctx context.Context, s *workspace.Snapshot) ([]*hints.Finding, *analysis.Report, error) {
		report, err := analyzer.Analyze(ctx, s, options)
		if err != nil || wanted == nil {
			return nil, report, err
		}
		return slices.DeleteFunc(slices.Clone(report.Findings), func(f *hints.Finding) bool { return !wanted(f) }), report, nil
	}
	return analysis.Fixer{Examine: examine, Allowed: hints.Safe}
}
