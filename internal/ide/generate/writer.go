package generate

import (
	"cmp"
	"go/token"
	"strconv"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/navigate"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A writer builds one change, which adds top-level declarations at one place.
type writer struct {
	report *analysis.Report
	object navigate.Target
	change *edit.Change
	file   *workspace.File
	offset int
	names  map[string]bool // those that the change declares
}

// newWriter writes after the declaration at the cursor.
func newWriter(r *analysis.Report, object navigate.Target, f *workspace.File, offset int) *writer {
	w := &writer{report: r, object: object, change: &edit.Change{}, names: map[string]bool{}}
	w.moveAfter(f.Range(offset, offset))
	return w
}

// moveAfter continues after the declaration that holds a span, and after the comment on its last line.
func (w *writer) moveAfter(s workspace.Span) {
	w.file, w.offset = s.File, len(s.File.Text)
	if decl := s.Decl(); decl != nil {
		w.offset = int(decl.Span.End)
		if rest := s.File.Range(w.offset, len(s.File.Text)).FirstLine(); strings.HasPrefix(strings.TrimSpace(rest.Text()), "//") {
			w.offset = int(rest.End)
		}
	}
}

func (w *writer) declare(text string) { w.change.Insert(w.file, w.offset, "\n\n"+text) }

func (w *writer) lookup(name string) *workspace.Decl {
	return w.report.Snapshot.Package(w.file.PkgPath).Lookup("", name)
}

func (w *writer) declared(name string) bool { return w.names[name] || w.lookup(name) != nil }

// baseName joins the Go type's name and the path of an object, as in groupResourceRules.
func (w *writer) baseName(object *schemaindex.Attribute) string {
	name := cmp.Or(w.object.Type.GoName, "resource") + edit.FieldName(strings.ReplaceAll(object.Path(), ".", "_"))
	if !token.IsIdentifier(name) {
		w.change.Abandon()
	}
	return name
}

// subject names an object for a comment, which no character of a name can end.
func (w *writer) subject(object *schemaindex.Attribute) string {
	quoted := strconv.Quote(navigate.Target{Type: w.object.Type, Attribute: object}.String())
	name := quoted[1 : len(quoted)-1]
	if object.IsCollection() {
		return "an element of " + name
	}
	return name
}

// unique numbers a name that is taken.
func unique(name string, taken func(string) bool) string {
	candidate := name
	for n := 2; taken(candidate); n++ {
		candidate = name + strconv.Itoa(n)
	}
	return candidate
}
