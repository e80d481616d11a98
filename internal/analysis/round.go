package analysis

import (
	"context"
	"errors"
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
	base  *Repair
	judge judge

	accepted []candidate
	withheld []Withheld
	result   *Repair // base with the accepted fixes

	// Each trial starts from the last, so that the files which it leaves as they were need no new examination.
	tried     *workspace.Snapshot
	triedWith []edit.FileChange
	renderer  edit.Renderer
}

func (x Fixer) newRound(base *Repair, j judge) *round {
	return &round{Fixer: x, base: base, judge: j, tried: base.Snapshot, renderer: edit.Renderer{Snapshot: base.Snapshot}}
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

// choose tries the candidates. Those that did harm in an earlier round mostly would again, so they are left for a
// round that has nothing else to accept.
func (r *round) choose(ctx context.Context, candidates []candidate) error {
	var fresh, doubted []candidate
	for _, c := range candidates {
		if r.doubted[remedyOf(c.finding, c.fix.Title)] {
			doubted = append(doubted, c)
		} else {
			fresh = append(fresh, c)
		}
	}
	if err := r.try(ctx, fresh); err != nil {
		return err
	}
	for _, w := range r.withheld {
		r.doubted[remedyOf(w.Finding, w.Title)] = true
	}
	if len(r.accepted) > 0 {
		return nil
	}
	return r.try(ctx, doubted)
}

// try accepts a batch if it does no harm on top of what is accepted, and else looks for the culprits.
// A fix that overlaps another waits for the next round.
func (r *round) try(ctx context.Context, batch []candidate) error {
	merged, added, waiting := r.merge(batch)
	if len(added) == 0 {
		return nil
	}
	objections, err := r.accept(ctx, merged, slices.Concat(r.accepted, added))
	if err != nil || len(objections) == 0 {
		return err
	}
	rest, err := r.inquire(ctx, batch, objections)
	if err != nil {
		return err
	}
	if len(rest) < len(batch) {
		return r.try(ctx, rest)
	}
	if err := r.divide(ctx, added, objections); err != nil {
		return err
	}
	// What they overlapped may be withheld by now, and there may be no next round.
	return r.try(ctx, waiting)
}

// merge joins the accepted fixes with those of a batch that overlap no earlier one.
func (r *round) merge(batch []candidate) (merged *edit.Change, added, waiting []candidate) {
	var changes []*edit.Change
	for _, c := range slices.Concat(r.accepted, batch) {
		changes = append(changes, c.fix.Change)
	}
	merged, taken := edit.Merge(changes...)
	for i, c := range batch {
		if taken[len(r.accepted)+i] {
			added = append(added, c)
		} else {
			waiting = append(waiting, c)
		}
	}
	return merged, added, waiting
}

// accept makes a merged change the round's result, or says why not.
func (r *round) accept(ctx context.Context, merged *edit.Change, chosen []candidate) ([]objection, error) {
	files, err := r.renderer.Render(merged)
	if failed, ok := errors.AsType[*edit.RenderError](err); ok {
		return []objection{{reason: err.Error(), paths: []string{failed.Path}}}, nil
	} else if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return []objection{{reason: "it changes nothing"}}, nil
	}
	result := r.base.with(r.snapshotWith(files), files)
	objections, err := r.judge(ctx, result, chosen)
	if err == nil && len(objections) == 0 {
		r.accepted, r.result = chosen, result
	}
	return objections, err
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
