package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// maxAttempts is how often a finding may come back after its fix before the fix counts as one that does not work.
const maxAttempts = 10

// A fixer applies fixes to snapshots in memory until none is left to apply.
type fixer struct {
	// wanted returns the findings to fix, and guarded those to which no fix may add.
	wanted, guarded func(context.Context, *workspace.Snapshot) ([]*hints.Finding, error)
	allowed         hints.Safety

	endless map[identity]bool
}

// A repair is the result of fixing.
type repair struct {
	snapshot *workspace.Snapshot
	files    map[string]edit.FileChange // by path, against the snapshot that fixing started from
	applied  int
	withheld []candidate
}

// A candidate is a finding with the fix chosen for it.
type candidate struct {
	finding *hints.Finding
	fix     hints.Fix
	refusal string // why the fix is withheld
}

// run fixes in rounds, since fixes overlap and uncover further findings. The last round applies nothing,
// so a second run changes nothing.
func (x *fixer) run(ctx context.Context, start *workspace.Snapshot) (*repair, error) {
	r := &repair{snapshot: start, files: map[string]edit.FileChange{}}
	attempts := map[identity]int{}
	for {
		candidates, err := x.candidates(ctx, r.snapshot)
		if err != nil {
			return nil, err
		}
		round, err := x.round(ctx, r.snapshot, candidates)
		if err != nil {
			return nil, err
		}
		if r.withheld = round.withheld; len(round.accepted) == 0 {
			return r, nil
		}
		if x.noteEndless(attempts, round.accepted) {
			return x.run(ctx, start)
		}
		r.record(round)
	}
}

// noteEndless counts a round's fixes, and reports whether any has now been applied too often.
func (x *fixer) noteEndless(attempts map[identity]int, accepted []candidate) (found bool) {
	seen := map[identity]bool{}
	for _, c := range accepted {
		seen[subject(c.finding)] = true
	}
	for id := range seen {
		// Fixes of one list go in one at a time, so a finding about no attribute in particular gets more rounds.
		if attempts[id]++; attempts[id] > maxAttempts && id.attribute != "" || attempts[id] > maxAttempts*maxAttempts {
			x.endless[id], found = true, true
		}
	}
	return found
}

// An identity is what a finding is about, which even a fix that rewrites its code leaves the same.
type identity struct{ rule, typ, attribute string }

func subject(f *hints.Finding) identity {
	return identity{rule: f.Rule, typ: f.Type, attribute: f.Attribute}
}

func (r *repair) record(round *round) {
	r.snapshot = round.result
	r.applied += len(round.accepted)
	for _, change := range round.files {
		if first, ok := r.files[change.Path]; ok {
			change.Old = first.Old
		}
		if r.files[change.Path] = change; change.Old != nil && change.Old.Text == change.New {
			delete(r.files, change.Path)
		}
	}
}

// changes returns the files to write, sorted by path.
func (r *repair) changes() (changes []edit.FileChange) {
	for _, path := range slices.Sorted(maps.Keys(r.files)) {
		changes = append(changes, r.files[path])
	}
	return changes
}

func (x *fixer) candidates(ctx context.Context, s *workspace.Snapshot) ([]candidate, error) {
	findings, err := x.wanted(ctx, s)
	var candidates []candidate
	for _, f := range findings {
		if i := slices.IndexFunc(f.Fixes, func(fix hints.Fix) bool { return fix.Safety <= x.allowed }); i >= 0 {
			candidates = append(candidates, candidate{finding: f, fix: f.Fixes[i]})
		}
	}
	return candidates, err
}

// A round chooses fixes that were all made for one snapshot.
type round struct {
	*fixer
	base   *workspace.Snapshot
	before []*hints.Finding

	accepted, withheld []candidate
	files              []edit.FileChange // what the accepted fixes do to base
	result             *workspace.Snapshot
}

func (x *fixer) round(ctx context.Context, base *workspace.Snapshot, candidates []candidate) (_ *round, err error) {
	r := &round{fixer: x, base: base}
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool {
		if x.endless[subject(c.finding)] {
			r.withhold(c, "it does not remove the finding")
		}
		return x.endless[subject(c.finding)]
	})
	if len(candidates) == 0 {
		return r, nil
	}
	if r.before, err = x.guarded(ctx, base); err != nil {
		return nil, err
	}
	return r, r.try(ctx, candidates)
}

func (r *round) withhold(c candidate, refusal string) {
	c.refusal = refusal
	r.withheld = append(r.withheld, c)
}

// try accepts a batch if it does no harm on top of what is accepted, and else tries its halves.
// A fix that overlaps another waits for the next round.
func (r *round) try(ctx context.Context, batch []candidate) error {
	all := slices.Concat(r.accepted, batch)
	changes := make([]*edit.Change, len(all))
	for i, c := range all {
		changes[i] = c.fix.Change
	}
	merged, taken := edit.Merge(changes...)
	var chosen []candidate
	for i, c := range all {
		if taken[i] {
			chosen = append(chosen, c)
		}
	}
	if len(chosen) == len(r.accepted) {
		return nil
	}
	refusal, err := r.accept(ctx, merged, chosen)
	switch {
	case err != nil || refusal == "":
		return err
	case len(batch) == 1:
		r.withhold(batch[0], refusal)
		return nil
	}
	if err := r.try(ctx, batch[:len(batch)/2]); err != nil {
		return err
	}
	return r.try(ctx, batch[len(batch)/2:])
}

// accept makes a merged change the round's result, or says why not.
func (r *round) accept(ctx context.Context, merged *edit.Change, chosen []candidate) (refusal string, err error) {
	files, err := merged.RenderIn(r.base)
	if err != nil {
		return err.Error(), nil
	}
	if len(files) == 0 {
		return "it changes nothing", nil
	}
	result := r.base
	for _, f := range files {
		result = result.Edit(f.Path, f.New)
	}
	after, err := r.guarded(ctx, result)
	if err != nil {
		return "", err
	}
	if f := harm(r.before, after, chosen); f != nil {
		return fmt.Sprintf("it would bring a new %s: %s [%s]", f.Severity, f.Message, f.Rule), nil
	}
	r.accepted, r.files, r.result = chosen, files, result
	return "", nil
}

// harm returns an error or warning that fixes brought, or nil. A fix that renames an attribute makes other rules'
// findings about it look new, so those count only where there are more of them than before.
func harm(before, after []*hints.Finding, fixed []candidate) *hints.Finding {
	type group struct{ rule, typ string }
	growth := map[group]int{}
	add := func(n int, findings ...*hints.Finding) {
		for _, f := range findings {
			if f.Severity > hints.Hint {
				growth[group{f.Rule, f.Type}] += n
			}
		}
	}
	add(-1, before...)
	add(+1, after...)
	for _, c := range fixed {
		add(+1, c.finding)
	}
	for _, f := range analysis.NewFindings(before, after) {
		if f.Severity > hints.Hint && growth[group{f.Rule, f.Type}] > 0 && !uncovered(f, fixed) {
			return f
		}
	}
	return nil
}

// uncovered reports whether a warning was only hidden by an error that is now cured: it is about the same type,
// and in a declaration that the fixes left as it was.
func uncovered(f *hints.Finding, fixed []candidate) bool {
	decl := f.Span.File.DeclAt(int(f.Span.Start))
	return f.Severity == hints.Warning && decl != nil && slices.ContainsFunc(fixed, func(c candidate) bool {
		return c.finding.Severity == hints.Error && c.finding.Type == f.Type && strings.Contains(c.finding.Span.File.Text, decl.Span.Text())
	})
}

// fix repairs a module in memory. wanted chooses among a report's findings.
func (c Check) fix(ctx context.Context, m *module, wanted func(*analysis.Report) []*hints.Finding) (*repair, error) {
	findings := func(opts analysis.Options, choose func(*analysis.Report) []*hints.Finding) func(context.Context, *workspace.Snapshot) ([]*hints.Finding, error) {
		return func(ctx context.Context, s *workspace.Snapshot) ([]*hints.Finding, error) {
			report, err := m.analyzer.Analyze(ctx, s, opts)
			if err != nil {
				return nil, err
			}
			return choose(report), nil
		}
	}
	x := &fixer{
		wanted: findings(c.options(m), wanted),
		// A rule that the flags leave out would still report the damage on the next plain run.
		guarded: findings(m.config.Options(), func(r *analysis.Report) []*hints.Finding { return r.Findings }),
		endless: map[identity]bool{},
	}
	if c.UnsafeFixes {
		x.allowed = hints.Unsafe
	}
	defer m.env.startProgress("fixing").stop()
	return x.run(ctx, m.snapshot)
}
