package lifecycle

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// A Flaw is something about an attribute for which its schema is rejected, before anything is planned.
// It reads on from the attribute's name. "" is no flaw.
type Flaw string

// The flaws.
const (
	RequiredAndComputed Flaw = "is both Required and Computed"
	RequiredAndOptional Flaw = "is both Required and Optional"
	NoFlags             Flaw = "is not Required, Optional or Computed"
	NoImportFlags       Flaw = "is neither RequiredForImport nor OptionalForImport"

	InvalidName  Flaw = "is not a valid name"
	ReservedName Flaw = "is reserved by Terraform at the top level of a schema"

	NoAttributeTypes    Flaw = "has no AttributeTypes"
	NoElementType       Flaw = "has no ElementType"
	DynamicInCollection Flaw = "has a dynamic type inside a collection"

	DefaultNotComputed Flaw = "has a Default but is not Computed"
	DefaultOfOtherType Flaw = "has a Default of another type"
	DefaultUntyped     Flaw = "has a Default without element types"

	OnlyParentWriteOnly Flaw = "is not WriteOnly although its parent is"
	WriteOnlyInSet      Flaw = "is WriteOnly inside a set"
	WriteOnlyInComputed Flaw = "is WriteOnly inside a Computed attribute"
)

// FlawOf returns the first certain flaw of an attribute of a type's current schema or of its identity.
// The schemas that upgraders read are not checked.
func FlawOf(t *schemaindex.Type, a *schemaindex.Attribute) Flaw {
	invalidName := flawIf(!schemaindex.ValidName(a.Name), InvalidName)
	switch root := a.Root(); {
	case t.Identity != nil && root == t.Identity.Root:
		return cmp.Or(invalidName, IdentityFlaw(a))
	case root != t.Schema.Root:
		return ""
	}
	return cmp.Or(
		FlagsFlaw(a), TypeFlaw(a), WriteOnlyFlaw(t.Kind, a), invalidName,
		flawIf(a.Parent.IsRoot() && schemaindex.ReservedName(t.Kind, a.Block, a.Name), ReservedName),
		flawIf(DefaultLacksComputed(a), DefaultNotComputed),
		flawIf(DefaultLacksTypes(a), DefaultUntyped),
		flawIf(DefaultDifference(a) != nil, DefaultOfOtherType),
	)
}

// FirstFlawed returns the first attribute that keeps a type from loading, or nil.
func FirstFlawed(t *schemaindex.Type) *schemaindex.Attribute {
	for _, schema := range []*schemaindex.Schema{t.Schema, t.Identity} {
		if schema == nil {
			continue
		}
		for a := range schema.Root.Descendants() {
			if FlawOf(t, a) != "" {
				return a
			}
		}
	}
	return nil
}

func flawIf(holds bool, flaw Flaw) Flaw {
	if holds {
		return flaw
	}
	return ""
}

// FlagsFlaw checks the flags that say who sets an attribute.
func FlagsFlaw(a *schemaindex.Attribute) Flaw {
	switch {
	case a.Block:
		return ""
	case a.Required.IsTrue() && a.Computed.IsTrue():
		return RequiredAndComputed
	case a.Required.IsTrue() && a.Optional.IsTrue():
		return RequiredAndOptional
	}
	return flawIf(a.Required.IsFalse() && a.Optional.IsFalse() && a.Computed.IsFalse(), NoFlags)
}

// IdentityFlaw checks the flags of an attribute of an identity.
func IdentityFlaw(a *schemaindex.Attribute) Flaw {
	return flawIf(a.RequiredForImport.IsFalse() && a.OptionalForImport.IsFalse(), NoImportFlags)
}

// TypeFlaw checks the type of an attribute that is not nested.
func TypeFlaw(a *schemaindex.Attribute) Flaw {
	isDynamic := func(t *schemaindex.DataType) bool { return t.Kind == schemaindex.Dynamic }
	collectsDynamic := func(t *schemaindex.DataType) bool { return t.Kind.IsCollection() && HoldsType(t.Elem, isDynamic) }
	switch t := a.Type; {
	case t == nil || a.Nesting != schemaindex.NotNested:
		return ""
	case t.Missing && t.Custom == nil && t.Kind == schemaindex.Object:
		return NoAttributeTypes
	case t.Missing && t.Custom == nil:
		return NoElementType
	case HoldsType(t, isDynamic) && a.Holder(isPlainCollection) != nil, t.Custom == nil && HoldsType(t, collectsDynamic):
		return DynamicInCollection
	}
	return ""
}

// isPlainCollection leaves out collections with a CustomType, whose elements the framework does not check.
func isPlainCollection(a *schemaindex.Attribute) bool {
	return a.IsCollection() && a.Type != nil && !a.Field("CustomType").Span.IsValid()
}

// HoldsType reports whether a type or any within it passes a test.
func HoldsType(t *schemaindex.DataType, test func(*schemaindex.DataType) bool) bool {
	if t == nil {
		return false
	}
	inner := slices.Concat([]*schemaindex.DataType{t.Elem}, t.Elems, slices.Collect(maps.Values(t.Attrs)))
	return test(t) || slices.ContainsFunc(inner, func(t *schemaindex.DataType) bool { return HoldsType(t, test) })
}

// WriteOnlyFlaw checks where a write-only attribute stands, and what stands in one.
func WriteOnlyFlaw(kind schemaindex.Kind, a *schemaindex.Attribute) Flaw {
	switch {
	case a.WriteOnly.IsFalse():
		return flawIf(a.Parent.WriteOnly.IsTrue() && demandsWriteOnly(kind, a), OnlyParentWriteOnly)
	case !a.WriteOnly.IsTrue() || kind != schemaindex.Resource || a.Computed.IsTrue(): // one that is Computed fails in validation
		return ""
	case a.HoldingSet() != nil:
		return WriteOnlyInSet
	}
	parent := ComputedHolder(a)
	return flawIf(parent != nil && !parent.WriteOnly.IsTrue(), WriteOnlyInComputed)
}

// ComputedHolder returns the nearest Computed attribute above a, or nil.
func ComputedHolder(a *schemaindex.Attribute) *schemaindex.Attribute {
	return a.Holder(func(parent *schemaindex.Attribute) bool { return parent.Computed.IsTrue() })
}

// demandsWriteOnly reports whether the framework checks that the child of a write-only attribute is write-only too.
// In an action only a list or a map does so, for all that lies below it.
func demandsWriteOnly(kind schemaindex.Kind, child *schemaindex.Attribute) bool {
	checks := func(a *schemaindex.Attribute) bool { return a.WriteOnly.IsTrue() && a.IsCollection() }
	return kind != schemaindex.Action || child.Holder(checks) != nil
}

// DefaultLacksComputed reports whether an attribute has a default that it may not have.
func DefaultLacksComputed(a *schemaindex.Attribute) bool {
	return a.HasDefault.IsTrue() && a.Computed.IsFalse()
}

// DefaultLacksTypes reports whether an attribute's default is a zero collection or object.
func DefaultLacksTypes(a *schemaindex.Attribute) bool {
	t := typeOfDefault(a)
	return t != nil && t.Missing
}

// DefaultDifference returns how the type of an attribute's default differs from its own, or nil.
func DefaultDifference(a *schemaindex.Attribute) *schemaindex.Difference {
	if a.Type == nil || a.Type.Custom != nil {
		return nil
	}
	return schemaindex.Differ(typeOfDefault(a), a.Type, true)
}

// typeOfDefault returns the type of a static collection or object, or nil.
func typeOfDefault(a *schemaindex.Attribute) *schemaindex.DataType {
	if d := a.Default; d != nil && d.Is("StaticValue") && len(d.Args) == 1 {
		return d.Args[0].Type
	}
	return nil
}
