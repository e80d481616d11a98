package workspace_test

import (
	"os"
	"slices"
	"testing"
)

func TestCompanions(t *testing.T) {
	s, path := plainModule(t)
	want := []string{"README.md", "a/a_test.go", "a/testdata/main.tf", "docs/index.md", "examples/x/main.tf", "only/x_test.go", "templates/index.md.tmpl"}
	others := []string{"CHANGELOG.md", "a/testdata/x_test.go", "examples/.terraform/main.tf", "nested/go.mod", "nested/main.tf", "node_modules/main.tf"}
	for _, name := range slices.Concat(want, others) {
		write(t, path(name), "package a\n")
	}
	if os.Symlink(path("README.md"), path("docs/link.md")) == nil { // Windows may refuse
		others = append(others, "docs/link.md")
	}
	s = refresh(t, s)
	for _, name := range others {
		s = s.Edit(path(name), "package a\n")
	}
	before := s.Companions()
	if len(before) != len(want) {
		t.Fatalf("got %d companions, want %q", len(before), want)
	}
	for i, f := range before {
		if f.Path != path(want[i]) || f != s.AnyFile(f.Path) || s.File(f.Path) != nil {
			t.Errorf("got %s, want %s as a companion alone", f.Path, want[i])
		}
	}

	edited := refresh(t, s.Edit(path("a/a_test.go"), "package edited\n"))
	if after := edited.Companions(); after[1].Text != "package edited\n" || !slices.Equal(after[2:], before[2:]) || !slices.Equal(edited.Package("m/a").Tests(), after[1:2]) {
		t.Error("an edit must change its own file, for the package too, and no other")
	}
	if refresh(t, edited) != edited {
		t.Error("nothing changed, but the snapshot did")
	}
	check(t, os.Remove(path("docs/index.md")))
	if next := refresh(t, edited).Revert(path("a/a_test.go")); next.AnyFile(path("docs/index.md")) != nil || next.AnyFile(path("a/a_test.go")).Text != "package a\n" {
		t.Error("the disk is not followed")
	}
}
