// Package edit builds changes to Go source and turns them into the new text of files.
//
// Building a change is cheap, because a rule builds one for every finding. The text that it is given need not be
// indented or aligned: [Change.Render] formats it and sees to the imports.
package edit

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Change is a set of edits that belong together. The zero Change is empty and ready to use.
//
// A method that cannot do its job, because the source does not have the shape it needs, abandons the whole
// change. So a fix is built without checks and is withheld at the end, by [Change.Applicable].
type Change struct {
	edits     []replacement
	created   []creation
	abandoned bool
}

type replacement struct {
	span workspace.Span
	text string
}

type creation struct{ path, text string }

// Replace puts text in the place of a span. The same edit made twice counts once.
func (c *Change) Replace(span workspace.Span, text string) *Change {
	if !span.File.Editable() {
		return c.Abandon()
	}
	if r := (replacement{span, text}); !slices.Contains(c.edits, r) {
		c.edits = append(c.edits, r)
	}
	return c
}

// Insert adds text at a byte offset. Insertions at one offset keep their order.
func (c *Change) Insert(file *workspace.File, offset int, text string) *Change {
	if file == nil {
		return c.Abandon()
	}
	return c.Replace(file.Range(offset, offset), text)
}

// Delete removes a span.
func (c *Change) Delete(span workspace.Span) *Change { return c.Replace(span, "") }

// Create adds a new file at an absolute path.
func (c *Change) Create(path, text string) *Change {
	if n := (creation{path, text}); !slices.Contains(c.created, n) {
		c.created = append(c.created, n)
	}
	return c
}

// Abandon makes the change inapplicable, whatever is added to it.
func (c *Change) Abandon() *Change {
	c.abandoned = true
	return c
}

// Applicable reports whether the change does something, and only to files that may be edited.
func (c *Change) Applicable() bool {
	return c != nil && !c.abandoned && len(c.edits)+len(c.created) > 0
}

// Merge joins changes in order, and reports which it took. Identical edits and identical new files count once.
// A change that is inapplicable or overlaps an earlier one is left out whole.
func Merge(changes ...*Change) (merged *Change, taken []bool) {
	merged, taken = &Change{}, make([]bool, len(changes))
	byPath := map[string][]replacement{}
	overlaps := func(r replacement) bool { return slices.ContainsFunc(byPath[r.span.File.Path], r.conflicts) }
	clashes := func(n creation) bool {
		return slices.ContainsFunc(merged.created, func(o creation) bool { return o.path == n.path && o != n })
	}
	for i, c := range changes {
		if !c.Applicable() {
			continue
		}
		fresh := slices.DeleteFunc(slices.Clone(c.edits), func(r replacement) bool { return slices.Contains(byPath[r.span.File.Path], r) })
		if slices.ContainsFunc(fresh, overlaps) || slices.ContainsFunc(c.created, clashes) {
			continue
		}
		taken[i] = true
		merged.edits = append(merged.edits, fresh...)
		for _, r := range fresh {
			byPath[r.span.File.Path] = append(byPath[r.span.File.Path], r)
		}
		for _, n := range c.created {
			merged.Create(n.path, n.text)
		}
	}
	return merged, taken
}

// conflicts reports whether two edits of one path, from different changes, may spoil each other. An insertion does
// so with whatever it touches: two fixes that add to one literal may well add the same field.
func (r replacement) conflicts(other replacement) bool {
	a, b := r.span, other.span
	if a.File != b.File {
		return true
	}
	if a.Start == a.End || b.Start == b.End {
		return a.Start <= b.End && b.Start <= a.End
	}
	return a.Start < b.End && b.Start < a.End
}
