package lsp

import (
	"context"
	"go/ast"

	"go.lsp.dev/protocol"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/navigate"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A target is the place in a provider's source that a request is about.
type target struct {
	*converter
	report *analysis.Report // nil unless the function that found the target says otherwise
	file   *workspace.File
	offset int // where the request's range starts
	span   workspace.Span
}

// find returns nil for a file that is not part of a provider.
func (s *server) find(ctx context.Context, docs *documents, id protocol.TextDocumentIdentifier, r protocol.Range) (*target, error) {
	path := s.pathOf(docs, id.URI)
	if path != "" && docs.byPath[path] == nil {
		if err := s.awaitSearch(ctx); err != nil {
			return nil, err
		}
	}
	m := s.registry.owner(path)
	if m == nil {
		return nil, nil
	}
	v, err := m.await(ctx, docs)
	if err != nil || v == nil || v.snapshot.File(path) == nil {
		return nil, err
	}
	t := &target{converter: v.converter(), file: v.snapshot.File(path)}
	t.span = t.file.Range(t.mapper(t.file).offsets(r))
	t.offset = int(t.span.Start)
	return t, nil
}

func (s *server) awaitSearch(ctx context.Context) error {
	select {
	case <-ctx.Done():
	case <-s.registry.searched:
	}
	return ctx.Err()
}

func at(p protocol.Position) protocol.Range { return protocol.Range{Start: p, End: p} }

// findFocused is like find, with a report that is good for the target's file.
func (s *server) findFocused(ctx context.Context, docs *documents, id protocol.TextDocumentIdentifier, r protocol.Range) (*target, error) {
	t, err := s.find(ctx, docs, id, r)
	if t == nil {
		return nil, err
	}
	t.report, err = t.view.focused(ctx, t.file.Path)
	if err != nil {
		return nil, err
	}
	return t, nil
}

// findName is like find, with a report on the whole module. It returns nil at once where no attribute can be named,
// since the editor holds back the answer of gopls until it has this one.
func (s *server) findName(ctx context.Context, docs *documents, params protocol.TextDocumentPositionParams) (*target, error) {
	t, err := s.findFocused(ctx, docs, params.TextDocument, at(params.Position))
	if t == nil || !t.inLiteral() && len(navigate.Highlights(t.report, t.file, t.offset)) == 0 {
		return nil, err
	}
	t.report, err = t.view.whole(ctx, nil)
	if err != nil {
		return nil, err
	}
	return t, nil
}

func (t *target) inLiteral() bool {
	nodes := t.file.Enclosing(t.span)
	if len(nodes) == 0 {
		return false
	}
	_, ok := nodes[0].(*ast.BasicLit)
	return ok
}
