package schemaindex

import (
	"slices"

	"golang.org/x/mod/semver"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// Functions is what a provider's Functions method lists.
type Functions struct {
	List []*Function    // those whose names are determined, sorted by name
	Span workspace.Span // the method; invalid when the provider has none
	Open *Gap           // why there may be more, or nil
}

// Named returns the function with a name, or nil.
func (fs Functions) Named(name string) *Function {
	for _, f := range fs.List {
		if f.Name == name {
			return f
		}
	}
	return nil
}

// A Function is a provider-defined function.
type Function struct {
	Name       string
	Provider   string // the name of the provider that lists it; "" when undetermined
	NameSpan   workspace.Span
	Registered Fact // Undetermined when listing it depends on something like an environment variable

	// Definition has the literal, the descriptions and the deprecation. That of a [Type] has the parameters as its children.
	Definition *Attribute
	Summary    Text
	// LacksReturn says that the definition certainly has no Return, which is also a Gap.
	LacksReturn bool

	// Gap is set when the signature is undetermined, and then the fields below it are not to be relied on.
	Gap        *Gap
	Parameters []*Parameter
	Variadic   *Parameter // nil when it has none
	Return     *Attribute
}

// A Parameter of a function is declared much as an attribute is: with a name, a type, descriptions and validators.
type Parameter struct {
	Attribute
	AllowsNull, AllowsUnknown Fact
}

// Address returns the function as "function.NAME".
func (f *Function) Address() string { return "function." + f.Name }

// AllParameters returns the parameters in order, with the variadic one last.
func (f *Function) AllParameters() []*Parameter {
	if f.Variadic == nil {
		return f.Parameters
	}
	return append(slices.Clip(f.Parameters), f.Variadic)
}

// DemandsParameterNames reports whether a version of the framework refuses a parameter without a name. Older ones make one up.
func DemandsParameterNames(framework string) bool {
	return !semver.IsValid(framework) || semver.Compare(framework, "v1.7.0") >= 0
}
