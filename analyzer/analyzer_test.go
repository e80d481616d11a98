package analyzer_test

import (
	"fmt"
	"go/format"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/tfpf-ls/tfpf-ls/analyzer"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

// A result is what a standard driver gets for the packages below internal.
type result struct {
	fset        *token.FileSet
	diagnostics []analysis.Diagnostic
	err         error
}

func analyze(t *testing.T, dir string) (r result) {
	t.Helper()
	r.fset = token.NewFileSet()
	pkgs, err := packages.Load(&packages.Config{Mode: packages.LoadSyntax, Dir: dir, Fset: r.fset}, "./internal/...")
	if err != nil {
		t.Fatal(err)
	}
	graph, err := checker.Analyze([]*analysis.Analyzer{analyzer.Analyzer}, pkgs, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, action := range graph.Roots {
		r.diagnostics = append(r.diagnostics, action.Diagnostics...)
		if action.Err != nil {
			r.err = action.Err
		}
	}
	return r
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// code returns the name of a file, and its text between two positions.
func (r result) code(t *testing.T, pos, end token.Pos) string {
	t.Helper()
	file := r.fset.File(pos)
	return filepath.Base(file.Name()) + " " + read(t, file.Name())[file.Offset(pos):file.Offset(end)]
}

// want compares the rule, the place and the number of fixes of each diagnostic.
func (r result) want(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	for _, d := range r.diagnostics {
		got = append(got, fmt.Sprintf("%s at %s, %d", d.Category, r.code(t, d.Pos, d.End), len(d.SuggestedFixes)))
	}
	if diff := cmp.Diff(want, got); diff != "" || r.err != nil {
		t.Fatalf("error %v; diagnostics (-want +got):\n%s", r.err, diff)
	}
}

// fixed returns the provider's file as a driver leaves it, which applies all the fixes at once.
func (r result) fixed(t *testing.T, dir string) string {
	t.Helper()
	var edits []udiff.Edit
	for _, d := range r.diagnostics {
		for _, fix := range d.SuggestedFixes {
			for _, e := range fix.TextEdits {
				file := r.fset.File(e.Pos)
				if edit := (udiff.Edit{Start: file.Offset(e.Pos), End: file.Offset(e.End), New: string(e.NewText)}); !slices.Contains(edits, edit) {
					edits = append(edits, edit)
				}
			}
		}
	}
	text, err := udiff.Apply(read(t, filepath.Join(dir, testprovider.File)), edits)
	if err != nil {
		t.Fatal(err)
	}
	formatted, err := format.Source([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return string(formatted)
}

func TestSettingsAndSuppressions(t *testing.T) {
	analyze(t, testprovider.New(t, `
"count": schema.Int64Attribute{Optional: true}, //nolint:all
"provider": schema.StringAttribute{Optional: true}, //nolint:tfpf
"for_each": schema.StringAttribute{Optional: true}, //tfpf:ignore reserved-name it is a test
"Off": schema.StringAttribute{Optional: true},
"hint": schema.StringAttribute{Required: true, Computed: true},
-- .tfpf-ls.yaml --
rules: {invalid-name: off, invalid-flags: hint}
`)).want(t, `reserved-name at thing.go "count", 0`)
}

func TestABadSettingIsAnError(t *testing.T) {
	r := analyze(t, testprovider.New(t, "-- .tfpf-ls.yaml --\nrules: {invalid-flag: off}\n"))
	if r.err == nil || !strings.Contains(r.err.Error(), `.tfpf-ls.yaml:1: unknown rule "invalid-flag"`) {
		t.Errorf("got %v", r.err)
	}
}

func TestAModuleThatIsNoProvider(t *testing.T) {
	analyze(t, testprovider.Files{"go.mod": "module m\n", "internal/p/p.go": "package p\n"}.Write(t)).want(t)
}

func TestARelatedPlaceInAnotherPackage(t *testing.T) {
	r := analyze(t, testprovider.New(t, `
"size": attrs.Size(),
-- internal/attrs/attrs.go --
func Size() schema.Attribute {
	return schema.Int64Attribute{Optional: true, Default: int64default.StaticInt64(10)}
}`))
	r.want(t, "default-without-computed at attrs.go Default: int64default.StaticInt64(10), 0")
	if related := r.diagnostics[0].Related; len(related) != 1 || r.code(t, related[0].Pos, related[0].End) != `thing.go "size"` {
		t.Errorf("got %+v, want the attribute's key", related)
	}
}

func TestFindingsOutsideGoFiles(t *testing.T) {
	r := analyze(t, testprovider.New(t, `
"name": schema.StringAttribute{Required: true},
-- examples/thing.tf --
resource "example_thing" "a" {}
# tfpf:ignore no-such-rule why
`))
	r.want(t, `bad-example at thing.go "name", 0`, "unused-ignore at supplied.go exampleProvider, 0")
	if got := r.diagnostics[0].Message; !strings.HasPrefix(got, "bad-example: examples/thing.tf:1: ") {
		t.Errorf("got %q", got)
	}
}

func TestBrokenCodeDoesNotPassAsClean(t *testing.T) {
	dir := testprovider.New(t, `"name": schema.StringAttribute{Required: true},`)
	path := filepath.Join(dir, testprovider.File)
	if err := os.WriteFile(path, []byte(strings.Replace(read(t, path), "Required: true", "Required: +", 1)), 0o644); err != nil {
		t.Fatal(err)
	}
	analyze(t, dir).want(t, "incomplete at supplied.go provider, 0")
}

func TestOnlyHarmlessFixesAreSuggested(t *testing.T) {
	// The fix for name is a choice, and a second default would make the set unstable.
	dir := testprovider.New(t, `
"name": schema.StringAttribute{Required: true, Default: stringdefault.StaticString("n")},
"size": schema.Int64Attribute{Optional: true, Default: int64default.StaticInt64(10)},
"rules": schema.SetNestedAttribute{Optional: true, NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
	"port": schema.Int64Attribute{Optional: true, Computed: true, Default: int64default.StaticInt64(1)},
	"zone": schema.StringAttribute{Optional: true, Default: stringdefault.StaticString("z")},
}}},
"tall": schema.Int64Attribute{Optional: true, Default: int64default.StaticInt64(20)},`)
	r := analyze(t, dir)
	r.want(t,
		`default-without-computed at thing.go Default: stringdefault.StaticString("n"), 0`,
		`default-without-computed at thing.go Default: int64default.StaticInt64(10), 1`,
		`default-without-computed at thing.go Default: stringdefault.StaticString("z"), 0`,
		`default-without-computed at thing.go Default: int64default.StaticInt64(20), 1`)
	if got := r.fixed(t, dir); strings.Count(got, "Optional: true, Computed: true, Default: int64default") != 3 {
		t.Errorf("got\n%s", got)
	}
}

func TestAFixThatOverlapsAnotherWaits(t *testing.T) {
	dir := testprovider.New(t, `
"a": schema.Int64Attribute{Optional: true, Default: int64default.StaticInt64(1)}, "b": schema.Int64Attribute{Optional: true, Default: int64default.StaticInt64(2)},`)
	r := analyze(t, dir)
	r.want(t,
		`default-without-computed at thing.go Default: int64default.StaticInt64(1), 1`,
		`default-without-computed at thing.go Default: int64default.StaticInt64(2), 0`)
	if got := r.fixed(t, dir); strings.Count(got, "Computed: true") != 1 {
		t.Errorf("got\n%s", got)
	}
}
