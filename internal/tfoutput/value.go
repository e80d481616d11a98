package tfoutput

import (
	"go/ast"
	"go/parser"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"
)

const (
	unknownText   = "(known after apply)"
	sensitiveText = "(sensitive value)"

	// maxDepth keeps the cost of a value's Text, which each level repeats, in proportion to the input.
	maxDepth = 40
)

// A Value is a Terraform value as far as the output shows it.
type Value struct {
	Class    Class
	Text     string           // as HCL has it: `null`, `"a"`, `[1, 2]`; "" if it is Unshown
	Members  map[string]Value // of an object or map
	Elements []Value          // of a list, set or tuple
	IsMap    bool             // the Members are known to be a map's
}

// A Class is what matters most about a Value.
type Class uint8

// The classes of value.
const (
	Unshown Class = iota // the output does not have it
	Null                 // also an object that is "absent"
	Unknown
	Empty  // "", or a collection without elements
	Zero   // 0 or false
	Filled // any other value; its Text is "" if the output only says that it is "present" or "known"
)

var (
	null    = Value{Class: Null, Text: "null"}
	unknown = Value{Class: Unknown, Text: unknownText}
	present = Value{Class: Filled}
)

// literal reads a value that is written on one line, as in a plan.
func literal(text string) Value {
	switch text {
	case "null":
		return null
	case unknownText:
		return unknown
	case `""`, "[]", "{}":
		return Value{Class: Empty, Text: text}
	case "0", "false":
		return Value{Class: Zero, Text: text}
	}
	return Value{Class: Filled, Text: text}
}

func listOf(elements []Value) Value {
	texts := make([]string, len(elements))
	for i, element := range elements {
		texts[i] = element.Text
	}
	list := literal("[" + strings.Join(texts, ", ") + "]")
	list.Elements = elements
	return list
}

func objectOf(members map[string]Value, isMap bool) Value {
	var texts []string
	for _, name := range slices.Sorted(maps.Keys(members)) {
		key := name
		if isMap {
			key = strconv.Quote(name)
		}
		texts = append(texts, key+" = "+members[name].Text)
	}
	object := literal("{" + strings.Join(texts, ", ") + "}")
	object.Members, object.IsMap = members, isMap
	return object
}

// coreValue reads a value in one of core's errors: a word, a number, a string, or the Go expression that builds it with cty.
// What a person has cut short or redacted is a Filled value with that text.
func coreValue(text string) Value {
	switch text {
	case "absent":
		return null
	case "unknown":
		return unknown
	case "present", "known":
		return present
	}
	expr, err := parser.ParseExpr(text)
	if err != nil {
		return literal(text)
	}
	return ctyValue(expr, 0)
}

func ctyValue(expr ast.Expr, depth int) Value {
	var argument ast.Expr
	if call, ok := expr.(*ast.CallExpr); ok {
		expr = call.Fun
		if len(call.Args) > 0 {
			argument = call.Args[0]
		}
	}
	selector, ok := expr.(*ast.SelectorExpr)
	switch {
	case depth > maxDepth:
		return literal("...")
	case !ok:
		return literal(types.ExprString(expr))
	}
	switch selector.Sel.Name {
	case "NullVal", "NilVal":
		return null
	case "UnknownVal", "DynamicVal", "RefineNotNull", "NewValue":
		return unknown
	case "True", "False":
		return literal(strings.ToLower(selector.Sel.Name))
	case "ListValEmpty", "SetValEmpty", "EmptyTupleVal":
		return literal("[]")
	case "MapValEmpty", "EmptyObjectVal":
		return literal("{}")
	case "Mark", "WithMarks":
		return ctyValue(selector.X, depth+1)
	case "ListVal", "SetVal", "TupleVal":
		var elements []Value
		for _, element := range elementsOf(argument) {
			elements = append(elements, ctyValue(element, depth+1))
		}
		return listOf(elements)
	case "MapVal", "ObjectVal":
		members := map[string]Value{}
		for _, element := range elementsOf(argument) {
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				members[unquote(types.ExprString(pair.Key))] = ctyValue(pair.Value, depth+1)
			}
		}
		return objectOf(members, selector.Sel.Name == "MapVal")
	case "MustParseNumberVal":
		return literal(unquote(types.ExprString(argument)))
	}
	return literal(types.ExprString(argument))
}

func elementsOf(expr ast.Expr) []ast.Expr {
	if composite, ok := expr.(*ast.CompositeLit); ok {
		return composite.Elts
	}
	return nil
}

func unquote(text string) string {
	if unquoted, err := strconv.Unquote(text); err == nil {
		return unquoted
	}
	return text
}

// maxShown is the most characters of one value that a Problem's Says has.
const maxShown = 100

// brief returns the start of a long text.
func brief(text string) string {
	shown := 0
	for i := range text {
		if shown == maxShown {
			return text[:i] + "..."
		}
		shown++
	}
	return text
}

// briefPair shortens two long texts to the part in which they begin to differ.
func briefPair(a, b string) (string, string) {
	const context = 20
	first, second := []rune(a), []rune(b)
	same := 0
	for same < min(len(first), len(second)) && first[same] == second[same] {
		same++
	}
	if same <= maxShown-context {
		return brief(a), brief(b)
	}
	return "..." + brief(string(first[same-context:])), "..." + brief(string(second[same-context:]))
}
