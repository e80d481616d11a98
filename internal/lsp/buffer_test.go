package lsp

import (
	"os"
	"slices"
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"
)

// A buffer is an open file. The editor works out positions by itself, as a check on the server's mapper.
type buffer struct {
	text    string
	version int32
}

func positionIn(text string, offset int) protocol.Position {
	before := text[:offset]
	line := before[strings.LastIndex(before, "\n")+1:]
	return protocol.Position{Line: uint32(strings.Count(before, "\n")), Character: uint32(len(utf16.Encode([]rune(line))))}
}

func offsetIn(text string, p protocol.Position) int {
	lines := strings.SplitAfter(text, "\n")
	column := utf16.Decode(utf16.Encode([]rune(lines[p.Line]))[:p.Character])
	return len(strings.Join(lines[:p.Line], "")) + len(string(column))
}

func rangeIn(text string, start, end int) protocol.Range {
	return protocol.Range{Start: positionIn(text, start), End: positionIn(text, end)}
}

// text returns what the editor would show of a file, which has no byte-order mark.
func (e *editor) text(name string) string {
	e.t.Helper()
	if b := e.buffers[name]; b != nil {
		return b.text
	}
	data, err := os.ReadFile(e.path(name))
	must(e.t, err)
	return strings.TrimPrefix(string(data), "\ufeff")
}

func (e *editor) index(name, snippet string) int {
	e.t.Helper()
	i := strings.Index(e.text(name), snippet)
	if i < 0 {
		e.t.Fatalf("%s has no %q:\n%s", name, snippet, e.text(name))
	}
	return i
}

// locate returns the first occurrence of a snippet.
func (e *editor) locate(name, snippet string) protocol.Location {
	e.t.Helper()
	i := e.index(name, snippet)
	return protocol.Location{URI: e.uri(name), Range: rangeIn(e.text(name), i, i+len(snippet))}
}

func (e *editor) open(name string) *editor {
	e.t.Helper()
	return e.openText(name, e.text(name))
}

func (e *editor) openText(name, text string) *editor {
	e.t.Helper()
	e.buffers[name] = &buffer{text, 1}
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": e.uri(name), "languageId": "go", "version": 1, "text": text}})
	return e
}

func (e *editor) close(name string) {
	e.t.Helper()
	delete(e.buffers, name)
	e.notify("textDocument/didClose", object{"textDocument": e.id(name)})
}

// splice sends an incremental change.
func (e *editor) splice(name string, start, end int, text string) {
	e.t.Helper()
	b := e.buffers[name]
	change := object{"range": rangeIn(b.text, start, end), "text": text}
	b.text, b.version = b.text[:start]+text+b.text[end:], b.version+1
	e.notify("textDocument/didChange", object{
		"textDocument": object{"uri": e.uri(name), "version": b.version}, "contentChanges": []object{change},
	})
}

func (e *editor) replace(name, snippet, text string) {
	e.t.Helper()
	i := e.index(name, snippet)
	e.splice(name, i, i+len(snippet), text)
}

// editsOf returns the text edits of a workspace edit by file, and the files that it creates.
func (e *editor) editsOf(w *protocol.WorkspaceEdit) (edits map[string][]protocol.TextEdit, created []string) {
	e.t.Helper()
	edits = map[string][]protocol.TextEdit{}
	for u, list := range w.Changes {
		edits[e.name(u)] = list
	}
	for _, change := range w.DocumentChanges {
		switch change := change.(type) {
		case *protocol.CreateFile:
			created = append(created, e.name(change.URI))
		case *protocol.TextDocumentEdit:
			name := e.name(change.TextDocument.URI)
			if got, want := orZero(change.TextDocument.Version), orZero(e.buffers[name]).version; got != want {
				e.t.Errorf("the edit is for version %d of %s, want %d", got, name, want)
			}
			for _, edit := range change.Edits {
				edits[name] = append(edits[name], *edit.(*protocol.TextEdit))
			}
		}
	}
	return edits, created
}

// preview returns the text that a workspace edit would give each file.
func (e *editor) preview(w *protocol.WorkspaceEdit) map[string]string {
	e.t.Helper()
	edits, created := e.editsOf(w)
	texts := map[string]string{}
	for name, list := range edits {
		old := ""
		if !slices.Contains(created, name) {
			old = e.text(name)
		}
		texts[name] = applyEdits(old, list)
	}
	return texts
}

func applyEdits(old string, edits []protocol.TextEdit) string {
	slices.SortStableFunc(edits, func(a, b protocol.TextEdit) int { return compareRanges(a.Range, b.Range) })
	text := old
	for _, edit := range slices.Backward(edits) {
		text = text[:offsetIn(old, edit.Range.Start)] + edit.NewText + text[offsetIn(old, edit.Range.End):]
	}
	return text
}

// apply changes buffers and saves none, as Neovim does.
func (e *editor) apply(w *protocol.WorkspaceEdit) {
	e.t.Helper()
	for name, text := range e.preview(w) {
		if b := e.buffers[name]; b != nil {
			e.splice(name, 0, len(b.text), text)
		} else {
			e.openText(name, text)
		}
	}
}
