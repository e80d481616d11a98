package generate

import (
	"cmp"
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/navigate"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

func (w *writer) generateModel() (title string) {
	switch name, count := w.model(w.object.Attribute); {
	case name == "":
		return ""
	case count > 1:
		return "Generate the model " + name + " and its nested models"
	default:
		return "Generate the model " + name
	}
}

// model declares the struct for an object and then those for the objects in it, unless they have one.
// It returns the first one's name, and how many there are.
func (w *writer) model(object *schemaindex.Attribute) (name string, count int) {
	if len(object.Children) == 0 || len(modelsOf(navigate.Target{Type: w.object.Type, Attribute: object})) > 0 {
		return "", 0
	}
	name = w.baseName(object) + "Model"
	if w.hasTagsOf(name, object) {
		return "", 0
	}
	if object.Open {
		w.change.Abandon()
	}
	name = unique(name, w.declared)
	w.names[name] = true
	children := inSourceOrder(object.Children)
	fields := w.fields(children, func(string) bool { return false })
	w.declare(fmt.Sprintf("// %s holds %s.\ntype %[1]s struct {\n%[3]s\n}", name, w.subject(object), strings.Join(fields, "\n")))
	return name, 1 + w.nestedModels(children)
}

// nestedModels passes over custom types, whose values have their own way to the attributes in them.
func (w *writer) nestedModels(attributes []*schemaindex.Attribute) (count int) {
	for _, a := range attributes {
		if a.Type != nil && a.Type.Custom == nil {
			_, n := w.model(a)
			count += n
		}
	}
	return count
}

// fields uses framework types throughout, since any attribute is unknown at some time: an argument during validation,
// and a computed one in the plan.
func (w *writer) fields(attributes []*schemaindex.Attribute, taken func(string) bool) (fields []string) {
	names := map[string]bool{}
	for _, a := range attributes {
		if !schemaindex.ValidName(a.Name) || a.Name[0] == '_' {
			w.change.Abandon() // no tag can hold this name
			continue
		}
		name := unique(edit.FieldName(a.Name), func(name string) bool { return names[name] || taken(name) })
		names[name] = true
		fields = append(fields, fmt.Sprintf("%s %s `tfsdk:%q`", name, w.change.ValueType(w.file, a.Type), a.Name))
	}
	return fields
}

func (w *writer) completeModel(m *schemaindex.Model) (title string) {
	missing := slices.DeleteFunc(inSourceOrder(w.object.Attribute.Children), func(a *schemaindex.Attribute) bool { return m.Field(a.Name) != nil })
	if len(missing) == 0 || m.Open || !m.Body.IsValid() || !w.allUsersHave(m, missing) {
		return ""
	}
	w.moveAfter(m.Body)
	for _, field := range w.fields(missing, func(name string) bool { return w.hasMember(m, name) }) {
		w.change.AddStructField(m.Body, field)
	}
	w.nestedModels(missing)
	what := fmt.Sprintf("%d missing fields", len(missing))
	if len(missing) == 1 {
		what = "a field for " + missing[0].Name
	}
	return fmt.Sprintf("Complete %s with %s", cmp.Or(m.Name, "the model"), what)
}

// allUsersHave reports whether new fields would suit every object that the model serves, alone or embedded.
func (w *writer) allUsersHave(m *schemaindex.Model, attributes []*schemaindex.Attribute) bool {
	for _, t := range w.report.Involving(m.Body.File) {
		for _, b := range t.Bindings {
			uses := b.Model.Body == m.Body || slices.ContainsFunc(b.Model.Fields, func(f *schemaindex.ModelField) bool { return m.Body.Contains(f.Span) })
			unfit := func(a *schemaindex.Attribute) bool {
				return b.Object.Child(a.Name) == nil || b.Model.Field(a.Name) != nil
			}
			if uses && slices.ContainsFunc(attributes, unfit) {
				return false
			}
		}
	}
	return true
}

// hasMember reports whether a model has a field or a method with a name.
func (w *writer) hasMember(m *schemaindex.Model, name string) bool {
	if m.Name != "" && w.report.Snapshot.Package(m.Package).Lookup(m.Name, name) != nil ||
		slices.ContainsFunc(m.Fields, func(f *schemaindex.ModelField) bool { return f.Name == name }) {
		return true
	}
	for _, n := range m.Body.File.Enclosing(m.Body) {
		if body, ok := n.(*ast.StructType); ok {
			return slices.ContainsFunc(body.Fields.List, func(f *ast.Field) bool {
				return slices.ContainsFunc(f.Names, func(id *ast.Ident) bool { return id.Name == name })
			})
		}
	}
	return false
}

// hasTagsOf reports whether a declaration is the model of an object already, though no method uses it yet.
func (w *writer) hasTagsOf(name string, object *schemaindex.Attribute) bool {
	decl := w.lookup(name)
	return decl != nil && !slices.ContainsFunc(object.Children, func(a *schemaindex.Attribute) bool {
		return !strings.Contains(decl.Span.Text(), fmt.Sprintf("tfsdk:%q", a.Name))
	})
}

func inSourceOrder(attributes []*schemaindex.Attribute) []*schemaindex.Attribute {
	return slices.SortedStableFunc(slices.Values(attributes), func(a, b *schemaindex.Attribute) int { return a.Key.Compare(b.Key) })
}
