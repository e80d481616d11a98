package schemaindex

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// The effects that go together.
const (
	Replacing = Replaces | ReplacesIfConfigured | MayReplace
	Keeping   = KeepsState | KeepsNonNullState
)

// Holder returns the nearest of the attributes above a that passes a test, or nil.
func (a *Attribute) Holder(test func(*Attribute) bool) *Attribute {
	for parent := range a.Parent.Lineage() {
		if test(parent) {
			return parent
		}
	}
	return nil
}

// NeedsEachElement reports whether no valid configuration has a null or unknown element in a. No block can be either,
// and the framework takes an object that is null or unknown to lack its required attributes.
func (a *Attribute) NeedsEachElement() bool {
	return a.Block || slices.ContainsFunc(a.Children, (*Attribute).MustBeSet)
}

// InLineage reports whether a, or an attribute above it, passes a test.
func (a *Attribute) InLineage(test func(*Attribute) bool) bool {
	return !a.IsRoot() && (test(a) || a.Holder(test) != nil)
}

// DefaultScalar returns the string, number or bool that is an attribute's static default, or nil.
func (a *Attribute) DefaultScalar() any {
	if d := a.Default; d != nil && d.IsFramework() && len(d.Args) == 1 {
		switch value := d.Args[0].Value.(type) {
		case string, bool, int64, float64:
			return value
		}
	}
	return nil
}

// HoldingSet returns the nearest set of nested objects above a, or nil.
func (a *Attribute) HoldingSet() *Attribute {
	return a.Holder(func(parent *Attribute) bool { return parent.Nesting == SetNested })
}

// HoldingCollection returns the nearest list, set or map of nested objects above a, or nil.
func (a *Attribute) HoldingCollection() *Attribute { return a.Holder((*Attribute).IsCollection) }

// HoldsWriteOnly reports whether a is or contains a write-only attribute, and so may not be Computed.
func (a *Attribute) HoldsWriteOnly() bool {
	for inner := range a.Descendants() {
		if inner.WriteOnly.IsTrue() {
			return true
		}
	}
	return a.WriteOnly.IsTrue()
}

// IsSetOfObjects reports whether a is a set that a configuration fills with objects of several fields.
func (a *Attribute) IsSetOfObjects() bool {
	return a.Configurable().IsTrue() && a.Type != nil && a.Type.Kind == Set && a.Type.Elem != nil && len(a.Type.Elem.Attrs) > 1
}

// ModelFields returns the fields that hold an attribute.
func (t *Type) ModelFields(a *Attribute) (fields []*ModelField) {
	for _, b := range t.Bindings {
		if field := b.Model.Field(a.Name); b.Object == a.Parent && field != nil {
			fields = append(fields, field)
		}
	}
	return fields
}

// Listed writes the paths of attributes for a message: "a", "b" and 3 more.
func Listed(attrs ...*Attribute) string {
	const most = 3
	var names []string
	for _, a := range attrs[:min(len(attrs), most)] {
		names = append(names, strconv.Quote(a.Path()))
	}
	if len(attrs) > most {
		names = append(names, fmt.Sprintf("%d more", len(attrs)-most))
	}
	return Joined(names)
}

// Joined writes words as in: a, b and c.
func Joined(words []string) string { return JoinedBy(words, "and") }

// JoinedBy is like [Joined] with any conjunction, as in "a, b or c".
func JoinedBy(words []string, conjunction string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
	}
	return strings.Join(words, "")
}

// WrittenFor reports whether a span is in the type's own methods or beside its schema, and not in code that others may share.
func (t *Type) WrittenFor(span workspace.Span) bool {
	if !span.IsValid() {
		return false
	}
	decl := span.Decl()
	return decl != nil && decl.Recv == t.GoName && span.File.PkgPath == t.GoPackage ||
		span.File == t.Methods["Schema"].File || span.SameDecl(t.Schema.Root.Literal)
}

// Watched returns the attributes that a call of UnknownIfChanged is known to watch. Any other call has none.
func (c *Call) Watched() (watched []*Attribute) {
	if c.Effect&UnknownIfChanged == 0 {
		return nil
	}
	for _, arg := range c.Args {
		if arg.Path != nil && arg.Path.Target != nil && !arg.Path.Target.IsRoot() {
			watched = append(watched, arg.Path.Target)
		}
	}
	return watched
}

// Watched returns the attributes that any UnknownIfChanged of an attribute is known to watch.
func (a *Attribute) Watched() (watched []*Attribute) {
	for _, c := range a.Modifiers.List {
		watched = append(watched, c.Watched()...)
	}
	return watched
}
