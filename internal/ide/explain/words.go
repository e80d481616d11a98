package explain

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// describeValue says where a value comes from. It may be that of something which holds the attribute.
func describeValue(v flow.Value, attr *schemaindex.Attribute, members ...string) string {
	name := nameOf(attr, members...)
	switch {
	case v.Attribute != attr || v.Undetermined():
		return name + " is filled in by code that could not be followed"
	case !v.IsOwn() && v.Input().Attribute == attr:
		return fmt.Sprintf("%s is copied from the %s", name, v.Input().Source)
	case !v.IsOwn():
		return fmt.Sprintf("%s is copied from %s", name, v.Input())
	case v.IsLeftOut():
		return name + " is left out, which makes it null"
	case v.AlwaysNull():
		return name + " is set to null"
	case v.AlwaysUnknown():
		return name + " is set to unknown"
	case v.Literal() != nil:
		return fmt.Sprintf("%s is set to %#v", name, v.Literal())
	case v.Kind().IsCollection() && v.AlwaysEmpty():
		return name + " is set to an empty " + v.Kind().Wire()
	case v.Origin().HasClock():
		return name + " is made from the time or from a random value"
	case v.IsFromAPI():
		return name + " is set from " + describeReply(v)
	}
	return name + " is given a value that the provider works out"
}

func describeReply(v flow.Value) string {
	var fields []string
	for _, field := range v.ReadFrom() {
		fields = appendNew(fields, field.Name)
	}
	if len(fields) == 0 || len(fields) > 3 {
		return "the reply"
	}
	return "the reply's " + schemaindex.Joined(fields)
}

// nameOf quotes the path of an attribute, or of a member of its type.
func nameOf(attr *schemaindex.Attribute, members ...string) string {
	switch {
	case attr == nil:
		return "a value"
	case attr.IsRoot() && len(members) == 0:
		return "the whole object"
	}
	return strconv.Quote(strings.Trim(attr.Path()+"."+strings.Join(members, "."), "."))
}

// someOf writes the first few of some alternatives.
func someOf(words []string) string {
	const most = 5
	if len(words) > most {
		return fmt.Sprintf("%s or %d more", strings.Join(words[:most-1], ", "), len(words)-most+1)
	}
	return strings.Join(words, " or ")
}

// appendNew appends the words that a list does not have yet.
func appendNew(list []string, words ...string) []string {
	for _, word := range words {
		if !slices.Contains(list, word) {
			list = append(list, word)
		}
	}
	return list
}
