package lsp

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"go.lsp.dev/protocol"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

// A marker is a call in a `//@` comment. Its first argument is a snippet of the code on that line, and says where.
type marker struct {
	*editor
	kind string
	file string
	loc  protocol.Location
	args []string
	locs map[string]protocol.Location
}

// checks has what each marker asserts. Besides these, loc(snippet, name) names a place, and diag(snippet, rule,
// related places...) must match the diagnostics one to one.
var checks = map[string]func(marker){
	"hover":     marker.checkHover,      // (fragments...); none for no hover
	"def":       marker.checkDefinition, // (places...)
	"refs":      marker.checkReferences, // (places...)
	"highlight": marker.checkHighlights, // (places...)
	"rename":    marker.checkRename,     // (new name, places...); no places where gopls is to rename
	"refuse":    marker.checkRefusal,    // (new name, reason)
	"complete":  marker.checkCompletion, // (labels...), after the snippet
	"inlay":     marker.checkInlay,      // (label), after the snippet
	"symbol":    marker.checkSymbol,     // (full name)
	"schema":    marker.checkSchema,     // (fragment)
	"action":    marker.checkAction,     // (title, fragments of the result...)
}

// forms are the ways in which people save files. Every marker must hold in each.
var forms = map[string]func(*testing.T, testprovider.Files) string{
	"plain": func(t *testing.T, files testprovider.Files) string { return files.Write(t) },
	"CRLF, BOM and no final newline": func(t *testing.T, files testprovider.Files) string {
		for _, name := range files.GoFiles() {
			files[name] = "\ufeff" + strings.ReplaceAll(strings.TrimSpace(files[name]), "\n", "\r\n")
		}
		return files.Write(t)
	},
	"symlinked root with an odd name": func(t *testing.T, files testprovider.Files) string {
		link := filepath.Join(t.TempDir(), "mön provider 100% #1 日本")
		if err := os.Symlink(files.Write(t), link); err != nil {
			t.Skip(err)
		}
		return link
	},
}

func TestMarkers(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	if len(archives) == 0 {
		t.Fatal("no archives")
	}
	for _, archive := range archives {
		for form, write := range forms {
			t.Run(filepath.Base(archive)+"/"+form, func(t *testing.T) {
				files := fixture(t, archive)
				e := start(t, write(t, maps.Clone(files)))
				e.awaitStates(ready) // until then, which types use a model in another package is a guess
				markers := e.markers(files.GoFiles())
				for _, m := range markers {
					if check := checks[m.kind]; check != nil {
						if e.buffers[m.file] == nil {
							e.open(m.file)
						}
						check(m)
					} else if m.kind != "loc" && m.kind != "diag" {
						t.Errorf("unknown marker %s", m.kind)
					}
				}
				e.checkDiagnostics(markers)
				e.wantMessages()
			})
		}
	}
}

func fixture(t *testing.T, archive string) testprovider.Files {
	t.Helper()
	source, err := os.ReadFile(archive)
	must(t, err)
	return testprovider.Expand(t, string(source))
}

func (e *editor) markers(files []string) (markers []marker) {
	locs := map[string]protocol.Location{}
	for _, file := range files {
		text, offset := e.text(file), 0
		for line := range strings.Lines(text) {
			code, calls, _ := strings.Cut(line, "//@")
			list, err := parser.ParseExpr("f(" + strings.TrimSpace(calls) + ")")
			must(e.t, err)
			for _, call := range list.(*ast.CallExpr).Args {
				m := marker{editor: e, kind: types.ExprString(call.(*ast.CallExpr).Fun), file: file, locs: locs}
				for _, arg := range call.(*ast.CallExpr).Args {
					m.args = append(m.args, unquote(types.ExprString(arg)))
				}
				i := strings.Index(code, m.args[0])
				if i < 0 {
					e.t.Fatalf("no %q in %q", m.args[0], code)
				}
				m.loc = protocol.Location{URI: e.uri(file), Range: rangeIn(text, offset+i, offset+i+len(m.args[0]))}
				m.args = m.args[1:]
				if m.kind == "loc" {
					locs[m.args[0]] = m.loc
				}
				markers = append(markers, m)
			}
			offset += len(line)
		}
	}
	return markers
}

func unquote(s string) string {
	if unquoted, err := strconv.Unquote(s); err == nil {
		return unquoted
	}
	return s
}

func (e *editor) describe(l protocol.Location) string {
	return fmt.Sprint(e.name(l.URI), l.Range)
}

func (m marker) fail(format string, args ...any) {
	m.t.Errorf("%s:%d: %s: %s", m.file, m.loc.Range.Start.Line+1, m.kind, fmt.Sprintf(format, args...))
}

func (m marker) wantSet(got, want []string) {
	if diff := cmp.Diff(want, got, cmpopts.SortSlices(strings.Compare), cmpopts.EquateEmpty()); diff != "" {
		m.fail("-want +got:\n%s", diff)
	}
}

func (m marker) wantPlaces(got []protocol.Location, names []string) {
	var have, want []string
	for _, l := range got {
		have = append(have, m.describe(l))
	}
	for _, name := range names {
		want = append(want, m.describe(m.locs[name]))
	}
	m.wantSet(have, want)
}

func (m marker) wantFragments(text string, fragments []string) {
	for _, fragment := range fragments {
		if !strings.Contains(text, fragment) {
			m.fail("no %q in:\n%s", fragment, text)
		}
	}
}

func (m marker) checkHover() {
	var h *protocol.Hover
	m.call("textDocument/hover", m.at(m.loc, nil), &h)
	switch {
	case (h == nil) != (len(m.args) == 0):
		m.fail("got %s", rawJSON(&h))
	case h != nil:
		m.wantFragments(h.Contents.(*protocol.MarkupContent).Value, m.args)
		if compareRanges(*h.Range, m.loc.Range) > 0 || h.Range.End.Character < m.loc.Range.End.Character {
			m.fail("got range %v", *h.Range)
		}
	}
}

func (m marker) checkDefinition() {
	var got []protocol.Location
	m.call("textDocument/definition", m.at(m.loc, nil), &got)
	m.wantPlaces(got, m.args)
}

func (m marker) checkReferences() {
	var got []protocol.Location
	m.call("textDocument/references", m.at(m.loc, object{"context": object{"includeDeclaration": true}}), &got)
	m.wantPlaces(got, m.args)
}

func (m marker) checkHighlights() {
	var highlights []protocol.DocumentHighlight
	m.call("textDocument/documentHighlight", m.at(m.loc, nil), &highlights)
	var got []protocol.Location
	for _, h := range highlights {
		got = append(got, protocol.Location{URI: m.loc.URI, Range: h.Range})
	}
	m.wantPlaces(got, m.args)
}

func (m marker) checkRename() {
	var prepared *protocol.PrepareRenamePlaceholder
	var result *protocol.WorkspaceEdit
	m.call("textDocument/prepareRename", m.at(m.loc, nil), &prepared)
	m.call("textDocument/rename", m.at(m.loc, object{"newName": m.args[0]}), &result)
	if ours := len(m.args) > 1; ours != (prepared != nil) || ours != (result != nil) || ours && prepared.Range != m.loc.Range {
		m.fail("prepared %v, and renamed with %v", prepared, result)
	}
	edits := map[string][]protocol.TextEdit{}
	for _, name := range m.args[1:] {
		file := m.name(m.locs[name].URI)
		edits[file] = append(edits[file], protocol.TextEdit{Range: m.locs[name].Range, NewText: m.args[0]})
	}
	got := m.preview(new(orZero(result)))
	m.wantSet(slices.Collect(maps.Keys(got)), slices.Collect(maps.Keys(edits)))
	for file := range edits {
		// A name of another length changes the alignment.
		if !slices.Equal(strings.Fields(applyEdits(m.text(file), edits[file])), strings.Fields(got[file])) {
			m.fail("%s became %q", file, got[file])
		}
	}
}

func (m marker) checkRefusal() {
	err := m.try("textDocument/rename", m.at(m.loc, object{"newName": m.args[0]}), nil)
	m.wantFragments(fmt.Sprint(err), m.args[1:])
}

func (m marker) checkCompletion() {
	var items []protocol.CompletionItem
	cursor := m.loc.Range.End
	m.call("textDocument/completion", m.at(m.loc, object{"position": cursor}), &items)
	var labels []string
	for _, item := range items {
		labels = append(labels, item.Label)
		edited := applyEdits(m.text(m.file), []protocol.TextEdit{*item.TextEdit.(*protocol.TextEdit)})
		code, _, _ := strings.Cut(strings.Split(edited, "\n")[cursor.Line], "//@")
		m.wantFragments(code, []string{`"` + item.Label + `"`})
	}
	m.wantSet(labels, m.args)
}

func (m marker) checkInlay() {
	var hints []protocol.InlayHint
	m.call("textDocument/inlayHint", object{"textDocument": m.id(m.file), "range": m.loc.Range}, &hints)
	if len(hints) != 1 || hints[0].Position != m.loc.Range.End || fmt.Sprint(hints[0].Label) != m.args[0] {
		m.fail("got %s", rawJSON(hints))
	}
}

func (m marker) checkSymbol() {
	var found []protocol.SymbolInformation
	m.call("workspace/symbol", object{"query": m.args[0]}, &found)
	if len(found) == 0 || found[0].Name != m.args[0] || found[0].Location != m.loc {
		m.fail("found %s", rawJSON(found))
	}
	var level []protocol.DocumentSymbol
	var symbol protocol.DocumentSymbol
	m.call("textDocument/documentSymbol", object{"textDocument": m.id(m.file)}, &level)
	for step := range strings.SplitSeq(m.args[0], ".") {
		i := slices.IndexFunc(level, func(s protocol.DocumentSymbol) bool { return s.Name == step })
		if i < 0 {
			m.fail("the outline has no %s among %s", step, rawJSON(level))
			return
		}
		symbol, level = level[i], level[i].Children
	}
	if symbol.SelectionRange != m.loc.Range {
		m.fail("the outline has it at %v", symbol.SelectionRange)
	}
}

func (m marker) checkSchema() {
	var page string
	m.call("workspace/executeCommand", object{"command": schemaCommand, "arguments": []object{m.at(m.loc, nil)}}, &page)
	m.wantFragments(page, m.args)
}

func (m marker) checkAction() {
	var code strings.Builder
	for file, text := range m.preview(m.action(m.loc, m.args[0]).Edit) {
		formatted, err := format.Source([]byte(text))
		if err != nil {
			m.fail("%s does not parse: %v\n%s", file, err, text)
		}
		if crlf := strings.Count(text, "\r\n"); crlf > 0 && crlf != strings.Count(text, "\n") {
			m.fail("%s has mixed line endings", file)
		}
		code.WriteString(file + "\n")
		for line := range strings.Lines(string(formatted)) {
			line, _, _ = strings.Cut(line, "//@")
			code.WriteString(strings.Join(strings.Fields(line), " ") + "\n")
		}
	}
	m.wantFragments(code.String(), m.args[1:])
}

func (e *editor) checkDiagnostics(markers []marker) {
	var want []string
	for _, m := range markers {
		if m.kind == "diag" {
			line := m.args[0] + " at " + e.describe(m.loc)
			for _, name := range m.args[1:] {
				line += " with " + e.describe(m.locs[name])
			}
			want = append(want, line)
		}
	}
	slices.Sort(want)
	e.await("the diagnostics", strings.Join(want, "\n"), func() any {
		var got []string
		for _, file := range slices.Sorted(maps.Keys(e.published)) {
			for _, d := range e.latest(file).Diagnostics {
				line := fmt.Sprint(d.Code, " at ", e.describe(protocol.Location{URI: e.uri(file), Range: d.Range}))
				for _, related := range d.RelatedInformation {
					line += " with " + e.describe(related.Location)
				}
				got = append(got, line)
			}
		}
		slices.Sort(got)
		return strings.Join(got, "\n")
	})
}
