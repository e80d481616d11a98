package lsp

import (
	"context"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// applyCommand stands in for a code action with an edit, in a client that takes only commands.
// Its argument is the action, as codeAction/resolve takes it.
const applyCommand = name + ".applyAction"

// offerActions answers textDocument/codeAction in the form that the client takes.
func (s *server) offerActions(ctx context.Context, docs *documents, params *protocol.CodeActionParams) (any, error) {
	actions, err := s.codeActions(ctx, docs, params)
	if s.can.actionLiterals || err != nil {
		return actions, err
	}
	var commands []protocol.Command
	for _, a := range actions {
		switch {
		case a.Command.Command != "":
			commands = append(commands, a.Command)
		case s.can.applyEdits:
			commands = append(commands, protocol.Command{Title: a.Title, Command: applyCommand, Arguments: []protocol.LSPAny{rawJSON(&a)}})
		}
	}
	return commands, nil
}

// applyAction runs applyCommand, unless the document has changed since the action was listed.
func (s *server) applyAction(ctx context.Context, docs *documents, arguments []protocol.LSPAny) error {
	var action protocol.CodeAction
	if len(arguments) != 1 || protocol.Unmarshal(arguments[0], &action) != nil || action.Data == nil {
		return jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s takes the one argument that textDocument/codeAction gave it", applyCommand)
	}
	edit, err := s.editOf(ctx, docs, &action)
	if err != nil {
		return err
	}
	return s.applyEdit(ctx, action.Title, edit)
}
