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

	e.replace(thing, "Of ", "Of ") // the user has not accepted the edits yet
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
