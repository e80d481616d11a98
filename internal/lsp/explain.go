package lsp

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"go.lsp.dev/protocol"

	"github.com/tfpf-ls/tfpf-ls/internal/config"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/explain"
)

// explainCommand takes Terraform's output or an address, and returns an explainPage.
const explainCommand = name + ".explain"

type explainParams struct {
	Text         *string                         `json:"text"`
	TextDocument protocol.TextDocumentIdentifier `json:"textDocument"` // optional: its module is asked first
}

// An explainPage is what the command line would print. The first line with a location is the place to go to.
type explainPage struct {
	Lines []explainLine `json:"lines"`
}

type explainLine struct {
	Text     string             `json:"text"`
	Location *protocol.Location `json:"location,omitempty"`
}

// explain answers from the first module that has a type which the text names.
func (s *server) explain(ctx context.Context, docs *documents, params explainParams) (any, error) {
	question, err := explain.ParseQuestion(*params.Text)
	if err != nil {
		return nil, refusal(err)
	}
	if err := s.awaitSearch(ctx); err != nil {
		return nil, err
	}
	modules := s.registry.all()
	if i := slices.Index(modules, s.registry.owner(s.pathOf(docs, params.TextDocument.URI))); i > 0 {
		modules[0], modules[i] = modules[i], modules[0]
	}
	var reasons []error
	for _, m := range modules {
		v, err := m.await(ctx, docs)
		if err != nil {
			return nil, err
		}
		if v == nil {
			continue
		}
		provider := explain.Provider{Analyzer: v.analyzer, Snapshot: v.snapshot, Options: v.options}
		provider.Options.Select = config.RuleNames() // a rule that is turned off still knows the cause
		reply, err := provider.Ask(ctx, question)
		switch {
		case err == nil:
			return v.converter().explainPage(reply), nil
		case ctx.Err() != nil:
			return nil, ctx.Err()
		}
		reasons = append(reasons, err)
	}
	if len(reasons) == 0 {
		return nil, refusal(errors.New("no provider that uses terraform-plugin-framework is loaded"))
	}
	return nil, refusal(reasons[0])
}

func (c *converter) explainPage(reply *explain.Reply) explainPage {
	relative := func(path string) string {
		if below, err := filepath.Rel(c.view.snapshot.Root, path); err == nil {
			path = below
		}
		return filepath.ToSlash(path)
	}
	var page explainPage
	for _, line := range reply.Page(relative) {
		converted := explainLine{Text: withoutControls(line.Text)}
		if line.Span.IsValid() {
			converted.Location = new(c.location(line.Span))
		}
		page.Lines = append(page.Lines, converted)
	}
	if len(reply.Notes) > 0 {
		page.Lines = append(page.Lines, explainLine{}, explainLine{Text: "Passed over"})
	}
	for _, note := range reply.Notes {
		page.Lines = append(page.Lines, explainLine{Text: "  " + withoutControls(note)})
	}
	return page
}

// withoutControls keeps pasted text from breaking a line, since an editor finds a line's location by its number.
func withoutControls(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
