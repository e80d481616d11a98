package runner

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/trigger"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// replays is what the replays of one type share.
type replays struct {
	search     *trigger.Search
	demands    map[stage][]cond.Cond
	misfits    map[workspace.Span]bool
	rehearsals map[rehearsalKey]rehearsal
	runs       map[replayKey]*Run // nil where it did not finish
	nulls      map[*Run]map[*schemaindex.Attribute]schemaindex.Fact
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
			search: trigger.NewSearch(a.typ), misfits: a.misfits(), demands: map[stage][]cond.Cond{}, runs: map[replayKey]*Run{}, rehearsals: map[rehearsalKey]rehearsal{},
			nulls: map[*Run]map[*schemaindex.Attribute]schemaindex.Fact{},
		}
		a.replays.search.Tick = a.Tick
		for _, r := range a.Runs {
			if r.Phase == Validating {
				r.noteParsers(a.replays.search)
			}
		}
	}
	return a.replays
}

// WithOwnBudget calls work, and reports whether it kept to that.
func (a *Analysis) WithOwnBudget(work func()) bool {
	search := a.replaying().search
	defer func(left int) { search.Budget = left }(search.Budget)
	search.Budget = Budget.Conditions
	return a.Aside(Budget, work) == nil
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

	StoppedBy string // the call that refuses or fails
	StoppedAt workspace.Span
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
	rehearsed := c.rehearsal(slack > Nowhere)
	replay = rehearsed.Replay
	replay.Unchecked = slices.Clip(replay.Unchecked)
	if replay.Refused {
		return replay
	}

	own, how := stage{r, trigger.After, c.Configs[trigger.Before] != nil}, manner{destroying: c.Holds(trigger.Fact{Kind: trigger.Destroys}), loose: slack == Everywhere}
	if r.isEarly() && c.Configs[trigger.After].HasPending() {
		replay.OnceKnown = c.replay(own, rehearsed.nulls, how)
		if replay.OnceKnown == nil {
			return replay
		}
		how.pending = true
	}
	replay.Run = c.replay(own, rehearsed.nulls, how)
	return replay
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
		call: of.call, moment: at, tests: map[cond.Cond]workspace.Span{}, adoption: of.adoption, prior: of.prior, element: of.element, onChange: of.onChange,
	}
	if r.call == nil {
		a.begin(r)
	} else if !a.execute(r, a.WithOwnBudget) {
		r = nil
	}
	a.replays.runs[key] = r
	return r
}

// IsReplay reports whether the run was given the values of a case.
func (r *Run) IsReplay() bool { return r.moment != nil }

// TestOf returns the statement of a replay that first depended on a literal, or the zero Span.
func (r *Run) TestOf(l cond.Literal) workspace.Span { return r.tests[l.Cond].Or(r.tests[l.Cond.Not()]) }
