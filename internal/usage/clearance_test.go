package usage_test

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"weak"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/usage"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

const (
	setsPort   = "resource \"example_thing\" \"a\" {\n  rule { port = 1 }\n}\n"
	setsNumber = "resource \"example_thing\" \"a\" {\n  rule { number = 1 }\n}\n"
)

// withFile edits a file, which is named from the module's root.
func withFile(s *workspace.Snapshot, name, text string) *workspace.Snapshot {
	return s.Edit(filepath.Join(s.Root, name), text)
}

// withPortRenamed edits the schema, so that it has "number" in the place of "port".
func withPortRenamed(s *workspace.Snapshot) *workspace.Snapshot {
	for _, p := range s.Packages() {
		for _, f := range p.Files {
			s = s.Edit(f.Path, strings.Replace(f.Text, `"port"`, `"number"`, 1))
		}
	}
	return s
}

// expectMistakes counts those of all companions.
func expectMistakes(t *testing.T, a *analysis.Analyzer, s *workspace.Snapshot, want int) {
	t.Helper()
	report, err := a.Analyze(t.Context(), s, analysis.Options{SchemasOnly: true})
	if err != nil {
		t.Fatal(err)
	}
	if got := len(usage.New(s, report.Types).Mistakes(s.Companions())); got != want {
		t.Errorf("there are %d mistakes, want %d", got, want)
	}
}

func TestAnEditToTheSchemaReachesEveryCopyOfAnExample(t *testing.T) {
	const copies = 40
	const test = `package p
import "github.com/hashicorp/terraform-plugin-testing/helper/resource"
var step%d = resource.TestStep{Config: %q}`
	a, s := new(analysis.Analyzer), load(t).Snapshot
	for i := range copies {
		s = withFile(s, fmt.Sprintf("examples/%d/main.tf", i), setsPort)
		s = withFile(s, fmt.Sprintf("docs/%d.md", i), "```hcl\n"+setsPort+"```\n")
		s = withFile(s, fmt.Sprintf("acceptance/a%d_test.go", i), fmt.Sprintf(test, i, setsPort))
	}
	expectMistakes(t, a, s, 0)
	expectMistakes(t, a, withPortRenamed(s), 3*copies)
	expectMistakes(t, a, s, 0)
}

func TestAnEditToANeighbourEndsAClearance(t *testing.T) {
	const versions = "terraform {\n  required_providers {\n    example = { version = %q }\n  }\n}\n"
	a, s := new(analysis.Analyzer), withFile(load(t).Snapshot, "examples/main.tf", setsNumber)
	expectMistakes(t, a, withFile(s, "examples/versions.tf", fmt.Sprintf(versions, "< 2")), 0)
	expectMistakes(t, a, withFile(s, "examples/versions.tf", fmt.Sprintf(versions, ">= 2")), 1)
}

// Each clearance holds its neighbours, so one that is outdated would hold their later versions too, edit after edit.
func TestAFileWithAMistakeKeepsNoOldNeighbours(t *testing.T) {
	s := withFile(load(t).Snapshot, "examples/main.tf", setsPort)
	s = withFile(s, "examples/other.tf", "# first")
	first := weak.Make(s.AnyFile(filepath.Join(s.Root, "examples/other.tf")))
	expectMistakes(t, new(analysis.Analyzer), s, 0)

	s = withFile(withPortRenamed(s), "examples/other.tf", "# second")
	expectMistakes(t, new(analysis.Analyzer), s, 1)
	runtime.GC()
	if first.Value() != nil {
		t.Error("the neighbour's first version is still kept")
	}
	runtime.KeepAlive(s)
}
