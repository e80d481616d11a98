package extract_test

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/extract"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var update = flag.Bool("update", false, "rewrite what the fixtures want")

// TestMain shrinks the budget, since several fixtures spend all of it.
func TestMain(m *testing.M) {
	extract.Budget.Steps = 100_000
	os.Exit(m.Run())
}

const wantHeader = "-- want --\n"

// A fixture is a provider, and then the listing of its types. Those in idioms compile and are wholly determined.
// Those in limits lack a dependency, never finish, or leave something undetermined.
type fixture struct{ name, path, source, want string }

func fixtures(t *testing.T, pattern string) (all []fixture) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join("testdata", pattern, "*.txtar"))
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		source, want, _ := strings.Cut(string(text), wantHeader)
		all = append(all, fixture{strings.TrimSuffix(filepath.Base(path), ".txtar"), path, source, want})
	}
	if len(all) == 0 {
		t.Fatalf("no fixtures in %s", pattern)
	}
	return all
}

// emptyModule is a module without Go files. Fixtures are read as unsaved files of it, so that go list runs once.
func emptyModule(t *testing.T) *workspace.Snapshot {
	t.Helper()
	files := testprovider.Expand(t, "")
	s, err := workspace.Load(t.Context(), files.Write(t), workspace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range files.GoFiles() {
		s = s.Remove(filepath.Join(s.Root, name))
	}
	return s
}

func read(t *testing.T, s *workspace.Snapshot, files testprovider.Files) []*schemaindex.Type {
	t.Helper()
	for _, name := range files.GoFiles() {
		s = s.Edit(filepath.Join(s.Root, name), files[name])
	}
	report, err := new(analysis.Analyzer).Analyze(t.Context(), s, analysis.Options{SchemasOnly: true})
	if err != nil {
		t.Fatal(err)
	}
	if len(report.Problems) > 0 {
		t.Errorf("problems: %q", report.Problems)
	}
	return report.Types
}

func TestFixtures(t *testing.T) {
	t.Parallel()
	empty := emptyModule(t)
	for _, f := range fixtures(t, "*") {
		t.Run(f.name, func(t *testing.T) {
			var got listing
			for _, typ := range read(t, empty, testprovider.Expand(t, f.source)) {
				got.addType(typ)
			}
			if *update {
				if err := os.WriteFile(f.path, []byte(f.source+wantHeader+got.String()), 0o644); err != nil {
					t.Fatal(err)
				}
			} else if got.String() != f.want {
				t.Errorf("got:\n%s\nwant:\n%s", &got, f.want)
			}
		})
	}
}

// A listing has a line for each schema, attribute and gap.
type listing struct{ strings.Builder }

func (l *listing) line(indent string, words ...string) {
	l.WriteString(indent + strings.Join(slices.DeleteFunc(words, func(w string) bool { return w == "" }), " ") + "\n")
}

func (l *listing) addType(t *schemaindex.Type) {
	if t.Kind == schemaindex.ProviderBlock && t.Determined() && len(t.Schema.Root.Children) == 0 {
		return
	}
	l.addSchema(t.Schema, t.Address(), map[schemaindex.Fact]string{schemaindex.False: "unregistered", schemaindex.Undetermined: "registered?"}[t.Registered])
	if t.Identity != nil {
		l.addSchema(t.Identity, t.Address(), "identity")
	}
	for _, version := range slices.Sorted(maps.Keys(t.PriorSchemas)) {
		l.addSchema(t.PriorSchemas[version], t.Address(), fmt.Sprint("prior ", version))
	}
}

func (l *listing) addSchema(s *schemaindex.Schema, title ...string) {
	if s.Version != 0 {
		title = append(title, fmt.Sprint("version ", s.Version))
	}
	l.line("", title...)
	for a := range s.Root.Descendants() {
		l.line("  ", slices.Concat(shape(a), behavior(a))...)
	}
	for _, gap := range s.Gaps {
		what := cmp.Or(gap.Attribute.Path(), "the schema")
		if gap.Children {
			what = "the children of " + what
		}
		l.line("  ? ", what+":", gap.Reason)
		if line, _ := gap.Span.File.Position(int(gap.Span.Start)); line > 0 {
			l.line("    at ", strings.TrimSpace(gap.Span.File.Line(line).Text()))
		}
	}
}

var nestings = [...]string{schemaindex.SingleNested: "single", schemaindex.ListNested: "list", schemaindex.SetNested: "set", schemaindex.MapNested: "map"}

// shape describes what Terraform knows of an attribute.
func shape(a *schemaindex.Attribute) []string {
	words := []string{a.Path(), a.Type.String()}
	if a.Block {
		words[1] = nestings[a.Nesting] + "-block"
	} else if a.Nesting != schemaindex.NotNested {
		words[1] = nestings[a.Nesting] + "-nested"
	}
	words = append(words, flagged("required", a.Required), flagged("optional", a.Optional), flagged("computed", a.Computed),
		flagged("sensitive", a.Sensitive), flagged("write-only", a.WriteOnly), flagged("required-for-import", a.RequiredForImport))
	if a.MarkdownDescription.Undetermined || a.Description.Undetermined {
		return append(words, "description?")
	}
	return append(words, quoted(cmp.Or(a.MarkdownDescription.Value, a.Description.Value)))
}

func flagged(name string, f schemaindex.Fact) string {
	return [...]string{schemaindex.True: name, schemaindex.Undetermined: name + "?"}[f]
}

func quoted(text string) string {
	if text == "" {
		return ""
	}
	return fmt.Sprintf("%.40q", text)
}

// behavior describes what only the provider knows of an attribute.
func behavior(a *schemaindex.Attribute) (words []string) {
	if a.Type != nil && a.Type.Custom != nil {
		words = append(words, "as "+a.Type.Custom.Type.Name)
	}
	for _, c := range slices.Concat([]*schemaindex.Call{a.Default}, a.Modifiers.List, a.Validators.List) {
		if c == nil {
			continue
		}
		var args []string
		for _, arg := range c.Args {
			if arg.Path != nil {
				args = append(args, "→"+arg.Path.Target.Path())
			} else {
				args = append(args, fmt.Sprint(cmp.Or[any](arg.Value, "?")))
			}
		}
		if c.Open {
			args = append(args, "…")
		}
		words = append(words, c.Name+"("+strings.Join(args, ", ")+")")
	}
	return words
}
