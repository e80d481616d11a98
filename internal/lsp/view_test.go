package lsp

import (
	"context"
	"errors"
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
