package schemaindex

import (
	"math"
	"path"
	"slices"
	"strings"
)

// A Constraint is what one validator demands of a configuration. This file is the only one that knows the names and
// the arguments of terraform-plugin-framework-validators.
type Constraint struct {
	Kind ConstraintKind
	Call *Call // nil when it stands for no one validator, such as the undetermined rest of a list

	Measure     Measure // what a Bounded limits
	Least, Most *Arg    // its inclusive limits, which may be undetermined; nil where it has none

	Values     []Arg // of OneOf and NoneOf; the Regexp of Matches
	IgnoreCase bool  // of OneOf and NoneOf
	Paths      []Arg // the attributes that a relation names
	OfType     bool  // it validates a whole configuration, so a relation has no attribute of its own
	Open       bool  // there may be more Values or Paths

	Inner Constraints // of All, Any, EachElement and EachKey
}

// Constraints must all hold.
type Constraints []Constraint

// A ConstraintKind is a kind of Constraint.
type ConstraintKind uint8

// The kinds. Those up to EachKey pass a value that is null or unknown.
const (
	Opaque ConstraintKind = iota // the provider's own validator, or one that is undetermined

	Bounded
	OneOf
	NoneOf
	Matches
	NoNullElements
	UniqueElements
	EachElement
	EachKey

	All
	Any
	IsRequired       // it is not null, as an absent block is
	PrefersWriteOnly // it only warns; the last of its Paths is the write-only attribute

	// The relations say which attributes may be set together.
	ConflictsWith // if this one is set, none of the others is
	AlsoRequires  // if this one is set, all of the others are
	ExactlyOneOf
	AtLeastOneOf
	AtMostOneOf
	AllOrNoneOf

	// These compare a number with others.
	AtLeastSum
	AtMostSum
	EqualToSum
	EqualToProduct
)

// IsRelation reports whether the kind says which attributes may be set together.
func (k ConstraintKind) IsRelation() bool { return ConflictsWith <= k && k <= AllOrNoneOf }

// A Measure is a number that is taken of a value.
type Measure uint8

// The measures.
const (
	Magnitude  Measure = iota // a number itself
	Bytes                     // of a string
	Characters                // of a string
	Size                      // of a collection
)

var constraintKinds = map[string]ConstraintKind{
	"OneOf": OneOf, "OneOfCaseInsensitive": OneOf, "Equals": OneOf,
	"NoneOf": NoneOf, "NoneOfCaseInsensitive": NoneOf,
	"RegexMatches": Matches, "NoNullValues": NoNullElements, "UniqueValues": UniqueElements, "KeysAre": EachKey,
	"All": All, "Any": Any, "AnyWithAllWarnings": Any,
	"IsRequired": IsRequired, "PreferWriteOnlyAttribute": PrefersWriteOnly,
	"ConflictsWith": ConflictsWith, "AlsoRequires": AlsoRequires, "ExactlyOneOf": ExactlyOneOf,
	"AtLeastOneOf": AtLeastOneOf, "Conflicting": AtMostOneOf, "RequiredTogether": AllOrNoneOf,
	"AtLeastSumOf": AtLeastSum, "AtMostSumOf": AtMostSum, "EqualToSumOf": EqualToSum, "EqualToProductOf": EqualToProduct,
}

// measures has what the name of a bound has before AtLeast, AtMost or Between.
var measures = map[string]Measure{"": Magnitude, "Length": Bytes, "UTF8Length": Characters, "Size": Size}

var typeValidatorPackages = []string{
	"resourcevalidator", "datasourcevalidator", "ephemeralvalidator", "actionvalidator", "listresourcevalidator", "providervalidator",
}

// Constraint decodes a validator.
func (c *Call) Constraint() Constraint {
	decoded := Constraint{Call: c}
	if c == nil || !c.IsFramework() {
		return decoded
	}
	decoded.Kind, decoded.OfType = constraintKinds[c.Name], slices.Contains(typeValidatorPackages, path.Base(c.Package))
	if strings.HasPrefix(c.Name, "Value") && strings.HasSuffix(c.Name, "sAre") {
		decoded.Kind = EachElement
	}
	switch decoded.Kind {
	case Opaque:
		decoded.decodeBounds()
	case OneOf, NoneOf:
		decoded.Values, decoded.Open, decoded.IgnoreCase = c.Args, c.Open, strings.HasSuffix(c.Name, "CaseInsensitive")
	case Matches:
		decoded.Values = []Arg{*c.argument(0)} // the next is only its message
	case All, Any, EachElement, EachKey:
		for _, arg := range c.Args {
			decoded.Inner = append(decoded.Inner, arg.Call.Constraint())
		}
		if c.Open {
			decoded.Inner = append(decoded.Inner, Constraint{})
		}
	default:
		decoded.Paths, decoded.Open = c.Args, c.Open
	}
	return decoded
}

// argument returns an undetermined one where the code lacks it.
func (c *Call) argument(index int) *Arg {
	if index < len(c.Args) {
		return &c.Args[index]
	}
	return &Arg{}
}

func (c *Constraint) decodeBounds() {
	call := c.Call
	for _, form := range [...]string{"AtLeast", "AtMost", "Between"} {
		prefix, hasForm := strings.CutSuffix(call.Name, form)
		measure, hasMeasure := measures[prefix]
		if !hasForm || !hasMeasure {
			continue
		}
		c.Kind, c.Measure = Bounded, measure
		switch form {
		case "AtLeast":
			c.Least = call.argument(0)
		case "AtMost":
			c.Most = call.argument(0)
		default:
			c.Least, c.Most = call.argument(0), call.argument(1)
		}
	}
}

// Limits returns the limits of a Bounded. One that is absent or undetermined is infinite.
func (c Constraint) Limits() (least, most float64, determined bool) {
	limit := func(arg *Arg, sign int) (float64, bool) {
		if arg != nil {
			if n, ok := NumberOf(arg.Value); ok {
				return n, true
			}
		}
		return math.Inf(sign), arg == nil
	}
	least, leastDetermined := limit(c.Least, -1)
	most, mostDetermined := limit(c.Most, +1)
	return least, most, leastDetermined && mostDetermined
}

// Members returns the attributes that a relation combines, each once, or nil when any is undetermined. The owner,
// whose validator it is, comes first. It is nil for a type's validator.
func (c Constraint) Members(owner *Attribute) (members []*Attribute) {
	if !c.Kind.IsRelation() || c.Open {
		return nil
	}
	if owner != nil {
		members = append(members, owner)
	}
	for _, arg := range c.Paths {
		if arg.Path == nil || arg.Path.Target == nil {
			return nil
		}
		if !slices.Contains(members, arg.Path.Target) {
			members = append(members, arg.Path.Target)
		}
	}
	return members
}

// Names reports whether the constraint, or one within it, has a path to an attribute.
func (c Constraint) Names(a *Attribute) bool {
	return slices.ContainsFunc(c.Paths, func(arg Arg) bool { return arg.Path != nil && arg.Path.Target == a }) ||
		slices.ContainsFunc(c.Inner, func(inner Constraint) bool { return inner.Names(a) })
}

// Constraints decodes a list of validators. The result has the members of an All in its place, and an Opaque for
// what the list may have besides.
func (cs Calls) Constraints() Constraints {
	list := slices.Grow(Constraints(nil), len(cs.List))
	for _, call := range cs.List {
		if c := call.Constraint(); c.Kind == All {
			list = append(list, c.Inner.Flat()...)
		} else {
			list = append(list, c)
		}
	}
	if cs.Open {
		list = append(list, Constraint{})
	}
	return list
}

// Flat returns the list with the members of each All in its place.
func (cs Constraints) Flat() (flat Constraints) {
	for _, c := range cs {
		if c.Kind == All {
			flat = append(flat, c.Inner.Flat()...)
		} else {
			flat = append(flat, c)
		}
	}
	return flat
}

// Has reports whether the list itself has a constraint of a kind.
func (cs Constraints) Has(kind ConstraintKind) bool {
	return slices.ContainsFunc(cs, func(c Constraint) bool { return c.Kind == kind })
}

// Constraints returns what an attribute's validators demand. Those of its NestedObject are in an EachElement.
func (a *Attribute) Constraints() Constraints {
	list := a.Validators.Constraints()
	if inner := a.ElementValidators.Constraints(); len(inner) > 0 {
		list = append(list, Constraint{Kind: EachElement, Inner: inner})
	}
	return list
}

// Constraints returns what a type's ConfigValidators demand.
func (t *Type) Constraints() Constraints {
	return Calls{List: t.ConfigValidators, Open: t.ConfigValidatorsOpen}.Constraints()
}
