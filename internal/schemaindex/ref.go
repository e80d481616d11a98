package schemaindex

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Ref is a place that names an attribute. Code that serves several attributes has one Ref for each.
type Ref struct {
	Kind      RefKind
	Attribute *Attribute
	// Span is the whole string literal, quotes included, that holds the name: for a constant, the one in its
	// declaration. For a tag it is the name alone, and for a field or its use, the identifier.
	Span workspace.Span
	// Use is the expression that stands where the name is needed. It differs from Span for a constant or a variable.
	Use workspace.Span
}

// A RefKind says how a Ref names its attribute.
type RefKind uint8

// The kinds of Ref.
const (
	SchemaKey RefKind = iota
	Tag               // the name in a tfsdk tag
	FieldName         // the model field that has that tag
	FieldUse          // a selector or literal key of that field, in code that the type's methods reach
	PathName          // a step of a path or an expression
	MapKey            // a key in a map of attr.Type or attr.Value, or an index into one
)

// A Binding is a Go struct that some method reads from or writes to the children of an attribute.
type Binding struct {
	Model  *Model
	Object *Attribute       // a schema's root, or a nested attribute or block
	Site   workspace.Span   // the first call that converts between them
	Sites  []workspace.Span // all the calls that do, and that can meet a value
	Read   bool             // some call reads into the struct, which needs exact types, while writing does not
}

// Matches reports whether the model's tags and the object's children are known to match one to one.
func (b *Binding) Matches() bool {
	untagged := func(child *Attribute) bool { return b.Model.Field(child.Name) == nil }
	return !b.Model.Open && len(b.Model.Fields) == len(b.Object.Children) && !slices.ContainsFunc(b.Object.Children, untagged)
}

// Missing returns the children for which the model certainly has no field.
func (b *Binding) Missing() (missing []*Attribute) {
	for _, child := range b.Object.Children {
		if b.Model.Field(child.Name) == nil && !b.Model.Open && child.Gap == nil {
			missing = append(missing, child)
		}
	}
	return missing
}

// Differs reports whether the model's tags and the object's children are known not to match.
func (b *Binding) Differs() bool {
	return len(b.Missing()) > 0 || slices.ContainsFunc(b.Model.Fields, func(f *ModelField) bool {
		return b.Object.Child(f.Tag) == nil && !b.Object.Open || b.Model.Field(f.Tag) != f
	})
}

// A Model is a struct with tfsdk tags.
type Model struct {
	GoType                // Name is "" for an anonymous struct
	Decl   workspace.Span // its name, or the struct keyword
	Body   workspace.Span // the struct type
	Fields []*ModelField  // with those of embedded structs; without unexported fields and those tagged "-"
	Open   bool           // it embeds a struct that could not be read

	Pointers   []*ModelField // the structs that it embeds by pointer, through which the framework writes but cannot read
	Unexported []*ModelField // the fields that have a tag, and that the framework does not see
}

// A ModelField is a field of a Model.
type ModelField struct {
	Name     string
	Tag      string // "" when it has none
	Embedded bool   // with a tag, which the framework does not accept

	Span     workspace.Span // the whole field
	NameSpan workspace.Span
	TypeSpan workspace.Span
	TagSpan  workspace.Span // the name within the tag
}

// Field returns the field with a tag, or nil.
func (m *Model) Field(tag string) *ModelField {
	for _, f := range m.Fields {
		if f.Tag == tag {
			return f
		}
	}
	return nil
}
