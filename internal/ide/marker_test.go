package ide_test

import (
	"flag"
	"go/ast"
	"go/parser"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var update = flag.Bool("update", false, "rewrite the golden sections of the marker tests")

// caret marks the cursor in a marker's text.
const caret = "‸"

// TestMarkers runs the editor features on the providers in testdata, which are fixtures of package testprovider.
//
// A comment like `//@ hover("name", "required"); def("name", key)` holds markers; on a line of its own it speaks of the
// code above. The first argument is text on that line, with the cursor at its start or at a caret. An argument such as
// "@page" names a golden section of the archive. The verbs are the methods in features_test.go.
func TestMarkers(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no fixtures")
	}
	var mustCompile []testprovider.Files
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			x := loadFixture(t, path)
			for _, m := range x.markers {
				m.run()
			}
			x.checkSymbols()
			x.checkInlayHints()
			mustCompile = append(mustCompile, x.results...)
			if *update {
				check(t, os.WriteFile(path, txtar.Format(x.archive), 0o644))
			}
		})
	}
	if len(mustCompile) > 0 {
		t.Run("edited providers compile", func(t *testing.T) { testprovider.Build(t, mustCompile...) })
	}
}

type fixture struct {
	t        *testing.T
	archive  *txtar.Archive
	files    testprovider.Files
	analyzer analysis.Analyzer
	report   *analysis.Report
	markers  []*marker
	results  []testprovider.Files // the provider after an edit
}

type marker struct {
	*fixture
	verb string
	args []string
	name string // of the file
	line int
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func loadFixture(t *testing.T, path string) *fixture {
	archive, err := txtar.ParseFile(path)
	check(t, err)
	source := *archive
	source.Files = slices.DeleteFunc(slices.Clone(archive.Files), func(f txtar.File) bool { return strings.HasPrefix(f.Name, "@") })
	x := &fixture{t: t, archive: archive, files: testprovider.Expand(t, string(txtar.Format(&source)))}
	for _, name := range x.sources() {
		x.files[name] = x.takeMarkers(name)
	}
	if len(x.markers) == 0 {
		t.Fatal("no markers")
	}
	s, err := workspace.Load(t.Context(), x.files.Write(t), workspace.Options{})
	check(t, err)
	x.report = x.analyze(s)
	return x
}

// sources returns the names of the files that may have markers.
func (x *fixture) sources() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(x.files)), func(name string) bool {
		return filepath.Ext(name) != ".go" && !workspace.IsCompanion(name)
	})
}

func (x *fixture) analyze(s *workspace.Snapshot) *analysis.Report {
	r, err := x.analyzer.Analyze(x.t.Context(), s, analysis.Options{})
	check(x.t, err)
	return r
}

// takeMarkers returns a file's text without its markers.
func (x *fixture) takeMarkers(name string) string {
	var lines []string
	for line := range strings.SplitSeq(x.files[name], "\n") {
		code, calls, marked := strings.Cut(strings.Replace(line, "// @ ", "//@ ", 1), "//@ ")
		code = strings.TrimRight(code, " \t")
		if code != "" || !marked {
			lines = append(lines, code)
		}
		block, err := parser.ParseExpr("func() {" + calls + "}")
		if err != nil {
			x.t.Fatalf("%s: %v", line, err)
		}
		for _, statement := range block.(*ast.FuncLit).Body.List {
			call := statement.(*ast.ExprStmt).X.(*ast.CallExpr)
			m := &marker{fixture: x, verb: wordOf(call.Fun), name: name, line: len(lines)}
			for _, arg := range call.Args {
				m.args = append(m.args, wordOf(arg))
			}
			x.markers = append(x.markers, m)
		}
	}
	return strings.Join(lines, "\n")
}

func wordOf(e ast.Expr) string {
	if id, ok := e.(*ast.Ident); ok {
		return id.Name
	}
	word, _ := strconv.Unquote(e.(*ast.BasicLit).Value)
	return word
}

func (m *marker) file() *workspace.File {
	return m.report.Snapshot.AnyFile(filepath.Join(m.report.Snapshot.Root, m.name))
}

// span returns the text that the first argument quotes, from its caret if it has one.
func (m *marker) span() workspace.Span {
	line, text := m.file().Line(m.line), strings.Replace(m.args[0], caret, "", 1)
	i := strings.Index(line.Text(), text)
	if i < 0 {
		m.t.Fatalf("%q is not in the line %q", text, line.Text())
	}
	return m.file().Range(int(line.Start)+i+max(strings.Index(m.args[0], caret), 0), int(line.Start)+i+len(text))
}

// cursor returns the arguments that every feature takes.
func (m *marker) cursor() (*analysis.Report, *workspace.File, int) {
	return m.report, m.file(), int(m.span().Start)
}

func (m *marker) errorf(format string, args ...any) {
	m.t.Helper()
	m.t.Errorf("%s%q at %q in %s: "+format, append([]any{m.verb, m.args, strings.TrimSpace(m.file().Line(m.line).Text()), m.name}, args...)...)
}

func (m *marker) equal(what string, want, got []string) {
	m.t.Helper()
	if !slices.Equal(want, got) {
		m.errorf("%s (-want +got):\n%s", what, cmp.Diff(want, got))
	}
}

// expect compares text with golden sections, words that it must have, and words after "!" that it must not.
func (m *marker) expect(got string, wants ...string) {
	m.t.Helper()
	for _, want := range wants {
		if absent, negated := strings.CutPrefix(want, "!"); strings.HasPrefix(want, "@") {
			m.equal(want, strings.Split(m.golden(want, got), "\n"), strings.Split(got, "\n"))
		} else if strings.Contains(got, absent) == negated {
			m.errorf("want %q in:\n%s", want, got)
		}
	}
}

func (x *fixture) golden(name, got string) string {
	i := slices.IndexFunc(x.archive.Files, func(f txtar.File) bool { return f.Name == name })
	if i < 0 {
		i, x.archive.Files = len(x.archive.Files), append(x.archive.Files, txtar.File{Name: name})
	}
	if *update {
		x.archive.Files[i].Data = []byte(got)
	}
	return string(x.archive.Files[i].Data)
}

// apply makes a change, which must bring no new finding and must compile, and returns the lines that it adds.
func (m *marker) apply(change *edit.Change) (after *analysis.Report, added string) {
	s, result := m.report.Snapshot, testprovider.Files{}
	changes, err := change.RenderIn(s)
	check(m.t, err)
	for name, text := range m.files {
		result[name] = text
	}
	for _, c := range changes {
		name, err := filepath.Rel(s.Root, c.Path)
		check(m.t, err)
		s, result[filepath.ToSlash(name)], added = s.Edit(c.Path, c.New), c.New, added+addedLines(c.Old.Text, c.New)
	}
	m.results = append(m.results, result)
	after = m.analyze(s)
	before := map[string]int{}
	for _, f := range m.report.Findings {
		before[f.Rule]++
	}
	for _, f := range after.Findings {
		before[f.Rule]--
		if before[f.Rule] < 0 {
			m.errorf("new finding: %s: %s", f.Rule, f.Message)
		}
	}
	return after, added
}

// addedLines returns the lines of after that remain once those of before are matched, ignoring alignment and blank lines.
func addedLines(before, after string) (added string) {
	words := func(line string) string { return strings.Join(strings.Fields(line), " ") }
	old := slices.DeleteFunc(strings.Split(before, "\n"), func(line string) bool { return words(line) == "" })
	for line := range strings.Lines(after) {
		if len(old) > 0 && words(line) == words(old[0]) {
			old = old[1:]
		} else if words(line) != "" {
			added += line
		}
	}
	return added
}
