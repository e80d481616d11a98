package trigger

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// A Config is a configuration of one type. It has the attributes that are set, and so all their parents.
// As in package lifecycle, one element stands for all those of a nested collection.
type Config map[*schemaindex.Attribute]Setting

// A Setting is what a configuration gives an attribute.
type Setting struct {
	// Values has one value for each element of a collection, and a single one for anything else. A value is a string,
	// a bool, an int64, a float64 or a [Shape].
	Values []any

	Pending        bool // it is not known at first
	ElementPending bool // its first element is not known at first
	ElementNull    bool // its first element is null

	Exact bool // no other value would do

	spare []any // other valid values, which tell the elements of a parent apart
}

// at returns the value with an index, going on into the spare ones.
func (s Setting) at(index int) any {
	all := slices.Concat(s.Values, s.spare)
	return all[index%len(all)]
}

// A Shape stands for a value that is not a scalar. Shapes with different numbers are different values.
type Shape int

// Part returns what a value of the shape has for each element or member of a type. It has one element, under the key "a".
func (n Shape) Part(t *schemaindex.DataType) any {
	values := plainValues(t, int(n)+1)
	return values[int(n)%len(values)]
}

// Has reports whether an attribute is set. The root always is.
func (c Config) Has(a *schemaindex.Attribute) bool {
	_, set := c[a]
	return set || a.IsRoot()
}

// Value returns what an attribute or its element has, by configuration or by a scalar default, in the form of a
// [Setting]'s. It is nil where there is none, or there are several.
func (c Config) Value(a *schemaindex.Attribute) any {
	setting, set := c[a]
	switch {
	case a.InLineage(func(at *schemaindex.Attribute) bool { return len(c[at].Values) > 1 }):
		return nil
	case !set && c.Reaches(a):
		return a.DefaultScalar()
	case len(setting.Values) == 0:
		return nil
	}
	return setting.Values[0]
}

// Reaches reports whether the configuration has the object that would hold an attribute.
func (c Config) Reaches(a *schemaindex.Attribute) bool {
	return a.Parent.IsRoot() || len(c[a.Parent].Values) > 0
}

// differsAt reports whether the configuration plans a change to an attribute itself, after an earlier one.
func (c Config) differsAt(earlier Config, a *schemaindex.Attribute) bool {
	switch values := slices.Concat(c[a].Values, earlier[a].Values); {
	case c.Has(a) == earlier.Has(a):
		return !slices.Equal(c[a].Values, earlier[a].Values) || c[a].ElementNull != earlier[a].ElementNull
	case !c.Has(a) && keepsItsValue(a):
		return false
	default:
		return len(values) != 1 || values[0] != a.DefaultScalar()
	}
}

// keepsItsValue reports whether an attribute stays as it is when it is taken out of a configuration.
func keepsItsValue(a *schemaindex.Attribute) bool {
	return !a.Computed.IsFalse() && !a.HasDefault.IsTrue() && a.Nesting == schemaindex.NotNested
}

// Differs reports whether the configuration plans a change at or below an attribute, after an earlier one.
func (c Config) Differs(earlier Config, a *schemaindex.Attribute) bool {
	return c.differsAt(earlier, a) ||
		c.Has(a) && slices.ContainsFunc(a.Children, func(child *schemaindex.Attribute) bool { return c.Differs(earlier, child) })
}

// Adds reports whether the configuration has an object or an element that an earlier one lacks.
func (c Config) Adds(earlier Config, a *schemaindex.Attribute) bool {
	return len(c[a].Values) > len(earlier[a].Values)
}

// HasPending reports whether any value is not known at first.
func (c Config) HasPending() bool {
	for _, setting := range c {
		if setting.Pending || setting.ElementPending {
			return true
		}
	}
	return false
}

// Key returns a text that is the same for two configurations of a type only if they are.
func (c Config) Key() string {
	var lines []string
	for a, s := range c {
		lines = append(lines, fmt.Sprintf("%s %#v", a.Path(), s))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}
