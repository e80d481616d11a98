package main

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

func TestFixClearsUpAfterAKilledRun(t *testing.T) {
	t.Parallel()
	const source, folder = "package provider\n", "internal/provider/"
	dir := testprovider.New(t, clean)
	leftovers := map[string]string{folder + ".tfpf-ls-2596996162": source, folder + ".tfpf-ls-4039455774": ""}
	usersOwn := map[string]string{".tfpf-ls.yaml": "tags: []\n", folder + ".tfpf-ls-backup": source, folder + ".tfpf-ls-20240131": "tags: []\n"}
	yesterday := time.Now().Add(-24 * time.Hour)
	for _, files := range []map[string]string{leftovers, usersOwn} {
		for name, text := range files {
			write(t, dir, name, text)
			if err := os.Chtimes(filepath.Join(dir, name), yesterday, yesterday); err != nil {
				t.Fatal(err)
			}
		}
	}
	write(t, dir, folder+".tfpf-ls-1879968118", source) // of a run that is going on
	want := testprovider.Read(t, dir)

	execute(t, dir, "check").exits(0)
	execute(t, dir, "check", "--diff").exits(0)
	expectFiles(t, dir, want)

	execute(t, dir, "check", "--fix").exits(0)
	for name := range leftovers {
		delete(want, name)
	}
	expectFiles(t, dir, want)
}
