// Package edit builds changes to Go source and turns them into the new text of files.
//
// The text that a change is given need not be indented or aligned: [Change.Render] formats it and sees to the imports.
package edit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Change is a set of edits that belong together. The zero Change is empty and ready to use.
//
// A method that cannot do its job, because the source does not have the shape it needs, abandons the whole
// change. So a fix is built without checks and is withheld at the end, by [Change.Applicable].
type Change struct {
	edits     []replacement
	made      map[replacement]bool // the same edits
	created   []creation
	abandoned bool
	refusal   string
}

type replacement struct {
	span workspace.Span
	text string
	adds string // the name of the struct field that it inserts, if that is all it does
}

type creation struct{ path, text string }

// Replace puts text in the place of a span. The same edit made twice counts once.
func (c *Change) Replace(span workspace.Span, text string) *Change {
	if !span.File.Editable() {
		return c.Abandon()
	}
	c.add(replacement{span: span, text: text})
	return c
}

func (c *Change) add(r replacement) {
	if c.made == nil {
		c.made = map[replacement]bool{}
	}
	if !c.made[r] {
		c.made[r], c.edits = true, append(c.edits, r)
	}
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

// Include adds all of another change, whose edits must not overlap this one's.
func (c *Change) Include(other *Change) *Change {
	for _, r := range other.edits {
		c.add(r)
	}
	for _, n := range other.created {
		c.Create(n.path, n.text)
	}
	c.abandoned, c.refusal = c.abandoned || other.abandoned, cmp.Or(c.refusal, other.refusal)
	return c
}

// Abandon makes the change inapplicable, whatever is added to it.
func (c *Change) Abandon() *Change {
	c.abandoned = true
	return c
}

// Refuse is Abandon with a reason for the user, such as "other types use this model". The first reason stays.
func (c *Change) Refuse(format string, args ...any) *Change {
	if c.refusal == "" {
		c.refusal = fmt.Sprintf(format, args...)
	}
	return c.Abandon()
}

// Refusal returns the reason that the change was refused, or "".
func (c *Change) Refusal() string {
	if c == nil {
		return ""
	}
	return c.refusal
}

// Paths returns the paths of the files that the change alters or creates, sorted.
func (c *Change) Paths() []string {
	paths := map[string]bool{}
	for _, r := range c.edits {
		paths[r.span.File.Path] = true
	}
	for _, n := range c.created {
		paths[n.path] = true
	}
	return slices.Sorted(maps.Keys(paths))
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
	first := map[*Change]int{} // many findings may share one change
	for i, c := range changes {
		if !c.Applicable() {
			continue
		}
		if j, seen := first[c]; seen {
			taken[i] = taken[j]
			continue
		}
		first[c] = i
		fresh := slices.DeleteFunc(slices.Clone(c.edits), func(r replacement) bool { return merged.made[r] })
		if slices.ContainsFunc(fresh, overlaps) || slices.ContainsFunc(c.created, clashes) {
			continue
		}
		taken[i] = true
		for _, r := range fresh {
			merged.add(r)
			byPath[r.span.File.Path] = append(byPath[r.span.File.Path], r)
		}
		for _, n := range c.created {
			merged.Create(n.path, n.text)
		}
	}
	return merged, taken
}

// conflicts reports whether two edits of one path, from different changes, may spoil each other. An insertion does
// so with whatever it touches: two fixes that add to one literal may well add the same field. Those that are known
// to add different fields to a struct do not.
func (r replacement) conflicts(other replacement) bool {
	a, b := r.span, other.span
	if a.File != b.File {
		return true
	}
	if r.adds != "" && other.adds != "" {
		return a == b && r.adds == other.adds
	}
	if a.Start == a.End || b.Start == b.End {
		return a.Start <= b.End && b.Start <= a.End
	}
	return a.Start < b.End && b.Start < a.End
}
