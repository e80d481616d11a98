//go:build unix

package workspace

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

const late = "example.com/late"

// loadWithLate loads a module that requires one which nothing imports yet. Then it puts a go command that hangs
// on PATH, until it is released.
func loadWithLate(t *testing.T, opts Options) (s *Snapshot, release func()) {
	t.Helper()
	dir := testprovider.Files{
		"go.mod": "module m\n\ngo 1.22\n\nrequire (\n" + late + " v0.0.0\n" + FrameworkModule + " v1.0.0\n)\n\n" +
			"replace " + late + " => ./late\n\nreplace " + FrameworkModule + " => ./framework\n",
		"m.go":                   "package m\n\nimport _ \"" + FrameworkModule + "/attr\"\n",
		"framework/go.mod":       "module " + FrameworkModule + "\n",
		"framework/attr/attr.go": "package attr\n",
		"late/go.mod":            "module " + late + "\n",
		"late/late.go":           "package late\n",
		"stuck/go":               "#!/bin/sh\nexec sleep 60\n",
	}.Write(t)
	s, err := Load(t.Context(), dir, opts)
	if err := errors.Join(err, os.Chmod(filepath.Join(dir, "stuck/go"), 0o700)); err != nil {
		t.Fatal(err)
	}
	path := os.Getenv("PATH")
	t.Setenv("PATH", filepath.Join(dir, "stuck")+":"+path)
	return s, func() { t.Setenv("PATH", path) }
}

func TestSearchThatTimedOutIsTriedAgain(t *testing.T) {
	news := make(chan bool, 2)
	s, release := loadWithLate(t, Options{Patience: time.Hour, Lifetime: t.Context(), FoundLate: func() { news <- true }})
	refresh := func() {
		t.Helper()
		next, err := s.Refresh(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		s = next
	}
	s.modules.timeout = 50 * time.Millisecond
	want := []string{late + " was not examined: go list did not find it within 50ms"}
	if s.Package(late) != nil || !slices.Equal(s.Problems(), want) || !s.HasFailedSearches() {
		t.Fatalf("problems: %q", s.Problems())
	}
	<-news

	release()
	s.modules.timeout = findTimeout
	refresh()
	<-news
	refresh()
	if s.Package(late) == nil || len(s.Problems()) > 0 {
		t.Errorf("it is still opaque; problems: %q", s.Problems())
	}
}

func TestSearchThatWasCancelledIsNoFailure(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s, release := loadWithLate(t, Options{})
	s.tool.opts.Running = func(string) (ended func()) {
		cancel()
		return func() {}
	}
	importer := map[string]string{filepath.Join(s.Root, "new.go"): "package m\n\nimport _ \"" + late + "\"\n"}
	if _, err := s.EditAll(ctx, importer, nil); !errors.Is(err, context.Canceled) {
		t.Fatalf("the error is %v", err)
	}
	release()
	if s.Package(late) == nil || len(s.Problems()) > 0 {
		t.Errorf("it is opaque; problems: %q", s.Problems())
	}
}
