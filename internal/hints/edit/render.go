package edit

import (
	"errors"
	"fmt"
	"go/format"
	"maps"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

const byteOrderMark = "\uFEFF"

// A FileChange is the new text of one file.
type FileChange struct {
	Path string
	Old  *workspace.File // nil when the file is created
	New  string
}

// Render is [Change.RenderIn] with no knowledge of other files.
func (c *Change) Render() ([]FileChange, error) { return c.RenderIn(nil) }

// RenderIn returns the files that the change creates and then those that it alters, each sorted by path.
// Imports are added and removed, and what was edited is formatted. A file keeps its byte-order mark, its line
// endings and its lack of a final newline. It is an error if a result does not parse.
//
// The snapshot tells which names other files declare, and whether a file to be created already exists.
func (c *Change) RenderIn(s *workspace.Snapshot) ([]FileChange, error) {
	if c == nil {
		return nil, nil
	}
	if c.abandoned {
		return nil, errors.New("the change cannot be applied to this source")
	}
	changes, err := c.renderCreated(s)
	if err != nil {
		return nil, err
	}
	byFile := map[*workspace.File][]replacement{}
	for _, r := range c.edits {
		byFile[r.span.File] = append(byFile[r.span.File], r)
	}
	for _, file := range slices.SortedFunc(maps.Keys(byFile), func(a, b *workspace.File) int { return strings.Compare(a.Path, b.Path) }) {
		text, err := renderFile(s, file, byFile[file])
		if err != nil {
			return nil, fmt.Errorf("cannot edit %s: %w", file.Path, err)
		}
		if text != file.Text {
			changes = append(changes, FileChange{file.Path, file, text})
		}
	}
	return changes, nil
}

func (c *Change) renderCreated(s *workspace.Snapshot) ([]FileChange, error) {
	var changes []FileChange
	for _, n := range c.created {
		if s != nil && s.File(n.path) != nil {
			return nil, fmt.Errorf("cannot create %s: it exists", n.path)
		}
		text, err := gofmt(n.text)
		if err != nil {
			return nil, fmt.Errorf("cannot create %s: %w", n.path, err)
		}
		changes = append(changes, FileChange{Path: n.path, New: text})
	}
	slices.SortFunc(changes, func(a, b FileChange) int { return strings.Compare(a.Path, b.Path) })
	return changes, nil
}

func renderFile(s *workspace.Snapshot, file *workspace.File, edits []replacement) (string, error) {
	text, err := splice(file.Text, edits)
	if err != nil {
		return "", err
	}
	form := formOf(file.Text)
	before := form.strip(file.Text)
	if text, err = fixImports(s, file, form.strip(text)); err != nil {
		return "", err
	}
	if formatted, _ := gofmt(before); formatted == before {
		text, err = gofmt(text)
	} else {
		text, err = formatChangedDecls(before, text)
	}
	return form.restore(text), err
}

func splice(text string, edits []replacement) (string, error) {
	slices.SortStableFunc(edits, func(a, b replacement) int { return a.span.Compare(b.span) })
	var b strings.Builder
	done := int32(0)
	for _, r := range edits {
		if r.span.Start < done {
			return "", errors.New("two edits overlap")
		}
		b.WriteString(text[done:r.span.Start])
		b.WriteString(r.text)
		done = r.span.End
	}
	return b.String() + text[done:], nil
}

func gofmt(text string) (string, error) {
	formatted, err := format.Source([]byte(text))
	return string(formatted), err
}

// formatChangedDecls formats only the declarations that are new in after, for a file that gofmt would otherwise
// change in places that have nothing to do with the edit.
func formatChangedDecls(before, after string) (string, error) {
	untouched := map[string]bool{}
	for _, d := range workspace.NewFile("", "", before).Decls {
		untouched[d.Span.Text()] = true
	}
	var edits []replacement
	for _, d := range workspace.NewFile("", "", after).Decls {
		if untouched[d.Span.Text()] {
			continue
		}
		const clause = "package p\n\n"
		formatted, err := gofmt(clause + d.Span.Text())
		if err != nil {
			return "", err
		}
		edits = append(edits, replacement{d.Span, strings.TrimSpace(strings.TrimPrefix(formatted, clause))})
	}
	return splice(after, edits)
}

// A form is what gofmt would take away from a file as its author saves it.
type form struct{ marked, crlf, unterminated bool }

func formOf(text string) form {
	lines := strings.Count(text, "\n")
	return form{
		marked:       strings.HasPrefix(text, byteOrderMark),
		crlf:         lines > 0 && strings.Count(text, "\r\n") == lines,
		unterminated: !strings.HasSuffix(text, "\n"),
	}
}

func (f form) strip(text string) string {
	if f.crlf {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	if f.unterminated {
		text += "\n"
	}
	return strings.TrimPrefix(text, byteOrderMark)
}

func (f form) restore(text string) string {
	if f.unterminated {
		text = strings.TrimRight(text, "\n")
	}
	if f.crlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if f.marked {
		text = byteOrderMark + text
	}
	return text
}
