package flow

import (
	"cmp"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/trigger"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A claim is that something comes about in a scenario.
type claim struct {
	scenario      Scenario
	outcome       []Circumstance
	particulars   []Circumstance       // these narrow the choice of a trigger, and are not judged
	beyondControl func(cond.Atom) bool // it is Proven if it can be brought about however these atoms go
	otherwise     Certainty            // where it is only possible
}

// certainty judges the claim on some paths of a method.
func (c *claim) certainty(given cond.Cond, m *Method) Certainty {
	switch outcome := AllOf(c.outcome...).in(m); {
	case !m.logic().Possible(given, outcome):
		return Refuted
	case m.logic().CanForce(outcome, given, c.beyondControl):
		return Proven
	}
	return c.otherwise
}

// withTrigger returns the verdict with more that its trigger must have.
func (v Verdict) withTrigger(c Circumstance) Verdict {
	narrowed := *v.claim
	narrowed.particulars = append(slices.Clip(narrowed.particulars), c)
	v.claim = &narrowed
	return v
}

// maxCandidates is how many triggers are replayed for one claim.
const maxCandidates = 4

// Replayed returns the verdict once a trigger has been picked, and run through the lifecycle from validation on.
// It is Refuted if no trigger ends as claimed. One that can only be a hint, whatever a replay shows, is left as it is.
func (v Verdict) Replayed() Verdict {
	var best Verdict
	switch {
	case !v.Holds() || !(Verdict{Certainty: Proven}).Assuming(v.assumed...).SurerThan(Advice):
		return v
	case v.claim != nil && !v.claim.scenario.method.isJudged():
		return Verdict{}
	case v.claim != nil:
		best = v.claim.replay(v.Certainty)
	case v.ways == nil:
		return v
	}
	for _, way := range v.ways {
		if !best.SurerThan(Advice) || way.SurerThan(best) {
			best = best.or(way.Replayed())
		}
	}
	return best.Assuming(v.assumed...).concluded(v.assumed)
}

// HasCandidate reports whether some configuration leads to the claim, as far as the runs on all paths can tell. It
// replays nothing, and is false where they cannot tell.
func (v Verdict) HasCandidate() (found bool) {
	if v.claim == nil || !v.claim.scenario.method.isJudged() {
		return false
	}
	v.claim.scenario.method.logic().WithOwnBudget(func() {
		for range v.claim.candidates {
			found = true
			break
		}
	})
	return found
}

// or returns the surer of two replayed verdicts, or else the first.
func (v Verdict) or(other Verdict) Verdict {
	if cmp.Or(cmp.Compare(other.Certainty, v.Certainty), cmp.Compare(other.Latent, v.Latent)) > 0 {
		return other
	}
	return v
}

// replay tries triggers until one shows as much as the run on all paths gave hope of. A doubtful one does not end the
// search, since another configuration may take another branch, which assumes less.
func (c *claim) replay(hoped Certainty) (best Verdict) {
	finished := c.scenario.method.logic().WithOwnBudget(func() {
		tried := map[*trigger.Case]bool{}
		for candidate := range c.candidates {
			if !tried[candidate.Case] {
				tried[candidate.Case], best = true, best.or(c.try(candidate))
			}
			if best.Certainty >= min(hoped, Likely) || len(tried) == maxCandidates {
				return
			}
		}
	})
	if !finished {
		return best.or(Advice)
	}
	return best
}

// concluded writes what a replayed verdict assumes into its trigger, which a hint does not keep.
func (v Verdict) concluded(byRule []Assumption) Verdict {
	v.Latent = Verdict{Certainty: v.Latent}.Assuming(byRule...).Certainty
	if !v.SurerThan(Advice) {
		v.Trigger = nil
		return v
	}
	for _, a := range v.assumed {
		if assumption := (trigger.Assumption{Span: a.site, Message: a.clause}); !slices.Contains(v.Trigger.Assumes, assumption) {
			v.Trigger.Assumes = append(v.Trigger.Assumes, assumption)
		}
	}
	return v
}

// candidates yields first the cases that bring the outcome about whatever else happens, then those in which some call
// must fail too, and last those in which it is only possible.
func (c *claim) candidates(yield func(runner.Candidate) bool) {
	m := c.scenario.method
	logic, given, outcome := m.logic(), c.scenario.Given(c.particulars...).paths(), AllOf(c.outcome...).in(m)
	for _, beyond := range [...]cond.Class{cond.Opaque | cond.Failure, cond.Opaque, 0} {
		goal := logic.Forced(outcome, given, func(atom cond.Atom) bool { return beyond.Has(atom) && !runner.IsChosen(atom) })
		if goal == cond.False {
			continue
		}
		for candidate := range m.run.Candidates(goal) {
			if !yield(candidate) {
				return
			}
		}
	}
}

// try replays a candidate with its own values. If they are in the way, or show nothing, it tries any others of the same
// shape. Only an exact run on all paths gives reason to think that others would show more.
func (c *claim) try(candidate runner.Candidate) Verdict {
	m, slack := c.scenario.method, runner.Nowhere
	exact := candidate.Replay(slack)
	replay := exact
	if exact.Refused || exact.Broken {
		slack = runner.InEarlierCalls
		replay = candidate.Replay(slack)
	}
	v := c.judge(replay)
	if !v.Holds() && !replay.Refused && !m.Approximate {
		slack = runner.Everywhere
		replay = candidate.Replay(slack)
		v = c.judge(replay)
	}
	v = c.despitePlaceholders(v, candidate, exact, slack)
	m.analysis.printReplay(candidate, replay, v)
	if !v.SurerThan(Advice) {
		return v
	}
	v.Trigger = new(candidate.Trigger())
	note := func(site workspace.Span, message string) {
		v.Trigger.Assumes = append(v.Trigger.Assumes, trigger.Assumption{Span: site, Message: message, OfExample: true})
	}
	if slack != runner.Nowhere {
		note(exact.StoppedAt.Or(m.Span), "other values take the place of the example's, which may not get past this code")
		return v
	}
	for _, site := range replay.Unchecked {
		note(site, "the example values are ones that this accepts")
	}
	return v
}

// judge tells whether a replay ends as claimed.
func (c *claim) judge(replay runner.Replay) Verdict {
	a := c.scenario.method.analysis
	switch {
	case replay.Refused:
		return Verdict{}
	case replay.Run == nil:
		return Advice
	case replay.OnceKnown != nil && a.replayed(replay.OnceKnown).Always(AllOf(c.outcome...)):
		return Verdict{} // the pending value has no part in it
	}
	m := a.replayed(replay.Run)
	alsoOnceKnown := replay.OnceKnown != nil && a.replayed(replay.OnceKnown).May(c.outcome...)
	outcome, scenario := AllOf(c.outcome...).in(m), m.Given(c.scenario.terms...).paths()
	given := m.onlyCallsFail(scenario, outcome, m.isApproximation)
	v := Verdict{Certainty: c.certainty(given, m)}
	if !v.Holds() && m.logic().Possible(m.onlyCallsFail(scenario, outcome, cond.Class(0).Has), outcome) {
		return Advice // a call must fail that only an approximation leads to
	}
	if !v.Holds() {
		return v
	}
	v = v.Assuming(m.assumptions(given, outcome, alsoOnceKnown)...).Assuming(c.swallowedErrors(m, given, outcome)...).
		AssumingIf(v.IsProven() && m.needsLuck(given, outcome), BranchIsTaken).AssumingIf(replay.Blind, validationAccepts).
		AssumingIf(replay.Blind && alsoOnceKnown, PathIsReal).
		AssumingIf(c.otherwise == Likely && m.crossesApproximation(given, outcome), approximationLetsPass)

	// A claim about what a method leaves needs all its conversions to succeed, unlike one that some code is reached.
	misconverts := c.otherwise == Doubtful && !m.logic().Possible(given, outcome, replay.Run.Misconverts().Not())
	if replay.Broken || misconverts {
		v.Latent, v.Certainty = v.Certainty, Doubtful
	}
	return v
}

var approximationLetsPass = usually("code that was only approximated raises no error before it")

// crossesApproximation reports whether a test that was only approximated can keep an outcome from coming about. A claim
// that some code is reached leaves out the paths that fail before it, so its assumptions do not show such a test.
func (m *Method) crossesApproximation(given, outcome cond.Cond) bool {
	return !m.logic().CanForce(m.logic().And(given, outcome), cond.True, m.isApproximation)
}

// replayed returns the method that a replay has run.
func (a *Analysis) replayed(r *runner.Run) *Method {
	if a.replays[r] == nil {
		a.replays[r] = newMethod(a, r)
	}
	return a.replays[r]
}

// Surest returns the verdict that any of several holds. A replay takes them in turn, and keeps the first among the surest.
func Surest(ways ...Verdict) Verdict {
	v := Verdict{ways: ways}
	for _, way := range ways {
		v.Certainty = max(v.Certainty, way.Certainty)
	}
	return v
}
