package runner

import (
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/trigger"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file makes the calls that come before the one which a replay is about.

// A rehearsal is how the calls fare that come before one run's, for one case.
type rehearsal struct {
	Replay
	nulls map[*schemaindex.Attribute]schemaindex.Fact
}

type rehearsalKey struct {
	run   *Run
	c     *trigger.Case
	loose bool
}

func (c Candidate) rehearsal(loose bool) rehearsal {
	a, key := c.run.a, rehearsalKey{c.run, c.Case, loose}
	done, known := a.replays.rehearsals[key]
	if !known {
		done.Blind = a.typ.ConfigValidatorsOpen
		done.nulls = c.rehearse(&done.Replay, loose)
		for _, attribute := range a.replays.search.Doubts(c.Case) {
			done.Unchecked = append(done.Unchecked, attribute.Key)
		}
		a.replays.rehearsals[key] = done
	}
	return done
}

// rehearse makes the calls that come before the candidate's, and returns which attributes they leave null.
func (c Candidate) rehearse(replay *Replay, loose bool) (nulls map[*schemaindex.Attribute]schemaindex.Fact) {
	r, a := c.run, c.run.a
	for _, st := range r.stagesBefore() {
		if !c.reaches(st) {
			continue
		}
		run := c.replay(st, nulls, manner{loose: loose})
		switch applies := st.run.Phase > Planning; {
		case run != nil && run.onChange && run.Returns == cond.False && len(run.Panics) == 0: // the plan has no change after all
		case run == nil:
			replay.Blind, nulls = replay.Blind || !applies, nil
		case run.certainlyFails():
			c.noteFailure(replay, run)
			replay.StoppedBy, replay.StoppedAt = strings.TrimSpace(run.Method+" "+run.Owner.Path()), run.Span
		case applies:
			if a.replays.nulls[run] == nil {
				a.replays.nulls[run] = run.nullsLeft()
			}
			nulls = a.replays.nulls[run]
		case st.hasState && a.Implies(run.Succeeds(), run.replacementIsGranted()):
			replay.Refused, replay.StoppedBy = true, "replacement"
		case run.Phase == Validating && run.Succeeds() != cond.True:
			replay.Unchecked, replay.Blind = append(replay.Unchecked, run.Span), replay.Blind || run.Approximate
		}
		if replay.Refused {
			return nulls
		}
	}
	if r.Phase == Updating && c.editIsUndone(nulls, loose) {
		replay.Refused, replay.StoppedBy = true, "a plan that keeps the stored value"
	}
	return nulls
}

// editIsUndone reports whether a modifier or ModifyPlan certainly plans the stored value of an argument that the
// candidate edits, so that Update never sees that change.
func (c Candidate) editIsUndone(nulls map[*schemaindex.Attribute]schemaindex.Fact, loose bool) bool {
	for _, planner := range c.run.a.Runs {
		if planner.Phase != Planning || planner.element {
			continue
		}
		for _, o := range planner.Planned() {
			if o.Attribute.IsRoot() || !o.From(State) || !c.Configs[trigger.After].Differs(c.Configs[trigger.Before], o.Attribute) {
				continue
			}
			if run := c.replay(stage{planner, trigger.After, true}, nulls, manner{loose: loose}); run != nil && run.plansStored(o.Attribute) {
				return true
			}
		}
	}
	return false
}

// plansStored reports whether a run plans an attribute's stored value whenever it succeeds.
func (r *Run) plansStored(attribute *schemaindex.Attribute) bool {
	planned := r.Of(attribute, cond.True)
	return len(planned) > 0 && !slices.ContainsFunc(planned, func(o Outcome) bool { return !o.From(State) })
}

// reaches reports whether Terraform makes a stage's call for the candidate, apart from the call that it was found for.
func (c Candidate) reaches(st stage) bool {
	config, owner := c.Configs[st.step], st.run.Owner
	switch {
	case st.step == trigger.Before && !c.Holds(trigger.Fact{Kind: trigger.Updates}):
		return false
	case st.run.onChange && (!st.hasState || !config.Differs(c.Configs[trigger.Before], owner)):
		return false
	case st.run == c.run && st.step == trigger.After:
		return config.HasPending() // it is called again once that is known
	case owner == nil:
		return true
	case !config.Has(owner) && st.run.Phase == Validating && st.run.passesNull():
		return false // there is no need to ask
	}
	return config.Reaches(owner) && (!st.run.element || len(config[owner].Values) > 0)
}

// noteFailure tells a refusal from a mistake. A refusal of every configuration that we can make up says nothing about this one.
func (c Candidate) noteFailure(replay *Replay, run *Run) {
	a := run.a
	switch {
	case run.Phase > Planning || !run.refuses():
		replay.Broken = replay.Broken || c.run.Phase != Validating // validators do not wait for one another
	case a.acceptsSome():
		replay.Refused = true
	default:
		replay.Blind = true
	}
}

// acceptsSome reports whether one of the simplest configurations passes the provider's own validation and planning.
func (a *Analysis) acceptsSome() bool {
	rp := a.replays
	if rp.acceptsSome != schemaindex.Undetermined {
		return rp.acceptsSome.IsTrue()
	}
	rp.acceptsSome = schemaindex.True // until it has been found out, so that these replays can be refused
	replay, finished := a.replaySimplest(Everywhere)
	rp.acceptsSome = schemaindex.FactOf(finished && !replay.Refused)
	return rp.acceptsSome.IsTrue()
}

// RefusesSimplest reports whether the simplest configuration is turned down at a place, with the values that are made
// up for it. What is refused there is then the placeholders, and not what some claim needs.
func (a *Analysis) RefusesSimplest(at workspace.Span) bool {
	replay, _ := a.replaySimplest(Nowhere)
	return replay.Refused && replay.StoppedAt == at
}

// replaySimplest validates and plans the configuration that sets the least.
func (a *Analysis) replaySimplest(slack Slack) (replay Replay, finished bool) {
	a.WithOwnBudget(func() {
		for c := range a.Bare(Creating).Candidates(cond.True) {
			replay, finished = c.Replay(slack), true
			return
		}
	})
	return replay, finished
}

// certainlyFails reports whether a replay fails however its calls go. One that is too complex to tell does not.
func (r *Run) certainlyFails() (fails bool) {
	r.a.WithOwnBudget(func() { fails = !r.a.Possible(r.isAccepted(), r.Misconverts().Not()) })
	return fails
}

// isAccepted returns where a run succeeds, and leaves no state that core rejects for having an unknown value.
func (r *Run) isAccepted() cond.Cond {
	accepted := r.passes()
	if r.Phase <= Planning {
		return accepted
	}
	for _, o := range r.Saved() {
		if o.Value != nil && !o.Attribute.WriteOnly.IsTrue() {
			accepted = r.a.And(accepted, r.a.And(o.When, o.Value.Unknown()).Not())
		}
	}
	return accepted
}

// Misconverts returns where the run converts a model that does not fit, and heeds the error.
func (r *Run) Misconverts() cond.Cond {
	a, where := r.a, cond.False
	for _, c := range r.Conversions {
		if a.replays.misfits[c.Site] && c.Attribute == a.typ.Schema.Root {
			where = a.Or(where, c.When)
		}
	}
	for _, u := range r.Untyped {
		if !a.Ignores(u.Site) {
			where = a.Or(where, u.When)
		}
	}
	return where
}

// misfits returns the calls that convert a model which does not fit the top level of the schema, and whose errors are heeded.
func (a *Analysis) misfits() map[workspace.Span]bool {
	var sites []workspace.Span
	for _, b := range a.typ.Bindings {
		if b.Object == a.typ.Schema.Root && b.Differs() {
			sites = append(sites, b.Sites...)
		}
	}
	for _, m := range a.TypeMismatches {
		if m.Attribute.Parent == a.typ.Schema.Root {
			sites = append(sites, m.Sites...)
		}
	}
	heeded := map[workspace.Span]bool{}
	for _, site := range sites {
		heeded[site] = !a.Ignores(site)
	}
	return heeded
}
