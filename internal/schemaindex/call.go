package schemaindex

import (
	"path"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Call is a default, a plan modifier or a validator, named after the function that made it. For one of the
// framework's that is its own constructor, however many helpers passed it on. For the provider's own it is the
// outermost function that returned it, or its struct type when it was written as a literal.
type Call struct {
	Span    workspace.Span // the call, or the literal
	Entry   workspace.Span // the list element or field value that put it here, often the same
	Package string         // import path; "" when the value is undetermined
	Name    string
	Args    []Arg // variadic arguments are spread out
	Open    bool  // there may be more arguments

	Effect Effect // of a plan modifier
}

// An Arg is an argument of a Call. With no field set but Span, it is undetermined.
type Arg struct {
	Span workspace.Span
	// Value is a string, bool, int64 or float64; a []Arg for a list or set; a map[string]Arg for a map or object;
	// Null for a null framework value; or a Regexp.
	Value any
	Type  *DataType // of a framework value
	Key   *Key      // of a member of a map or object
	Path  *PathUse
	Call  *Call // a nested validator
}

// Null is the Value of a null argument.
type Null struct{}

// A Regexp is the Value of a compiled regular expression: its source.
type Regexp string

// IsFramework reports whether the call is to the framework or one of its companion modules.
func (c *Call) IsFramework() bool { return strings.HasPrefix(c.Package, workspace.FrameworkModule) }

// Is reports whether the call is to one of the named functions of the framework or a companion module.
func (c *Call) Is(names ...string) bool {
	for _, name := range names {
		if c.Name == name {
			return c.IsFramework()
		}
	}
	return false
}

func (c *Call) String() string { return path.Base(c.Package) + "." + c.Name }

// Calls is a list of plan modifiers or validators.
type Calls struct {
	List []*Call
	Open bool // there may be more
}

// With returns the first call that has any of the effects, or nil.
func (cs Calls) With(effects Effect) *Call {
	for _, c := range cs.List {
		if c.Effect&effects != 0 {
			return c
		}
	}
	return nil
}

// Effect is a set of things that a plan modifier does. One with none only checks the plan.
type Effect uint8

// The effects. The provider's own modifiers start with MayChangePlan and MayReplace, and package flow takes away
// the ones that their code cannot have.
const (
	KeepsState           Effect = 1 << iota // UseStateForUnknown
	KeepsNonNullState                       // UseNonNullStateForUnknown
	UnknownIfChanged                        // the generated modifier; its arguments are the paths it watches
	Replaces                                // RequiresReplace
	ReplacesIfConfigured                    // RequiresReplaceIfConfigured
	MayReplace                              // RequiresReplaceIf, or the provider's own
	MayChangePlan                           // the provider's own
)
