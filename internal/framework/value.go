package framework

import (
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Value is a framework value, such as a types.String. It is immutable.
type Value struct {
	Kind      schemaindex.TypeKind
	Type      *schemaindex.DataType // as it was given to the constructor, or as the schema has it
	Site      workspace.Span        // where it was made
	Input     Input                 // set when Terraform sent it
	Model     *interp.Type          // the struct that an object was converted from
	Converted workspace.Span        // the call that converted that struct

	Zero   bool // it is Go's zero value, which is null and has no element types
	Custom bool // it was converted from a custom value
	raw    bool // Go sees it as a tftypes.Value

	null, unknown cond.Cond
	content       interp.Value
	typeArg       interp.Value // the element type or the map of attribute types, as the program has it
}

// An Input is a value that Terraform sends. It is asked only what the code asks, which keeps conditions small.
type Input interface {
	Null() cond.Cond
	Unknown() cond.Cond
	// WhollyKnown returns where nothing in it is unknown, at any depth. Unless that is exact, it only may be so there.
	WhollyKnown() (where cond.Cond, exact bool)
	Content() interp.Value
	Taint() interp.Taint
	// Place returns its attribute, and whether it is an element of that.
	Place() (attribute *schemaindex.Attribute, element bool)
	// Equals returns where it equals another input, if it can tell.
	Equals(other Input) (cond.Cond, bool)
	// Blank returns the source of the zero that unwrapping it gives when it is unknown or null.
	Blank(unknown bool) interp.Taint
}

// NewInput returns the value of an input.
func NewInput(in Input, t *schemaindex.DataType) *Value {
	v := &Value{Input: in, Type: t}
	if t != nil {
		v.Kind = t.Kind
	}
	return v
}

// NewNull returns a null of a type.
func NewNull(t *schemaindex.DataType, site workspace.Span) *Value {
	v := NewInput(nil, t)
	v.Site, v.null = site, cond.True
	return v
}

// NewKnown returns a value of a type that is neither null nor unknown.
func NewKnown(t *schemaindex.DataType, content interp.Value) *Value {
	v := NewInput(nil, t)
	v.content = content
	return v
}

func zeroValue(kind schemaindex.TypeKind, site workspace.Span) *Value {
	return &Value{Kind: kind, Site: site, Zero: true, null: cond.True}
}

// Null returns where the value is null.
func (v *Value) Null() cond.Cond {
	if v.Input != nil {
		return v.Input.Null()
	}
	return v.null
}

// Unknown returns where the value is unknown.
func (v *Value) Unknown() cond.Cond {
	if v.Input != nil {
		return v.Input.Unknown()
	}
	return v.unknown
}

// Content returns what the value holds where it is neither null nor unknown: a Go scalar, a slice of values for
// a list or set, or a map of them for a map or object. It is nil when the value is never so.
func (v *Value) Content() interp.Value {
	if v.Input != nil {
		return v.Input.Content()
	}
	return v.content
}

// GoType implements interp.Value.
func (v *Value) GoType() *interp.Type {
	if v.raw {
		return rawType
	}
	return goTypes[v.Kind]
}

// Parts implements interp.Native.
func (v *Value) Parts() (interp.Taint, []interp.Value) {
	if v.Input != nil {
		return v.Input.Taint(), nil
	}
	return nil, []interp.Value{v.content}
}

// Copy implements interp.Portable.
func (v *Value) Copy(value func(interp.Value) interp.Value, _ func(*interp.Call) *interp.Call) interp.Value {
	if v.null > cond.True || v.unknown > cond.True {
		return &interp.Undetermined{Type: v.GoType(), Site: v.Site}
	}
	copied := *v
	copied.content, copied.typeArg = value(v.content), value(v.typeArg)
	return &copied
}

var rawType = interp.NamedType("github.com/hashicorp/terraform-plugin-go/tftypes", "Value")

var goTypes = func() map[schemaindex.TypeKind]*interp.Type {
	types := map[schemaindex.TypeKind]*interp.Type{}
	for kind := range strings.FieldsSeq("String Bool Int64 Int32 Float64 Float32 Number Dynamic List Set Map Object Tuple") {
		types[schemaindex.TypeKind(kind)] = interp.NamedType(basetypesPkg, kind+"Value")
	}
	return types
}()

// KindOf returns the kind of one of the framework's base value types, and "" for any other type.
func KindOf(t *interp.Type) schemaindex.TypeKind {
	if t.Kind() != interp.Named || t.Pkg != basetypesPkg {
		return ""
	}
	if kind, ok := strings.CutSuffix(t.Name, "Value"); ok && goTypes[schemaindex.TypeKind(kind)] != nil {
		return schemaindex.TypeKind(kind)
	}
	return ""
}

// EmbeddedBase returns the embedded fields that lead from a custom value type to its base value, or nil.
func (h *Host) EmbeddedBase(t *interp.Type) []*interp.Field {
	if t.Kind() != interp.Named {
		return nil
	}
	via, ok := h.bases[t.String()]
	if ok {
		return via
	}
	defer h.Descend().Ascend()
	h.bases[t.String()] = nil
	if u := h.Underlying(t); u != nil {
		for _, field := range u.Fields {
			if !field.Embedded {
				continue
			}
			if rest := h.EmbeddedBase(field.Type); rest != nil || KindOf(field.Type) != "" {
				via = append([]*interp.Field{field}, rest...)
				break
			}
		}
	}
	h.bases[t.String()] = via
	return via
}

// BaseKind returns the kind of a base value type or of the one that a custom value type embeds, and else "".
func (h *Host) BaseKind(t *interp.Type) schemaindex.TypeKind {
	if via := h.EmbeddedBase(t); via != nil {
		t = via[len(via)-1].Type
	}
	return KindOf(t)
}

// IsValueType reports whether the framework converts a Go type as a whole, as it does an attr.Value, and not
// by its fields or elements.
func (h *Host) IsValueType(t *interp.Type) bool {
	if KindOf(t) != "" || h.EmbeddedBase(t) != nil {
		return true
	}
	return t.Kind() == interp.Named && (h.MethodDecl(t, "ToTerraformValue") != nil || h.MethodDecl(t, "FromTerraform5Value") != nil)
}

// Base returns the framework value that v is or embeds, or nil when that is undetermined.
func (h *Host) Base(v interp.Value) *Value {
	s, custom := v.(*interp.Struct)
	if !custom {
		base, _ := v.(*Value)
		return base
	}
	via := h.EmbeddedBase(s.Type)
	if via == nil {
		return nil
	}
	defer h.Descend().Ascend()
	return h.Base(h.Field(s, via[0].Name))
}

// Known returns where a value is neither null nor unknown.
func (h *Host) Known(v *Value) cond.Cond { return h.And(v.Null().Not(), v.Unknown().Not()) }
