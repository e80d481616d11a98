package lsp

import (
	"cmp"
	"context"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/wire"
)

// wireCommand stands in for the action's edit in a client that cannot ask for that later, since it takes seconds.
const wireCommand = name + ".wireUp"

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

func wireCommandFor(place actionKey) protocol.Command {
	return protocol.Command{Title: wire.Title, Command: wireCommand, Arguments: []protocol.LSPAny{rawJSON(place)}}
}

// wireUpNow runs wireCommand, unless the document has changed since the action was listed.
func (s *server) wireUpNow(ctx context.Context, docs *documents, arguments []protocol.LSPAny) error {
	var place actionKey
	if len(arguments) != 1 || protocol.Unmarshal(arguments[0], &place) != nil {
		return jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s takes the one argument that its code action has", wireCommand)
	}
	t, err := s.findFixable(ctx, docs, place.Document, place.Range)
	if t == nil {
		return cmp.Or(err, error(protocol.ErrContentModified))
	}
	key, found := wire.At(t.report, t.span)
	if !found || t.key(place.Document, place.Range, action{}).Version != place.Version {
		return protocol.ErrContentModified
	}
	edit, err := t.wireUp(ctx, &key, s.can)
	if err != nil {
		return cmp.Or(ctx.Err(), refusal(err))
	}
	return s.applyEdit(ctx, wire.Title, edit)
}
