package lsp

import (
	"context"

	"go.lsp.dev/protocol"

	"github.com/tfpf-ls/tfpf-ls/internal/ide/navigate"
)

var symbolKinds = map[navigate.SymbolKind]protocol.SymbolKind{
	navigate.TypeSymbol:      protocol.SymbolKindClass,
	navigate.ObjectSymbol:    protocol.SymbolKindObject,
	navigate.AttributeSymbol: protocol.SymbolKindProperty,
}

func (s *server) documentSymbols(ctx context.Context, docs *documents, params *protocol.DocumentSymbolParams) (any, error) {
	t, err := s.findFocused(ctx, docs, params.TextDocument, protocol.Range{})
	if t == nil {
		return nil, err
	}
	symbols := navigate.DocumentSymbols(t.report, t.file)
	if s.can.symbolTrees {
		return convertAll(symbols, t.symbolTree), nil
	}
	return t.symbolList(nil, symbols, ""), nil
}

func (s *server) workspaceSymbols(ctx context.Context, docs *documents, params *protocol.WorkspaceSymbolParams) (any, error) {
	if err := s.awaitSearch(ctx); err != nil {
		return nil, err
	}
	var result []protocol.SymbolInformation
	for _, m := range s.registry.all() {
		v, err := m.await(ctx, docs)
		if v == nil {
			if err != nil {
				return nil, err
			}
			continue
		}
		report, err := v.whole(ctx, nil)
		if err != nil {
			return nil, err
		}
		result = v.converter().symbolList(result, navigate.WorkspaceSymbols(report, params.Query), "")
	}
	return result, nil
}

func (c *converter) symbolTree(symbol navigate.Symbol) protocol.DocumentSymbol {
	tree := protocol.DocumentSymbol{
		Name: symbol.Name, Detail: &symbol.Detail, Kind: symbolKinds[symbol.Kind],
		Range: c.rangeOf(symbol.Span), SelectionRange: c.rangeOf(symbol.Selection),
	}
	for _, child := range symbol.Children {
		tree.Children = append(tree.Children, c.symbolTree(child))
	}
	return tree
}

// symbolList appends symbols and their descendants, which it names by their dotted paths.
func (c *converter) symbolList(list []protocol.SymbolInformation, symbols []navigate.Symbol, prefix string) []protocol.SymbolInformation {
	for _, symbol := range symbols {
		list = append(list, protocol.SymbolInformation{
			BaseSymbolInformation: protocol.BaseSymbolInformation{Name: prefix + symbol.Name, Kind: symbolKinds[symbol.Kind]},
			Location:              c.location(symbol.Selection),
		})
		list = c.symbolList(list, symbol.Children, prefix+symbol.Name+".")
	}
	return list
}
