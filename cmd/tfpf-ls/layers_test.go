package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const modulePath = "github.com/tfpf-ls/tfpf-ls/"

// layers go from the top down. A package may import its own folder's packages and those of lower layers,
// but not its neighbours in a layer.
var layers = [][]string{
	{"cmd", "editors"},
	{"internal/lsp", "internal/cli"},
	{"internal/config", "internal/testprovider"},
	{"internal/hints"},
	{"internal/flow"},
	{"internal/schemaindex"},
	{"internal/workspace"},
}

// confined has the imports that only some folders may use.
var confined = map[string][]string{
	"go.lsp.dev":                 {"internal/lsp", "cmd"},
	"github.com/fatih/color":     {"internal/cli"},
	"github.com/mattn/go-isatty": {"internal/cli"},
	"github.com/spf13/cobra":     {"cmd"},
	"testing":                    {"internal/testprovider"},
}

func within(path, folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") }

func layerOf(pkg string) (layer int, folder string) {
	for i, folders := range layers {
		for _, folder := range folders {
			if within(pkg, folder) {
				return i, folder
			}
		}
	}
	return -1, ""
}

// violation says what is wrong with an import by one of the module's packages, or returns "".
func violation(pkg, importPath string) string {
	imported, ours := strings.CutPrefix(importPath, modulePath)
	if !ours {
		for prefix, folders := range confined {
			if within(importPath, prefix) && !slices.ContainsFunc(folders, func(f string) bool { return within(pkg, f) }) {
				return "it belongs in " + strings.Join(folders, " or ")
			}
		}
		return ""
	}
	from, home := layerOf(pkg)
	to, folder := layerOf(imported)
	switch {
	case home == folder:
	case folder == "internal/testprovider":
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
		if layer, _ := layerOf(pkg); layer < 0 {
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
		{"internal/hints/hover", "go.lsp.dev/protocol"},
		{"internal/cli", modulePath + "internal/lsp"},
		{"internal/cli", modulePath + "internal/testprovider"},
		{"internal/workspace", modulePath + "internal/schemaindex"},
		{"cmd/tfpf-ls", modulePath + "internal/hints/analysis"},
	} {
		if violation(pair[0], pair[1]) == "" {
			t.Errorf("%s may import %s", pair[0], pair[1])
		}
	}
}
