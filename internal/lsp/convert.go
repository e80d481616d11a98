package lsp

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var errCannotCreate = errors.New("this editor cannot create files")

// A converter turns the spans and changes of one view into the protocol's terms. It serves one goroutine.
type converter struct {
	view    *view
	mappers map[*workspace.File]*mapper
}

func (v *view) converter() *converter { return &converter{v, map[*workspace.File]*mapper{}} }

func (c *converter) mapper(f *workspace.File) *mapper {
	if c.mappers[f] == nil {
		c.mappers[f] = newMapper(f.Text, c.view.docs.byPath[f.Path] == nil)
	}
	return c.mappers[f]
}

func (c *converter) rangeOf(s workspace.Span) protocol.Range {
	return c.mapper(s.File).rangeOf(int(s.Start), int(s.End))
}

func (c *converter) location(s workspace.Span) protocol.Location {
	return protocol.Location{URI: c.view.docs.uri(s.File.Path), Range: c.rangeOf(s)}
}

// workspaceEdit renders a change in the richest form that the client takes.
func (c *converter) workspaceEdit(change *edit.Change, can abilities) (*protocol.WorkspaceEdit, error) {
	files, err := change.RenderIn(c.view.snapshot)
	if err != nil {
		return nil, err
	}
	return c.fileEdits(files, can)
}

func (c *converter) fileEdits(files []edit.FileChange, can abilities) (*protocol.WorkspaceEdit, error) {
	result := &protocol.WorkspaceEdit{}
	if !can.versionedEdits {
		result.Changes = map[uri.URI][]protocol.TextEdit{}
	}
	for _, file := range files {
		u, edits := c.view.docs.uri(file.Path), c.textEdits(file)
		if file.Old == nil {
			if !can.createFiles {
				return nil, errCannotCreate
			}
			result.DocumentChanges = append(result.DocumentChanges, &protocol.CreateFile{Kind: "create", URI: u})
		}
		if !can.versionedEdits {
			result.Changes[u] = edits
			continue
		}
		change := &protocol.TextDocumentEdit{}
		change.TextDocument.URI = u
		if doc := c.view.docs.byPath[file.Path]; doc != nil {
			change.TextDocument.Version = new(doc.version)
		}
		for i := range edits {
			change.Edits = append(change.Edits, &edits[i])
		}
		result.DocumentChanges = append(result.DocumentChanges, change)
	}
	return result, nil
}

// textEdits touches only what differs, so that the editor keeps its cursor, marks and folds.
func (c *converter) textEdits(file edit.FileChange) []protocol.TextEdit {
	if file.Old == nil {
		return []protocol.TextEdit{{NewText: file.New}}
	}
	var edits []protocol.TextEdit
	for _, e := range udiff.Lines(file.Old.Text, file.New) {
		e = narrow(file.Old.Text, e)
		edits = append(edits, protocol.TextEdit{Range: c.mapper(file.Old).rangeOf(e.Start, e.End), NewText: e.New})
	}
	return edits
}

// narrow leaves out of an edit what it would not change, but splits no character and no \r\n.
func narrow(text string, e udiff.Edit) udiff.Edit {
	splits := func(s string, i int) bool {
		return i > 0 && i < len(s) && (!utf8.RuneStart(s[i]) || strings.HasPrefix(s[i-1:], "\r\n"))
	}
	old, prefix, suffix := text[e.Start:e.End], 0, 0
	for prefix < min(len(old), len(e.New)) && old[prefix] == e.New[prefix] {
		prefix++
	}
	for splits(old, prefix) || splits(e.New, prefix) {
		prefix--
	}
	for prefix+suffix < min(len(old), len(e.New)) && old[len(old)-1-suffix] == e.New[len(e.New)-1-suffix] {
		suffix++
	}
	for suffix > 0 && (splits(old, len(old)-suffix) || splits(e.New, len(e.New)-suffix)) {
		suffix--
	}
	return udiff.Edit{Start: e.Start + prefix, End: e.End - suffix, New: e.New[prefix : len(e.New)-suffix]}
}

// convertAll maps a list for a reply. An empty one becomes null, which leaves the answer to other servers.
func convertAll[From, To any](list []From, convert func(From) To) any {
	if len(list) == 0 {
		return nil
	}
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

// rawJSON encodes a value of this package, which cannot fail, for a field that takes any JSON.
func rawJSON(v any) protocol.LSPAny {
	data, err := protocol.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}
