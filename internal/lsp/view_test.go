package lsp

import (
	"context"
	"errors"
	"path/filepath"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

func TestCallersShareOneReport(t *testing.T) {
	snapshot, err := workspace.Load(t.Context(), testprovider.New(t, sound), workspace.Options{})
	must(t, err)
	v := &view{analyzer: new(analysis.Analyzer), snapshot: snapshot}

	// The first caller is cancelled while the others wait for it.
	ctx, cancel := context.WithCancel(t.Context())
	reports := make(chan *analysis.Report, 2)
	_, err = v.whole(ctx, func(int, int) {
		for i := 0; i < cap(reports) && ctx.Err() == nil; i++ {
			go func() {
				report, _ := v.whole(t.Context(), nil)
				reports <- report
			}()
		}
		cancel()
	})
	if first, second := <-reports, <-reports; !errors.Is(err, context.Canceled) || first == nil || first != second {
		t.Errorf("got %v, and then reports %p and %p", err, first, second)
	}
}

// Hover waits for the focused report and diagnostics for the whole one, so neither may pay for fixes.
func TestOnlyCodeActionsWaitForFixes(t *testing.T) {
	const fixable = `"size": schema.Int64Attribute{Optional: true, Default: int64default.StaticInt64(10)},`
	snapshot, err := workspace.Load(t.Context(), testprovider.New(t, fixable), workspace.Options{})
	must(t, err)
	v := &view{analyzer: new(analysis.Analyzer), snapshot: snapshot}
	path := filepath.Join(snapshot.Root, thing)
	fixes := func(report *analysis.Report, err error) int {
		t.Helper()
		must(t, err)
		if len(report.Findings) != 1 {
			t.Fatalf("there are %d findings, want 1", len(report.Findings))
		}
		return len(report.Findings[0].Fixes)
	}
	if fixes(v.focused(t.Context(), path)) > 0 {
		t.Error("a fix was built for hover")
	}
	if fixes(v.whole(t.Context(), nil)) > 0 {
		t.Error("a fix was built for diagnostics")
	}
	if fixes(v.fixable(t.Context(), path)) == 0 {
		t.Error("no fix was built for code actions")
	}
}
