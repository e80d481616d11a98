package lsp

import (
	"context"
	"errors"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.uber.org/zap"
)

// A method handles one kind of message. It is given the documents as they were when the message arrived.
type method struct {
	run        func(ctx context.Context, docs *documents, params []byte) (any, error)
	concurrent bool // later messages do not wait for it
}

func (s *server) methodTable() map[string]method {
	return map[string]method{
		"initialize":      inOrder(s.initialize),
		"initialized":     notification(s.initialized),
		"shutdown":        inOrder(s.shutdown),
		"exit":            notification(s.exit),
		"$/cancelRequest": notification(s.cancelRequest),

		"textDocument/didOpen":                notification(s.didOpen),
		"textDocument/didChange":              notification(s.didChange),
		"textDocument/didSave":                notification(s.mayHaveChanged),
		"textDocument/didClose":               notification(s.didClose),
		"workspace/didChangeWatchedFiles":     notification(s.mayHaveChanged),
		"workspace/didChangeConfiguration":    notification(s.didChangeConfiguration),
		"workspace/didChangeWorkspaceFolders": notification(s.didChangeWorkspaceFolders),

		"textDocument/hover":             request(s.hover),
		"textDocument/definition":        request(s.definition),
		"textDocument/references":        request(s.references),
		"textDocument/documentHighlight": request(s.highlights),
		"textDocument/prepareRename":     request(s.prepareRename),
		"textDocument/rename":            request(s.rename),
		"textDocument/completion":        request(s.completion),
		"textDocument/inlayHint":         request(s.inlayHints),
		"textDocument/documentSymbol":    request(s.documentSymbols),
		"workspace/symbol":               request(s.workspaceSymbols),
		"textDocument/codeAction":        request(s.offerActions),
		"codeAction/resolve":             request(s.resolveCodeAction),
		"workspace/executeCommand":       request(s.executeCommand),
	}
}

func request[P any](handler func(context.Context, *documents, *P) (any, error)) method {
	return method{concurrent: true, run: func(ctx context.Context, docs *documents, raw []byte) (any, error) {
		params := new(P)
		_, needless := any(params).(*noParams)
		if err := protocol.Unmarshal(raw, params); err != nil && !needless {
			return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "invalid params: %v", err)
		}
		return handler(ctx, docs, params)
	}}
}

func inOrder[P any](handler func(*P) (any, error)) method {
	return method{run: request(func(_ context.Context, _ *documents, params *P) (any, error) { return handler(params) }).run}
}

func notification[P any](handler func(*P)) method {
	return inOrder(func(params *P) (any, error) {
		handler(params)
		return nil, nil
	})
}

// noParams stands for the params of a method that reads none.
type noParams struct{}

// handle is called for each message in turn. jsonrpc2 recycles wire, so no context may be derived from it.
func (s *server) handle(wire context.Context, req *jsonrpc2.Request) (any, error) {
	start := time.Now()
	result, err := s.dispatch(wire, req)
	s.log.Debug("handled", zap.String("method", req.Method()), zap.Duration("took", time.Since(start)), zap.Error(err))
	switch {
	case !req.IsCall(): // an error would end the connection
		if err != nil && !errors.Is(err, jsonrpc2.ErrMethodNotFound) {
			s.log.Warn("a notification was dropped", zap.String("method", req.Method()), zap.Error(err))
		}
		return nil, nil
	case errors.Is(err, context.Canceled):
		return nil, protocol.ErrRequestCancelled
	}
	return result, err
}

func (s *server) dispatch(wire context.Context, req *jsonrpc2.Request) (result any, err error) {
	if err := s.phase.admits(req.Method()); err != nil {
		return nil, err
	}
	m, ok := s.methods[req.Method()]
	if !ok {
		return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "%s has no method %q", name, req.Method())
	}
	ctx, docs := s.ctx, s.docs.Load()
	if m.concurrent {
		var cancel context.CancelFunc
		ctx, cancel = context.WithCancel(ctx)
		defer cancel()
		s.running.Store(req.ID(), cancel)
		defer s.running.Delete(req.ID())
		jsonrpc2.Async(wire)
	}
	err = s.guard(req.Method(), func() (err error) {
		result, err = m.run(ctx, docs, req.Params())
		return err
	})
	return result, err
}

func (s *server) cancelRequest(params *protocol.LSPAny) {
	if cancel, ok := s.running.Load(idOf(*params)); ok {
		cancel.(context.CancelFunc)()
	}
}

// refusal is the error for a well-formed request that cannot be carried out. Editors show its text.
func refusal(reason error) error {
	return jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), reason.Error())
}
