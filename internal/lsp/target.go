package lsp

import (
	"cmp"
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

// find returns nil for a file that is not part of a provider's build.
func (s *server) find(ctx context.Context, docs *documents, id protocol.TextDocumentIdentifier, r protocol.Range) (*target, error) {
	if workspace.IsCompanion(s.pathOf(docs, id.URI)) {
		return nil, nil
	}
	return s.findAny(ctx, docs, id, r)
}

// findAny is like find, but also finds an example, a page of the manual or a test.
func (s *server) findAny(ctx context.Context, docs *documents, id protocol.TextDocumentIdentifier, r protocol.Range) (*target, error) {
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
	if err != nil || v == nil || v.snapshot.AnyFile(path) == nil {
		return nil, err
	}
	t := &target{converter: v.converter(), file: v.snapshot.AnyFile(path)}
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

// findName is like findAny, with a report on the whole module. It returns nil at once where no attribute can be named,
// since the editor holds back the answer of gopls until it has this one.
func (s *server) findName(ctx context.Context, docs *documents, params protocol.TextDocumentPositionParams) (*target, error) {
	t, err := s.findAny(ctx, docs, params.TextDocument, at(params.Position))
	if t == nil || !t.mayBeOnName(ctx) {
		return nil, cmp.Or(err, ctx.Err())
	}
	t.report, err = t.view.whole(ctx, nil)
	if err != nil {
		return nil, err
	}
	return t, nil
}

func (t *target) mayBeOnName(ctx context.Context) bool {
	if !t.file.IsGo() || t.inLiteral() {
		return true
	}
	if workspace.IsCompanion(t.file.Path) {
		return false
	}
	report, err := t.view.focused(ctx, t.file.Path)
	return err == nil && len(navigate.Highlights(report, t.file, t.offset)) > 0
}

func (t *target) inLiteral() bool {
	nodes := t.file.Enclosing(t.span)
	if len(nodes) == 0 {
		return false
	}
	_, ok := nodes[0].(*ast.BasicLit)
	return ok
}
