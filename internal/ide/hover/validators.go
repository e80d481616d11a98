package hover

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// self is what a hover calls the attribute that it is about.
const self = "this one"

// listWords has the words for the constraints that only list values or attributes, and what joins the list.
var listWords = map[schemaindex.ConstraintKind]struct{ format, conjunction string }{
	schemaindex.OneOf:          {"must be %s", "or"},
	schemaindex.NoneOf:         {"must not be %s", "or"},
	schemaindex.AlsoRequires:   {"if it is set, %s must be too", "and"},
	schemaindex.ConflictsWith:  {"cannot be set together with %s", "or"},
	schemaindex.AtLeastOneOf:   {"at least one must be set: %s", "or"},
	schemaindex.ExactlyOneOf:   {"exactly one must be set: %s", "or"},
	schemaindex.AtMostOneOf:    {"at most one may be set: %s", "or"},
	schemaindex.AllOrNoneOf:    {"all or none must be set: %s", "and"},
	schemaindex.AtLeastSum:     {"at least the sum of %s", "and"},
	schemaindex.AtMostSum:      {"at most the sum of %s", "and"},
	schemaindex.EqualToSum:     {"equal to the sum of %s", "and"},
	schemaindex.EqualToProduct: {"equal to the product of %s", "and"},
}

func validator(c *schemaindex.Call) string { return constraint(c.Constraint()) }

func constraint(c schemaindex.Constraint) string {
	switch c.Kind {
	case schemaindex.Opaque:
		if c.Call == nil {
			return "something undetermined"
		}
		return reference(c.Call) + knownArguments(c.Call)
	case schemaindex.Bounded:
		return bounds(c)
	case schemaindex.Matches:
		return "must match " + value(c.Values[0]) + quotation(c.Call, 1)
	case schemaindex.IsRequired:
		return "must be set"
	case schemaindex.NoNullElements:
		return "no null elements"
	case schemaindex.UniqueElements:
		return "no duplicate elements"
	case schemaindex.All:
		return nested(c, ", and ")
	case schemaindex.Any:
		return nested(c, ", or ")
	case schemaindex.EachKey:
		return "each key: " + nested(c, ", and ")
	case schemaindex.EachElement:
		return "each element: " + nested(c, ", and ")
	case schemaindex.PrefersWriteOnly:
		return preference(each(c.Paths, value))
	}
	return listed(c, argumentWords)
}

// listed words one of the constraints of listWords.
func listed(c schemaindex.Constraint, wordsOf func(*schemaindex.Call) []string) string {
	words := listWords[c.Kind]
	if (c.Kind == schemaindex.OneOf || c.Kind == schemaindex.NoneOf) && (c.Open || len(c.Values) > 1) && !slices.ContainsFunc(c.Values, isDetermined) {
		return fmt.Sprintf(words.format, "in the undetermined list"+located(c.Call.Span))
	}
	names := wordsOf(withoutOwner(c.Call))
	if !c.OfType && (c.Kind == schemaindex.AtLeastOneOf || c.Kind == schemaindex.ExactlyOneOf) {
		names = append([]string{self}, names...)
	}
	return fmt.Sprintf(words.format, cmp.Or(schemaindex.JoinedBy(names, words.conjunction), "nothing")) + when(c.IgnoreCase, ", in any case")
}

func bounds(c schemaindex.Constraint) string {
	unit := func(amount string) string {
		plural := when(amount != "1", "s")
		return [...]string{
			schemaindex.Magnitude:  "",
			schemaindex.Bytes:      " byte" + plural + " long",
			schemaindex.Characters: " character" + plural + " long",
			schemaindex.Size:       " element" + plural,
		}[c.Measure]
	}
	switch {
	case c.Most == nil:
		return "at least " + value(*c.Least) + unit(value(*c.Least))
	case c.Least == nil:
		return "at most " + value(*c.Most) + unit(value(*c.Most))
	}
	span := value(*c.Least) + " to " + value(*c.Most)
	return when(c.Measure == schemaindex.Magnitude, "from ") + span + unit(span)
}

func preference(attributes []string) string {
	switch len(attributes) {
	case 1:
		return "warns that the write-only " + attributes[0] + " is better"
	case 2:
		return "warns that the write-only " + attributes[1] + " is better than " + attributes[0]
	}
	return "warns that a write-only argument is better"
}

// withoutOwner leaves out a path to the validator's own attribute, as the library does.
func withoutOwner(c *schemaindex.Call) *schemaindex.Call {
	others := *c
	others.Args = slices.DeleteFunc(slices.Clone(c.Args), func(arg schemaindex.Arg) bool {
		return targetOf(arg) != nil && targetOf(arg) == arg.Path.Owner
	})
	return &others
}

// passesNull reports whether a constraint accepts a value that is null or unknown, whatever the other attributes hold.
func passesNull(c schemaindex.Constraint) bool {
	switch c.Kind {
	case schemaindex.Opaque, schemaindex.IsRequired, schemaindex.ExactlyOneOf, schemaindex.AtLeastOneOf:
		return false
	case schemaindex.All, schemaindex.Any:
		return allPassNull(c.Inner)
	}
	return !c.OfType
}

func allPassNull(constraints schemaindex.Constraints) bool {
	return !slices.ContainsFunc(constraints, func(c schemaindex.Constraint) bool { return !passesNull(c) })
}

func nested(c schemaindex.Constraint, separator string) string {
	if len(c.Inner) == 0 {
		return "anything"
	}
	words := each(c.Inner, constraint)
	for i, inner := range c.Inner {
		if inner.Call == nil && i < len(c.Call.Args) {
			words[i] = value(c.Call.Args[i])
		} else if len(c.Inner) > 1 && (inner.Kind == schemaindex.All || inner.Kind == schemaindex.Any) {
			words[i] = "(" + words[i] + ")"
		}
	}
	return clauses(words, separator)
}
