package hover

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/ide/navigate"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// attributeValidators has the words for terraform-plugin-framework-validators. {0} and {1} stand for an argument, {and}
// and {or} for a list of all, and {all} and {any} for nested validators.
var attributeValidators = map[string]string{
	"All":                      "{all}",
	"Any":                      "{any}",
	"AnyWithAllWarnings":       "{any}",
	"AlsoRequires":             "if it is set, {and} must be too",
	"AtLeastOneOf":             "at least one must be set: {it or}",
	"ConflictsWith":            "cannot be set together with {or}",
	"ExactlyOneOf":             "exactly one must be set: {it or}",
	"PreferWriteOnlyAttribute": "warns that the write-only {0} is better",

	"Equals":                "must be {0}",
	"OneOf":                 "must be {or}",
	"OneOfCaseInsensitive":  "must be {or}, in any case",
	"NoneOf":                "must not be {or}",
	"NoneOfCaseInsensitive": "must not be {or}, in any case",

	"AtLeast":          "at least {0}",
	"AtMost":           "at most {0}",
	"Between":          "from {0} to {1}",
	"AtLeastSumOf":     "at least the sum of {and}",
	"AtMostSumOf":      "at most the sum of {and}",
	"EqualToSumOf":     "equal to the sum of {and}",
	"EqualToProductOf": "equal to the product of {and}",

	"LengthAtLeast":     "at least {0} bytes long",
	"LengthAtMost":      "at most {0} bytes long",
	"LengthBetween":     "{0} to {1} bytes long",
	"UTF8LengthAtLeast": "at least {0} characters long",
	"UTF8LengthAtMost":  "at most {0} characters long",
	"UTF8LengthBetween": "{0} to {1} characters long",
	"RegexMatches":      "must match {0}{message}",

	"IsRequired":   "must be set",
	"NoNullValues": "no null elements",
	"UniqueValues": "no duplicate elements",
	"SizeAtLeast":  "at least {0} elements",
	"SizeAtMost":   "at most {0} elements",
	"SizeBetween":  "{0} to {1} elements",
	"KeysAre":      "each key: {all}",
	"ValuesAre":    "each element: {all}",
}

// typeValidators has the words for those that validate a whole resource, data source or the like, where they differ.
var typeValidators = map[string]string{
	"AtLeastOneOf":             "at least one must be set: {or}",
	"Conflicting":              "at most one may be set: {or}",
	"ExactlyOneOf":             "exactly one must be set: {or}",
	"RequiredTogether":         "all or none must be set: {and}",
	"PreferWriteOnlyAttribute": "warns that the write-only {1} is better than {0}",
}

var (
	typeValidatorPackage = regexp.MustCompile(`^(resource|datasource|ephemeral|action|listresource|provider)validator$`)
	valuesAre            = regexp.MustCompile(`^Value\w+Are$`)
	wordSlot             = regexp.MustCompile(`\{[^}]+\}`)
	singular             = regexp.MustCompile(`(at (?:least|most) 1 (?:byte|character|element))s`)
)

func validator(c *schemaindex.Call) string {
	words, ok := attributeValidators[valuesAre.ReplaceAllString(c.Name, "ValuesAre")]
	if other, differs := typeValidators[c.Name]; differs && typeValidatorPackage.MatchString(path.Base(c.Package)) {
		words, ok = other, true
	}
	if !ok || !c.IsFramework() {
		return reference(c) + knownArguments(c)
	}
	return singular.ReplaceAllString(wordSlot.ReplaceAllStringFunc(words, func(slot string) string { return fill(c, slot[1:len(slot)-1]) }), "$1")
}

func fill(c *schemaindex.Call, slot string) string {
	switch slot {
	case "and", "or":
		return arguments(c, slot)
	case "it or":
		return itOrOthers(c)
	case "all":
		return nested(c, ", and ")
	case "any":
		return nested(c, ", or ")
	case "message":
		return quotation(c, 1)
	}
	if index := int(slot[0] - '0'); index < len(c.Args) {
		return value(c.Args[index])
	}
	return "something undetermined"
}

// itOrOthers lists the attribute itself once, whether or not the validator names it.
func itOrOthers(c *schemaindex.Call) string {
	others := *c
	others.Args = slices.DeleteFunc(slices.Clone(c.Args), func(arg schemaindex.Arg) bool {
		return arg.Path != nil && arg.Path.Target != nil && arg.Path.Target == arg.Path.Owner
	})
	switch {
	case len(others.Args) == 0 && !c.Open:
		return "this one"
	case len(others.Args) == 1 && !c.Open:
		return "this one or " + arguments(&others, "or")
	}
	return "this one, " + arguments(&others, "or")
}

func nested(c *schemaindex.Call, separator string) string {
	words := each(c.Args, func(arg schemaindex.Arg) string {
		switch {
		case arg.Call == nil:
			return value(arg)
		case len(c.Args) > 1 && arg.Call.Is("All", "Any", "AnyWithAllWarnings"):
			return "(" + validator(arg.Call) + ")"
		}
		return validator(arg.Call)
	})
	if c.Open || len(words) == 0 {
		words = append(words, "something undetermined")
	}
	return strings.Join(words, separator)
}

// validatorsOf returns an attribute's own validators, and then those of its type that name it.
func validatorsOf(t navigate.Target) schemaindex.Calls {
	calls := t.Attribute.Validators
	for _, c := range t.Type.ConfigValidators {
		if names(c, t.Attribute) {
			calls.List = append(slices.Clip(calls.List), c)
		}
	}
	return calls
}

func names(c *schemaindex.Call, a *schemaindex.Attribute) bool {
	return slices.ContainsFunc(c.Args, func(arg schemaindex.Arg) bool {
		return arg.Path != nil && arg.Path.Target == a || arg.Call != nil && names(arg.Call, a)
	})
}
