package tfoutput

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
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
	Action, Output  string                   // go test -json
}

type diagnostic struct {
	Severity, Summary, Detail, Address string
	Snippet                            struct{ Context, Code string }
}

var objectStart = regexp.MustCompile(`^\{\s*"`)

// expandJSON puts the text that Terraform would print in the place of each JSON document that it knows, and of the margin before it.
// Plans are returned apart.
func expandJSON(text string) (string, []resourcePlan) {
	var b strings.Builder
	var plans []resourcePlan
	for start := 0; ; {
		next := strings.IndexByte(text[start:], '{')
		if next < 0 {
			return b.String() + text, plans
		}
		start += next
		doc, size := decode(text[start:])
		if doc == nil {
			start += size
			continue
		}
		b.WriteString(text[:strings.LastIndexByte(text[:start], '\n')+1] + doc.text())
		plans = append(plans, doc.plans()...)
		text, start = strings.TrimLeft(text[start+size:], "\r\n"), 0
	}
}

// decode returns the document at the start of a text, or nil, and the number of bytes that need not be read again.
func decode(text string) (*document, int) {
	if !objectStart.MatchString(text) {
		return nil, 1
	}
	var d document
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	err := decoder.Decode(&d)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, max(int(syntax.Offset)-1, 1) // another document may start where this one breaks off
	}
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, len(text)
	case d.Level != "", d.Severity == "error" && d.Summary != "", d.Action == "output", d.Diagnostics != nil, d.ResourceChanges != nil:
		return &d, int(decoder.InputOffset())
	}
	return nil, max(int(decoder.InputOffset()), 1)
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
		plan := resourcePlan{address: rc.Address, action: updates, replacing: pathSet{}, sensitive: pathSet{}}
		plan.before, plan.after = jsonValue(c.Before, nil, 0), jsonValue(c.After, c.AfterUnknown, 0)
		plan.sensitive.addMarked(nil, c.BeforeSensitive)
		plan.sensitive.addMarked(nil, c.AfterSensitive)
		for _, path := range c.ReplacePaths {
			steps, _ := path.([]any)
			var names []string
			for _, step := range steps {
				if name, ok := step.(string); ok {
					names = append(names, name)
				}
			}
			plan.replacing.add(names)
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

// addMarked adds each place at which a tree of marks is true.
func (s pathSet) addMarked(names []string, marks any) {
	switch marks := marks.(type) {
	case bool:
		if marks {
			s.add(names)
		}
	case []any:
		for _, element := range marks {
			s.addMarked(names, element)
		}
	case map[string]any:
		for name, member := range marks {
			s.addMarked(append(names, name), member)
		}
	}
}
