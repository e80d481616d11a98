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

func (v *view) report(ctx context.Context, focus string, progress func(done, total int)) (*analysis.Report, error) {
	for _, key := range []string{"", focus} {
		if report, ok := v.reports.Load(key); ok {
			return report.(*analysis.Report), nil
		}
	}
	options := v.options
	options.Focus, options.Progress = focus, progress
	report, err := v.analyzer.Analyze(ctx, v.snapshot, options)
	if err != nil {
		return nil, err
	}
	v.reports.Store(focus, report)
	return report, nil
}
