package analysis

import (
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// applyPrecedents lowers to a hint each finding that needs a precedent which no type has set, and points the others to
// the first. It copies those findings, since they are kept.
func applyPrecedents(findings []*hints.Finding, results []result) {
	first := map[hints.Precedent]workspace.Span{}
	for _, r := range results {
		for precedent, place := range r.precedents {
			first[precedent] = first[precedent].Or(place)
		}
	}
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
