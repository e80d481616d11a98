package runner

import (
	"iter"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/trigger"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// replays is what the replays of one type share.
type replays struct {
	search  *trigger.Search
	demands map[stage][]cond.Cond
	runs    map[replayKey]*Run // nil where it did not finish
	nulls   map[*Run]map[*schemaindex.Attribute]schemaindex.Fact
	// acceptsSome says that some configuration is known to pass the provider's own validation and planning.
	acceptsSome schemaindex.Fact
}

type replayKey struct {
	run           *Run
	config, prior string
	hasState      bool
	manner
}

func (a *Analysis) replaying() *replays {
	if a.replays == nil {
		a.replays = &replays{
			search: trigger.NewSearch(a.typ), demands: map[stage][]cond.Cond{}, runs: map[replayKey]*Run{},
			nulls: map[*Run]map[*schemaindex.Attribute]schemaindex.Fact{},
		}
		a.replays.search.Tick = a.Tick
	}
	return a.replays
}

// Attempt calls work with a budget of its own, and reports whether it kept to that.
func (a *Analysis) Attempt(work func()) bool {
	search := a.replaying().search
	defer func(left int) { search.Budget = left }(search.Budget)
	search.Budget = Budget.Conditions
	return a.Aside(Budget, work) == nil
}

// A Candidate is a case that may lead Terraform to a run's call, under some condition.
type Candidate struct {
	*trigger.Case
	run  *Run
	goal cond.Cond
}

// Candidates yields the cases in which a condition of the run's can hold, and that the runs before it can let pass.
// It belongs inside [Analysis.Attempt].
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

// A Replay is how a candidate fares.
type Replay struct {
	// Run is the call that it was found for. It is nil if Terraform does not get that far, or that was too complex.
	Run *Run
	// OnceKnown is the same call, made again when the pending values are known. It is nil if there are none.
	OnceKnown *Run

	Refused bool // the provider turns the configuration down, or Terraform replaces what it was to update
	Broken  bool // another mistake makes an earlier call fail
	Blind   bool // it is not known whether the provider turns the configuration down

	StoppedBy string           // the call that refuses or fails
	Unchecked []workspace.Span // the validators that may not accept the values that were made up
}

// A Slack says in which calls of a replay a value is undetermined, unless the case insists on it.
type Slack uint8

// The slacks.
const (
	Nowhere Slack = iota
	InEarlierCalls
	Everywhere
)

// Replay runs a candidate through the lifecycle.
func (c Candidate) Replay(slack Slack) (replay Replay) {
	r, a := c.run, c.run.a
	if r.Phase == Updating && lifecycle.Of(a.typ, a.View.FrameworkVersion()).Plan(c.Situation()).Replaces().IsTrue() {
		return Replay{Refused: true, StoppedBy: "replacement"}
	}
	nulls := c.rehearse(&replay, slack > Nowhere)
	if replay.Refused {
		return replay
	}
	for _, attribute := range a.replays.search.Doubts(c.Case) {
		replay.Unchecked = append(replay.Unchecked, attribute.Key)
	}
	replay.Blind = replay.Blind || a.typ.ConfigValidatorsOpen
	own, how := stage{r, trigger.After, c.Configs[trigger.Before] != nil}, manner{destroying: c.Holds(trigger.Fact{Kind: trigger.Destroys}), loose: slack == Everywhere}
	if r.Phase <= Planning && c.Configs[trigger.After].HasPending() {
		replay.OnceKnown = c.replay(own, nulls, how)
		how.pending = true
	}
	replay.Run = c.replay(own, nulls, how)
	return replay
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
		case !a.Possible(run.Succeeds(), run.Misconverts().Not()):
			c.noteFailure(replay, run)
			replay.StoppedBy = strings.TrimSpace(run.Method + " " + run.Owner.Path())
		case applies:
			if a.replays.nulls[run] == nil {
				a.replays.nulls[run] = run.nullsLeft()
			}
			nulls = a.replays.nulls[run]
		case st.hasState && a.Implies(run.Succeeds(), run.demandsReplacement()):
			replay.Refused, replay.StoppedBy = true, "replacement"
		case run.Phase == Validating && run.Succeeds() != cond.True:
			replay.Unchecked, replay.Blind = append(replay.Unchecked, run.Span), replay.Blind || run.Approximate
		}
		if replay.Refused {
			break
		}
	}
	return nulls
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
	accepted := false
	a.Attempt(func() {
		for c := range a.Bare(Creating).Candidates(cond.True) {
			accepted = !c.Replay(Everywhere).Refused
			return
		}
	})
	rp.acceptsSome = schemaindex.FactOf(accepted)
	return accepted
}

// replay makes one call with a candidate's values, and returns nil if it did not finish.
func (c Candidate) replay(st stage, nulls map[*schemaindex.Attribute]schemaindex.Fact, how manner) *Run {
	of, a := st.run, st.run.a
	key, at := replayKey{of, c.Keys[st.step], "", st.hasState, how}, &moment{config: c.Configs[st.step], nulls: nulls, manner: how}
	if st.hasState {
		key.prior, at.prior = c.Keys[trigger.Before], c.Configs[trigger.Before]
	}
	if known, ok := a.replays.runs[key]; ok {
		return known
	}
	r := &Run{
		Method: of.Method, Phase: of.Phase, Span: of.Span, Owner: of.Owner, Returns: cond.True,
		call: of.call, moment: at, tests: map[cond.Cond]workspace.Span{}, priorRoot: of.priorRoot, prior: of.prior, element: of.element, onChange: of.onChange,
	}
	if r.call == nil {
		a.begin(r)
	} else if !a.execute(r, a.Attempt) {
		r = nil
	}
	a.replays.runs[key] = r
	return r
}

// IsReplay reports whether the run was given the values of a case.
func (r *Run) IsReplay() bool { return r.moment != nil }

// TestOf returns the statement of a replay that first depended on a literal, or the zero Span.
func (r *Run) TestOf(l cond.Literal) workspace.Span { return r.tests[l.Cond].Or(r.tests[l.Cond.Not()]) }

// Misconverts returns where the run converts a model that does not fit, and heeds the error.
func (r *Run) Misconverts() cond.Cond {
	a, where := r.a, cond.False
	for _, c := range r.Conversions {
		wrongFields := func(b *schemaindex.Binding) bool {
			return b.Object == c.Attribute && slices.Contains(b.Sites, c.Site) && b.Differs()
		}
		wrongType := func(m TypeMismatch) bool {
			return slices.Contains(m.Sites, c.Site) && m.Attribute.Parent == c.Attribute
		}
		if c.Attribute.IsRoot() && (slices.ContainsFunc(a.typ.Bindings, wrongFields) || slices.ContainsFunc(a.TypeMismatches, wrongType)) && !a.Ignores(c.Site) {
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
