package lsp

import (
	"context"
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/navigate"
)

func (s *server) inlayHints(ctx context.Context, docs *documents, params *protocol.InlayHintParams) (any, error) {
	// Neovim keeps the hints that it shows when the answer is null.
	result := []protocol.InlayHint{}
	if !s.settings.Load().InlayHints {
		return result, nil
	}
	t, err := s.findFocused(ctx, docs, params.TextDocument, params.Range)
	if t == nil {
		return result, err
	}
	for _, h := range navigate.InlayHints(t.report, t.span) {
		result = append(result, protocol.InlayHint{
			Position: t.mapper(t.file).position(h.Offset), Label: protocol.String(h.Label), PaddingLeft: new(true),
		})
	}
	return result, nil
}

// noteInlayHints has the client ask again when the hints of its open files have changed, since by itself it asks
// only about the file being edited.
func (m *module) noteInlayHints(v *view, report *analysis.Report) {
	if !m.s.can.refreshInlays || !m.s.settings.Load().InlayHints {
		return
	}
	var labels strings.Builder
	for _, path := range slices.Sorted(maps.Keys(v.docs.byPath)) {
		if file := v.snapshot.File(path); file != nil {
			for _, h := range navigate.InlayHints(report, file.Range(0, len(file.Text))) {
				labels.WriteString(h.Label + "\n")
			}
		}
	}
	if now := labels.String(); orZero(m.inlays.Swap(&now)) != now {
		m.s.refreshInlayHints()
	}
}

func (s *server) refreshInlayHints() {
	if s.can.refreshInlays {
		s.spawn("refreshing inlay hints", func() { s.sent(s.client.InlayHintRefresh(s.ctx)) })
	}
}
