package schemaindex

import "github.com/tfpf-ls/tfpf-ls/internal/workspace"

// DataField returns the field of the provider's ConfigureResponse that serves a kind, or "".
func (k Kind) DataField() string {
	return [...]string{"ResourceData", "DataSourceData", "EphemeralResourceData", "ActionData", "ListResourceData", "", ""}[k]
}

// A DataShape is the Go type of provider data, at a statement that sets or asserts it.
type DataShape struct {
	GoType  // zero when undetermined, or when it is not a named type or a pointer to one
	Pointer bool
	Span    workspace.Span
}

// Is reports whether two shapes name the same type, whatever its arguments.
func (s DataShape) Is(other DataShape) bool {
	return s.Package == other.Package && s.Name == other.Name && s.Pointer == other.Pointer
}

func (s DataShape) String() string {
	name := Unqualified(s.Package + "." + s.Name + s.Args)
	if s.Pointer {
		return "*" + name
	}
	return name
}

// Provided is what a provider's Configure leaves for one kind. The zero Provided is undetermined.
type Provided struct {
	Unset bool // on every path
	DataShape
}

// Expected is what a type's Configure does with provider data of a type that it does not know.
type Expected struct {
	Asserts []DataShape // all that it tries
	Refuses bool        // it then panics, or reports an error
	// FallsBack says that it fills in a field without the data, or with data that it does not accept.
	FallsBack bool
	// Needed is a call that a later method makes on what Configure should have stored, or the zero Span.
	Needed workspace.Span
}
