package analysis

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A candidate is a finding with the fix chosen for it.
type candidate struct {
	finding *hints.Finding
	fix     hints.Fix
}

// A round chooses among fixes that were all made for one snapshot.
type round struct {
	Fixer
	base   *Repair
	before *Report

	accepted []candidate
	withheld []Withheld
	result   *Repair // base with the accepted fixes

	// Each trial starts from the last, so that the files which it leaves as they were need no new examination.
	tried     *workspace.Snapshot
	triedWith []edit.FileChange
	renderer  edit.Renderer
}

func (x Fixer) newRound(base *Repair, before *Report) *round {
	return &round{Fixer: x, base: base, before: before, tried: base.Snapshot, renderer: edit.Renderer{Snapshot: base.Snapshot}}
}

func (r *round) withhold(c candidate, reason string) {
	r.withheld = append(r.withheld, Withheld{c.finding, hints.Refusal{Title: c.fix.Title, Reason: reason}})
}

// candidates chooses a fix for each finding, and withholds those that need no trial.
func (r *round) candidates(findings []*hints.Finding, endless map[subject]bool) (candidates []candidate) {
	vetoes := map[*edit.Change]string{}
	for _, f := range findings {
		fix, ok := f.Best(r.Allowed)
		if !ok {
			continue
		}
		if _, known := vetoes[fix.Change]; !known {
			vetoes[fix.Change] = r.veto(fix.Change)
		}
		switch c := (candidate{f, fix}); {
		case endless[subjectOf(f)]:
			r.withhold(c, "it does not remove the finding")
		case r.typesUnchecked && fix.Safety != hints.Safe:
			r.withhold(c, "it is unsafe, and the types cannot be checked")
		case vetoes[fix.Change] != "":
			r.withhold(c, vetoes[fix.Change])
		default:
			candidates = append(candidates, c)
		}
	}
	return candidates
}

func (r *round) veto(change *edit.Change) string {
	if r.Veto == nil {
		return ""
	}
	for _, path := range change.Paths() {
		if reason := r.Veto(path); reason != "" {
			return reason
		}
	}
	return ""
}

// try accepts a batch if it does no harm on top of what is accepted, and else tries its parts.
// A fix that overlaps another waits for the next round.
func (r *round) try(ctx context.Context, batch []candidate) error {
	all := slices.Concat(r.accepted, batch)
	changes := make([]*edit.Change, len(all))
	for i, c := range all {
		changes[i] = c.fix.Change
	}
	merged, taken := edit.Merge(changes...)
	var added, waiting []candidate
	for i, c := range batch {
		if taken[len(r.accepted)+i] {
			added = append(added, c)
		} else {
			waiting = append(waiting, c)
		}
	}
	if len(added) == 0 {
		return nil
	}
	objections, err := r.accept(ctx, merged, slices.Concat(r.accepted, added))
	if err != nil || len(objections) == 0 {
		return err
	}
	parts := split(added, objections)
	if len(parts) == 1 {
		for _, c := range added {
			r.withhold(c, objections[0].reason)
		}
		parts = nil
	}
	// What they overlapped may be withheld by now, and there may be no next round.
	for _, part := range append(parts, waiting) {
		if err := r.try(ctx, part); err != nil {
			return err
		}
	}
	return nil
}

// An objection is a reason not to accept some fixes.
type objection struct {
	reason string
	paths  []string // the files whose edits may be its cause
}

// accept makes a merged change the round's result, or says why not.
func (r *round) accept(ctx context.Context, merged *edit.Change, chosen []candidate) ([]objection, error) {
	files, err := r.renderer.Render(merged)
	if failed, ok := errors.AsType[*edit.RenderError](err); ok {
		return []objection{{err.Error(), []string{failed.Path}}}, nil
	} else if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return []objection{{reason: "it changes nothing"}}, nil
	}
	result := r.base.with(r.snapshotWith(files), files)
	_, after, err := r.Examine(ctx, result.Snapshot)
	if err != nil {
		return nil, err
	}
	var objections []objection
	for _, f := range harm(r.before, after, chosen) {
		objections = append(objections, objection{fmt.Sprintf("it would bring a new %s: %s [%s]", f.Severity, f.Message, f.Rule), after.pathsOf(f)})
	}
	if len(objections) == 0 && r.TypeErrors != nil {
		broken, err := r.TypeErrors(ctx, result.Snapshot, result.Changes())
		if err != nil {
			return nil, err
		}
		for _, e := range broken {
			objections = append(objections, objection{"it would not compile: " + e.Message, []string{e.Path}})
		}
	}
	if len(objections) == 0 {
		r.accepted, r.result = chosen, result
	}
	return objections, nil
}

// snapshotWith returns the round's base with some files changed.
func (r *round) snapshotWith(files []edit.FileChange) *workspace.Snapshot {
	changed := map[string]bool{}
	for _, f := range files {
		changed[f.Path], r.tried = true, r.tried.Edit(f.Path, f.New)
	}
	for _, f := range r.triedWith {
		switch {
		case changed[f.Path]:
		case f.Old == nil:
			r.tried = r.tried.Remove(f.Path)
		default:
			r.tried = r.tried.Edit(f.Path, f.Old.Text)
		}
	}
	r.triedWith = files
	return r.tried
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
