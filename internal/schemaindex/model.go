// Package schemaindex is the model of a provider: its types, their attributes, and the Go models and paths that
// name them, each with its place in the source.
//
// The model is plain data that holds no syntax. It never guesses: what the evaluator could not work out is
// marked as undetermined.
package schemaindex

import (
	"iter"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Fact is true, false or undetermined.
type Fact uint8

// The three answers. A rule is silent on Undetermined.
const (
	Undetermined Fact = iota
	False
	True
)

// FactOf turns a certainty into a Fact.
func FactOf(b bool) Fact {
	if b {
		return True
	}
	return False
}

// IsTrue reports whether the fact is known to hold.
func (f Fact) IsTrue() bool { return f == True }

// IsFalse reports whether the fact is known not to hold.
func (f Fact) IsFalse() bool { return f == False }

// A Kind is a kind of thing that has a schema.
type Kind uint8

// The kinds. An identity is not a type of its own: see [Type.Identity].
const (
	Resource Kind = iota
	DataSource
	Ephemeral
	Action
	ListResource
	ProviderBlock
	ProviderFunction
)

// Prefix returns what Terraform writes before the name of a type of this kind, such as "data.".
func (k Kind) Prefix() string {
	return [...]string{"", "data.", "ephemeral.", "action.", "list.", "provider.", "function."}[k]
}

func (k Kind) String() string {
	return [...]string{"resource", "data source", "ephemeral resource", "action", "list resource", "provider", "function"}[k]
}

// A Provider is one implementation of provider.Provider.
type Provider struct {
	Name    string // the type name from Metadata; "" when undetermined
	Address string // what main serves it as; "" when undetermined

	GoName    string // the type that implements it
	GoPackage string // that type's import path

	// Registers has, for each kind, the list's last entry, or else the list, or else the method that returns it.
	Registers map[Kind]workspace.Span
	// Open has the kinds whose list may hold more than the evaluator saw, and the place that stopped it.
	Open map[Kind]Gap

	Functions Functions
}

// A Type is a resource, a data source, the provider block, or anything else with a schema of its own.
type Type struct {
	Kind     Kind
	Name     string         // such as "lab_group"; "" when undetermined
	NameSpan workspace.Span // the string that gives the name, or its suffix
	Provider *Provider      // nil when the module has none

	// Registered is False for new code that no provider lists, and Undetermined when listing it depends on
	// something like an environment variable.
	Registered Fact

	GoName      string                    // the struct that implements it, beneath any wrappers
	GoPackage   string                    // that struct's import path
	Decl        workspace.Span            // that struct's name
	Constructor workspace.Span            // the name of the function that makes it, if there is one
	Methods     map[string]workspace.Span // the names of that struct's framework methods, such as "Schema"

	Schema        *Schema // never nil
	Identity      *Schema
	PriorSchemas  map[int64]*Schema // those that state upgraders read
	Upgraders     []int64           // the versions that have a state upgrader, in order
	UpgradersOpen bool              // there may be more

	HidesUpgraders bool // it is served through a wrapper that has no UpgradeState

	Adopters []*Adopter // the upgraders of the state and of the identity, and the state movers
	Function *Function  // set for a function, whose Schema is empty

	IdentityUpgraders     []int64 // likewise, for the identity
	IdentityUpgradersOpen bool
	MutableIdentity       Fact // Read and Update may change the identity
	Imports, Moves        Fact // Terraform can call its ImportState, and its MoveState
	Renews                Fact // likewise, the Renew of an ephemeral resource

	ConfigValidators     []*Call
	ConfigValidatorsOpen bool // reading them was given up

	// These come from running the type's methods, and are filled in by package flow.
	Bindings []*Binding
	Paths    []*PathUse // those in methods, and also those in the arguments of validators and modifiers
	Refs     []Ref
	// ReadIgnoresIdentity says that Read certainly leaves the identity as it finds it.
	ReadIgnoresIdentity bool
	// Provides has, for the provider block, the data that its Configure hands to each kind. Expects is for the other kinds.
	Provides map[Kind]Provided
	Expects  Expected
	// Unfollowed names what was too complex to follow, such as "Create". The rules are silent about it.
	Unfollowed []string
}

// Address returns the type as Terraform addresses it, such as "data.lab_group". A type whose name is
// undetermined goes by its Go name.
func (t *Type) Address() string {
	if t.Name == "" {
		return t.Kind.Prefix() + t.GoName
	}
	return t.Kind.Prefix() + t.Name
}

// Attributes yields the attributes and blocks of the current schema at every depth, parents first.
func (t *Type) Attributes() iter.Seq[*Attribute] { return t.Schema.Root.Descendants() }

// Determined reports whether the name and the whole structure of the schema are known.
func (t *Type) Determined() bool { return t.Name != "" && len(t.Schema.Gaps) == 0 }

// A Schema is one version of a type's schema.
type Schema struct {
	// Root has no name. It carries the schema's literal and description, and its children are the top level.
	Root *Attribute

	Version      int64
	VersionKnown bool

	// Gaps lists each attribute whose type or flags are undetermined, and each open set of children.
	Gaps []Gap
}

// A Gap is something that the evaluator could not determine.
type Gap struct {
	Attribute *Attribute     // Root for the type as a whole; nil outside a schema
	Children  bool           // the attribute itself is known, but may have more children
	Span      workspace.Span // the code that stopped the evaluator
	Reason    string         // such as "the result of os.Getenv"
}
