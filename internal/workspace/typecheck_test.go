package workspace_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

func TestAddedTypeErrors(t *testing.T) {
	const model = "package model\n\ntype Model struct{ Used, Tested, Idle int }\n\nfunc F() int { return undeclared }\n"
	dir := testprovider.Files{
		"go.mod":              "module m\n\ngo 1.22\n",
		"model/model.go":      model,
		"model/model_test.go": "package model\n\nvar _ = Model{Tested: 1}\n",
		"model/tagged.go":     "//go:build beta\n\npackage model\n\nvar _ = F\n",
		"relay/relay.go":      "package relay\n\nimport \"m/model\"\n\nfunc Get() model.Model { return model.Model{} }\n",
		"user/user.go":        "package user\n\nimport (\n\"m/relay\"\n\"m/missing\"\n)\n\nvar _ = relay.Get().Used + missing.X\n",
	}.Write(t)
	s, err := workspace.Load(t.Context(), dir, workspace.Options{Tags: []string{"beta"}})
	if err != nil {
		t.Fatal(err)
	}
	checker, path := s.NewTypeChecker(), filepath.Join(dir, "model", "model.go")
	for name, c := range map[string]struct{ old, text, file, message string }{
		"an old error that moves": {old: ", Idle int }", text: " int }\n\n"},
		"a second one":            {"return undeclared", "return undeclared + undeclared", "model.go", "undefined: undeclared"},
		"in a test":               {"Tested, ", "", "model_test.go", "unknown field Tested"},
		"two packages away":       {"Used, ", "", "user.go", "no field or method Used"},
		"behind a build tag":      {"func F", "func G", "tagged.go", "undefined: F"},
		"an import cycle":         {"package model\n", "package model\n\nimport _ \"m/relay\"\n", "", "import cycle"},
	} {
		added, err := checker.Added(t.Context(), s.Edit(path, strings.Replace(model, c.old, c.text, 1)), []string{path})
		switch {
		case err != nil:
			t.Errorf("%s: %v", name, err)
		case c.message == "" && len(added) > 0,
			c.message != "" && (len(added) == 0 || !strings.HasSuffix(added[0].Path, c.file) || !strings.Contains(added[0].Message, c.message)):
			t.Errorf("%s: got %q", name, added)
		}
	}
}
