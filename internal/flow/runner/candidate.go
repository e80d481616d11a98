package runner

import (
	"iter"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/trigger"
)

// A Candidate is a case that may lead Terraform to a run's call, under some condition.
type Candidate struct {
	*trigger.Case
	run  *Run
	goal cond.Cond
}

// Candidates yields the cases in which a condition of the run's can hold, and that the runs before it can let pass.
// It belongs inside [Analysis.WithOwnBudget].
func (r *Run) Candidates(c cond.Cond) iter.Seq[Candidate] {
	return func(yield func(Candidate) bool) {
		rp := r.a.replaying()
		goal := r.goal(rp.search, c)
		narrowed, needsPending := fewestPending(rp.search, goal)
		var demands []cond.Cond
		if r.Phase == Updating {
			demands = append(demands, rp.search.InPlace()...)
		}
		for _, st := range r.stagesBefore() {
			if _, known := rp.demands[st]; !known {
				rp.demands[st] = st.demands(rp.search)
			}
			if st.run != r || st.step == trigger.Before || needsPending {
				demands = append(demands, rp.demands[st]...)
			}
		}
		for found := range rp.search.Cases(narrowed, demands) {
			if !yield(Candidate{found, r, goal}) {
				return
			}
		}
	}
}

// fewestPending narrows a goal to the cases in which only those values are pending that it cannot do without, so that
// a failure is not put down to the wrong one. It reports whether there are any.
func fewestPending(s *trigger.Search, goal cond.Cond) (narrowed cond.Cond, some bool) {
	narrowed = goal
	for atom, pending := range s.Atoms(goal) {
		switch f, _ := atom.About.(trigger.Fact); {
		case f.Kind != trigger.IsPending && f.Kind != trigger.ElementIsPending:
		case s.Implies(narrowed, pending):
			some = true
		default:
			narrowed = s.And(narrowed, pending.Not())
		}
	}
	return narrowed, some
}

// Trigger writes the candidate down.
func (c Candidate) Trigger() trigger.Trigger {
	return c.run.a.replays.search.Write(c.Case, c.goal, c.run.course())
}
