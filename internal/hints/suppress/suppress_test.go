package suppress

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

const clause = "package p\n\n"

// A module has one file, in which each identifier BAD is a finding of the rule "one".
// The rules "one" and "two" run, and "off" does not.
type module struct{ *workspace.Snapshot }

func newModule(t *testing.T) module {
	t.Helper()
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "go.mod"), []byte("module m\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	s, err := workspace.Load(t.Context(), root, workspace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return module{s}
}

func (m module) apply(text string) (kept, unused []*hints.Finding) {
	name := filepath.Join(m.Root, "p.go")
	s := m.Edit(name, clause+text)
	var findings []*hints.Finding
	if at := strings.Index(s.File(name).Text, "BAD"); at >= 0 {
		findings = append(findings, &hints.Finding{Rule: "one", Span: s.File(name).Range(at, at+3)})
	}
	if at := strings.Index(s.File(name).Text, "ALIAS"); at >= 0 {
		findings[0].Aliases = []workspace.Span{s.File(name).Range(at, at+5)}
	}
	known := func(rule string) bool { return slices.Contains([]string{"one", "two", "off", Rule}, rule) }
	return Apply([]*workspace.File{s.File(name)}, findings, func(rule string, _ workspace.Span) bool { return rule != "off" }, known)
}

func textAfter(t *testing.T, c *edit.Change) string {
	t.Helper()
	files, err := c.Render()
	if err != nil || len(files) != 1 {
		t.Fatalf("got %d files and the error %v", len(files), err)
	}
	return strings.TrimPrefix(files[0].New, clause)
}

func TestApply(t *testing.T) {
	m := newModule(t)
	for _, c := range []struct {
		text         string
		kept         int
		fault, fixed string
	}{
		{text: "var BAD int //tfpf:ignore one why\n"},
		{text: "// tfpf:ignore one why\r\n// More.\r\nvar BAD int\r\n"},
		{text: "//tfpf:ignore off why\n//tfpf:ignore off, one why\nvar BAD int\n"},
		{text: "var BAD int\n\n//tfpf:ignore-file one why\n"},
		{text: "//tfpf:ignore-file -- why\nvar BAD int\n"},
		{text: "var BAD int\nvar ALIAS int //tfpf:ignore one why\n"},
		{text: "var BAD int //tfpf:ignore one why\nvar ALIAS int //tfpf:ignore one why\n"},
		{text: "var a int //tfpf:ignore two,unused-ignore it varies\n"},
		{text: "var s, BAD = `//tfpf:ignore one why`, 1 /*tfpf:ignore one why*/ //tfpf:ignored one why\n", kept: 1},
		{text: "var a int //tfpf:ignore one why\nvar BAD int\n", kept: 1, fault: "no one finding", fixed: "var a int\nvar BAD int\n"},
		{text: "//tfpf:ignore two,one why\nvar BAD int\n", fault: "no two finding", fixed: "//tfpf:ignore one why\nvar BAD int\n"},
		{text: "//tfpf:ignore three why\nvar BAD int\n", kept: 1, fault: `no rule "three"`, fixed: "var BAD int\n"},
		{text: "//tfpf:ignore\nvar BAD int\n", kept: 1, fault: "names no rule", fixed: "var BAD int\n"},
		{text: "//tfpf:ignore one --\nvar BAD int\n", fault: "no reason"},
		{text: "//tfpf:ignore one TODO: say why\nvar BAD int\n", fault: "no reason"},
		{text: "//tfpf:ignore one -- todo\nvar BAD int\n", fault: "no reason"},
		{text: "//tfpf:ignore one TODO: mend it in v2\nvar BAD int\n"},
		{text: "//tfpf:ignore-file\nvar BAD int\n", fault: "no reason"},
	} {
		kept, unused := m.apply(c.text)
		if len(kept) != c.kept || len(unused) != min(len(c.fault), 1) {
			t.Errorf("%q: kept %d findings and faulted %d comments", c.text, len(kept), len(unused))
			continue
		}
		for _, f := range unused {
			fixed := ""
			if len(f.Fixes) > 0 {
				fixed = textAfter(t, f.Fixes[0].Change)
			}
			if !strings.Contains(f.Message, c.fault) || fixed != c.fixed {
				t.Errorf("%q: got %q with the fix %q", c.text, f.Message, fixed)
			}
		}
	}
}

func TestChange(t *testing.T) {
	m := newModule(t)
	for text, want := range map[string]string{
		"func f() {\n\tBAD()\n}\n":            "func f() {\n\t//tfpf:ignore one TODO: say why\n\tBAD()\n}\n",
		"var BAD int //tfpf:ignore off why\n": "var BAD int //tfpf:ignore off,one why\n",
		"var s, t = `\n`, BAD\n":              "withheld",
	} {
		kept, _ := m.apply(text)
		got := "withheld"
		if change := Change(kept[0]); change.Applicable() {
			got = textAfter(t, change)
		}
		if kept, unused := m.apply(got); got != want || len(kept) > 0 || len(unused) != strings.Count(want, placeholder) {
			t.Errorf("got %q with %d findings and %d faulty comments, want %q", got, len(kept), len(unused), want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"//tfpf:ignore a, b why", "x //tfpf:ignore-file\r\n", "`\n//tfpf:ignore a,", "\uFEFF// tfpf:ignore é\xff,\u00a0\n//line a:1\ny"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, d := range parseGo(text, false) {
			if !slices.IsSorted([]int{0, d.start, d.rulesStart, d.rulesEnd, d.end, len(text)}) {
				t.Fatalf("offsets out of order: %+v", d)
			}
			if comment := text[d.start:d.end]; !strings.HasPrefix(comment, "//") || strings.Contains(comment, "\n") {
				t.Errorf("%q is not a line comment", comment)
			}
			if written := strings.Join(strings.Fields(text[d.rulesStart:d.rulesEnd]), ""); written != strings.Join(d.rules, ",") {
				t.Errorf("read %q as the rules %q", written, d.rules)
			}
		}
	})
}
