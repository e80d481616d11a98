package schemaindex

import (
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"
)

// MustBeSet reports whether a configuration that has the attribute's parent must have the attribute too.
// The framework validates the children of a single block even when it is absent, so they can demand it.
func (a *Attribute) MustBeSet() bool {
	if a.Block && a.Nesting == SingleNested && slices.ContainsFunc(a.Children, (*Attribute).MustBeSet) {
		return true
	}
	return a.Required.IsTrue() || a.Constraints().Has(IsRequired)
}

// MayBeEmpty reports whether its validators accept an empty string or collection. It is False for other types.
func (a *Attribute) MayBeEmpty() Fact {
	switch {
	case a.IsCollection() || a.Type != nil && a.Type.Kind.IsCollection():
		return a.Constraints().Accepts([]Arg{})
	case a.Type == nil || a.Type.Kind == Dynamic:
		return Undetermined
	case a.Type.Kind == String:
		return a.Constraints().Accepts("")
	}
	return False
}

// AtMostOneElement reports whether its validators certainly refuse a second element.
func (a *Attribute) AtMostOneElement() bool {
	_, most := a.Constraints().Range(Size)
	return most <= 1
}

// HasOneValue reports whether its validators allow no more than one value, though that may be undetermined.
func (a *Attribute) HasOneValue() bool {
	constraints := a.Constraints()
	least, most := constraints.Range(Magnitude)
	return least == most || slices.ContainsFunc(constraints, func(c Constraint) bool {
		return c.Kind == OneOf && len(c.Values) == 1 && !c.Open && !c.IgnoreCase
	})
}

// Range returns inclusive limits that the measure of every accepted value is within. They may be infinite.
func (cs Constraints) Range(m Measure) (least, most float64) {
	least, most = math.Inf(-1), math.Inf(1)
	for _, c := range cs {
		from, to := c.rangeOf(m)
		least, most = max(least, from), min(most, to)
	}
	return least, most
}

func (c Constraint) rangeOf(m Measure) (least, most float64) {
	least, most = math.Inf(-1), math.Inf(1)
	switch {
	case c.Kind == Bounded && c.Measure == m:
		least, most, _ = c.Limits()
	case c.Kind == All:
		return c.Inner.Range(m)
	case c.Kind == Any && len(c.Inner) > 0:
		least, most = most, least
		for _, inner := range c.Inner {
			from, to := inner.rangeOf(m)
			least, most = min(least, from), max(most, to)
		}
	}
	return least, most
}

// Accepts reports whether a value passes all of the constraints.
func (cs Constraints) Accepts(value any) Fact {
	return every(cs, func(c Constraint) Fact { return c.Accepts(value) })
}

// Accepts reports whether a value, in the form of [Arg.Value], passes. It judges the value alone: a relation passes
// it, since the other attributes can be set to suit.
func (c Constraint) Accepts(value any) Fact {
	switch {
	case c.Kind == Opaque:
		return Undetermined
	case c.Kind == All:
		return c.Inner.Accepts(value)
	case c.Kind == Any && len(c.Inner) > 0:
		return some(c.Inner, func(inner Constraint) Fact { return inner.Accepts(value) })
	case c.Kind == Any || c.Kind == PrefersWriteOnly || c.Kind.IsRelation():
		return True
	case value == nil:
		return Undetermined
	case value == Null{}:
		return FactOf(c.Kind != IsRequired)
	}
	return c.acceptsKnown(value)
}

func (c Constraint) acceptsKnown(value any) Fact {
	elements, _ := ElementsOf(value)
	switch c.Kind {
	case IsRequired:
		return True
	case Bounded:
		n, measured := c.Measure.Of(value)
		least, most, determined := c.Limits()
		if outside := n < least || n > most; measured && (outside || determined) {
			return FactOf(!outside)
		}
	case OneOf:
		return c.lists(value)
	case NoneOf:
		return opposite(c.lists(value))
	case Matches:
		source, isRegexp := c.Values[0].Value.(Regexp)
		if text, isString := value.(string); isRegexp && isString {
			return source.matches(text)
		}
	case NoNullElements:
		return every(elements, func(e Arg) Fact { return Constraint{Kind: IsRequired}.Accepts(e.Value) })
	case UniqueElements:
		unique := True
		for i, e := range elements {
			unique = both(unique, opposite(Constraint{Values: elements[:i]}.lists(e.Value)))
		}
		return unique
	case EachElement:
		return every(elements, func(e Arg) Fact { return c.Inner.Accepts(e.Value) })
	case EachKey:
		entries, _ := value.(map[string]Arg)
		return every(slices.Collect(maps.Keys(entries)), func(key string) Fact { return c.Inner.Accepts(key) })
	}
	return Undetermined
}

// lists reports whether a value is among the constraint's.
func (c Constraint) lists(value any) Fact {
	found := some(c.Values, func(listed Arg) Fact { return sameScalar(listed.Value, value, c.IgnoreCase) })
	if c.Open && found.IsFalse() {
		return Undetermined
	}
	return found
}

func sameScalar(a, b any, ignoreCase bool) Fact {
	if a == nil || b == nil || !reflect.TypeOf(a).Comparable() || !reflect.TypeOf(b).Comparable() {
		return Undetermined
	}
	if x, isNumber := NumberOf(a); isNumber && reflect.TypeOf(a) != reflect.TypeOf(b) {
		y, isNumber := NumberOf(b)
		return FactOf(isNumber && x == y)
	}
	x, isString := a.(string)
	y, alsoString := b.(string)
	return FactOf(a == b || ignoreCase && isString && alsoString && strings.EqualFold(x, y))
}

// Of measures a value, if it is of a type that has the measure.
func (m Measure) Of(value any) (float64, bool) {
	text, isString := value.(string)
	switch m {
	case Bytes:
		return float64(len(text)), isString
	case Characters:
		return float64(utf8.RuneCountInString(text)), isString
	case Size:
		elements, isCollection := ElementsOf(value)
		return float64(len(elements)), isCollection
	}
	return NumberOf(value)
}

// NumberOf returns the Value of an Arg, if it is a number.
func NumberOf(value any) (float64, bool) {
	if n, ok := value.(int64); ok {
		return float64(n), true
	}
	n, ok := value.(float64)
	return n, ok
}

// ElementsOf returns the elements in the Value of an Arg, if it is a collection. A map's are in no order.
func ElementsOf(value any) ([]Arg, bool) {
	if entries, ok := value.(map[string]Arg); ok {
		return slices.Collect(maps.Values(entries)), true
	}
	elements, ok := value.([]Arg)
	return elements, ok
}

func opposite(f Fact) Fact { return [...]Fact{Undetermined: Undetermined, False: True, True: False}[f] }

func both(a, b Fact) Fact {
	if a.IsTrue() || b.IsFalse() {
		return b
	}
	return a
}

func every[T any](list []T, holds func(T) Fact) Fact {
	fact := True
	for _, item := range list {
		fact = both(fact, holds(item))
	}
	return fact
}

func some[T any](list []T, holds func(T) Fact) Fact {
	return opposite(every(list, func(item T) Fact { return opposite(holds(item)) }))
}
