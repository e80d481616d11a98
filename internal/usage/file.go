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

// keyOf is the key under which a file keeps a T.
type keyOf[T any] struct{}

// derived works something out from a file, once for as long as the file lives. Each type T has one such work.
func derived[T any](f *workspace.File, work func(*workspace.File) T) T {
	once, ok := f.Derived.Load(keyOf[T]{})
	if !ok {
		once, _ = f.Derived.LoadOrStore(keyOf[T]{}, sync.OnceValue(func() T { return work(f) }))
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

// fromEach works on files in parallel, and joins the results in their order. A panic is raised again in the caller.
func fromEach[T any](files []*workspace.File, work func(*workspace.File) []T) []T {
	const batch = 16
	results, done := make([][]T, len(files)), make([]bool, len(files))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for first := 0; first < len(files); first += batch {
		group.Go(func() error {
			defer func() { _ = recover() }() // the file is tried again below
			for i := first; i < min(first+batch, len(files)); i++ {
				results[i] = work(files[i])
				done[i] = true
			}
			return nil
		})
	}
	_ = group.Wait() // the workers return no errors
	for i, f := range files {
		if !done[i] {
			results[i] = work(f)
		}
	}
	return slices.Concat(results...)
}
