package analysis

import (
	"context"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// Harmless returns the findings whose fixes the first round of [Fixer.Fix] would apply. It is for a caller that
// hands fixes to another program, which applies them unchecked.
func (x Fixer) Harmless(ctx context.Context, s *workspace.Snapshot) (findings []*hints.Finding, err error) {
	wanted, guarded, err := x.Examine(ctx, s)
	if err != nil {
		return nil, err
	}
	r := x.newRound(&Repair{Snapshot: s}, x.fullJudge(guarded))
	if err := r.try(ctx, r.candidates(wanted, nil)); err != nil {
		return nil, err
	}
	for _, c := range r.accepted {
		findings = append(findings, c.finding)
	}
	return findings, nil
}
