package lsp

import (
	"maps"
	"path/filepath"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A document is one version of a Go file or a companion that is open in the editor. It never changes.
type document struct {
	uri     uri.URI
	path    string
	version int32
	text    string
	moment  int // of the documents in which it first appeared
}

// documents are all the open files at one moment. They never change.
type documents struct {
	moment int
	byPath map[string]*document
}

// with returns the next moment, in which a path has a new document or, for nil, none.
func (d *documents) with(path string, doc *document) *documents {
	next := &documents{d.moment + 1, make(map[string]*document, len(d.byPath)+1)}
	maps.Copy(next.byPath, d.byPath)
	delete(next.byPath, path)
	if doc != nil {
		doc.path, doc.moment = path, next.moment
		next.byPath[path] = doc
	}
	return next
}

func (d *documents) byURI(u uri.URI) *document {
	for _, doc := range d.byPath {
		if doc.uri == u {
			return doc
		}
	}
	return nil
}

// uri spells a path as the client did.
func (d *documents) uri(path string) uri.URI {
	if doc := d.byPath[path]; doc != nil {
		return doc.uri
	}
	return uri.File(path)
}

// pathOf returns the path by which the server knows a Go file or a companion, or "" for anything else.
func (s *server) pathOf(docs *documents, u uri.URI) string {
	if doc := docs.byURI(u); doc != nil {
		return doc.path
	}
	if !u.IsFile() || filepath.Ext(u.FsPath()) != ".go" && !workspace.IsCompanion(u.FsPath()) {
		return ""
	}
	return s.registry.respell(filepath.Clean(u.FsPath()))
}

func (s *server) didOpen(params *protocol.DidOpenTextDocumentParams) {
	item := params.TextDocument
	if path := s.pathOf(s.docs.Load(), item.URI); path != "" {
		s.setDocument(path, &document{uri: item.URI, version: item.Version, text: item.Text})
		s.reconcile()
	}
}

func (s *server) didChange(params *protocol.DidChangeTextDocumentParams) {
	doc := s.docs.Load().byURI(params.TextDocument.URI)
	if doc == nil {
		return
	}
	text := doc.text
	for _, change := range params.ContentChanges {
		switch change := change.(type) {
		case *protocol.TextDocumentContentChangeWholeDocument:
			text = change.Text
		case *protocol.TextDocumentContentChangePartial:
			start, end := newMapper(text, false).offsets(change.Range)
			text = text[:start] + change.Text + text[end:]
		}
	}
	s.setDocument(doc.path, &document{uri: doc.uri, version: params.TextDocument.Version, text: text})
}

func (s *server) didClose(params *protocol.DidCloseTextDocumentParams) {
	if doc := s.docs.Load().byURI(params.TextDocument.URI); doc != nil {
		s.setDocument(doc.path, nil)
		s.reconcile()
	}
}

func (s *server) setDocument(path string, doc *document) {
	s.docs.Store(s.docs.Load().with(path, doc))
	for _, m := range s.registry.all() {
		if m.reads(path) {
			m.diagnose()
		}
	}
}
