// Package programs is ordinary Go that a test both runs and interprets.
package programs

// Results are strings, integers, floats and booleans.
type Results = []any

// A Group is programs by name.
type Group = map[string]func() Results

// Groups has each group by the name of its variable.
var Groups = map[string]Group{"Aliasing": Aliasing, "Control": Control, "Types": Types, "Library": Library, "Branches": Branches, "Turns": Turns, "Reflection": Reflection, "Differences": Differences}

type attribute struct {
	Name     string
	Required bool
	Tags     []string
	Children map[string]attribute
	Limits   limits
	Next     *attribute
}

type limits struct{ Min, Max int }

func (a attribute) Named(name string) attribute { a.Name = name; return a }
func (a attribute) Label() string               { return a.Name }
func (a *attribute) Require() *attribute        { a.Required = true; return a }
func (a *attribute) Rename(name string)         { a.Name = name }
