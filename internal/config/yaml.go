package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// document returns the content of the file's one document, which is null when there is none.
func document(data []byte) (*yaml.Node, *Error) {
	top := &yaml.Node{}
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var doc yaml.Node
		switch err := decoder.Decode(&doc); {
		case errors.Is(err, io.EOF):
			return top, nil
		case err != nil:
			return nil, advise(syntaxError(err), data)
		case isNull(doc.Content[0]):
		case !isNull(top):
			return nil, errorAt(&doc, "a second YAML document starts here; remove the --- line")
		default:
			top = doc.Content[0]
		}
	}
}

var linePrefix = regexp.MustCompile(`line (\d+): (.*)`)

// syntaxError takes the line out of the parser's message, which leaves out the first line's number.
func syntaxError(err error) *Error {
	line, message := 1, strings.TrimPrefix(err.Error(), "yaml: ")
	if m := linePrefix.FindStringSubmatch(message); m != nil {
		line, _ = strconv.Atoi(m[1])
		message = m[2]
	}
	return &Error{Line: max(line, 1), Message: "not valid YAML: " + strings.Join(strings.Fields(message), " ")}
}

// slips are common causes of syntax errors, which the parser's messages do not name.
var slips = []struct {
	pattern *regexp.Regexp
	advice  string
}{
	{regexp.MustCompile(`^ *\t`), "indent with spaces, not tabs"},
	{regexp.MustCompile(`[-:,[]\s*\*[*./_]`), "put a pattern that starts with * in quotes"},
	{regexp.MustCompile(`^[^#]*\x{A0}`), "replace the no-break space with a plain one"},
}

// advise names the slip behind a syntax error, which the parser may notice a line late.
func advise(err *Error, data []byte) *Error {
	lines := bytes.Split(data, []byte("\n"))
	for line := min(err.Line, len(lines)); line >= max(err.Line-1, 1); line-- {
		for _, slip := range slips {
			if slip.pattern.Match(lines[line-1]) {
				return &Error{Line: line, Message: err.Message + "; " + slip.advice}
			}
		}
	}
	return err
}

// eachEntry visits a mapping in the order of its lines, with aliases and merge keys resolved.
func eachEntry(n *yaml.Node, what string, visit func(key, value *yaml.Node) *Error) *Error {
	if isNull(n) {
		return nil
	}
	if n.Kind != yaml.MappingNode {
		return errorAt(n, "%s must hold `key: value` lines, not %s", what, describe(n))
	}
	var values map[string]yaml.Node
	if err := n.Decode(&values); err != nil {
		return syntaxError(err)
	}
	lines := map[string]int{}
	for name, value := range values {
		lines[name] = value.Line
	}
	for pair := range slices.Chunk(n.Content, 2) {
		lines[pair[0].Value] = pair[0].Line
	}
	byLine := func(a, b string) int { return cmp.Or(lines[a]-lines[b], strings.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(values), byLine) {
		if err := visit(&yaml.Node{Value: name, Line: lines[name]}, resolve(new(values[name]))); err != nil {
			return err
		}
	}
	return nil
}

// eachItem visits a list of strings. One string stands for a list of one.
func eachItem(n *yaml.Node, what string, visit func(item *yaml.Node) *Error) *Error {
	items := []*yaml.Node{n}
	if n.Kind == yaml.SequenceNode {
		items = n.Content
	}
	for _, item := range items {
		item = resolve(item)
		if isNull(item) {
			continue
		}
		if item.Kind != yaml.ScalarNode {
			return errorAt(item, "%s must be a list of strings, but has %s", what, describe(item))
		}
		if err := visit(item); err != nil {
			return err
		}
	}
	return nil
}

// resolve follows an alias, and drops the line break that ends a block scalar.
func resolve(n *yaml.Node) *yaml.Node {
	resolved := *cmp.Or(n.Alias, n)
	resolved.Value = strings.TrimSpace(resolved.Value)
	return &resolved
}

func isNull(n *yaml.Node) bool { return n.ShortTag() == "!!null" }

func describe(n *yaml.Node) string {
	switch {
	case n.Kind == yaml.MappingNode:
		return "a mapping"
	case n.Kind == yaml.SequenceNode:
		return "a list"
	case isNull(n):
		return "missing"
	}
	return strconv.Quote(n.Value)
}

func errorAt(n *yaml.Node, format string, args ...any) *Error {
	return &Error{Line: max(n.Line, 1), Message: fmt.Sprintf(format, args...)}
}
