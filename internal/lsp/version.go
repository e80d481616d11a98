package lsp

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/tfpf-ls/tfpf-ls/internal/ide/navigate"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/version"
)

// versionCommand starts a new schema version. It is a command and not an edit, since it runs git.
const versionCommand = name + ".newSchemaVersion"

type versionParams struct {
	TextDocument protocol.TextDocumentIdentifier `json:"textDocument"`
	Position     protocol.Position               `json:"position"`
	Revision     string                          `json:"revision,omitempty"`
}

type versionResult struct {
	Revision  string                  `json:"revision"`
	Version   int64                   `json:"version"`
	Decisions []string                `json:"decisions"`
	Edit      *protocol.WorkspaceEdit `json:"edit,omitempty"` // for a client that cannot be asked to apply it
}

// versionActions returns the actions that run versionCommand at the target.
func (t *target) versionActions(params *protocol.CodeActionParams) (actions []protocol.CodeAction) {
	if !isWanted(rewrite, params.Context.Only) {
		return nil
	}
	for _, offer := range version.Offers(t.report, t.file, t.offset) {
		argument := rawJSON(versionParams{params.TextDocument, params.Range.Start, offer.Revision})
		command := protocol.Command{Title: offer.Title, Command: versionCommand, Arguments: []protocol.LSPAny{argument}}
		actions = append(actions, protocol.CodeAction{Title: offer.Title, Kind: new(rewrite), Command: command})
	}
	return actions
}

func (s *server) startVersion(ctx context.Context, docs *documents, arguments []protocol.LSPAny) (any, error) {
	var params versionParams
	if len(arguments) != 1 || protocol.Unmarshal(arguments[0], &params) != nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s takes one argument: {textDocument, position, revision}", versionCommand)
	}
	t, err := s.findFocused(ctx, docs, params.TextDocument, at(params.Position))
	if t == nil {
		return nil, cmp.Or(err, refusal(fmt.Errorf("%s is not part of a provider", params.TextDocument.URI)))
	}
	started, err := version.Start(ctx, t.view.analyzer, t.report, navigate.TypesAt(t.report, t.file, t.offset), params.Revision)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), refusal(err))
	}
	edit, err := t.fileEdits(started.Files, s.can)
	if err != nil {
		return nil, refusal(err)
	}
	result := versionResult{Revision: started.Revision, Version: started.Version, Decisions: append([]string{}, started.Decisions...)}
	if !s.can.applyEdits {
		result.Edit = edit
		return result, nil
	}
	if err := s.applyEdit(ctx, "Start a new schema version", edit); err != nil {
		return nil, err
	}
	s.announce(started)
	return result, nil
}

func (s *server) announce(started *version.Result) {
	message := fmt.Sprintf("%s is at version %d, with an upgrader for the states of %s.", started.Type, started.Version, started.Revision)
	if len(started.Decisions) == 0 {
		s.show(protocol.MessageTypeInfo, message)
		return
	}
	s.show(protocol.MessageTypeWarning, strings.Join([]string{message, "See the TODO comments:", summarize(started.Decisions)}, " "))
}
