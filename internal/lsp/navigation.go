package lsp

import (
	"context"
	"fmt"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/tfpf-ls/tfpf-ls/internal/ide/hover"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/navigate"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

func (s *server) hover(ctx context.Context, docs *documents, params *protocol.HoverParams) (any, error) {
	t, err := s.findFocused(ctx, docs, params.TextDocument, at(params.Position))
	if t == nil {
		return nil, err
	}
	h := hover.At(t.report, t.file, t.offset, s.promptTrails(t.report))
	if h == nil {
		return nil, nil
	}
	contents := &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: h.Markdown}
	if s.can.plainHovers {
		contents = &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: hover.Plain(h.Markdown)}
	}
	return &protocol.Hover{Contents: contents, Range: new(t.rangeOf(h.Span))}, nil
}

func (s *server) definition(ctx context.Context, docs *documents, params *protocol.DefinitionParams) (any, error) {
	t, err := s.findFocused(ctx, docs, params.TextDocument, at(params.Position))
	if workspace.IsCompanion(s.pathOf(docs, params.TextDocument.URI)) {
		t, err = s.findName(ctx, docs, params.TextDocumentPositionParams)
	}
	if t == nil {
		return nil, err
	}
	return convertAll(navigate.Definition(t.report, t.file, t.offset), t.location), nil
}

func (s *server) references(ctx context.Context, docs *documents, params *protocol.ReferenceParams) (any, error) {
	t, err := s.findName(ctx, docs, params.TextDocumentPositionParams)
	if t == nil {
		return nil, err
	}
	return convertAll(navigate.References(ctx, t.report, t.file, t.offset, params.Context.IncludeDeclaration), t.location), nil
}

func (s *server) highlights(ctx context.Context, docs *documents, params *protocol.DocumentHighlightParams) (any, error) {
	t, err := s.findFocused(ctx, docs, params.TextDocument, at(params.Position))
	if t == nil {
		return nil, err
	}
	return convertAll(navigate.Highlights(t.report, t.file, t.offset), func(h navigate.Highlight) protocol.DocumentHighlight {
		kind := protocol.DocumentHighlightKindRead
		if h.Key {
			kind = protocol.DocumentHighlightKindWrite
		}
		return protocol.DocumentHighlight{Range: t.rangeOf(h.Span), Kind: kind}
	}), nil
}

func (s *server) prepareRename(ctx context.Context, docs *documents, params *protocol.PrepareRenameParams) (any, error) {
	t, err := s.findName(ctx, docs, params.TextDocumentPositionParams)
	if t == nil {
		return nil, err
	}
	span, err := navigate.PrepareRename(t.report, t.file, t.offset)
	switch {
	case err != nil:
		return nil, refusal(err)
	case !span.IsValid():
		return nil, nil
	}
	return &protocol.PrepareRenamePlaceholder{Range: t.rangeOf(span), Placeholder: span.Text()}, nil
}

func (s *server) rename(ctx context.Context, docs *documents, params *protocol.RenameParams) (any, error) {
	t, err := s.findName(ctx, docs, params.TextDocumentPositionParams)
	if t == nil {
		return nil, err
	}
	renaming, err := navigate.Rename(t.report, t.file, t.offset, params.NewName)
	switch {
	case err != nil:
		return nil, refusal(err)
	case renaming == nil:
		return nil, nil
	}
	files, err := renaming.Change.RenderIn(t.view.snapshot)
	if err != nil {
		return nil, refusal(err)
	}
	result, err := t.fileEdits(files, s.can)
	if err != nil {
		return nil, refusal(err)
	}
	s.listLeftovers(t, renaming, params.NewName, files)
	return result, nil
}

func (s *server) completion(ctx context.Context, docs *documents, params *protocol.CompletionParams) (any, error) {
	t, err := s.find(ctx, docs, params.TextDocument, at(params.Position))
	if t == nil {
		return nil, err
	}
	options := t.view.options
	options.Focus = t.file.Path
	names, err := navigate.Complete(ctx, t.view.analyzer, t.view.snapshot, options, t.file, t.offset)
	return convertAll(names, func(c navigate.Completion) protocol.CompletionItem {
		item := protocol.CompletionItem{
			Label: c.Name, Kind: protocol.CompletionItemKindField, Detail: protocol.NewOptional(c.Detail),
			SortText:   protocol.NewOptional(fmt.Sprintf("%05d", slices.Index(names, c))),
			FilterText: protocol.NewOptional(c.Text),
			TextEdit:   &protocol.TextEdit{Range: t.rangeOf(c.Replace), NewText: c.Text},
		}
		if c.Doc != "" {
			item.Documentation = protocol.String(c.Doc)
		}
		return item
	}), err
}
