package usage

import (
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// contents are the parts of a file that may name attributes.
type contents struct {
	snippets []*snippet
	checks   []check
}

// A snippet is a stretch of Terraform code: a file, a fence or a string.
type snippet struct {
	span    workspace.Span
	text    string
	purpose purpose // as far as the page around it tells
	config  func() *config
}

func newSnippet(span workspace.Span, t text) *snippet {
	code := t.join(span.File)
	return &snippet{span: span, text: code.text, purpose: working, config: sync.OnceValue(func() *config { return parseConfig(code) })}
}

// derived works something out from a file, once for as long as the file lives. Each type T has one such work.
func derived[T any](f *workspace.File, work func(*workspace.File) T) T {
	type key struct{ _ *T }
	once, ok := f.Derived.Load(key{})
	if !ok {
		once, _ = f.Derived.LoadOrStore(key{}, sync.OnceValue(func() T { return work(f) }))
	}
	return once.(func() T)()
}

// parse returns nothing for a file that cannot be about any of the types.
func (x *Index) parse(f *workspace.File) contents {
	switch {
	case workspace.IsTest(f.Path) && (slices.ContainsFunc(f.Imports, isOfTesting) || x.mentionsType(f.Text)):
		return derived(f, readTest)
	case f.IsGo() || !x.mentionsType(f.Text):
		return contents{}
	case workspace.IsMarkdown(f.Path):
		return derived(f, readPage)
	}
	return derived(f, readConfiguration)
}

func readConfiguration(f *workspace.File) contents {
	whole := f.Range(0, len(f.Text))
	t := text{{literal: f.Text}}
	if isTemplate(f) || workspace.InTestdata(f.Path) {
		t = t.withoutActions().formatted(nil)
	}
	return contents{snippets: []*snippet{newSnippet(whole, t.withoutEllipses())}}
}

func isTemplate(f *workspace.File) bool { return strings.HasSuffix(f.Path, ".tmpl") }

// parseAll parses files in parallel, ahead of their use.
func (x *Index) parseAll(files []*workspace.File) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for part := range slices.Chunk(files, 64) {
		group.Go(func() error {
			defer func() { _ = recover() }() // the use of that file panics again, where the caller can recover
			for _, f := range part {
				for _, s := range x.parse(f).snippets {
					if x.mentionsType(s.text) {
						s.config()
					}
				}
			}
			return nil
		})
	}
	_ = group.Wait() // the workers return no errors
}
