package flow

import (
	"regexp"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// A GoType is the type of a model, of one of its fields, or of anything else that is converted.
type GoType struct {
	Field *schemaindex.ModelField // that has the type, or nil

	analysis *Analysis
	t        *interp.Type
}

func (a *Analysis) goType(t *interp.Type, field *interp.Field) GoType {
	return GoType{modelField(field), a, t}
}

func modelField(f *interp.Field) *schemaindex.ModelField {
	if f == nil {
		return nil
	}
	tag, _ := framework.Tag(f)
	return &schemaindex.ModelField{Name: f.Name, Tag: tag, Span: f.Span, NameSpan: f.NameSpan, TypeSpan: f.TypeSpan}
}

// String writes the type as its field has it, or else as the code beside the resource would.
func (g GoType) String() string {
	if g.Field != nil {
		return g.Field.TypeSpan.FirstLine().Text()
	}
	if g.t.Kind() == interp.StructKind {
		return "this unnamed struct"
	}
	name := strings.ReplaceAll(g.t.String(), g.analysis.typ.GoPackage+".", "")
	return baseValue.ReplaceAllString(schemaindex.Unqualified(name), "types.$1")
}

var baseValue = regexp.MustCompile(`\bbasetypes\.(\w+)Value\b`)

// Undetermined reports whether nothing is known of the type.
func (g GoType) Undetermined() bool { return g.t == nil }

// IsPointer reports whether the type is a pointer.
func (g GoType) IsPointer() bool { return g.t.Kind() == interp.PointerKind }

// Is reports whether two types are the same, or pointers to it.
func (g GoType) Is(other GoType) bool { return g.t.Deref().Identical(other.t.Deref()) }

// StructName returns the name of the type, or of the one that it points to.
func (g GoType) StructName() string { return g.t.Deref().Deref().Name }

// A Step is one field on the way from a model to an attribute.
type Step struct {
	Name    string
	Pointer bool // the field points at the next model
	Slice   bool // the field is a slice of the next model, or of pointers to it

	IsValue bool     // the field is a framework value, or embeds one
	Base    []string // the embedded fields that lead to that value
}

// Route returns the fields that lead from a model to an attribute, or nil when it lies within a framework value or a map.
func (g GoType) Route(attr *schemaindex.Attribute) []Step {
	return each(g.analysis.runs.Access(g.t, attr), func(s runner.Step) Step {
		base, isValue := g.analysis.runs.BaseField(s.Type)
		return Step{s.Name, s.Pointer, s.Slice, isValue, base}
	})
}
