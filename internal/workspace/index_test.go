package workspace

import (
	"go/build"
	"os"
	"path/filepath"
	"testing"
)

const clientSource = `package client

type Client struct{ Disks DiskService }

type Page[T any] struct{ Items []T }

type (
	Disk struct {
		Size int
	}
	Größe = int
)

const (
	// Kinds.
	Fast, Slow Kind = "fast", "slow"
    Spaced = 1
)

const (Near = 1
	Far = 2
)

var Default, other = New(), 1

func New() *Client { return nil }

func Map[T any](v T) T { return v }

func (c *Client) Get(
	id string,
) {
}

func (Disk) Name() string { return "" }

func (p*Page[T]) Next() {}
`

func TestAnIndexFindsEveryDeclarationAndReadsOnlyItsFile(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"a_ignored.go": "//go:build ignore\n\npackage client\n\ntype Disk int\n",
		"client.go":    clientSource,
		"tapes.go":     "package client\n\ntype Tape struct{ Disk }\n\nfunc (c *Client) Rewind() {}\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	x := (&modules{tool: &goTool{build: build.Default}}).index("client", dir)
	tapes, tapesRead := x.files[2], false
	x.files[2] = func() *File {
		tapesRead = true
		return tapes()
	}
	for name, want := range NewPackage("client", NewFile("", "client", clientSource)).decls {
		if got := x.lookup(name.recv, name.name); got == nil || got.Span.Text() != want.Span.Text() {
			t.Errorf("%v is %v", name, got)
		}
	}
	if x.lookup("", "Size") != nil || x.lookup("Disk", "Get") != nil || tapesRead {
		t.Errorf("it found what is not declared, or read a file that nobody needs (%t)", tapesRead)
	}
	if x.lookup("Client", "Rewind") == nil {
		t.Error("a method in another file is not found")
	}
}
