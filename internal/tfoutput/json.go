package tfoutput

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

// A document has the fields that matter of every kind of JSON that is understood.
type document struct {
	Level      string      `json:"@level"` // a line of plan -json or apply -json
	Message    string      `json:"@message"`
	Type       string      `json:"type"`
	Diagnostic *diagnostic `json:"diagnostic"`
	Change     struct {
		Resource struct{ Addr string }
		Action   string
	} `json:"change"`

	diagnostic                               // one that was picked out of such a line
	Diagnostics     []diagnostic             `json:"diagnostics"`      // validate -json
	ResourceChanges []*tfjson.ResourceChange `json:"resource_changes"` // show -json
	Output          string                   `json:"Output"`           // go test -json
}

type diagnostic struct {
	Severity, Summary, Detail, Address string
	Snippet                            struct{ Context, Code string }
}

var objectStart = regexp.MustCompile(`\{\s*"`)

// expandJSON puts the text that Terraform would print in the place of each JSON document that it knows. Plans are returned apart.
func expandJSON(text string) (string, []resourcePlan) {
	var b strings.Builder
	var plans []resourcePlan
	for text != "" {
		line, _, _ := strings.Cut(text, "\n")
		start := strings.IndexByte(line, '{')
		var doc document
		size, ok := len(line), false
		if start >= 0 && objectStart.MatchString(text[start:min(start+len(line)+100, len(text))]) {
			size, ok = doc.decode(text[start:])
			size += start
		}
		if ok {
			b.WriteString(doc.text())
			plans = append(plans, doc.plans()...)
			text = text[size:]
			if rest, after, _ := strings.Cut(text[:min(len(text), 3)], "\n"); strings.TrimSpace(rest) == "" {
				text = text[min(len(text), 3)-len(after):]
			}
			continue
		}
		// Reading goes on at the line in which the JSON ended, which keeps the work in proportion to the text.
		size = min(max(strings.LastIndexByte(text[:size], '\n'), len(line))+1, len(text))
		b.WriteString(text[:size])
		text = text[size:]
	}
	return b.String(), plans
}

// decode returns how far it read, and whether that was a document that it knows.
func (d *document) decode(text string) (int, bool) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	err := decoder.Decode(d)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return min(int(syntax.Offset), len(text)), false
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return len(text), false
	}
	return int(decoder.InputOffset()), d.Level != "" || d.Severity != "" || d.Output != "" || d.Diagnostics != nil || d.ResourceChanges != nil
}

func (d *document) text() string {
	switch {
	case d.Diagnostic != nil:
		return d.Diagnostic.text()
	case d.Severity != "":
		return d.diagnostic.text()
	case d.Level != "":
		return d.Message + "\n"
	}
	texts := []string{d.Output}
	for _, each := range d.Diagnostics {
		texts = append(texts, each.text())
	}
	return strings.Join(texts, "")
}

func (d diagnostic) text() string {
	if d.Severity != "error" {
		return ""
	}
	with := ""
	if d.Address != "" {
		with = "with " + d.Address + ","
	}
	return fmt.Sprintf("\nError: %s\n\n%s\non its line, in %s:\n1: %s\n\n%s\n\n", d.Summary, with, d.Snippet.Context, d.Snippet.Code, d.Detail)
}

func (d *document) plans() []resourcePlan {
	if d.Type == "planned_change" && (d.Change.Action == "update" || d.Change.Action == "replace") {
		return []resourcePlan{{address: d.Change.Resource.Addr, action: updates}} // such a line does not say what changes
	}
	var plans []resourcePlan
	for _, rc := range d.ResourceChanges {
		if rc == nil || rc.Change == nil || !rc.Change.Actions.Update() && len(rc.Change.ReplacePaths) == 0 {
			continue
		}
		c := rc.Change
		plan := resourcePlan{address: rc.Address, action: updates, before: jsonValue(c.Before, nil, 0), after: jsonValue(c.After, c.AfterUnknown, 0)}
		plan.sensitive = slices.Concat(markedNames(c.BeforeSensitive), markedNames(c.AfterSensitive))
		for _, path := range c.ReplacePaths {
			steps, _ := path.([]any)
			var names []string
			for _, step := range steps {
				if name, ok := step.(string); ok {
					names = append(names, name)
				}
			}
			plan.replacing = append(plan.replacing, names)
		}
		plans = append(plans, plan)
	}
	return plans
}

// jsonValue reads a value, beside a tree of the same shape that is true where the value is unknown.
func jsonValue(value, unknowns any, depth int) Value {
	switch {
	case unknowns == true:
		return unknown
	case depth > maxDepth:
		return literal("...")
	}
	switch value := value.(type) {
	case nil:
		return null
	case string:
		return literal(strconv.Quote(value))
	case []any:
		marks, _ := unknowns.([]any)
		marks = append(marks, make([]any, len(value))...)
		elements := make([]Value, len(value))
		for i, element := range value {
			elements[i] = jsonValue(element, marks[i], depth+1)
		}
		return listOf(elements)
	case map[string]any:
		marks, _ := unknowns.(map[string]any)
		members := map[string]Value{}
		for name, mark := range marks {
			members[name] = jsonValue(nil, mark, depth+1)
		}
		for name, member := range value {
			members[name] = jsonValue(member, marks[name], depth+1)
		}
		return objectOf(members, false)
	}
	return literal(fmt.Sprint(value))
}

// markedNames returns the names on the way to each place at which a tree of marks is true.
func markedNames(marks any) [][]string {
	var found [][]string
	switch marks := marks.(type) {
	case bool:
		if marks {
			found = append(found, nil)
		}
	case []any:
		for _, element := range marks {
			found = append(found, markedNames(element)...)
		}
	case map[string]any:
		for name, member := range marks {
			for _, names := range markedNames(member) {
				found = append(found, append([]string{name}, names...))
			}
		}
	}
	return found
}
