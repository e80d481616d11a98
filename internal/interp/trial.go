package interp

import (
	"go/ast"
	"maps"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// Reflection that is half understood is worse than none: every kind becomes possible for every field. So unless the
// machine is optimistic, a function that reflects runs on trial. If it meets what the machine cannot work out, or
// costs too much, all that it did is taken back, and it counts as a function without source. Trials nest, so a mapper
// whose helper fails on one field loses only that field.

// trialShare is the part of the remaining budget that a trial may spend if it is the outermost, or recursive.
// Of the budget of conditions it has less, since a mapper that needs many is walking what nobody knows.
const trialShare, trialShareOfConditions = 8, 40

// How often reflection may have one function running at once, under conditions that are not decided.
const (
	maxRounds        = 8
	maxRoundsOnTrial = 2
)

type trials struct {
	depth      int            // how many are running
	site       workspace.Span // the call that began the outermost
	reflecting int            // how many of the running functions reflect, on trial or not
	failed     map[trialKey]bool
}

// A trialKey is a function with the types that it is given.
type trialKey struct {
	decl  *workspace.Decl
	types string
}

func keyOfTrial(c *Call) trialKey {
	types := slices.Clone(c.TypeArgs)
	for _, arg := range c.Args {
		if of, isMirror := arg.(mirror); isMirror {
			types = append(types, of.typ)
		} else {
			types = append(types, arg.GoType())
		}
	}
	return trialKey{c.Decl, TypeArgs(types)}
}

// attemptReflection is [Machine.attempt] for a function that uses reflection.
func (m *Machine) attemptReflection(c *Call, f *frame, signature *ast.FuncType) (result Value, ok bool) {
	m.trials.reflecting++
	defer func() { m.trials.reflecting-- }()
	switch {
	case m.SkipsTypeWalks && m.trials.depth == 0 && walksType(c, signature):
		m.SkippedTypeWalk = true
		return nil, false
	case m.Optimistic:
		return m.attempt(c, f, signature)
	}
	key := keyOfTrial(c)
	if m.trials.failed[key] || m.Frugal || m.External != nil && m.Checkpoint == nil {
		return nil, false
	}
	allowed := Budget{Steps: m.steps, Conditions: m.Budget}
	if m.trials.depth == 0 || slices.ContainsFunc(m.stack, func(running *frame) bool { return running.body == f.body }) {
		allowed.Steps /= trialShare
	}
	if m.trials.depth == 0 {
		allowed.Conditions /= trialShareOfConditions
	}
	result, ok = m.tryOut(c, allowed, func() Value { return m.enter(c, f, signature) })
	if m.trials.failed == nil {
		m.trials.failed = map[trialKey]bool{}
	}
	m.trials.failed[key] = !ok
	return result, ok
}

// walksType reports whether a call can only work something out from its type arguments.
func walksType(c *Call, signature *ast.FuncType) bool {
	hasData := slices.ContainsFunc(c.Args, func(arg Value) bool { return !IsContext(arg) })
	return c.Receiver == nil && len(c.TypeArgs) > 0 && !hasData && signature.Results != nil
}

// descendsValue reports whether a call that is recursive under undecided conditions is taken to end all the same.
// Reflection ends at the leaves of the value that it walks, provided that the machine can see them.
func (m *Machine) descendsValue(c *Call, rounds int) bool {
	unseen := func(arg Value) bool {
		of, isMirror := arg.(mirror)
		return of.vague || isMirror && of.cell != nil && of.typ == nil || is[*Undetermined](arg) && !IsContext(arg)
	}
	if m.trials.depth == 0 {
		return m.trials.reflecting > 0 && rounds < maxRounds && !slices.ContainsFunc(c.Args, unseen)
	}
	if rounds >= maxRoundsOnTrial {
		m.failTrial()
	}
	return true
}

// failTrial ends the innermost trial, if one is running.
func (m *Machine) failTrial() {
	if m.trials.depth > 0 && m.Path != cond.False {
		m.Abandon("reflection cannot be followed")
	}
}

// tryOut makes a call on trial, with part of the budget. What a failed one has spent is charged only to the trials
// around it, so it never costs a method its run.
func (m *Machine) tryOut(c *Call, allowed Budget, call func() Value) (result Value, ok bool) {
	steps, chores, conditions, outer := m.steps, m.chores, m.Budget, m.trials
	undo := m.checkpoint(Tuple{c.Receiver, Tuple(c.Args)})
	m.trials.depth, m.trials.site = outer.depth+1, outer.site.Or(c.Site)
	m.steps, m.Budget = allowed.Steps, allowed.Conditions
	defer func() {
		m.trials.depth, m.trials.site = outer.depth, outer.site
		m.steps, m.Budget = m.steps+steps-allowed.Steps, m.Budget+conditions-allowed.Conditions
		if ok {
			return
		}
		cause := recover()
		if _, stopped := cause.(*Stop); !stopped && cause != any(cond.ErrTooComplex) {
			panic(cause)
		}
		if outer.depth == 0 {
			m.steps, m.chores, m.Budget = steps, chores, conditions
		}
		undo()
		m.Spend(0) // it may have been cancelled
	}()
	gaveUp := m.GaveUp
	result = m.lighten(call())
	if m.GaveUp > gaveUp {
		m.failTrial()
	}
	return result, true
}

// checkpoint returns a function that takes the machine, the caller's records and all that can be reached from a
// value back to how they are now.
func (m *Machine) checkpoint(reached Value) (undo func()) {
	s := snapshot{m: m, seen: map[any]bool{}}
	s.value(reached)
	if m.Checkpoint != nil {
		s.undo = append(s.undo, m.Checkpoint())
	}
	path, depth, repeating, later := m.Path, len(m.stack), m.repeating, m.later
	observed, gaveUp, givenUp := m.Observed, m.GaveUp, maps.Clone(m.givenUp)
	return func() {
		m.Path, m.stack, m.repeating, m.later = path, m.stack[:depth], repeating, later
		m.Observed, m.GaveUp, m.givenUp = observed, gaveUp, givenUp
		for _, undo := range s.undo {
			undo()
		}
	}
}

type snapshot struct {
	m    *Machine
	seen map[any]bool
	undo []func()
}

// keep saves what p points at, and reports whether that is new.
func keep[T any](s *snapshot, p *T) bool {
	if p == nil || s.seen[p] {
		return false
	}
	saved := *p
	s.seen[p], s.undo = true, append(s.undo, func() { *p = saved })
	return true
}

func (s *snapshot) cell(c *Cell) {
	if keep(s, c) {
		s.value(c.value)
	}
}

func (s *snapshot) elems(elems []*Elem) {
	for _, e := range elems {
		if keep(s, e) {
			s.cell(e.Cell)
		}
	}
}

func (s *snapshot) value(v Value) {
	defer s.m.Descend().Ascend()
	switch v := v.(type) {
	case Pointer:
		s.cell(v.Cell)
	case mirror:
		s.cell(v.cell)
	case Tuple:
		for _, part := range v {
			s.value(part)
		}
	case *Choice:
		for _, alt := range v.Alts {
			s.value(alt.Value)
		}
	case *Slice:
		s.elems(v.Elems)
	case *Struct:
		cells := slices.Clone(v.cells)
		s.undo = append(s.undo, func() { copy(v.cells, cells) })
		for _, c := range cells {
			s.cell(c)
		}
	case *Map:
		if keep(s, v) {
			v.index = maps.Clone(v.index)
			s.elems(v.Elems)
		}
	case *Undetermined:
		// What has been asked about it stays, since the conditions do.
		was := *v
		s.undo = append(s.undo, func() {
			v.Taint, v.kept, v.parts, v.written, v.absorbed = was.Taint, was.kept, was.parts, was.written, was.absorbed
		})
		for _, p := range v.parts {
			s.cell(p.cell)
		}
	}
}

// escapes ends a trial if a call without source is given a mirror to work on.
func (m *Machine) escapes(c *Call, manner Manner) {
	isMirror := func(v Value) bool { return v.GoType().Identical(reflectValue) }
	if m.trials.depth > 0 && c.Decl == nil && !manner.has(Logs|ReadsOnly) && slices.ContainsFunc(c.Args, isMirror) {
		m.failTrial()
	}
}
