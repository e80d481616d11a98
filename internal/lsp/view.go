package lsp

import (
	"context"
	"sync"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A view is a module at one moment: its source, its settings and the editor's documents. It remembers its reports.
type view struct {
	analyzer *analysis.Analyzer
	snapshot *workspace.Snapshot // has the text of docs
	options  analysis.Options
	docs     *documents

	reports sync.Map // by reportKey
	turns   sync.Map // by the same key, a channel that is full while that report is being made
}

// A reportKey is what a report is good for.
type reportKey struct {
	focus string // a path, or "" for the whole module
	fixes bool   // the findings in that file have their fixes
}

// with returns the view in which docs are open, be they newer or older than its own.
func (v *view) with(docs *documents) *view {
	if docs == v.docs {
		return v
	}
	snapshot := v.snapshot
	for path := range v.docs.byPath {
		if docs.byPath[path] == nil {
			snapshot = snapshot.Revert(path)
		}
	}
	for path, doc := range docs.byPath {
		if v.docs.byPath[path] != doc {
			snapshot = snapshot.Edit(path, doc.text)
		}
	}
	return &view{analyzer: v.analyzer, snapshot: snapshot, options: v.options, docs: docs}
}

// focused returns a report that is good for one file, without waiting for the rest of the module.
func (v *view) focused(ctx context.Context, path string) (*analysis.Report, error) {
	return v.report(ctx, reportKey{focus: path}, nil)
}

// fixable is like focused, and the findings in the file have their fixes.
func (v *view) fixable(ctx context.Context, path string) (*analysis.Report, error) {
	return v.report(ctx, reportKey{path, true}, nil)
}

// whole returns the report on the whole module. progress may be nil.
func (v *view) whole(ctx context.Context, progress func(done, total int)) (*analysis.Report, error) {
	return v.report(ctx, reportKey{}, progress)
}

// report lets callers with one key take turns, so that the first does the work unless it is cancelled.
func (v *view) report(ctx context.Context, key reportKey, progress func(done, total int)) (*analysis.Report, error) {
	if report := v.remembered(key); report != nil {
		return report, nil
	}
	end, err := v.takeTurn(ctx, key)
	if err != nil {
		return nil, err
	}
	defer end()
	if report := v.remembered(key); report != nil {
		return report, nil
	}
	options := v.options
	options.Focus, options.Progress = key.focus, progress
	if key.fixes {
		options.WantsFixes = func(f *hints.Finding) bool { return f.Span.File.Path == key.focus }
	}
	report, err := v.analyzer.Analyze(ctx, v.snapshot, options)
	if err != nil {
		return nil, err
	}
	v.reports.Store(key, report)
	return report, nil
}

func (v *view) takeTurn(ctx context.Context, key reportKey) (end func(), err error) {
	stored, _ := v.turns.LoadOrStore(key, make(chan struct{}, 1))
	turn := stored.(chan struct{})
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case turn <- struct{}{}:
		return func() { <-turn }, nil
	}
}

func (v *view) remembered(key reportKey) *analysis.Report {
	report, ok := v.reports.Load(reportKey{})
	if !ok || key.fixes {
		report, _ = v.reports.Load(key)
	}
	found, _ := report.(*analysis.Report)
	return found
}
