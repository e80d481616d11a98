package lsp

import (
	"context"

	"go.lsp.dev/protocol"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/wire"
)

// wireActions offers to wire up the new key on the target's line: as a quick fix if the key has a finding about its
// model, and else as a refactoring.
func (t *target) wireActions(wanted func(protocol.CodeActionKind) bool) []action {
	key, found := wire.At(t.report, t.span)
	if !found {
		return nil
	}
	a := action{kind: rewrite, fix: hints.Fix{Title: wire.Title}, key: &key}
	for _, f := range t.report.Findings {
		if f.Rule == wire.Rule && f.Span == key.Attribute.Key && wanted(quickFix) {
			a.kind, a.finding = quickFix, f
		}
	}
	if !wanted(a.kind) {
		return nil
	}
	return []action{a}
}

func (t *target) wireUp(ctx context.Context, key *wire.Key, can abilities) (*protocol.WorkspaceEdit, error) {
	files, err := key.Up(ctx, t.report, t.view.analyzer, t.view.snapshot.NewTypeChecker())
	if err != nil {
		return nil, err
	}
	return t.fileEdits(files, can)
}
