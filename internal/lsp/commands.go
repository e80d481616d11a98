package lsp

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/tfpf-ls/tfpf-ls/internal/ide/hover"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/navigate"
)

const (
	// schemaCommand takes a document and a position, and returns the schema of the type there as Markdown, or null.
	schemaCommand = name + ".schema"
	// statusCommand returns the list of statuses.
	statusCommand = name + ".status"
)

func (s *server) executeCommand(ctx context.Context, docs *documents, params *protocol.ExecuteCommandParams) (any, error) {
	switch params.Command {
	case schemaCommand:
		var place protocol.TextDocumentPositionParams
		if len(params.Arguments) != 1 || protocol.Unmarshal(params.Arguments[0], &place) != nil {
			return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s takes one argument: {textDocument, position}", schemaCommand)
		}
		return s.schemaAt(ctx, docs, place)
	case explainCommand:
		var question explainParams
		if len(params.Arguments) != 1 || protocol.Unmarshal(params.Arguments[0], &question) != nil || question.Text == nil {
			return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s takes one argument: {text}, which may have a textDocument too", explainCommand)
		}
		return s.explain(ctx, docs, question)
	case versionCommand:
		return s.startVersion(ctx, docs, params.Arguments)
	case wireCommand:
		return nil, s.wireUpNow(ctx, docs, params.Arguments)
	case applyCommand:
		return s.applyAction(ctx, docs, params.Arguments)
	case ruleCommand:
		return nil, s.showRule(ctx, params.Arguments)
	case dismissCommand:
		s.dismissLeftovers()
		return nil, nil
	case statusCommand:
		s.board.mu.Lock()
		defer s.board.mu.Unlock()
		return s.board.list(), nil
	}
	return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s has no command %q", name, params.Command)
}

// applyEdit asks the client to apply what a command has worked out.
func (s *server) applyEdit(ctx context.Context, label string, edit *protocol.WorkspaceEdit) error {
	answer, err := s.client.ApplyEdit(ctx, &protocol.ApplyWorkspaceEditParams{Label: &label, Edit: *edit})
	if err != nil {
		return err
	}
	if !orZero(answer).Applied {
		return refusal(fmt.Errorf("the editor did not apply the edit: %s", cmp.Or(orZero(orZero(answer).FailureReason), "it gave no reason")))
	}
	return nil
}

func (s *server) schemaAt(ctx context.Context, docs *documents, place protocol.TextDocumentPositionParams) (any, error) {
	t, err := s.findFocused(ctx, docs, place.TextDocument, at(place.Position))
	if t == nil {
		return nil, err
	}
	var pages []string
	for _, typ := range navigate.TypesAt(t.report, t.file, t.offset) {
		pages = append(pages, hover.Schema(t.report, typ))
	}
	if len(pages) == 0 {
		return nil, nil
	}
	return strings.Join(pages, "\n"), nil
}
