package edit

import (
	"cmp"
	"errors"
	"fmt"
	"go/format"
	"maps"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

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
	return (&Renderer{Snapshot: s}).Render(c)
}

// A RenderError is the reason that a change gives no valid text for a file.
type RenderError struct {
	Path   string
	action string
	cause  error
}

func (e *RenderError) Error() string {
	return fmt.Sprintf("cannot %s %s: %v", e.action, e.Path, e.cause)
}

// A Renderer renders changes to one snapshot, and does not repeat the work for a file whose edits stay the same.
type Renderer struct {
	Snapshot *workspace.Snapshot

	last map[*workspace.File]rendering
}

type rendering struct {
	edits []replacement
	text  string
}

// Render is [Change.RenderIn].
func (r *Renderer) Render(c *Change) ([]FileChange, error) {
	if c == nil {
		return nil, nil
	}
	if c.abandoned {
		return nil, errors.New(cmp.Or(c.refusal, "the change cannot be applied to this source"))
	}
	byFile := map[*workspace.File][]replacement{}
	for _, edit := range c.edits {
		byFile[edit.span.File] = append(byFile[edit.span.File], edit)
	}
	files := slices.SortedFunc(maps.Keys(byFile), func(a, b *workspace.File) int { return strings.Compare(a.Path, b.Path) })
	changes, err := r.created(c, files)
	if err != nil {
		return nil, err
	}
	if r.last == nil {
		r.last = map[*workspace.File]rendering{}
	}
	for _, file := range files {
		if edits := byFile[file]; !slices.Equal(r.last[file].edits, edits) {
			text, err := renderFile(r.Snapshot, file, slices.Clone(edits))
			if err != nil {
				return nil, &RenderError{file.Path, "edit", err}
			}
			r.last[file] = rendering{edits, text}
		}
		if text := r.last[file].text; text != file.Text {
			changes = append(changes, FileChange{file.Path, file, text})
		}
	}
	return changes, nil
}

// created renders a change's new files, with the line endings of the files that it edits.
func (r *Renderer) created(c *Change, edited []*workspace.File) ([]FileChange, error) {
	var changes []FileChange
	for _, n := range c.created {
		if r.Snapshot != nil && r.Snapshot.File(n.path) != nil {
			return nil, &RenderError{n.path, "create", errors.New("it exists")}
		}
		text, err := gofmt(n.text)
		if err != nil {
			return nil, &RenderError{n.path, "create", err}
		}
		if len(edited) > 0 {
			text = form{crlf: formOf(edited[0].Text).crlf}.restore(text)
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
	if !file.IsGo() {
		return text, nil
	}
	form := formOf(file.Text)
	before := form.strip(file.Text)
	text, err = fixImports(s, file, form.strip(text))
	if err != nil {
		return "", err
	}
	if formatted, _ := gofmt(before); formatted == before {
		text, err = gofmt(text)
	} else {
		text, err = formatChangedDecls(before, text)
	}
	return keepLineEnds(file.Text, form.restore(text)), err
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
		edits = append(edits, replacement{span: d.Span, text: strings.TrimSpace(strings.TrimPrefix(formatted, clause))})
	}
	return splice(after, edits)
}
