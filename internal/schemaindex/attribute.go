package schemaindex

import (
	"iter"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// Nesting says how an attribute or block holds its children.
type Nesting uint8

// The nesting modes. NotNested is an attribute that has a type instead of children.
const (
	NotNested Nesting = iota
	SingleNested
	ListNested
	SetNested
	MapNested
)

// An Attribute is an attribute or a block, in one place of one schema. A literal that is mounted twice gives two.
type Attribute struct {
	Name   string
	Parent *Attribute // nil for a schema's root

	Key     workspace.Span // the expression that names it in its map
	Literal workspace.Span // its composite literal; invalid when the value is undetermined
	Fields  []Field        // the fields of that literal which were given a value, there or later

	// Class is the framework's struct without its suffix: "String", "Int32", "List", "Object", "SetNested"...
	Class   string
	Type    *DataType // nil when undetermined
	Block   bool
	Nesting Nesting

	// All are False where the kind of schema or a block has no such field.
	Required, Optional, Computed, Sensitive, WriteOnly Fact
	RequiredForImport, OptionalForImport               Fact

	Description, MarkdownDescription, Deprecation Text

	HasDefault Fact
	Default    *Call // nil unless HasDefault is True
	Modifiers  Calls
	Validators Calls
	// Those of a nested attribute's NestedObject, which apply to each element.
	ElementModifiers, ElementValidators Calls

	Children []*Attribute // sorted by name
	Open     bool         // there may be more children
	Gap      *Gap         // set when its presence, its type or a flag is undetermined

	// These come from running the type's methods, and are filled in by package flow.
	ModifyPlan  workspace.Span // where the resource's ModifyPlan may change its planned value
	MayReplace  workspace.Span // where ModifyPlan may make a change to it force replacement
	DerivedFrom []*Attribute   // the arguments that reach the value which Update gives it
	Demanded    bool           // it is optional, but the provider's own validation refuses a configuration without it
	Refresh     Refresh
}

// A Field is one field of an attribute's literal, such as Required.
type Field struct {
	Name  string
	Span  workspace.Span // `Required: true`, or the assignment that set it later
	Value workspace.Span // `true`
}

// Text is a string that may be undetermined.
type Text struct {
	Value        string
	Undetermined bool
}

// Field returns where a field of the literal was set. Its spans are invalid when it was not.
func (a *Attribute) Field(name string) Field {
	for _, f := range a.Fields {
		if f.Name == name {
			return f
		}
	}
	return Field{}
}

// IsRoot reports whether a stands for a whole schema.
func (a *Attribute) IsRoot() bool { return a.Parent == nil }

// Root returns the attribute that stands for the whole schema that a is in.
func (a *Attribute) Root() *Attribute {
	for !a.IsRoot() {
		a = a.Parent
	}
	return a
}

// Path returns the names from the root joined by dots, such as "rules.rule_id".
func (a *Attribute) Path() string {
	if a == nil || a.IsRoot() {
		return ""
	}
	if a.Parent.IsRoot() {
		return a.Name
	}
	return a.Parent.Path() + "." + a.Name
}

// Child returns the child with a name, or nil.
func (a *Attribute) Child(name string) *Attribute {
	i, found := slices.BinarySearchFunc(a.Children, name, func(c *Attribute, name string) int { return strings.Compare(c.Name, name) })
	if !found {
		return nil
	}
	return a.Children[i]
}

// Descendants yields the attributes below a, parents first.
func (a *Attribute) Descendants() iter.Seq[*Attribute] {
	return func(yield func(*Attribute) bool) { a.walk(yield) }
}

func (a *Attribute) walk(yield func(*Attribute) bool) bool {
	for _, c := range a.Children {
		if !yield(c) || !c.walk(yield) {
			return false
		}
	}
	return true
}

// Lineage yields a and then the attributes that hold it, without the root.
func (a *Attribute) Lineage() iter.Seq[*Attribute] {
	return func(yield func(*Attribute) bool) {
		for at := a; at != nil && !at.IsRoot() && yield(at); at = at.Parent {
			continue
		}
	}
}

// Within reports whether a is other or lies below it.
func (a *Attribute) Within(other *Attribute) bool {
	for ; a != nil; a = a.Parent {
		if a == other {
			return true
		}
	}
	return false
}

// IsCollection reports whether a is a list, set or map of nested objects.
func (a *Attribute) IsCollection() bool { return a.Nesting > SingleNested }

// Configurable reports whether a configuration can set it: it is an argument or a block, and so are its parents.
func (a *Attribute) Configurable() Fact {
	fact := True
	for at := range a.Lineage() {
		switch {
		case at.Block || at.Required.IsTrue() || at.Optional.IsTrue():
		case at.Required.IsFalse() && at.Optional.IsFalse():
			return False
		default:
			fact = Undetermined
		}
	}
	return fact
}

// Modifier returns the first of its own plan modifiers that has any of the effects, or nil.
func (a *Attribute) Modifier(effects Effect) *Call { return a.Modifiers.With(effects) }
