package schemaindex

import (
	"fmt"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// An Adopter is a function through which a resource takes over what was stored for another schema.
type Adopter struct {
	Kind    AdopterKind
	Version int64          // that an upgrader is listed under
	Key     workspace.Span // that version, or else the first line of Literal
	Literal workspace.Span // its StateUpgrader, IdentityUpgrader or StateMover; may be invalid

	Function workspace.Span // the declaration or literal of its function; may be invalid

	HasSchema Fact    // it has a PriorSchema or a SourceSchema, without which the framework decodes nothing for it
	Schema    *Schema // nil unless that is True
}

// An AdopterKind is a kind of Adopter.
type AdopterKind uint8

// The kinds.
const (
	StateUpgrader AdopterKind = iota
	IdentityUpgrader
	StateMover
)

// AdopterNames is how the framework spells the parts of one kind of Adopter.
type AdopterNames struct {
	Method   string // of the resource, which lists them
	Function string // the field that holds the function, which is also the name of its struct
	Schema   string // the field beside that
	Request  string // the field of the request that has what was stored
	Response string // the field of the response that gets the result
}

// Names returns the framework's names for the kind.
func (k AdopterKind) Names() AdopterNames {
	return [...]AdopterNames{
		StateUpgrader:    {"UpgradeState", "StateUpgrader", "PriorSchema", "State", "State"},
		IdentityUpgrader: {"UpgradeIdentity", "IdentityUpgrader", "PriorSchema", "Identity", "Identity"},
		StateMover:       {"MoveState", "StateMover", "SourceSchema", "SourceState", "TargetState"},
	}[k]
}

// String names the adopter for a message.
func (a *Adopter) String() string {
	switch a.Kind {
	case StateMover:
		return "the state mover"
	case IdentityUpgrader:
		return fmt.Sprintf("the identity upgrader for version %d", a.Version)
	}
	return fmt.Sprintf("the upgrader for version %d", a.Version)
}

// Target returns the schema that an adopter of a kind writes to, which is nil for an identity that the type lacks.
func (t *Type) Target(kind AdopterKind) *Schema {
	if kind == IdentityUpgrader {
		return t.Identity
	}
	return t.Schema
}

// NeverCalls reports whether the framework has no use for an upgrader, since its version is not an older one.
func (t *Type) NeverCalls(a *Adopter) bool {
	target := t.Target(a.Kind)
	return a.Kind != StateMover && target.VersionKnown && a.Version >= target.Version
}

// AdopterOf returns the adopter whose own schema has an attribute, or nil.
func (t *Type) AdopterOf(attr *Attribute) *Adopter {
	for _, a := range t.Adopters {
		if a.Schema != nil && attr.Within(a.Schema.Root) {
			return a
		}
	}
	return nil
}
