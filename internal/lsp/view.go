package lsp

import (
	"context"
	"sync"

	"github.com/tfpf-ls/tfpf-ls/internal/hints/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A view is a module at one moment: its source, its settings and the editor's documents. It remembers its reports.
type view struct {
	analyzer *analysis.Analyzer
	snapshot *workspace.Snapshot // has the text of docs
	options  analysis.Options
	docs     *documents

	reports sync.Map // by the path in focus, or "" for a report that is whole
	turns   sync.Map // by the same key, a channel that is full while that report is being made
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
	return v.report(ctx, path, nil)
}

// whole returns the report on the whole module. progress may be nil.
func (v *view) whole(ctx context.Context, progress func(done, total int)) (*analysis.Report, error) {
	return v.report(ctx, "", progress)
}

// report lets callers with one focus take turns, so that the first does the work unless it is cancelled.
func (v *view) report(ctx context.Context, focus string, progress func(done, total int)) (*analysis.Report, error) {
	if report := v.remembered(focus); report != nil {
		return report, nil
	}
	stored, _ := v.turns.LoadOrStore(focus, make(chan struct{}, 1))
	turn := stored.(chan struct{})
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case turn <- struct{}{}:
		defer func() { <-turn }()
	}
	if report := v.remembered(focus); report != nil {
		return report, nil
	}
	options := v.options
	options.Focus, options.Progress = focus, progress
	options.WantsFixes = analysis.AllFixes
	report, err := v.analyzer.Analyze(ctx, v.snapshot, options)
	if err != nil {
		return nil, err
	}
	v.reports.Store(focus, report)
	return report, nil
}

func (v *view) remembered(focus string) *analysis.Report {
	for _, key := range []string{"", focus} {
		if report, ok := v.reports.Load(key); ok {
			return report.(*analysis.Report)
		}
	}
	return nil
}
