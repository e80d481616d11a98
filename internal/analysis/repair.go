package analysis

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// maxAttempts is how often a finding may come back after its fix before the fix counts as one that does not work.
const maxAttempts = 10

// A Fixer applies fixes in memory, and withholds those that do harm. Both front ends fix through it.
type Fixer struct {
	// Examine reports on a snapshot: the findings to fix, with their fixes, and those to which no fix may add.
	Examine func(ctx context.Context, s *workspace.Snapshot) (wanted []*hints.Finding, guarded *Report, err error)
	// Allowed is the least safe kind of fix to apply.
	Allowed hints.Safety
	// Veto may give a reason to leave a file alone. It may be nil.
	Veto func(path string) (reason string)
	// TypeErrors returns those that a snapshot has and the first one did not. It may be nil, and it is slow.
	TypeErrors func(ctx context.Context, s *workspace.Snapshot, changes []edit.FileChange) ([]workspace.TypeError, error)

	typesUnchecked bool            // TypeErrors has failed, so only safe fixes apply
	doubted        map[remedy]bool // the fixes that some round has withheld
}

// A Repair is the result of fixing.
type Repair struct {
	Snapshot  *workspace.Snapshot
	Applied   int
	Withheld  []Withheld // the findings are those of Snapshot
	Unchecked error      // why the types could not be checked, so that only the safe fixes were applied

	files map[string]edit.FileChange // by path, against the snapshot that fixing started from
}

// Withheld is a fix that was not applied.
type Withheld struct {
	Finding *hints.Finding
	hints.Refusal
}

// Changes returns the files to write, sorted by path.
func (r *Repair) Changes() (changes []edit.FileChange) {
	for _, path := range slices.Sorted(maps.Keys(r.files)) {
		changes = append(changes, r.files[path])
	}
	return changes
}

// with returns the repair after further changes.
func (r *Repair) with(s *workspace.Snapshot, changes []edit.FileChange) *Repair {
	next := &Repair{Snapshot: s, Applied: r.Applied, files: map[string]edit.FileChange{}}
	maps.Copy(next.files, r.files)
	for _, change := range changes {
		if first, ok := r.files[change.Path]; ok {
			change.Old = first.Old
		}
		next.files[change.Path] = change
		if change.Old != nil && change.Old.Text == change.New {
			delete(next.files, change.Path)
		}
	}
	return next
}

// Fix applies the best allowed fix of each wanted finding, until none is left. So a second run changes nothing.
// Where the types cannot be checked it applies the safe ones, as an editor does, and withholds the rest.
func (x Fixer) Fix(ctx context.Context, start *workspace.Snapshot) (*Repair, error) {
	x.doubted = map[remedy]bool{}
	repair, cause := x.fixAndCheck(ctx, start)
	if !errors.Is(cause, workspace.ErrUnchecked) {
		return repair, cause
	}
	x.TypeErrors, x.typesUnchecked = nil, true
	repair, err := x.rounds(ctx, start, map[subject]bool{})
	if err != nil {
		return nil, err
	}
	repair.Unchecked = cause
	return repair, nil
}

func (x Fixer) fixAndCheck(ctx context.Context, start *workspace.Snapshot) (*Repair, error) {
	if x.TypeErrors == nil {
		return x.rounds(ctx, start, map[subject]bool{})
	}
	// The first harmless trial has nearly all the fixes. If they keep the types, the rest are trusted until the end.
	hopeful, trials, trusted := x, 0, false
	hopeful.TypeErrors = func(ctx context.Context, s *workspace.Snapshot, changes []edit.FileChange) ([]workspace.TypeError, error) {
		trials++
		if trusted {
			return nil, nil
		}
		broken, err := x.TypeErrors(ctx, s, changes)
		trusted = trials == 1 && len(broken) == 0
		return broken, err
	}
	repair, err := hopeful.rounds(ctx, start, map[subject]bool{})
	if err != nil || !trusted || trials == 1 || len(repair.files) == 0 {
		return repair, err
	}
	if broken, err := x.TypeErrors(ctx, repair.Snapshot, repair.Changes()); err != nil || len(broken) == 0 {
		return repair, err
	}
	return x.rounds(ctx, start, map[subject]bool{})
}

// Vet returns the reason that one fix of a finding would be withheld, or "".
func (x Fixer) Vet(ctx context.Context, s *workspace.Snapshot, f *hints.Finding, fix hints.Fix) (reason string, err error) {
	_, before, err := x.Examine(ctx, s)
	if err != nil {
		return "", err
	}
	r := x.newRound(&Repair{Snapshot: s}, x.fullJudge(before))
	if err := r.try(ctx, []candidate{{f, fix}}); err != nil || len(r.withheld) == 0 {
		return "", err
	}
	return r.withheld[0].Reason, nil
}

// A subject is what a finding is about, which even a fix that rewrites its code leaves the same.
type subject struct{ rule, typ, attribute string }

func subjectOf(f *hints.Finding) subject { return subject{f.Rule, f.Type, f.Attribute} }

// A remedy names a fix from one round to the next.
type remedy struct {
	subject
	title string
}

func remedyOf(f *hints.Finding, title string) remedy { return remedy{subjectOf(f), title} }

// rounds fixes again and again, since fixes overlap and uncover further findings. It leaves out those about the
// endless subjects, and starts over when it finds another.
func (x Fixer) rounds(ctx context.Context, start *workspace.Snapshot, endless map[subject]bool) (*Repair, error) {
	repair, attempts := &Repair{Snapshot: start}, map[subject]int{}
	for {
		wanted, guarded, err := x.Examine(ctx, repair.Snapshot)
		if err != nil {
			return nil, err
		}
		r := x.newRound(repair, x.fullJudge(guarded))
		if err := r.choose(ctx, r.candidates(wanted, endless)); err != nil {
			return nil, err
		}
		if len(r.accepted) == 0 {
			repair.Withheld = r.withheld
			return repair, nil
		}
		if noteEndless(attempts, endless, r.accepted) {
			return x.rounds(ctx, start, endless)
		}
		repair = r.result
		repair.Applied += len(r.accepted)
	}
}

// noteEndless counts a round's fixes, and reports whether any has now been applied too often.
func noteEndless(attempts map[subject]int, endless map[subject]bool, accepted []candidate) (found bool) {
	seen := map[subject]bool{}
	for _, c := range accepted {
		seen[subjectOf(c.finding)] = true
	}
	for s := range seen {
		attempts[s]++
		// Fixes of one list go in one at a time, so a finding about no attribute in particular gets more rounds.
		if attempts[s] > maxAttempts && s.attribute != "" || attempts[s] > maxAttempts*maxAttempts {
			endless[s], found = true, true
		}
	}
	return found
}
