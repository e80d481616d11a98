package schemadiff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A value is an argument in a form that can be compared between versions. What is not known goes by its source.
type value struct {
	text  string
	known bool
}

// source returns code on one line.
func source(s workspace.Span) string { return strings.Join(strings.Fields(s.Text()), " ") }

// valueOf writes an argument as Terraform would. Its type, if there is one, tells a set from a list, and which
// members an object has.
func valueOf(arg schemaindex.Arg, t *schemaindex.DataType) value {
	if t == nil {
		t = &schemaindex.DataType{}
	}
	switch v := arg.Value.(type) {
	case nil:
		if arg.Call != nil {
			return value{text: signature(arg.Call)}
		} else if arg.Path != nil {
			return value{text: arg.Path.String()}
		}
		return value{text: source(arg.Span)}
	case []schemaindex.Arg:
		var items []value
		for _, item := range v {
			items = append(items, valueOf(item, t.Elem))
		}
		if t.Kind == schemaindex.Set {
			slices.SortFunc(items, func(a, b value) int { return strings.Compare(a.text, b.text) })
		}
		return join("[", items, "]")
	case map[string]schemaindex.Arg:
		var items []value
		for _, key := range slices.Sorted(maps.Keys(v)) {
			// A new attribute of an object joins its default as null, which changes nothing.
			_, member := t.Attrs[key]
			if _, null := v[key].Value.(schemaindex.Null); !null && (member || t.Open) || t.Kind != schemaindex.Object {
				item := valueOf(v[key], cmp.Or(t.Attrs[key], t.Elem))
				items = append(items, value{key + " = " + item.text, item.known})
			}
		}
		return join("{", items, "}")
	case schemaindex.Null:
		return value{"null", true}
	case string, schemaindex.Regexp:
		return value{fmt.Sprintf("%q", v), true}
	case float64:
		return value{number(v), true}
	default:
		return value{fmt.Sprint(v), true}
	}
}

func join(opening string, items []value, closing string) value {
	var texts []string
	known := true
	for _, item := range items {
		texts, known = append(texts, item.text), known && item.known
	}
	return value{opening + strings.Join(texts, ", ") + closing, known}
}

// callName leaves out the package, so that moving a helper is no change.
func callName(call *schemaindex.Call) string {
	if call.Name == "" {
		return source(call.Span.Or(call.Entry))
	}
	return call.Name
}

func signature(call *schemaindex.Call) string {
	if call.Name == "" {
		return callName(call)
	}
	var args []value
	for _, arg := range call.Args {
		args = append(args, valueOf(arg, nil))
	}
	return join(call.Name+"(", args, ")").text
}

// maxListed is how many values or attributes a message names.
const maxListed = 6

func listed(values []string) string {
	if more := len(values) - maxListed; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(values[:maxListed], ", "), more)
	}
	return strings.Join(values, ", ")
}

func listedArgs(args []schemaindex.Arg) string {
	var texts []string
	for _, arg := range args {
		texts = append(texts, valueOf(arg, nil).text)
	}
	return listed(texts)
}

func number(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }
