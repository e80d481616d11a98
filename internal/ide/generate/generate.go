// Package generate writes the Go code that follows from a schema: model structs and maps of attribute types.
package generate

import (
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/navigate"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// Actions returns what can be generated for the object at a byte offset: on the first line of a type, its Schema
// method, its schema or a nested attribute, and anywhere in a model. Code that types share is generated for the first.
func Actions(r *analysis.Report, f *workspace.File, offset int) []hints.Fix {
	objects := objectsAt(r, f, offset)
	if len(objects) == 0 || r.Options.SchemasOnly {
		return nil
	}
	object := objects[0]
	var fixes []hints.Fix
	offer := func(write func(*writer) (title string)) {
		w := newWriter(r, object, f, offset)
		if title := write(w); title != "" && w.change.Applicable() {
			fixes = append(fixes, hints.Fix{Title: title, Safety: hints.EditorOnly, Change: w.change})
		}
	}
	models := modelsOf(object)
	if len(models) == 0 {
		offer((*writer).generateModel)
	}
	for _, model := range models {
		offer(func(w *writer) string { return w.completeModel(model) })
	}
	if !object.Attribute.IsRoot() {
		offer((*writer).generateAttrTypes)
	}
	return fixes
}

func objectsAt(r *analysis.Report, f *workspace.File, offset int) (objects []navigate.Target) {
	cursor := f.Range(offset, offset)
	line, _ := f.Position(int(cursor.Start))
	startsOnLine := func(s workspace.Span) bool { s.End = s.Start; return f.Line(line).Contains(s) }
	var roots []navigate.Target
	for _, t := range r.Involving(f) {
		for a := range t.Attributes() {
			if a.Nesting != schemaindex.NotNested && (startsOnLine(a.Key) || startsOnLine(a.Literal)) {
				objects = append(objects, navigate.Target{Type: t, Attribute: a})
			}
		}
		for _, b := range t.Bindings {
			if b.Model.Body.Contains(cursor) || startsOnLine(b.Model.Decl) {
				objects = append(objects, navigate.Target{Type: t, Attribute: b.Object})
			}
		}
		if slices.ContainsFunc([]workspace.Span{t.Decl, t.Methods["Schema"], t.Schema.Root.Literal}, startsOnLine) {
			roots = append(roots, navigate.Target{Type: t, Attribute: t.Schema.Root})
		}
	}
	return navigate.SortTargets(append(objects, roots...))
}

// modelsOf returns the structs that are bound to an object.
func modelsOf(object navigate.Target) (models []*schemaindex.Model) {
	for _, b := range object.Type.Bindings {
		if b.Object == object.Attribute && !slices.ContainsFunc(models, func(m *schemaindex.Model) bool { return m.Body == b.Model.Body }) {
			models = append(models, b.Model)
		}
	}
	return models
}

func (w *writer) generateAttrTypes() (title string) {
	a := w.object.Attribute
	name := w.baseName(a) + "AttrTypes"
	members := &schemaindex.DataType{Kind: schemaindex.Object, Open: a.Open, Attrs: map[string]*schemaindex.DataType{}}
	for _, child := range a.Children {
		members.Attrs[child.Name] = child.Type
	}
	if w.declared(name) || len(a.Children) == 0 {
		return ""
	}
	w.declare(fmt.Sprintf("// %s has the attribute types of %s.\nvar %[1]s = %[3]s", name, w.subject(a), w.change.AttrTypes(w.file, members)))
	return "Generate the attr.Type map " + name
}
