package lsp

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/tfpf-ls/tfpf-ls/internal/hints/rules"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

const readingClient = `{"window": {"showDocument": {"support": true}},
	"textDocument": {"codeAction": {` + literals + `}, "publishDiagnostics": {"codeDescriptionSupport": true}}}`

func (e *editor) execute(c protocol.Command) error {
	return e.try("workspace/executeCommand", object{"command": c.Command, "arguments": c.Arguments}, nil)
}

func showing(rule any) protocol.Command {
	return protocol.Command{Command: ruleCommand, Arguments: []protocol.LSPAny{rawJSON(rule)}}
}

func wantPage(t *testing.T, path, rule string) {
	t.Helper()
	if text, err := os.ReadFile(path); err != nil || string(text) != rules.Named(rule).Page() {
		t.Errorf("%s is not the page of %s: %v\n%s", path, rule, err, text)
	}
}

func (e *editor) lastShown() string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.shown[len(e.shown)-1].FsPath()
}

func TestFindingLeadsToItsPage(t *testing.T) {
	e := connect(t, testprovider.New(t, faulty), nil).initialize(able(readingClient)).open(thing)
	linked := e.diagnostics(thing)[0].CodeDescription.Href.FsPath()
	wantPage(t, linked, flagsRule)
	if !exists(filepath.Join(filepath.Dir(linked), "../guesses.md")) {
		t.Error("the pages that rules link to are missing")
	}

	must(t, os.Remove(linked))
	must(t, e.execute(e.action(e.locate(thing, mistake), "Read about "+flagsRule).Command))
	wantPage(t, e.lastShown(), flagsRule)
	for _, rule := range rules.All() {
		must(t, e.execute(showing(rule.Name)))
		wantPage(t, e.lastShown(), rule.Name)
	}
	e.wantMessages()

	e.notify("exit", nil)
	_ = result(t, e.served)
	if exists(filepath.Dir(linked)) || exists(filepath.Dir(e.lastShown())) {
		t.Error("the pages outlive the server")
	}
}

func TestPageIsNamedToAClientThatOpensNoFiles(t *testing.T) {
	e := start(t, testprovider.New(t, faulty)).open(thing)
	if got := e.diagnostics(thing)[0].CodeDescription.Href; got != "" {
		t.Errorf("it is sent the link %s", got)
	}
	must(t, e.execute(showing(flagsRule)))
	e.wantMessages("the page of " + flagsRule + " is ")
	e.mu.Lock()
	defer e.mu.Unlock()
	_, path, _ := strings.Cut(e.messages[0], " is ")
	wantPage(t, path, flagsRule)
}

func TestPageThatCannotBeShown(t *testing.T) {
	e := connect(t, t.TempDir(), nil).initialize(able(readingClient))
	for _, variable := range []string{"TMPDIR", "TMP"} {
		t.Setenv(variable, e.path("missing"))
	}
	for rule, want := range map[any]string{
		"bad-pth": "did you mean bad-path?", "../cli": "unknown rule", 7: "the name of a rule", flagsRule: "`tfpf-ls rule invalid-flags` prints it",
	} {
		if err := e.execute(showing(rule)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("for %v, got %v", rule, err)
		}
	}
	must(t, os.Mkdir(e.path("missing"), 0o755))
	must(t, e.execute(showing(flagsRule)))
	e.call("shutdown", nil, nil)
}

// The VS Code extension turns the link into a command, and the editor sends that back with each request for actions.
func TestRewrittenLinkIsTakenBack(t *testing.T) {
	e := connect(t, testprovider.New(t, faulty), nil).initialize(able(readingClient)).open(thing)
	d := e.diagnostics(thing)[0]
	d.CodeDescription.Href = "command:tfpf-ls.showRule?%5B%22invalid-flags%22%5D"
	var actions []protocol.CodeAction
	e.call("textDocument/codeAction", object{"textDocument": e.id(thing), "range": d.Range, "context": object{"diagnostics": []any{rawJSON(&d)}}}, &actions)
	if len(actions) == 0 {
		t.Error("got no actions")
	}
}
