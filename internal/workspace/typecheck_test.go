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

// Only a dependency's declarations are read, and they must keep their types.
func TestTypesOfADependency(t *testing.T) {
	const user = "package user\n\nimport \"m/relay\"\n\n"
	dir := testprovider.Files{
		"go.mod":       "module m\n\ngo 1.22\n",
		"dot/dot.go":   "package dot\n\ntype Dotted struct{}\n",
		"old/old.go":   "package old\n\ntype Renamed struct{}\n",
		"odd/odd.go":   "package even\n\ntype Named struct{}\n",
		"even/even.go": "package idle\n\nfunc F() {}\n",
		"user/user.go": user + "var _ = relay.Counted\n",
		"relay/relay.go": `package relay

import (
	. "m/dot"
	"m/even"
	"m/odd"
	other "m/old"
)

var (
	Dot     Dotted
	Old     other.Renamed
	Odd     even.Named
	Counted = [...]int{1, 2}
	Table   = map[string]func(){"f": idle.F}
)
`,
	}.Write(t)
	s, err := workspace.Load(t.Context(), dir, workspace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	checker, path := s.NewTypeChecker(), filepath.Join(dir, "user", "user.go")
	for name, want := range map[string]string{
		"Dot": "dot.Dotted", "Old": "old.Renamed", "Odd": "even.Named", "Counted": "[2]int", "Table": "map[string]func()",
	} {
		added, err := checker.Added(t.Context(), s.Edit(path, user+"var _ bool = relay."+name+"\n"), []string{path})
		if err != nil || len(added) != 1 || !strings.Contains(added[0].Message, want) {
			t.Errorf("%s: got %q, %v", name, added, err)
		}
	}
}
