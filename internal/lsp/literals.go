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
		command := a.Command
		if command.Command == "" {
			command = protocol.Command{Title: a.Title, Command: applyCommand, Arguments: []protocol.LSPAny{rawJSON(&a)}}
		}
		commands = append(commands, command)
	}
	return commands, nil
}

// applyAction runs applyCommand, unless the document has changed since the action was listed.
// A client that takes no edit from the server gets it as the result.
func (s *server) applyAction(ctx context.Context, docs *documents, arguments []protocol.LSPAny) (any, error) {
	var action protocol.CodeAction
	if len(arguments) != 1 || protocol.Unmarshal(arguments[0], &action) != nil || action.Data == nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s takes the one argument that textDocument/codeAction gave it", applyCommand)
	}
	edit, err := s.editOf(ctx, docs, &action)
	if err != nil {
		return nil, err
	}
	if s.can.applyEdits {
		return nil, s.applyEdit(ctx, action.Title, edit)
	}
	// Most editors drop a command's result, and their user would wonder why nothing happens.
	s.show(protocol.MessageTypeWarning, "this client has no workspace/applyEdit, so the edit is only the command's result; `"+name+" check --fix` makes the safe fixes")
	return map[string]*protocol.WorkspaceEdit{"edit": edit}, nil
}
