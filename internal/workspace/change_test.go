package workspace_test

import (
	"os"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

func TestEditLeavesTheOldSnapshotAndSharesTheRest(t *testing.T) {
	old, path := plainModule(t)
	s := old.Edit(path("a/a.go"), "package a\n\nfunc Edited() {}\n")
	if !declares(s, "m/a", "Edited") || declares(s, "m/a", "A") {
		t.Error("the new snapshot does not have the edit")
	}
	if declares(old, "m/a", "Edited") || !declares(old, "m/a", "A") {
		t.Error("the old snapshot changed")
	}
	if s.File(path("a/b.go")) != old.File(path("a/b.go")) || s.Package("m/b") != old.Package("m/b") {
		t.Error("what was not edited is not shared")
	}
	if !declares(s.Revert(path("a/a.go")), "m/a", "A") {
		t.Error("reverting did not bring back the file on disk")
	}
}

func TestOpeningAFileKeepsItsIdentity(t *testing.T) {
	s, path := plainModule(t)
	f := s.File(path("a/a.go"))
	if s.Edit(f.Path, f.Text).File(f.Path) != f {
		t.Error("the same text gave a new file, which would outdate all that was computed from it")
	}
}

func TestRemove(t *testing.T) {
	s, path := plainModule(t)
	s = refresh(t, s.Remove(path("a/a.go")))
	if s.File(path("a/a.go")) != nil || declares(s, "m/a", "A") || !declares(s, "m/a", "B") {
		t.Error("exactly the removed file should be gone")
	}
}

func TestUnsavedFiles(t *testing.T) {
	base, path := plainModule(t)
	for name, inBuild := range map[string]bool{
		"a/new.go": true, "fresh/deep/new.go": true,
		"a/new_test.go": false, "a/_new.go": false, "a/new_plan9.go": false, "testdata/new.go": false, "../outside.go": false,
	} {
		s := base.Edit(path(name), "package a\n\nfunc New() {}\n")
		for _, s := range []*workspace.Snapshot{s, refresh(t, s)} {
			if got := s.File(path(name)) != nil; got != inBuild {
				t.Errorf("%s is in the build: %v, want %v", name, got, inBuild)
			}
		}
		if s.Revert(path(name)).File(path(name)) != nil {
			t.Errorf("%s outlived its buffer", name)
		}
	}
}

func TestRefresh(t *testing.T) {
	old, path := plainModule(t)
	if refresh(t, old) != old {
		t.Error("nothing changed, yet the snapshot did")
	}
	write(t, path("a/a.go"), "package a\n\nfunc Z() {}\n")
	write(t, path("c/c.go"), "package c\n\nfunc New() {}\n")
	check(t, os.RemoveAll(path("b")))
	s := refresh(t, old)
	if !declares(s, "m/a", "Z") || !declares(s, "m/c", "New") || s.Package("m/b") != nil {
		t.Error("a changed file, a new package or a removed one was missed")
	}
	if s.File(path("a/b.go")) != old.File(path("a/b.go")) {
		t.Error("an unchanged file is not shared")
	}
}

func TestBuffersOutliveChangesOnDisk(t *testing.T) {
	s, path := plainModule(t)
	s = s.Edit(path("a/a.go"), "package a\n\nfunc Unsaved() {}\n")
	write(t, path("a/a.go"), "package a\n\nfunc OnDisk() {}\n")
	s = refresh(t, s)
	if !declares(s, "m/a", "Unsaved") {
		t.Error("the disk won over the buffer")
	}
	write(t, path("go.mod"), "module renamed\n\ngo 1.22\n")
	s = refresh(t, s)
	if !declares(s, "renamed/a", "Unsaved") {
		t.Error("the new go.mod was missed, or the buffer was lost")
	}
}

func TestRefreshRecoversFromAMalformedGoMod(t *testing.T) {
	s, path := plainModule(t)
	good := read(t, path("go.mod"))
	write(t, path("go.mod"), good+"require (\n")
	if _, err := s.Refresh(t.Context()); err == nil {
		t.Fatal("no error for a malformed go.mod")
	}
	if !declares(s, "m/a", "A") {
		t.Error("the last good snapshot is no longer usable")
	}
	write(t, path("go.mod"), good)
	if !declares(refresh(t, s), "m/a", "A") {
		t.Error("no recovery once go.mod was mended")
	}
}

func TestReadsHold(t *testing.T) {
	s, path := plainModule(t)
	view := s.NewView()
	if view.Lookup("m/a", "", "A") == nil || view.Lookup("m/a", "", "Absent") != nil || view.Lookup("m/later", "", "D") != nil {
		t.Fatal("wrong answers")
	}
	view.Inits("m/a")
	reads := view.Reads()
	for _, c := range []struct {
		change, file, text string
		hold               bool
	}{
		{"another package changes", "b/c.go", "package b\n", true},
		{"another file of the package changes", "a/b.go", "package a\n\nfunc Other() {}\n", true},
		{"the declaration changes", "a/a.go", "package a\n\nfunc A() { B() }\n", false},
		{"the declaration moves", "a/a.go", "package a\n\n\nfunc A() {}\n", false},
		{"a missing name appears", "a/b.go", "package a\n\nfunc Absent() {}\n", false},
		{"a missing package appears", "later/d.go", "package later\n\nfunc D() {}\n", false},
		{"an init function appears", "a/b.go", "package a\n\nfunc init() {}\n", false},
	} {
		if got := reads.Hold(s, s.Edit(path(c.file), c.text)); got != c.hold {
			t.Errorf("when %s, Hold is %v", c.change, got)
		}
	}
	write(t, path("go.mod"), "module m\n\ngo 1.23\n")
	if reads.Hold(s, refresh(t, s)) {
		t.Error("reads hold after go.mod changed")
	}
}
