package lsp

import (
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

func TestWhatARenameLeavesIsListed(t *testing.T) {
	const thing, example, page = "internal/provider/thing.go", "examples/main.tf", "docs/thing.md"
	e := start(t, testprovider.Expand(t, `-- internal/provider/thing.go --
"keep_days": schema.Int64Attribute{Optional: true},
"unit": schema.StringAttribute{Optional: true, Description: "Of keep_days."},
-- examples/main.tf --
resource "example_thing" "a" {
  keep_days = 7
  unit      = "day"
}
-- docs/thing.md --
# example_thing

Set keep_days to keep it.
`).Write(t)).open(thing).open(example)
	e.diagnostics(thing)
	var change protocol.WorkspaceEdit
	e.call("textDocument/rename", e.at(e.locate(example, "keep_days"), object{"newName": "days"}), &change)
	e.eventually("the message", func() bool {
		e.mu.Lock()
		defer e.mu.Unlock()
		return len(e.messages) > 0
	})
	e.wantMessages("docs/thing.md:3, internal/provider/thing.go:")

	e.replace(thing, "package provider", "// The edits were declined, and this line has days in it.\npackage provider")
	if got := e.diagnostics(thing); len(got) > 0 {
		t.Fatalf("before the rename: %s", rawJSON(got))
	}
	change = protocol.WorkspaceEdit{}
	e.call("textDocument/rename", e.at(e.locate(thing, "keep_days"), object{"newName": "days"}), &change)
	e.apply(&change)
	if got := e.text(example); !strings.Contains(got, "\n  days = 7\n  unit = \"day\"\n") {
		t.Errorf("the example is now:\n%s", got)
	}
	e.awaitRules(thing, leftoverCode)
	e.awaitRules(page, leftoverCode)

	e.replace(thing, "package provider", "// A note moves with its line.\npackage provider")
	note := e.diagnostics(thing)
	if len(note) != 1 || note[0].Range != e.locate(thing, "keep_days").Range {
		t.Fatalf("after an edit above: %s", rawJSON(note))
	}
	e.replace(thing, "Of keep_days", "Of days")
	e.awaitRules(thing)
	e.awaitRules(page, leftoverCode)

	var actions []protocol.CodeAction
	e.call("textDocument/codeAction", &protocol.CodeActionParams{
		TextDocument: protocol.TextDocumentIdentifier{URI: e.uri(thing)},
		Context:      protocol.CodeActionContext{Diagnostics: note, Only: []protocol.CodeActionKind{fixAll}},
	}, &actions)
	if len(actions) != 0 {
		t.Fatalf("a save is offered %s", rawJSON(actions))
	}
	e.call("textDocument/codeAction", &protocol.CodeActionParams{
		TextDocument: protocol.TextDocumentIdentifier{URI: e.uri(page)}, Context: protocol.CodeActionContext{Diagnostics: note},
	}, &actions)
	if len(actions) != 1 {
		t.Fatalf("the actions are %s", rawJSON(actions))
	}
	var resolved protocol.CodeAction
	e.call("codeAction/resolve", &actions[0], &resolved)
	e.call("workspace/executeCommand", object{"command": resolved.Command.Command}, nil)
	e.awaitRules(page)
}

func TestARenameWarnsOfWhatStoredStatesLose(t *testing.T) {
	const thing = "internal/provider/thing.go"
	e := start(t, testprovider.Expand(t, `-- internal/provider/thing.go --
func (r *thing) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{Version: 1, Attributes: attributes()}
}

func attributes() map[string]schema.Attribute {
	return map[string]schema.Attribute{"keep_days": schema.Int64Attribute{Optional: true}}
}

func (r *thing) UpgradeState(context.Context) map[int64]resource.StateUpgrader {
	return map[int64]resource.StateUpgrader{0: {
		PriorSchema: &schema.Schema{Attributes: attributes()},
		StateUpgrader: func(_ context.Context, req resource.UpgradeStateRequest, resp *resource.UpgradeStateResponse) {
			resp.State.Raw = req.State.Raw
		},
	}}
}
`).Write(t)).open(thing)
	e.diagnostics(thing)
	var change protocol.WorkspaceEdit
	e.call("textDocument/rename", e.at(e.locate(thing, "keep_days"), object{"newName": "days"}), &change)
	e.apply(&change)
	e.awaitRules(thing, leftoverCode)
	if note := e.diagnostics(thing)[0]; note.Severity != protocol.DiagnosticSeverityWarning {
		t.Errorf("the note is %s", rawJSON(note))
	}
	e.eventually("the messages", func() bool {
		e.mu.Lock()
		defer e.mu.Unlock()
		return len(e.messages) > 1
	})
	e.wantMessages("stored states lose its value", "to check by hand")
}
