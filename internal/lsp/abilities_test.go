package lsp

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

func TestOptionsGoOnlyToClientsThatTakeThem(t *testing.T) {
	for capabilities, want := range map[string]string{richClient: "{", `{}`: "true"} {
		var got struct{ Capabilities map[string]json.RawMessage }
		var raw protocol.LSPAny
		connect(t, t.TempDir(), nil).call("initialize", able(capabilities), &raw)
		must(t, json.Unmarshal(raw, &got))
		for _, feature := range []string{"renameProvider", "codeActionProvider"} {
			if offer := string(got.Capabilities[feature]); !strings.HasPrefix(offer, want) {
				t.Errorf("a client with %s gets %s: %s", capabilities, feature, offer)
			}
		}
	}
}

func TestHoverIsInTheClientsFormat(t *testing.T) {
	root := testprovider.New(t, sound)
	for formats, want := range map[string]protocol.MarkupKind{
		`["plaintext"]`:             protocol.MarkupKindPlainText,
		`["plaintext", "markdown"]`: protocol.MarkupKindPlainText,
		`["markdown", "plaintext"]`: protocol.MarkupKindMarkdown,
	} {
		e := connect(t, root, nil).initialize(able(`{"textDocument": {"hover": {"contentFormat": ` + formats + `}}}`)).open(thing)
		var h struct {
			Contents protocol.MarkupContent `json:"contents"`
		}
		e.call("textDocument/hover", e.at(e.locate(thing, `"name"`), nil), &h)
		got := h.Contents
		if got.Kind != want || !strings.Contains(got.Value, "example_thing.name") || strings.ContainsAny(got.Value, "`*") != (want == protocol.MarkupKindMarkdown) {
			t.Errorf("a client with %s gets %s:\n%s", formats, got.Kind, got.Value)
		}
	}
}

func TestCompletionIsPlainText(t *testing.T) {
	e := connect(t, testprovider.New(t, sound+`
func (r *thing) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	resource.ImportStatePassthroughID(ctx, path.Root("na"), req, resp)
}`), nil).initialize(able(`{}`)).open(thing)
	var items []protocol.CompletionItem
	e.call("textDocument/completion", e.at(e.locate(thing, `na")`), nil), &items)
	if len(items) != 1 || items[0].Documentation != protocol.String("é😀") || items[0].InsertTextFormat == protocol.InsertTextFormatSnippet {
		t.Errorf("got %s", rawJSON(items))
	}
}

// commands asks for code actions as a client without literals does.
func (e *editor) commands(l protocol.Location) (commands []protocol.Command) {
	e.t.Helper()
	e.call("textDocument/codeAction", object{"textDocument": object{"uri": l.URI}, "range": l.Range, "context": object{}}, &commands)
	return commands
}

func TestActionsAreCommandsWithoutLiterals(t *testing.T) {
	e := connect(t, testprovider.New(t, faulty), nil).initialize(able(`{"workspace": {"applyEdit": true}}`)).open(thing)
	commands := e.commands(e.locate(thing, mistake))
	if len(commands) < 3 || slices.ContainsFunc(commands, func(c protocol.Command) bool { return c.Command == "" }) {
		t.Fatalf("got %s", rawJSON(commands))
	}
	must(t, e.execute(commands[0]))
	e.mu.Lock()
	fix := e.edits[0]
	e.mu.Unlock()
	e.apply(fix)
	if got := e.diagnostics(thing); len(got) > 0 {
		t.Errorf("the fix leaves %s", rawJSON(got))
	}
	wantCode(t, e.execute(commands[0]), protocol.CodeContentModified)
}

func TestACommandReturnsTheEditThatItCannotApply(t *testing.T) {
	e := connect(t, testprovider.New(t, faulty), nil).initialize(able(`{}`)).open(thing)
	fix := e.commands(e.locate(thing, mistake))[0]
	if fix.Command != applyCommand {
		t.Fatalf("got %s", rawJSON(fix))
	}
	var result struct {
		Edit *protocol.WorkspaceEdit `json:"edit"`
	}
	e.call("workspace/executeCommand", object{"command": fix.Command, "arguments": fix.Arguments}, &result)
	e.apply(result.Edit)
	if got := e.diagnostics(thing); len(got) > 0 {
		t.Errorf("the fix leaves %s", rawJSON(got))
	}
	e.wantMessages("this client has no workspace/applyEdit")
}
