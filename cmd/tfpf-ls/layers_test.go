package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const modulePath = "github.com/tfpf-ls/tfpf-ls/"

// layers go from the top down. A package may import those of lower layers, but not its neighbours in a layer.
var layers = [][]string{
	{"analyzer", "cmd/tfpf-ls", "cmd/tfpf-bench", "cmd/tfpf-trace", "editors/nvim"},
	{"internal/lsp", "internal/cli"},
	{"internal/config", "internal/testprovider", "internal/comparison"},
	{"internal/ide", "internal/ide/hover", "internal/ide/generate", "internal/ide/refactor", "internal/ide/reproduce", "internal/ide/version", "internal/ide/wire"},
	{"internal/ide/navigate"},
	{"internal/ide/explain"},
	{"internal/schemadiff"},
	{"internal/analysis"},
	{"internal/hints/rules"},
	{"internal/hints/fixes", "internal/hints/suppress"},
	{"internal/hints", "internal/upgrade"},
	{"internal/flow"},
	{"internal/flow/runner"},
	{"internal/extract"},
	{"internal/trigger"},
	{"internal/lifecycle"},
	{"internal/framework"},
	{"internal/edit", "internal/usage"},
	{"internal/syntax"},
	{"internal/schemaindex"},
	{"internal/interp"},
	{"internal/interp/cond", "internal/workspace/revision"},
	{"internal/workspace", "internal/tfoutput", "docs"},
}

// confined has the imports that only some folders may use.
var confined = map[string][]string{
	"go.lsp.dev":                 {"internal/lsp", "cmd"},
	"github.com/fatih/color":     {"internal/cli"},
	"github.com/mattn/go-isatty": {"internal/cli"},
	"github.com/spf13/cobra":     {"cmd"},
	"testing":                    {"internal/testprovider"},
}

// walled has the packages that a folder may not import, although they lie below it.
var walled = map[string][]string{
	"internal/hints/rules": {"go/ast", "go/token", "internal/syntax", "internal/edit", "internal/flow/runner", "internal/framework", "internal/interp"},
	"internal/hints/fixes": {"internal/flow/runner", "internal/framework", "internal/interp"},
	"internal/analysis":    {"internal/flow/runner"},
	"internal/ide":         {"internal/flow/runner", "internal/framework", "internal/interp"},
}

func within(path, folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") }

func layerOf(pkg string) int {
	return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, pkg) })
}

// violation says what is wrong with an import by one of the module's packages, or returns "".
func violation(pkg, importPath string) string {
	imported, ours := strings.CutPrefix(importPath, modulePath)
	for folder, hidden := range walled {
		if within(pkg, folder) && slices.ContainsFunc(hidden, func(h string) bool { return within(imported, h) }) {
			return "that knowledge comes through flow, and edits through fixes"
		}
	}
	if !ours {
		for prefix, folders := range confined {
			if within(importPath, prefix) && !slices.ContainsFunc(folders, func(f string) bool { return within(pkg, f) }) {
				return "it belongs in " + strings.Join(folders, " or ")
			}
		}
		return ""
	}
	from, to := layerOf(pkg), layerOf(imported)
	switch {
	case imported == "internal/testprovider":
		return "it is for tests"
	case to <= from:
		return "imports point down"
	case pkg == "cmd/tfpf-ls" && to > from+1:
		return "the command only calls a front end"
	}
	return ""
}

func TestImportsPointDown(t *testing.T) {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, modulePath+"...").Output()
	if err != nil || len(out) == 0 {
		t.Fatalf("go list: %v", err)
	}
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		pkg := strings.TrimPrefix(fields[0], modulePath)
		if layerOf(pkg) < 0 {
			t.Errorf("%s is in no layer", pkg)
			continue
		}
		for _, importPath := range fields[1:] {
			if why := violation(pkg, importPath); why != "" {
				t.Errorf("%s must not import %s: %s", pkg, importPath, why)
			}
		}
	}
}

func TestViolationsAreSeen(t *testing.T) {
	for _, pair := range [][2]string{
		{"internal/hints/rules", modulePath + "internal/cli"},
		{"internal/ide/hover", "go.lsp.dev/protocol"},
		{"internal/cli", modulePath + "internal/lsp"},
		{"internal/cli", modulePath + "internal/testprovider"},
		{"internal/hints/rules", "go/ast"},
		{"internal/hints/rules", modulePath + "internal/interp/cond"},
		{"internal/hints", modulePath + "internal/hints/rules"},
		{"internal/interp/cond", modulePath + "internal/interp"},
		{"internal/workspace", modulePath + "internal/schemaindex"},
		{"cmd/tfpf-ls", modulePath + "internal/analysis"},
	} {
		if violation(pair[0], pair[1]) == "" {
			t.Errorf("%s may import %s", pair[0], pair[1])
		}
	}
}
