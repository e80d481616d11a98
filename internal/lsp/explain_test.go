package lsp

import (
	"slices"
	"strings"
	"testing"
)

func TestExplainCommand(t *testing.T) {
	e := connect(t, examples(t), nil).initialize(nil)
	ask := func(argument object) (page explainPage, err error) {
		err = e.try("workspace/executeCommand", object{"command": explainCommand, "arguments": []object{argument}}, &page)
		return page, err
	}
	firstPlace := func(argument object) uint32 {
		t.Helper()
		page, err := ask(argument)
		must(t, err)
		i := slices.IndexFunc(page.Lines, func(line explainLine) bool { return line.Location != nil })
		if i < 0 || page.Lines[i].Location.URI != e.uri(site) || !strings.Contains(page.Lines[i].Text, " "+site+":") {
			t.Fatalf("the page is %+v", page)
		}
		return page.Lines[i].Location.Range.Start.Line
	}
	output := e.text("error.txt")
	saved := firstPlace(object{"text": output})

	e.open(site).splice(site, 0, 0, "\n\n")
	if edited := firstPlace(object{"text": output, "textDocument": e.id(site)}); edited != saved+2 {
		t.Errorf("the cause is on line %d, and on line %d after two are added", saved, edited)
	}

	page, err := ask(object{"text": `{"@level": "info", "type": "planned_change", "change": {"resource": {"addr": "example_site.a\n\u001b"}, "action": "update"}}`})
	must(t, err)
	if slices.ContainsFunc(page.Lines, func(line explainLine) bool { return strings.ContainsAny(line.Text, "\n\x1b") }) {
		t.Errorf("control characters reach the editor: %+v", page)
	}

	for text, reason := range map[any]string{
		nil:                 "takes one argument",
		"It does not work.": "no error that explain knows",
		"other_site.url":    "other_site is not",
	} {
		if _, err := ask(object{"text": text}); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("for %v it says %v", text, err)
		}
	}
}
