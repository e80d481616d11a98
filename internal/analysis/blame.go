package analysis

import (
	"context"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
)

// This file finds the fixes to blame for objections. A full trial examines every type that reads an edited file,
// under every rule, so the search is left to inquiries where it can be.

// inquire withholds the fixes of a batch that the objections' inquiries blame, and returns the others.
func (r *round) inquire(ctx context.Context, batch []candidate, objections []objection) (rest []candidate, err error) {
	rest = slices.Clone(batch)
	if len(batch) == 1 {
		return rest, nil
	}
	held := map[*inquiry]bool{nil: true}
	for _, o := range objections {
		if held[o.inquiry] {
			continue
		}
		held[o.inquiry] = true
		narrow := r.newRound(r.base, o.inquiry.judge)
		narrow.accepted = r.accepted
		if err := narrow.try(ctx, o.inquiry.suspects(rest)); err != nil {
			return nil, err
		}
		r.withheld = append(r.withheld, narrow.withheld...)
		rest = slices.DeleteFunc(rest, func(c candidate) bool {
			return slices.ContainsFunc(narrow.withheld, func(w Withheld) bool { return w.Finding == c.finding })
		})
	}
	return rest, nil
}

// suspects returns the fixes that edit a file which the inquiry is about.
func (q *inquiry) suspects(batch []candidate) []candidate {
	return slices.DeleteFunc(slices.Clone(batch), func(c candidate) bool {
		return !slices.ContainsFunc(c.fix.Change.Paths(), func(path string) bool { return slices.Contains(q.paths, path) })
	})
}

// divide tries the parts of a batch that met with objections, and withholds one that has none.
func (r *round) divide(ctx context.Context, batch []candidate, objections []objection) error {
	parts := split(batch, objections)
	if len(parts) == 1 {
		for _, c := range batch {
			r.withhold(c, objections[0].reason)
		}
		return nil
	}
	last, accepted := parts[len(parts)-1], len(r.accepted)
	for _, part := range parts[:len(parts)-1] {
		if err := r.try(ctx, part); err != nil {
			return err
		}
	}
	if len(r.accepted) == accepted+len(batch)-len(last) {
		return r.divide(ctx, last, objections) // to try it would be to try the whole batch again
	}
	return r.try(ctx, last)
}

// split divides fixes that met with objections: first those that no objection points at, and then those that
// each one does. If that tells nothing, it halves them. Fixes that share a change stay together, so one part
// means that there is nothing to divide.
func split(batch []candidate, objections []objection) [][]candidate {
	blamedBy := map[string]int{} // a path's first objection, counted from 1
	for i, o := range slices.Backward(objections) {
		for _, path := range o.paths {
			blamedBy[path] = i + 1
		}
	}
	var changes []*edit.Change
	blame := map[*edit.Change]int{}
	for _, c := range batch {
		if _, seen := blame[c.fix.Change]; seen {
			continue
		}
		changes, blame[c.fix.Change] = append(changes, c.fix.Change), 0
		for _, path := range c.fix.Change.Paths() {
			blame[c.fix.Change] = max(blame[c.fix.Change], blamedBy[path])
		}
	}
	if !slices.ContainsFunc(changes, func(c *edit.Change) bool { return blame[c] != blame[changes[0]] }) {
		for i, c := range changes {
			blame[c] = 2 * i / len(changes)
		}
	}
	parts := make([][]candidate, len(objections)+1)
	for _, c := range batch {
		parts[blame[c.fix.Change]] = append(parts[blame[c.fix.Change]], c)
	}
	return slices.DeleteFunc(parts, func(part []candidate) bool { return len(part) == 0 })
}
