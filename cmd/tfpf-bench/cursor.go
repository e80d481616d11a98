package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"go.lsp.dev/uri"
)

// A cursor is a place in a file at which each edit replaces the last.
type cursor struct {
	file         uri.URI
	text         string // before the first edit
	line, column int
	format       string // of what an edit puts there, given the version

	version int
	typed   int // the length of what the last edit put there
}

func cursorAt(path string, text []byte, offset int, format string) *cursor {
	before := strings.Split(string(text[:offset]), "\n")
	return &cursor{
		file: uri.File(path), text: string(text), format: format, version: 1,
		line: len(before) - 1, column: len(utf16.Encode([]rune(before[len(before)-1]))),
	}
}

var schemaFlag = regexp.MustCompile(`\b(Required|Optional|Computed):\s+true`)

// inSchema returns a cursor on the first flag of a schema, which both servers explain.
func inSchema(path string) (*cursor, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	found := schemaFlag.FindIndex(text)
	if found == nil {
		return nil, fmt.Errorf("%s has no Required, Optional or Computed: true", path)
	}
	return cursorAt(path, text, found[0], `DeprecationMessage: "edit %d", `), nil
}

// inMethod returns a cursor at the start of a resource's method, in a file or else in another of its folder.
func inMethod(path, name string) (*cursor, error) {
	header := regexp.MustCompile(`\) ` + name + `\([^)]*\.` + name + `Response,?\s*\) \{`)
	entries, err := os.ReadDir(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	paths := []string{path}
	for _, entry := range entries {
		paths = append(paths, filepath.Join(filepath.Dir(path), entry.Name()))
	}
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return filepath.Ext(path) != ".go" }) {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		if found := header.FindIndex(text); found != nil {
			return cursorAt(path, text, found[1], ` _ = "edit %d";`), nil
		}
	}
	return nil, fmt.Errorf("neither %s nor a file beside it has a resource's %s", path, name)
}

func (c *cursor) position(offset int) object {
	return object{"line": c.line, "character": c.column + offset}
}

// next returns a change to text that no cache has seen.
func (c *cursor) next() object {
	c.version++
	text := fmt.Sprintf(c.format, c.version)
	change := object{"range": object{"start": c.position(0), "end": c.position(c.typed)}, "text": text}
	c.typed = len(text)
	return change
}
