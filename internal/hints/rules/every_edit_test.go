package rules_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/suppress"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/generate"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/navigate"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/refactor"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// TestEveryEditKeepsTheTypes applies, one at a time, each edit that an editor could offer in the fixtures and the
// example, and puts the results through the check that --fix makes.
func TestEveryEditKeepsTheTypes(t *testing.T) {
	if testing.Short() {
		t.Skip("it checks the types of a thousand packages")
	}
	providers := map[string]testprovider.Files{"examples": testprovider.Read(t, "../../../examples")}
	paths, _ := filepath.Glob("testdata/*/*.txtar")
	for _, path := range paths {
		providers[path] = readFixture(t, path, filepath.Base(filepath.Dir(path))).files
	}
	b := newBench(t)
	var edited []testprovider.Files
	var names []string
	for name, files := range providers {
		report := b.analyze(t, files, "")
		for _, fix := range everyEdit(report) {
			edited, names = append(edited, applied(t, report, files, fix.Change)), append(names, name+": "+fix.Title)
		}
	}
	if len(edited) < len(providers) {
		t.Fatalf("only %d edits are offered in %d providers", len(edited), len(providers))
	}

	batch, folders := testprovider.Batch(edited...)
	// The fixtures' module does not require the library of acceptance tests, so no such test compiles there.
	maps.DeleteFunc(batch, func(name, text string) bool {
		return workspace.IsTest(name) && strings.Contains(text, "terraform-plugin-testing")
	})
	s, err := workspace.Load(t.Context(), batch.Write(t), workspace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var files []string
	for _, name := range batch.GoFiles() {
		files = append(files, filepath.Join(s.Root, filepath.FromSlash(name)))
	}
	broken, err := b.empty.NewTypeChecker().Added(t.Context(), s, files)
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range broken {
		folder, _, _ := strings.Cut(filepath.ToSlash(strings.TrimPrefix(e.Path, s.Root+string(filepath.Separator))), "/")
		t.Errorf("%s: %s", names[slices.Index(folders, folder)], e.Message)
	}
}

// everyEdit returns the fixes, suppressions, refactorings, generated code and renamings on offer.
func everyEdit(report *analysis.Report) []hints.Fix {
	var offers hints.Remedies
	for _, f := range report.Findings {
		offers.Fixes = append(offers.Fixes, f.Fixes...)
		offers.Add("Suppress "+f.Rule, hints.EditorOnly, suppress.Change(f))
	}
	for _, typ := range report.Types {
		places := []workspace.Span{typ.Decl}
		for attr := range typ.Attributes() {
			places = append(places, attr.Key)
		}
		for _, at := range places {
			if !at.File.Editable() {
				continue
			}
			offers.Fixes = append(offers.Fixes, refactor.At(report.Snapshot, "", report.Involving(at.File), at).Fixes...)
			offers.Fixes = append(offers.Fixes, generate.Actions(report, at.File, int(at.Start))...)
			if renaming, _ := navigate.Rename(report, at.File, int(at.Start)+1, "renamed"); renaming != nil {
				offers.Add(fmt.Sprint("Rename ", at.Text()), hints.EditorOnly, renaming.Change)
			}
		}
	}
	return offers.Fixes
}
