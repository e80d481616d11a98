package lsp

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

const writeTest = "Write an acceptance test"

func TestAcceptanceTestAction(t *testing.T) {
	for client, capabilities := range map[string]string{
		"resolves lazily": richClient,
		"cannot resolve":  `{"workspace": {"workspaceEdit": {"resourceOperations": ["create"]}}, "textDocument": {"codeAction": {` + literals + `}}}`,
	} {
		t.Run(client, func(t *testing.T) {
			e := connect(t, examples(t), nil).initialize(object{"capabilities": protocol.LSPAny(capabilities)}).open(host)
			e.awaitRules(host, "unknown-after-apply")
			diagnostic := e.diagnostics(host)[0]
			if !strings.Contains(fmt.Sprint(diagnostic.Message), "\nIt happens ") {
				t.Errorf("the diagnostic says %s", diagnostic.Message)
			}
			for _, number := range []string{"", "_2"} {
				file := "internal/provider/server_unknown_after_apply" + number + "_test.go"
				edit := e.action(protocol.Location{URI: e.uri(host), Range: diagnostic.Range}, writeTest).Edit
				if _, created := e.editsOf(edit); !slices.Equal(created, []string{file}) {
					t.Fatalf("it creates %q, want %s", created, file)
				}
				e.apply(edit)
				if text := e.text(file); !strings.Contains(text, "func TestAccServer_UnknownAfterApply"+number+"(") || !strings.Contains(text, `resource "example_server"`) {
					t.Errorf("it writes\n%s", text)
				}
			}
		})
	}
}

func TestAcceptanceTestNeedsAClientThatCreatesFiles(t *testing.T) {
	for capabilities, want := range map[string][]string{
		`{"textDocument": {"codeAction": {` + literals + `}}}`:                          nil,
		`{"textDocument": {"codeAction": {` + literals + `, "disabledSupport": true}}}`: {errCannotCreate.Error()},
	} {
		e := connect(t, examples(t), nil).initialize(object{"capabilities": protocol.LSPAny(capabilities)}).open(host)
		e.awaitRules(host, "unknown-after-apply")
		var reasons []string
		for _, a := range e.actions(protocol.Location{URI: e.uri(host), Range: e.diagnostics(host)[0].Range}) {
			if strings.HasPrefix(a.Title, writeTest) {
				reasons = append(reasons, a.Disabled.Reason)
			}
		}
		if !slices.Equal(reasons, want) {
			t.Errorf("a client with %s is told %q", capabilities, reasons)
		}
	}
}
