package interp

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Budget bounds one call of [Machine.Run].
type Budget struct {
	Steps      int // statements, calls, and elements copied
	Conditions int // steps of logic
}

// Beyond these, a run is abandoned.
const (
	maxDepth   = 200    // nested calls
	maxNesting = 20_000 // levels of syntax, types and values, over all the calls that are running
)

// Beyond these, one value or type is undetermined.
const (
	maxAlternatives = 24      // values in a Choice
	maxStringLength = 1 << 20 // bytes
	maxElements     = 1 << 14 // in a literal that calls nothing
	maxTypeSize     = 100     // names, stars and brackets in an element type or a type argument
	maxTrail        = 256     // values that hold one another, in one that is converted or described
)

// descentsPerChore is how many levels count as one chore, so that a walk which is wide instead of deep ends too.
const descentsPerChore = 64

// A Stop is the reason that a run was abandoned.
type Stop struct {
	Site   workspace.Span
	Reason string
}

// Run starts afresh on all paths and calls work, which uses the machine. It returns nil if that finished within
// the budget and before the machine's context was cancelled. It cannot nest, but see [Machine.Aside].
func (m *Machine) Run(budget Budget, work func()) (stop *Stop) {
	m.Path, m.stack, m.repeating, m.later, m.began = cond.True, m.stack[:0], 0, 0, m.clock
	m.steps, m.chores, m.Budget = budget.Steps, budget.Steps, budget.Conditions
	m.descents, m.running, m.PatientUntil = 0, true, math.MaxInt
	defer func() {
		m.running = false
		switch r := recover().(type) {
		case nil:
		case *Stop:
			stop = r
		case error:
			if !errors.Is(r, cond.ErrTooComplex) {
				panic(r)
			}
			stop = &Stop{m.Site(), "it has too many conditions to follow"}
		default:
			panic(r)
		}
	}()
	m.Spend(0)
	work()
	return nil
}

// Aside is like Run, for a caller that is within a run and not within interpreted code. That run then goes on with
// the paths and the budget that it had. Functions that were given up get another chance, since work may know more of
// their arguments, and a package-level variable that earlier runs assigned or added to is undetermined.
// A trial that fails in work is tried again in later runs.
func (m *Machine) Aside(budget Budget, work func()) *Stop {
	path, steps, chores, conditions, running := m.Path, m.steps, m.chores, m.Budget, m.running
	clear(m.givenUp)
	m.forgetHistory()
	failedTrials := maps.Clone(m.trials.failed)
	stop := m.Run(budget, work)
	m.trials.failed = failedTrials
	m.stack, m.repeating, m.later = m.stack[:0], 0, 0
	m.Path, m.steps, m.chores, m.Budget, m.running = path, steps, chores, conditions, running
	m.Spend(0)
	return stop
}

// Spend charges steps to the budget, and abandons the run when that is exhausted or the context is cancelled.
// Between runs there is nothing to abandon.
func (m *Machine) Spend(steps int) {
	if !m.running {
		return
	}
	m.steps -= steps
	if m.steps < 0 {
		m.Abandon("evaluation exceeded its budget of steps")
	}
	if m.ctx.Err() != nil {
		m.Abandon("cancelled")
	}
}

// chore is like Spend for a batch of work that takes no steps, such as a walk over a value. Chores have an allowance
// of their own, as large as that of steps, so they never cut short a run that is busy with steps.
func (m *Machine) chore(batches int) {
	m.chores -= batches
	if m.chores < 0 {
		m.steps = -1
	}
	m.Spend(0)
}

// Abandon ends the current Run.
func (m *Machine) Abandon(format string, args ...any) {
	panic(&Stop{m.Site(), fmt.Sprintf(format, args...)})
}

// A Level is one level of a recursion.
type Level struct{ m *Machine }

// Descend opens a level, and abandons the run if too many are open. Go cannot recover from a stack overflow, so every
// recursion whose depth the analyzed program decides must pass through
//
//	defer m.Descend().Ascend()
func (m *Machine) Descend() Level {
	m.descents++
	if m.descents%descentsPerChore == 0 {
		m.chore(1)
	}
	if m.nesting >= maxNesting {
		m.Abandon("code, types or values are nested more than %d deep", maxNesting)
	}
	m.nesting++
	return Level{m}
}

// Ascend closes the level.
func (l Level) Ascend() { l.m.nesting-- }

// A Trail is the values that a walk is inside of, outermost first. A walk that builds a tree from a value keeps
// one, so that the tree is shallow enough for code that has no machine.
type Trail []Value

// Into returns the trail inside v. It fails when v holds itself or lies too deep, and the walk then takes v to be
// undetermined.
func (t Trail) Into(v Value) (inside Trail, ok bool) {
	switch v.(type) {
	case Pointer, *Struct, *Slice, *Map, Native:
		return append(t, v), len(t) < maxTrail && !slices.Contains(t, v)
	}
	return t, true
}
