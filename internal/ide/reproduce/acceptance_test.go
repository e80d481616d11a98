package reproduce

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/trigger"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

const (
	thing = `"name": schema.StringAttribute{Required: true},` + "\n"
	step  = "resource \"example_thing\" \"example\" {\n  name = \"a\"\n}\n"
)

// examined returns the report on a module, and a finding with a trigger about its resource example_thing.
func examined(t *testing.T, files testprovider.Files) (*analysis.Report, *hints.Finding) {
	t.Helper()
	s, err := workspace.Load(t.Context(), files.Write(t), workspace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	r, err := new(analysis.Analyzer).Analyze(t.Context(), s, analysis.Options{SchemasOnly: true})
	if err != nil {
		t.Fatal(err)
	}
	f := &hints.Finding{
		Rule: "stale-computed", Severity: hints.Error, Message: "it is stale", Type: "example_thing",
		Trigger: &trigger.Trigger{Summary: "create it", Steps: []string{step}},
	}
	f.Span = r.Types[0].Decl
	return r, f
}

// Each archive is a provider with tests. Its comment has lines that start with + for what the new test must have,
// and with - for what it must not.
func TestTheTestStartsTheProviderAsItsOthersDo(t *testing.T) {
	t.Parallel()
	archives, _ := filepath.Glob("testdata/*.txtar")
	modules := make([]testprovider.Files, len(archives))
	passed := t.Run("write", func(t *testing.T) {
		for i, name := range archives {
			t.Run(filepath.Base(name), func(t *testing.T) {
				t.Parallel()
				modules[i] = withNewTest(t, name)
			})
		}
	})
	if len(archives) == 0 {
		t.Fatal("no archives")
	}
	if passed && !testing.Short() {
		testprovider.CompileTests(t, "acceptance", modules...)
	}
}

// withNewTest checks the test that is written for an archive, and returns the module with that test in it.
func withNewTest(t *testing.T, name string) testprovider.Files {
	archive, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	expectations := string(archive.Comment)
	archive.Comment = nil
	files := testprovider.Expand(t, string(txtar.Format(archive)))
	r, f := examined(t, files)
	test, err := AcceptanceTest(r, f, nil)
	if err != nil {
		t.Fatal(err)
	}
	text := strings.Join(strings.Fields(test.Text), " ") + " "
	for line := range strings.Lines(expectations) {
		sign, part, _ := strings.Cut(strings.TrimSpace(line), " ")
		if has := strings.Contains(text, part); sign == "+" && !has || sign == "-" && has {
			t.Errorf("want %s in\n%s", line, test.Text)
		}
	}
	relative, _ := filepath.Rel(r.Snapshot.Root, test.Path)
	files[filepath.ToSlash(relative)] = test.Text
	return files
}

func TestNothingIsOverwritten(t *testing.T) {
	t.Parallel()
	r, f := examined(t, testprovider.Expand(t, thing+`type thing struct{}

func NewThing() resource.Resource { return &thing{} }
-- internal/provider/moved_test.go --
package provider_test

func TestAccThing_StaleComputed_2() {}
`))
	path := func(number string) string {
		return filepath.Join(r.Snapshot.Root, "internal", "provider", "thing_stale_computed"+number+"_test.go")
	}
	if err := os.WriteFile(path(""), nil, 0o644); err != nil { // after the snapshot was taken
		t.Fatal(err)
	}
	test, err := AcceptanceTest(r, f, []string{path("_3")})
	if err != nil || test.Path != path("_4") || !strings.Contains(test.Text, "func TestAccThing_StaleComputed_4(") {
		t.Errorf("got %+v, %v", test, err)
	}
}

func TestTextFromTheSourceStaysText(t *testing.T) {
	t.Parallel()
	r, f := examined(t, testprovider.Expand(t, thing))
	f.Message, f.Trigger.Steps = "one\ntwo\x1b", []string{"name = \"`\""}
	test, err := AcceptanceTest(r, f, nil)
	if err != nil || !strings.Contains(test.Text, "error: one two  [") || !strings.Contains(test.Text, `"\nname = \"`+"`"+`\"\n"`) {
		t.Errorf("got %+v, %v", test, err)
	}
}

func TestWhatCanHaveNoTest(t *testing.T) {
	t.Parallel()
	r, f := examined(t, testprovider.Expand(t, thing+"-- main.go --\npackage main\n"))
	if _, err := AcceptanceTest(r, f, nil); err == nil || !strings.Contains(err.Error(), "neither provider factories nor a provider") {
		t.Errorf("without a provider: %v", err)
	}
	f.Trigger.State = "{}"
	if _, err := AcceptanceTest(r, f, nil); !errors.Is(err, ErrNeedsState) {
		t.Errorf("with a state: %v", err)
	}
}
