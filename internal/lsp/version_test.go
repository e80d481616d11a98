package lsp

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

// released returns a provider whose port was a string in v1.0.0, and is a number now.
func released(t *testing.T) (root string) {
	root = testprovider.New(t, `"port": schema.StringAttribute{Required: true},`+"\n")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	for _, args := range []string{"init --quiet", "add --all", "-c user.name=test -c user.email=test@example.com commit --quiet -m Start", "tag v1.0.0"} {
		cmd := exec.Command(testprovider.Need(t, "git"), strings.Fields(args)...)
		cmd.Dir = root
		must(t, cmd.Run())
	}
	file := filepath.Join(root, testprovider.File)
	text, err := os.ReadFile(file)
	must(t, err)
	must(t, os.WriteFile(file, []byte(strings.Replace(string(text), "StringAttribute", "Int64Attribute", 1)), 0o644))
	return root
}

func TestNewSchemaVersion(t *testing.T) {
	e := start(t, released(t)).open(testprovider.File)
	schema := e.locate(testprovider.File, "Schema(")
	command := e.action(schema, "from the last release tag").Command
	var result versionResult
	e.call("workspace/executeCommand", object{"command": command.Command, "arguments": command.Arguments}, &result)
	e.apply(result.Edit)
	if text := e.text(testprovider.File); result.Revision != "v1.0.0" || result.Version != 1 || !strings.Contains(text, "strconv.ParseInt") {
		t.Errorf("the result is %+v, and the file\n%s", result, text)
	}

	err := e.try("workspace/executeCommand", object{"command": versionCommand, "arguments": []any{e.at(schema, object{"revision": "v2"})}}, nil)
	if err == nil || !strings.Contains(err.Error(), `unknown revision "v2"`) {
		t.Errorf("the error is %v", err)
	}
}

func TestNewSchemaVersionIsAppliedByTheServer(t *testing.T) {
	e := connect(t, released(t), nil).initialize(object{"capabilities": protocol.LSPAny(`{"workspace": {"applyEdit": true}}`)}).open(testprovider.File)
	var result versionResult
	e.call("workspace/executeCommand", object{"command": versionCommand, "arguments": []any{e.at(e.locate(testprovider.File, "Schema("), nil)}}, &result)
	e.wantMessages("example_thing is at version 1, with an upgrader for the states of v1.0.0")
	e.mu.Lock()
	defer e.mu.Unlock()
	if result.Edit != nil || e.calls["workspace/applyEdit"] != 1 {
		t.Errorf("the result is %+v after %v", result, e.calls)
	}
}

func TestListingNewVersionsRunsNoGit(t *testing.T) {
	root := released(t)
	trace := filepath.Join(t.TempDir(), "trace")
	t.Setenv("GIT_TRACE", trace)
	e := start(t, root).open(testprovider.File)
	e.action(e.locate(testprovider.File, "Schema("), "Start a new schema version from HEAD")
	if text, err := os.ReadFile(trace); err == nil {
		t.Errorf("git ran:\n%s", text)
	}
}
