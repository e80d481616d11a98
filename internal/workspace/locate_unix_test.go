//go:build unix

package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

func TestSearchThatTimedOutIsTriedAgain(t *testing.T) {
	const late = "example.com/late"
	dir := testprovider.Files{
		"go.mod":       "module m\n\ngo 1.22\n\nrequire example.com/late v0.0.0\n\nreplace example.com/late => ./late\n",
		"late/go.mod":  "module example.com/late\n",
		"late/late.go": "package late\n",
		"stuck/go":     "#!/bin/sh\nexec sleep 60\n",
	}.Write(t)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	news := make(chan bool, 2)
	s, err := Load(t.Context(), dir, Options{Patience: time.Hour, Lifetime: t.Context(), FoundLate: func() { news <- true }})
	must(err)

	path := os.Getenv("PATH")
	must(os.Chmod(filepath.Join(dir, "stuck/go"), 0o700))
	t.Setenv("PATH", filepath.Join(dir, "stuck")+":"+path)
	s.modules.timeout = 50 * time.Millisecond
	want := []string{late + " was not examined: go list did not find it within 50ms"}
	if s.Package(late) != nil || !slices.Equal(s.Problems(), want) || !s.HasFailedSearches() {
		t.Fatalf("problems: %q", s.Problems())
	}
	<-news

	t.Setenv("PATH", path)
	s.modules.timeout = findTimeout
	s, err = s.Refresh(t.Context())
	must(err)
	<-news
	s, err = s.Refresh(t.Context())
	must(err)
	if s.Package(late) == nil || len(s.Problems()) > 0 {
		t.Errorf("it is still opaque; problems: %q", s.Problems())
	}
}
