package wire_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/wire"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var update = flag.Bool("update", false, "rewrite the golden sections of the fixtures")

// newMarker begins a comment that holds an entry for the schema around it.
const newMarker = "//+ "

// TestFixtures wires up keys in the providers in testdata, which are fixtures of package testprovider. Each entry in a
// comment like `//+ "note": schema.StringAttribute{Optional: true},` is tried alone. The section "@note" has the lines that
// the action adds, each run after the line before it, and any errors and warnings that remain; or else the refusal.
func TestFixtures(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	var mustCompile []testprovider.Files
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			check(t, err)
			want := string(txtar.Format(archive))
			archive.Files = slices.DeleteFunc(archive.Files, func(f txtar.File) bool { return strings.HasPrefix(f.Name, "@") })
			x := load(t, string(txtar.Format(archive)))
			archive.Files = append(archive.Files, x.wireEach()...)
			mustCompile = append(mustCompile, x.results...)
			if got := txtar.Format(archive); *update {
				check(t, os.WriteFile(path, got, 0o644))
			} else if diff := cmp.Diff(want, string(got)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
	if len(mustCompile) == 0 {
		t.Fatal("nothing was wired up")
	}
	t.Run("results compile", func(t *testing.T) { testprovider.Build(t, mustCompile...) })
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type fixture struct {
	t        *testing.T
	files    testprovider.Files
	analyzer analysis.Analyzer
	checker  *workspace.TypeChecker
	base     *analysis.Report
	results  []testprovider.Files
}

func load(t *testing.T, source string) *fixture {
	x := &fixture{t: t, files: testprovider.Expand(t, source)}
	s, err := workspace.Load(t.Context(), x.files.Write(t), workspace.Options{})
	check(t, err)
	x.base, x.checker = x.analyze(s), s.NewTypeChecker()
	return x
}

func (x *fixture) analyze(s *workspace.Snapshot) *analysis.Report {
	r, err := x.analyzer.Analyze(x.t.Context(), s, analysis.Options{})
	check(x.t, err)
	return r
}

func (x *fixture) wireEach() (sections []txtar.File) {
	for _, name := range x.files.GoFiles() {
		offset := 0
		for line := range strings.Lines(x.files[name]) {
			if indent, entry, marked := strings.Cut(line, newMarker); marked {
				text := x.files[name][:offset] + indent + entry + x.files[name][offset+len(line):]
				sections = append(sections, txtar.File{Name: "@" + strings.Split(entry, `"`)[1], Data: []byte(x.wire(name, text, offset))})
			}
			offset += len(line)
		}
	}
	return sections
}

func (x *fixture) wire(name, text string, offset int) (outcome string) {
	path := filepath.Join(x.base.Snapshot.Root, filepath.FromSlash(name))
	s, result := x.base.Snapshot.Edit(path, text), maps.Clone(x.files)
	before := x.analyze(s)
	key, found := wire.At(before, s.File(path).Range(offset, offset))
	if !found {
		return "not offered\n"
	}
	files, err := key.Up(x.t.Context(), before, &x.analyzer, x.checker)
	if err != nil {
		return "refused: " + err.Error() + "\n"
	}
	result[name] = text
	for _, file := range files {
		relative, err := filepath.Rel(s.Root, file.Path)
		check(x.t, err)
		s, result[filepath.ToSlash(relative)] = s.Edit(file.Path, file.New), file.New
		outcome += x.addedLines(file.Old.Text, file.New)
	}
	x.results = append(x.results, result)
	for _, f := range analysis.NewFindings(x.base.Findings, x.analyze(s).Findings) {
		if f.Severity > hints.Hint {
			outcome += fmt.Sprintf("leaves %s: %s\n", f.Rule, f.Message)
		}
	}
	return outcome
}

// addedLines returns a diff with one line of context above each change, which ignores alignment and blank lines.
func (x *fixture) addedLines(before, after string) (added string) {
	squeezed := func(text string) (lines string) {
		for line := range strings.Lines(text) {
			if words := strings.Fields(line); len(words) > 0 {
				lines += strings.Join(words, " ") + "\n"
			}
		}
		return lines
	}
	before = squeezed(before)
	diff, err := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, squeezed(after)), 1)
	check(x.t, err)
	for _, hunk := range diff.Hunks {
		for i, line := range hunk.Lines {
			if line.Kind != udiff.Equal || i < len(hunk.Lines)-1 {
				added += map[udiff.OpKind]string{udiff.Equal: "  ", udiff.Insert: "+ ", udiff.Delete: "- "}[line.Kind] + line.Content
			}
		}
	}
	return added
}

// read returns a fixture without its golden sections.
func read(t *testing.T, name string) string {
	text, err := os.ReadFile("testdata/" + name + ".txtar")
	check(t, err)
	source, _, _ := strings.Cut(string(text), "-- @")
	return source
}

func TestOnlyNewKeysAreOffered(t *testing.T) {
	r := load(t, read(t, "literals")).base
	for _, typ := range r.Types {
		for attr := range typ.Attributes() {
			if _, found := wire.At(r, attr.Key); found {
				t.Errorf("it is offered for %s", attr.Path())
			}
		}
	}
}

func TestSiblingWithAMalformedTag(t *testing.T) {
	sections := load(t, strings.Replace(read(t, "prior"), `tfsdk:"note"`, `tfsdk:"no-te"`, 1)).wireEach()
	if got := string(sections[0].Data); !strings.Contains(got, "+ Name types.String") {
		t.Errorf("got:\n%s", got)
	}
}

func TestHalfTypedFunctionInAnotherFile(t *testing.T) {
	source := strings.Replace(read(t, "prior"), "-- internal/cloud", "-- internal/provider/draft.go --\npackage provider\n\nfunc draft() { if x }\n-- internal/cloud", 1)
	if got := string(load(t, source).wireEach()[0].Data); got != "refused: draft.go has a syntax error\n" {
		t.Errorf("got:\n%s", got)
	}
}

// A new client may break a sibling's line, and that is no reason to leave the attribute's out.
func TestFunctionWithATypeError(t *testing.T) {
	sections := load(t, strings.Replace(read(t, "prior"), "Project, Note,", "Project *string; Note,", 1)).wireEach()
	if got := string(sections[0].Data); !strings.Contains(got, "+ Name: plan.Name.ValueString(),") {
		t.Errorf("got:\n%s", got)
	}
}
