package analysis

import (
	"maps"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// precedents returns the first place that sets each precedent.
func (r *run) precedents(results []result) map[hints.Precedent]workspace.Span {
	first := map[hints.Precedent]workspace.Span{}
	if r.opts.only != nil {
		maps.Copy(first, r.opts.only.precedents)
	}
	for _, found := range results {
		for precedent, place := range found.precedents {
			first[precedent] = first[precedent].Or(place)
		}
	}
	if r.early {
		r.recallPrecedents(first)
	}
	return first
}

// recallPrecedents puts those of the last whole report first, since the types that set them may not have been examined.
func (r *run) recallPrecedents(first map[hints.Precedent]workspace.Span) {
	mover := r.snapshot.NewMover()
	for precedent, place := range r.bearings.precedents {
		first[precedent] = mover.Move(place).Or(first[precedent])
	}
}

// applyPrecedents lowers to a hint each finding that needs a precedent which no type has set, and points the others to
// the first. It copies those findings, since they are kept.
func applyPrecedents(findings []*hints.Finding, first map[hints.Precedent]workspace.Span) {
	for i, kept := range findings {
		if kept.Needs == "" {
			continue
		}
		f := new(*kept)
		findings[i] = f
		if place := first[f.Needs]; place.IsValid() {
			f.Related = append([]hints.Related{{Span: place, Message: string(f.Needs)}}, f.Related...)
		} else {
			f.Severity, f.Latent, f.Trigger = hints.Hint, max(f.Severity, f.Latent), nil
		}
	}
}
