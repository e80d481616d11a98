package usage_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/usage"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

const provider = `
func (r *thing) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{Blocks: map[string]schema.Block{
		"rule": schema.ListNestedBlock{NestedObject: schema.NestedBlockObject{Attributes: map[string]schema.Attribute{
			"port": schema.Int64Attribute{Optional: true},
		}}},
	}}
}
`

func load(t *testing.T) *analysis.Report {
	t.Helper()
	s, err := workspace.Load(t.Context(), testprovider.New(t, provider), workspace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	report, err := new(analysis.Analyzer).Analyze(t.Context(), s, analysis.Options{SchemasOnly: true})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// TestUses has each use between « and », or between ‹ and › if it is outdated.
func TestUses(t *testing.T) {
	report := load(t)
	for name, marked := range map[string]string{
		"examples/main.tf": `
resource "example_thing" "a" {
  dynamic "«rule»" {
    for_each = rule.other
    content { «port» = "é${«rule».value.port}" }
  }
  lifecycle { ignore_changes = [«rule»[0].«port»] }
}
resource "other_thing" "a" {
  rule { port = example_thing.a[each.key].«rule»[*].«port» }
  port = example_thing.a.«rule».*.«port»
}`,
		"docs/index.md":          "> ```hcl\n> resource \"example_thing\" \"a\" {\n>   «rule» { «port» = 1 }\n> }\n> ```\nThe rule has a port.",
		"docs/guides/upgrade.md": "```hcl\nresource \"example_thing\" \"a\" {\n  ‹rule› {}\n}\n```",
		"acceptance/thing_test.go": `package acceptance

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
)

const key = "«port»"

func config(n int) string {
	return fmt.Sprintf("resource %q \"a\" {\n\t«rule» {\n%s = %d\n}\n}", "example_thing", key, n) + ` + "`\n" + `
resource "example_thing" "b" {
  «rule» { «port» = 1 }
}` + "`" + `
}

var steps = []resource.TestStep{
	{Config: config(1), Check: resource.TestCheckNoResourceAttr("example_thing.a", "«rule».0.«port»")},
	{ExternalProviders: released, Check: resource.TestCheckResourceAttrSet("example_thing.a", "‹rule›.#")},
	{ResourceName: "example_thing.a", ImportStateVerifyIgnore: []string{"«rule»"}},
}`,
	} {
		for _, ending := range []string{"\n", "\r\n"} {
			want, path := strings.ReplaceAll(marked, "\n", ending), filepath.Join(report.Snapshot.Root, name)
			s := report.Snapshot.Edit(path, strings.NewReplacer("«", "", "»", "", "‹", "", "›", "").Replace(want))
			x := usage.New(s, report.Types)
			uses := x.UsesIn(s.AnyFile(path))
			if diff := cmp.Diff(want, withMarks(s.AnyFile(path), uses)); diff != "" {
				t.Errorf("%s (-want +got):\n%s", name, diff)
			}
			if n := len(x.Uses("rule")) + len(x.Uses("port")); n != len(uses) {
				t.Errorf("%s has %d uses, and %d are found by name", name, len(uses), n)
			}
		}
	}
}

func withMarks(f *workspace.File, uses []usage.Use) string {
	var b strings.Builder
	done := int32(0)
	for _, use := range uses {
		if use.Span.Start >= done {
			format := map[bool]string{false: "%s«%s»", true: "%s‹%s›"}[use.Outdated]
			fmt.Fprintf(&b, format, f.Text[done:use.Span.Start], use.Attribute.Name)
			done = use.Span.End
		}
	}
	return b.String() + f.Text[done:]
}

// TestHalfTypedCode cuts a file off at each byte, and takes each byte out. Whatever is still found must be in its place.
func TestHalfTypedCode(t *testing.T) {
	const code = `resource "example_thing" "a" {
  dynamic "rule" {
    content { port = [for r in example_thing.b[0].rule[*].port : { "a" = "${r}" }] }
  }
  lifecycle { ignore_changes = [rule[0].port] }
}`
	report := load(t)
	x, found := usage.New(report.Snapshot, report.Types), 0
	test := "package p\nimport \"fmt\"\nvar a, b = fmt.Sprintf(`%[9]s" + code + "`, b), a + \"\\n\""
	for name, whole := range map[string]string{"main.tf": code, "index.md": "# A\n```hcl\n" + code + "\n```", "a_test.go": test} {
		for i := range len(whole) {
			for _, text := range []string{whole[:i], whole[:i] + whole[i+1:]} {
				for _, use := range x.UsesIn(workspace.NewFile(filepath.Join(report.Snapshot.Root, "examples", name), "", text)) {
					found++
					if use.Span.Text() != use.Attribute.Name {
						t.Errorf("%q is taken for %q in:\n%s", use.Span.Text(), use.Attribute.Name, text)
					}
				}
			}
		}
	}
	if found == 0 {
		t.Error("nothing was found")
	}
}

func TestDeepNestingIsLeftAlone(t *testing.T) {
	report := load(t)
	code := "resource \"example_thing\" \"a\" {\n  rule {}\n  x = " + strings.Repeat("(", 200_000)
	file := workspace.NewFile(filepath.Join(report.Snapshot.Root, "examples", "main.tf"), "", code)
	if uses := usage.New(report.Snapshot, report.Types).UsesIn(file); len(uses) > 0 {
		t.Errorf("it was parsed: %v", uses)
	}
}

func TestAStringThatKeepsDoublingIsLeftAlone(t *testing.T) {
	report := load(t)
	code := "package p\nimport \"fmt\"\nvar s0, config = `a`, `resource \"example_thing\" \"a\" {\n  rule {}\n  x = ` + s60 + `\n}`\n"
	for i := range 60 {
		code += fmt.Sprintf("var s%d = fmt.Sprintf(`%%[1]s%%[1]s`, s%d)\n", i+1, i)
	}
	file := workspace.NewFile(filepath.Join(report.Snapshot.Root, "a_test.go"), "", code)
	if uses := usage.New(report.Snapshot, report.Types).UsesIn(file); len(uses) != 1 {
		t.Errorf("got %v, want the rule alone", uses)
	}
}

// TestAClearedFileIsJudgedAgain changes each thing that the lack of mistakes in a file rests on, but not the file.
func TestAClearedFileIsJudgedAgain(t *testing.T) {
	report := load(t)
	path := func(name string) string { return filepath.Join(report.Snapshot.Root, name) }
	const test = `package p
import "github.com/hashicorp/terraform-plugin-testing/helper/resource"
var steps = []resource.TestStep{{Check: resource.TestCheckResourceAttrSet(address, "rule.0.port")}}`
	changed := func(change func(*schemaindex.Type)) []*schemaindex.Type {
		types := slices.Clone(report.Types)
		i := slices.IndexFunc(types, func(t *schemaindex.Type) bool { return t.Name == "example_thing" })
		types[i] = new(*types[i])
		change(types[i])
		return types
	}
	bare := &schemaindex.Schema{Root: &schemaindex.Attribute{Nesting: schemaindex.SingleNested, Type: &schemaindex.DataType{Kind: schemaindex.Object}}}
	lacking := changed(func(t *schemaindex.Type) { t.Schema = bare })
	for name, before := range map[string]struct {
		types   []*schemaindex.Type
		address string
	}{
		"the schema":       {report.Types, "example_thing.a"},
		"the type's name":  {changed(func(t *schemaindex.Type) { t.Schema, t.Name = bare, "example_other" }), "example_thing.a"},
		"its registration": {changed(func(t *schemaindex.Type) { t.Schema, t.Registered = bare, schemaindex.False }), "example_thing.a"},
		"another test":     {lacking, "other_thing.a"},
	} {
		s := report.Snapshot.Edit(path("a_test.go"), test)
		mistakes := func(types []*schemaindex.Type, address string) int {
			s = s.Edit(path("b_test.go"), fmt.Sprintf("package p\nconst address = %q", address))
			return len(usage.New(s, types).Mistakes(s.Companions()))
		}
		if first, second := mistakes(before.types, before.address), mistakes(lacking, "example_thing.a"); first != 0 || second != 1 {
			t.Errorf("%d mistakes before a change to %s, and %d after it; want 0 and 1", first, name, second)
		}
	}
}

// TestRepeatedCodeIsJudgedWhereItStands repeats code that is a mistake in some files only, and code that is one in all.
func TestRepeatedCodeIsJudgedWhereItStands(t *testing.T) {
	report := load(t)
	types := slices.Clone(report.Types)
	i := slices.IndexFunc(types, func(t *schemaindex.Type) bool { return t.Name == "example_thing" })
	root := types[i].Schema.Root
	for _, name := range []string{"name", "id"} {
		root.Children = slices.Insert(root.Children, 0, &schemaindex.Attribute{Name: name, Parent: root, Required: schemaindex.True})
	}
	const excerpt = "resource \"example_thing\" \"a\" {\n  rule {}\n}\n"
	const empty, wrong = "resource \"example_thing\" \"a\" {}\n", "resource \"example_thing\" \"a\" {\n  id = 1\n  name = 1\n  size = 1\n}\n"
	s := report.Snapshot
	for name, text := range map[string]string{
		"docs/empty.md": "```hcl\n" + empty + "```", "examples/a_override.tf": empty, "examples/empty.tf": empty,
		"docs/wrong.md": "```hcl\n" + wrong + "```", "examples/wrong.tf": wrong,
		"docs/excerpt.md": "```hcl\n" + excerpt + "```", "examples/excerpt.tf": excerpt,
	} {
		s = s.Edit(filepath.Join(s.Root, name), text)
	}
	var got []string
	for _, m := range usage.New(s, types).Mistakes(s.Companions()) {
		got = append(got, filepath.Base(m.Span.File.Path))
	}
	if diff := cmp.Diff([]string{"wrong.md", "empty.tf", "excerpt.tf", "wrong.tf"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
