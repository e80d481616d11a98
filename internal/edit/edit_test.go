package edit_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

const clause = "package p\n\n"

// marked makes a file of text, and returns the span between « and ».
func marked(text string) workspace.Span {
	start, end := strings.Index(text, "«"), strings.Index(text, "»")-len("«")
	file := workspace.NewFile("/m/p.go", "m/p", strings.NewReplacer("«", "", "»", "").Replace(text))
	file.Local = true
	return file.Range(start, end)
}

func rendered(t *testing.T, c *edit.Change, s *workspace.Snapshot) string {
	t.Helper()
	if !c.Applicable() {
		return "withheld"
	}
	files, err := c.RenderIn(s)
	if err != nil || len(files) != 1 {
		t.Fatalf("got %d files and the error %v", len(files), err)
	}
	return files[0].New
}

type editor func(*edit.Change, workspace.Span)

func checkEdits(t *testing.T, do editor, cases map[string]string) {
	t.Helper()
	for before, want := range cases {
		c := new(edit.Change)
		do(c, marked(clause+before+"\n"))
		if got := strings.TrimSuffix(strings.TrimPrefix(rendered(t, c, nil), clause), "\n"); got != want {
			t.Errorf("%s\n(-want +got):\n%s", before, cmp.Diff(want, got))
		}
	}
}

func TestSetField(t *testing.T) {
	checkEdits(t, func(c *edit.Change, s workspace.Span) { c.SetField(s, "B", "2", "A") }, map[string]string{
		"var v = «T{}»":                               "var v = T{B: 2}",
		"var v = «&T{B: 1}»":                          "var v = &T{B: 2}",
		"var v = «T{A: 1, C: 3}»":                     "var v = T{A: 1, B: 2, C: 3}",
		"var v = «T{\n\tA: 1, // a\n\tC: 3,\n}»":      "var v = T{\n\tA: 1, // a\n\tB: 2,\n\tC: 3,\n}",
		"var v = «T{\n\tC: 3,\n\t// the end\n}»":      "var v = T{\n\tC: 3,\n\t// the end\n\tB: 2,\n}",
		"var v = «T{\n\tC: []int{\n\t\t3,\n\t}}»":     "var v = T{\n\tC: []int{\n\t\t3,\n\t}, B: 2}",
		"var v = «T{1, 3}»":                           "withheld",
		"var v = «f()»":                               "withheld",
		"var v = []T{«{\n\tLonger: 1,\n}», {Bee: 1}}": "var v = []T{{\n\tLonger: 1,\n\tB:      2,\n}, {Bee: 1}}",
	})
}

func TestElements(t *testing.T) {
	checkEdits(t, func(c *edit.Change, s workspace.Span) { c.RemoveElement(s) }, map[string]string{
		"var v = T{«a», b}":                     "var v = T{b}",
		"var v = f(a, «b»)":                     "var v = f(a)",
		"var v = T{«a» /* x */, b}":             "var v = T{ /* x */ b}",
		"var v = T{\n\t«A: 1»,\n\tB: 2,\n}":     "var v = T{\n\tB: 2,\n}",
		"var v = T{\n\t«a», // why\n\tb,\n}":    "var v = T{\n\t// why\n\tb,\n}",
		"var v = [][]int{{1, «2»}, {3}} // a,b": "var v = [][]int{{1}, {3}} // a,b",
		"func f() { a := 1; g(«a», b) }":        "withheld",
		"func f() { a := 1; g(«a», a) }":        "func f() { a := 1; g(a) }",
		"var v = «a» + b":                       "withheld",
	})
	checkEdits(t, func(c *edit.Change, s workspace.Span) { c.AppendElement(s, "x").AppendElement(s, "y") }, map[string]string{
		"var v = «f()»":          "var v = f(x, y)",
		"var v = «T{a}»":         "var v = T{a, x, y}",
		"var v = «T{\n\ta,\n}»":  "var v = T{\n\ta,\n\tx,\n\ty,\n}",
		"var v = «f(others...)»": "withheld",
	})
}

func TestStatements(t *testing.T) {
	checkEdits(t, func(c *edit.Change, s workspace.Span) { c.InsertBefore(s, "before()").InsertAfter(s, "after()") }, map[string]string{
		"func f() {\n\t// Above.\n\tg(«x») // beside\n}":   "func f() {\n\tbefore()\n\t// Above.\n\tg(x) // beside\n\tafter()\n}",
		"func f() {\n\tif «x := g()»; x {\n\t}\n}":         "func f() {\n\tbefore()\n\tif x := g(); x {\n\t}\n\tafter()\n}",
		"func f() {\n\tswitch {\n\tcase «x»:\n\t}\n}":      "func f() {\n\tbefore()\n\tswitch {\n\tcase x:\n\t}\n\tafter()\n}",
		"func f() {\n\tswitch {\n\tcase x:\n\t\t«g()»\n}}": "func f() {\n\tswitch {\n\tcase x:\n\t\tbefore()\n\t\tg()\n\t\tafter()\n\t}\n}",
		"func f() { «g()» }":                               "func f() {\n\tbefore()\n\tg()\n\tafter()\n}",
		"var v = «g()»":                                    "withheld",
	})
}

func TestStructFields(t *testing.T) {
	checkEdits(t, func(c *edit.Change, s workspace.Span) { c.AddStructField(s, "B int").AddStructField(s, "C int") }, map[string]string{
		"type T «struct{}»":             "type T struct {\n\tB int\n\tC int\n}",
		"type T «struct{ A int }»":      "type T struct {\n\tA int\n\tB int\n\tC int\n}",
		"type T «struct {\n\tA int\n}»": "type T struct {\n\tA int\n\tB int\n\tC int\n}",
	})
	checkEdits(t, func(c *edit.Change, s workspace.Span) { c.RemoveStructField(s) }, map[string]string{
		"type T struct {\n\t«A int» // a\n\tB int\n}": "type T struct {\n\tB int\n}",
		"type T struct{ «A int»; B int }":             "type T struct{ B int }",
		"type T struct{ «A, B int» }":                 "withheld",
	})
}

func usePath(c *edit.Change, s workspace.Span) { c.Replace(s, c.Import(s.File, "x.io/path")+".Root") }

func TestImports(t *testing.T) {
	checkEdits(t, usePath, map[string]string{
		"var v = «1»": "import \"x.io/path\"\n\nvar v = path.Root",
		"import p \"x.io/path\"\n\nvar v = «p.Old»":    "import p \"x.io/path\"\n\nvar v = p.Root",
		"import . \"x.io/path\"\n\nvar v = «Old»":      "import . \"x.io/path\"\n\nvar v = Root",
		"import \"x.io/old\"\n\nvar v = «old.Root»":    "import (\n\t\"x.io/path\"\n)\n\nvar v = path.Root",
		"import \"path\"\n\nvar v, w = «1», path.Base": "import (\n\t\"path\"\n\tpath1 \"x.io/path\"\n)\n\nvar v, w = path1.Root, path.Base",
		"var path = «1»":                                          "import path1 \"x.io/path\"\n\nvar path = path1.Root",
		"func f(path T) { g(«1») }":                               "import path1 \"x.io/path\"\n\nfunc f(path T) { g(path1.Root) }",
		"func f() { var path T; g(«1») }":                         "import path1 \"x.io/path\"\n\nfunc f() { var path T; g(path1.Root) }",
		"func f() { path := «1» }":                                "import \"x.io/path\"\n\nfunc f() { path := path.Root }",
		"func f() { g(func(path T) {}, «1») }":                    "import \"x.io/path\"\n\nfunc f() { g(func(path T) {}, path.Root) }",
		"func f() {\n\tfor path := range x {\n\t\tg(«1»)\n\t}\n}": "import path1 \"x.io/path\"\n\nfunc f() {\n\tfor path := range x {\n\t\tg(path1.Root)\n\t}\n}",
		// Its package has another name than its path suggests, so it only seems unused.
		"import \"x.io/go-yaml3\"\n\nvar v, w = «1», yaml.A": "import (\n\t\"x.io/go-yaml3\"\n\t\"x.io/path\"\n)\n\nvar v, w = path.Root, yaml.A",
	})
	checkEdits(t, func(c *edit.Change, s workspace.Span) { c.Replace(s, c.Import(s.File, "m/p")+".Own") },
		map[string]string{"var v = «1»": "var v = Own"})
}

func TestRenderInKnowsOtherFiles(t *testing.T) {
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "go.mod"), []byte("module m\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	s, err := workspace.Load(t.Context(), root, workspace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	name := filepath.Join(s.Root, "a.go")
	s = s.Edit(name, clause+"import . \"m/dot\"\n\nvar v = Old\n").
		Edit(filepath.Join(s.Root, "b.go"), clause+"func path() {}\n").
		Edit(filepath.Join(s.Root, "dot", "dot.go"), "package dot\n\nvar Old int\n")
	file, c := s.File(name), new(edit.Change)
	usePath(c, file.Range(strings.Index(file.Text, "Old"), len(file.Text)-1))
	if diff := cmp.Diff(clause+"import (\n\tpath1 \"x.io/path\"\n)\n\nvar v = path1.Root\n", rendered(t, c, s)); diff != "" {
		t.Error(diff)
	}
	if _, err := new(edit.Change).Create(name, clause).RenderIn(s); err == nil {
		t.Error("an existing file was created")
	}
}

func TestRenderKeepsTheFileForm(t *testing.T) {
	for before, want := range map[string]string{
		"\uFEFFpackage p\r\n\r\nvar v = T{\r\n\t«a»,\r\n}": "\uFEFFpackage p\r\n\r\nimport \"x.io/path\"\r\n\r\nvar v = T{\r\n\tpath.Root,\r\n}",
		"package p\n\n\n\nvar  odd=1\r\nvar  v=«1»\n":      "package p\n\nimport \"x.io/path\"\n\n\n\nvar  odd=1\r\nvar v = path.Root\n",
	} {
		c := new(edit.Change)
		usePath(c, marked(before))
		if got := rendered(t, c, nil); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	span := marked(clause + "var v = «1»\n")
	if _, err := new(edit.Change).Replace(span, "(").Render(); err == nil {
		t.Error("code that does not parse was rendered")
	}
	if _, err := new(edit.Change).Replace(span, "2").Replace(span, "3").Render(); err == nil {
		t.Error("overlapping edits were rendered")
	}
	generated, foreign := marked("// Code generated by x. DO NOT EDIT.\n\n"+clause+"var v = «1»\n"), marked(clause+"var v = «1»\n")
	foreign.File.Local = false
	for _, other := range []workspace.Span{generated, foreign, {}} {
		if new(edit.Change).Replace(span, "2").Replace(other, "2").Applicable() {
			t.Errorf("a change to %s is applicable", other)
		}
	}
}

func TestMerge(t *testing.T) {
	span := marked(clause + "var v = «1» + 2\n")
	file, end := span.File, int(span.End)
	first := func() *edit.Change { return new(edit.Change).Replace(span, "3").Create("/m/new.go", "package p\n") }
	merged, taken := edit.Merge(
		first(),
		first().Replace(file.Range(end+3, end+4), "4"),
		new(edit.Change).Replace(span, "5").Create("/m/left_out.go", clause),
		new(edit.Change).Insert(file, end, "0"),
		new(edit.Change).Create("/m/new.go", "package q\n"),
		nil,
	)
	if want := []bool{true, true, false, false, false, false}; !slices.Equal(taken, want) {
		t.Errorf("took %v, want %v", taken, want)
	}
	files, err := merged.Render()
	if want := []edit.FileChange{{Path: "/m/new.go", New: "package p\n"}, {Path: file.Path, Old: file, New: clause + "var v = 3 + 4\n"}}; err != nil || !slices.Equal(files, want) {
		t.Errorf("got %v and %v, want %v", files, err, want)
	}
}

func TestDifferentFieldsMergeAtOnce(t *testing.T) {
	for _, text := range []string{"type T «struct{ A int }»\n", "type T «struct {\n\tA int\n}»\n"} {
		span := marked(clause + text)
		add := func(field string) *edit.Change { return new(edit.Change).AddStructField(span, field) }
		merged, taken := edit.Merge(add("B int"), add("C int"), add("B string"))
		if want := []bool{true, true, false}; !slices.Equal(taken, want) {
			t.Errorf("took %v, want %v", taken, want)
		}
		if got := rendered(t, merged, nil); got != clause+"type T struct {\n\tA int\n\tB int\n\tC int\n}\n" {
			t.Errorf("got %q", got)
		}
	}
}

func TestDataTypes(t *testing.T) {
	type dataType = schemaindex.DataType
	str := &dataType{Kind: schemaindex.String}
	custom := func(kind schemaindex.TypeKind, name, args string) *dataType {
		return &dataType{Kind: kind, Elem: str, Custom: &schemaindex.CustomType{
			Type:  schemaindex.GoType{Package: "x.io/own", Name: name + "Type"},
			Value: schemaindex.GoType{Package: "x.io/own", Name: name, Args: args},
		}}
	}
	for t0, want := range map[*dataType][3]string{
		str:                                 {"types.StringType", "types.String", "types.StringNull()"},
		{Kind: schemaindex.List, Elem: str}: {"types.ListType{ElemType: types.StringType}", "types.List", "types.ListNull(types.StringType)"},
		{Kind: schemaindex.Map}:             {"withheld", "types.Map", "withheld"},
		{Kind: schemaindex.Object, Attrs: map[string]*dataType{"a": str}}: {
			"types.ObjectType{AttrTypes: map[string]attr.Type{\n\t\"a\": types.StringType,\n}}", "types.Object",
			"types.ObjectNull(map[string]attr.Type{\n\t\"a\": types.StringType,\n})",
		},
		custom(schemaindex.String, "URL", ""):                {"own.URLType{}", "own.URL", "own.URL{}"},
		custom(schemaindex.String, "url", ""):                {"withheld", "withheld", "withheld"},
		custom(schemaindex.List, "Of", "[x.io/api.A,m/p.b]"): {"withheld", "own.Of[api.A, b]", "withheld"},
	} {
		for i, spell := range []func(*edit.Change, *workspace.File, *dataType) string{(*edit.Change).AttrType, (*edit.Change).ValueType, (*edit.Change).Null} {
			span, c := marked(clause+"var v = «1»\n"), new(edit.Change)
			got := rendered(t, c.Replace(span, spell(c, span.File, t0)), nil)
			if _, value, found := strings.Cut(got, "var v = "); found {
				got = strings.TrimSpace(value)
			}
			if got != want[i] {
				t.Errorf("%s: got %s, want %s", t0, got, want[i])
			}
		}
	}
}
