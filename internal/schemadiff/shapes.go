package schemadiff

import (
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

func isNested(a *schemaindex.Attribute) bool { return a.Nesting != schemaindex.NotNested }

func (c comparison) compareShapes(old, now *schemaindex.Attribute) {
	if old.Shape() == now.Shape() {
		return
	}
	message := fmt.Sprintf("changed from %s to %s", old.Shape(), now.Shape())
	respelled := isNested(old) != isNested(now) && !old.Block && !now.Block && extends(now.Type, old.Type)
	switch {
	case old.Configurable().IsFalse() && !isNested(old) && !isNested(now) && extends(now.Type, old.Type):
		c.at(Compatible, now, "has new read-only members", "ElementType", "AttributeTypes")
	case respelled && old.Configurable().IsFalse():
		c.at(Compatible, now, message+", which reads the same")
	case respelled && isNested(now) && !hasBelow(now, constrained):
		c.at(Compatible, now, message+", which is written the same")
	case respelled && isNested(now):
		c.at(Undetermined, now, message+", whose children may refuse or plan what its members did not")
	case respelled && extends(old.Type, now.Type) && !hasBelow(old, func(a *schemaindex.Attribute) bool { return !a.Required.IsTrue() }):
		c.at(Compatible, now, message+", which is written the same")
	case c.inputOnly() && old.Block == now.Block && sameWriting(old, now):
		c.at(Compatible, now, message+", to which Terraform converts it")
	case c.plans() && c.upgrades().IsFalse() && !storedReadably(old, now):
		c.at(Breaking, now, message+", and its stored type changed with no version bump and state upgrader")
	default:
		c.at(Breaking, now, message)
	}
}

func hasBelow(a *schemaindex.Attribute, test func(*schemaindex.Attribute) bool) bool {
	return slices.ContainsFunc(slices.Collect(a.Descendants()), test)
}

// constrained reports whether an attribute is more than a member of an object type, which takes any value or null.
func constrained(a *schemaindex.Attribute) bool {
	return !a.Optional.IsTrue() || !a.Computed.IsFalse() || !a.Sensitive.IsFalse() || len(a.Constraints())+len(a.Modifiers.List) > 0 || a.Modifiers.Open
}

func isSequence(k schemaindex.TypeKind) bool { return k == schemaindex.List || k == schemaindex.Set }

// sameWriting reports whether Terraform takes whatever was written for the old attribute as a value of the new.
func sameWriting(old, now *schemaindex.Attribute) bool {
	if isNested(old) && isNested(now) { // the children speak for themselves
		return isSequence(old.Type.Kind) && isSequence(now.Type.Kind)
	}
	return !isNested(old) && !isNested(now) && converts(old.Type, now.Type)
}

// converts reports whether Terraform converts every value of a type to another.
func converts(from, to *schemaindex.DataType) bool {
	switch {
	case !from.Complete() || !to.Complete():
		return false
	case to.Kind == schemaindex.Dynamic:
		return true
	case to.Kind == schemaindex.String:
		return isPrimitive(from.Kind)
	case isSequence(from.Kind) && isSequence(to.Kind), from.Kind == schemaindex.Map && to.Kind == schemaindex.Map:
		return converts(from.Elem, to.Elem)
	}
	for name, member := range to.Attrs {
		if !converts(from.Attrs[name], member) {
			return false
		}
	}
	return from.Kind.Wire() == to.Kind.Wire() && slices.EqualFunc(from.Elems, to.Elems, converts)
}

func isPrimitive(k schemaindex.TypeKind) bool {
	return k == schemaindex.String || k == schemaindex.Bool || k.IsNumber()
}

func storedReadably(old, now *schemaindex.Attribute) bool {
	if isNested(old) && isNested(now) { // the children speak for themselves
		return old.Nesting == now.Nesting || sameWriting(old, now)
	}
	return readable(old.Type, now.Type)
}

// readable reports whether the framework may read every stored value of a type as another. State is JSON, which does not
// tell a list from a set, and the members that an object has lost are skipped.
func readable(stored, as *schemaindex.DataType) bool {
	switch {
	case stored == nil || as == nil:
		return true
	case as.Kind == schemaindex.String:
		return isPrimitive(stored.Kind)
	case isSequence(stored.Kind) && isSequence(as.Kind):
	case stored.Kind.Wire() != as.Kind.Wire():
		return false
	}
	for name, member := range as.Attrs {
		if !readable(stored.Attrs[name], member) {
			return false
		}
	}
	return readable(stored.Elem, as.Elem)
}

// extends reports whether a type is the old one to Terraform, but for further members of its objects.
func extends(now, old *schemaindex.DataType) bool {
	if !old.Complete() || !now.Complete() || now.Kind.Wire() != old.Kind.Wire() {
		return false
	}
	for name, member := range old.Attrs {
		if !extends(now.Attrs[name], member) {
			return false
		}
	}
	return (old.Elem == nil || extends(now.Elem, old.Elem)) && slices.EqualFunc(now.Elems, old.Elems, extends)
}
