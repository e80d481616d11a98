package rules

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/hints/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex/eval"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// ownsModel reports whether a part of a model serves one object of this type alone: it is written in the model
// itself, and only code that this type reaches names the model.
func ownsModel(p *Pass, b *schemaindex.Binding, part workspace.Span) bool {
	elsewhere := func(other *schemaindex.Binding) bool { return other.Model == b.Model && other != b }
	if !b.Model.Body.Contains(part) || slices.ContainsFunc(p.Type.Bindings, elsewhere) {
		return false
	}
	for _, d := range p.View.Mentions(b.Model.Body.File.PkgPath, b.Model.Name) {
		// A function that several types reach would name the model for them all, and none of these is a method of this one.
		if !p.Flow.Reached(d) && d.Recv != b.Model.Name && d.Recv != p.Type.GoName {
			return false
		}
	}
	return true
}

// mentioned reports whether code that may concern this type has the name of a field after a dot or before a colon.
func mentioned(p *Pass, field workspace.Span) bool {
	name := field.Text()
	use := regexp.MustCompile(`\.\s*` + name + `\b|\b` + name + `\s*:`)
	home := field.File.DeclAt(int(field.Start))
	for _, d := range p.View.Mentions(field.File.PkgPath, name) {
		concerned := p.Flow.Reached(d) || d.File() == field.File || d.Recv == p.Type.GoName || slices.Contains(home.Names, d.Recv)
		if concerned && d != home && use.MatchString(d.Span.Text()) {
			return true
		}
	}
	return p.Flow.IsUsed(field)
}

// retypeField gives a model's field its attribute's framework type. It is withheld when code uses the field,
// since that would no longer compile.
func retypeField(p *Pass, field *eval.Field, attr *schemaindex.Attribute) *edit.Change {
	if field == nil || attr.Type == nil || field.Span.Start != field.NameSpan.Start || strings.Contains(field.Span.Text()[:field.TypeSpan.Start-field.Span.Start], ",") {
		return nil
	}
	owned := func(b *schemaindex.Binding) bool { return b.Object == attr.Parent && ownsModel(p, b, field.Span) }
	if !slices.ContainsFunc(p.Type.Bindings, owned) || mentioned(p, field.NameSpan) {
		return nil
	}
	c := new(edit.Change)
	return c.Replace(field.TypeSpan, c.ValueType(field.TypeSpan.File, attr.Type))
}

var importPath = regexp.MustCompile(`[\w.~-]+/`)

// describeGoType writes a Go type as its field has it, or else with short package names.
func describeGoType(t *eval.Type, field *eval.Field) string {
	if field != nil {
		return field.TypeSpan.FirstLine().Text()
	}
	return importPath.ReplaceAllString(t.String(), "")
}

// describeValueType names the Go type that holds values of an attribute's type.
func describeValueType(t *schemaindex.DataType) string {
	switch {
	case t.Custom == nil:
		return "types." + string(t.Kind)
	case t.Custom.Value.Name == "":
		return "the value type of its CustomType"
	}
	return importPath.ReplaceAllString(t.Custom.Value.Package+"."+t.Custom.Value.Name+t.Custom.Value.Args, "")
}
