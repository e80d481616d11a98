// Package cond is the logic of path conditions: boolean formulas over atoms such as "this call failed".
//
// Formulas are reduced binary decision diagrams, so equal formulas are equal integers, and asking whether a path
// can happen is a comparison with False.
package cond

import "errors"

// A Cond is a formula in some Space. Its lowest bit negates it, and the others index a node.
type Cond int32

// The constants, which mean the same in every Space.
const (
	False Cond = 0
	True  Cond = 1
)

// Of returns the constant for b.
func Of(b bool) Cond {
	if b {
		return True
	}
	return False
}

// Not negates c.
func (c Cond) Not() Cond { return c ^ 1 }

// A Class says who decides an atom.
type Class uint8

// The classes, which combine into sets.
const (
	Opaque  Class = 1 << iota // code that is not understood: it may never go one of the ways
	Input                     // the configuration, which can have it either way
	Failure                   // a call to the API, which can fail
)

// An Atom is a condition that is not made of others.
type Atom struct {
	Class Class
	About any // what was tested
	Asked any // the question, where there may be several about it
}

// ErrTooComplex is the value of the panic with which a Space refuses an operation: it is too large, or
// the Budget is spent.
var ErrTooComplex = errors.New("too many conditions")

// maxOperation bounds one operation, so that diagrams which have begun to grow exponentially are noticed early.
const maxOperation = 4000

// patience is how many times larger an operation may be while the Space is patient.
const patience = 8

// A Space holds formulas. The zero Space is ready to use, given a Budget. It is not safe for concurrent use.
type Space struct {
	// Budget is how many more steps its operations may take.
	Budget int
	// PatientUntil is the number of atoms below which it allows larger operations, as suits a caller that could
	// do nothing about a refusal but stop.
	PatientUntil int
	// Tick, if set, is called now and then while operations run, even those that cost nothing of the Budget.
	// It may panic to end the operation, which does the Space no harm.
	Tick func()
	// Frugal makes And and Meet approximate where they would be dear. It suits running code, and not proofs about it.
	Frugal bool

	standIns map[Cond]Cond // by the formula that each stands in for
	weighed  nodeSet

	work  uint // operations begun and nodes visited
	floor int  // the budget at which the running operation is refused
	steps int
	atoms []Atom
	memo  []conjunction // by the hash of the operands; a newer one evicts an older
	diagram
}

type conjunction struct{ a, b, result Cond }

// The memo grows with the work done, since recomputing what it has evicted can take exponential time.
const maxMemo = 1 << 17

// someResult stands in the memo for a conjunction that is known only not to be False.
const someResult Cond = -1

func hash(a, b Cond, salt int32) uint32 {
	return uint32((uint64(a)<<32 | uint64(b) + uint64(salt)<<16) * 0x9E3779B97F4A7C15 >> 32)
}

// NewAtom returns a new atom. It goes at the root of every diagram that has it, so that narrowing a path by a new
// condition takes one step, and conditions that arise together, which are the related ones, are neighbours.
func (s *Space) NewAtom(atom Atom) Cond {
	if s.pages == nil {
		s.diagram, s.memo = newDiagram(), make([]conjunction, 128)
	}
	s.atoms = append(withRoom(s.atoms), atom)
	return s.branch(int32(len(s.atoms)-1), False, True)
}

// Size returns how many atoms there are.
func (s *Space) Size() int { return len(s.atoms) }

// workPerTick keeps ticks well under a millisecond apart.
const workPerTick = 1024

func (s *Space) tick() {
	s.work++
	if s.work%workPerTick == 0 && s.Tick != nil {
		s.Tick()
	}
}

func (s *Space) split(c Cond) (atom int32, low, high Cond) {
	s.tick()
	n := s.root(c)
	return n.atom, n.low ^ c&1, n.high ^ c&1
}

// splitBoth splits two formulas on the topmost atom of either.
func (s *Space) splitBoth(a, b Cond) (atom int32, aLow, aHigh, bLow, bHigh Cond) {
	s.Budget--
	if s.Budget < s.floor {
		panic(ErrTooComplex)
	}
	s.steps++
	if s.steps > 2*len(s.memo) && len(s.memo) < maxMemo {
		s.memo = make([]conjunction, 4*len(s.memo))
	}
	s.tick()
	aLow, aHigh, bLow, bHigh = a, a, b, b
	aRoot, bRoot := s.root(a), s.root(b)
	atom = max(aRoot.atom, bRoot.atom)
	if aRoot.atom == atom {
		aLow, aHigh = aRoot.low^a&1, aRoot.high^a&1
	}
	if bRoot.atom == atom {
		bLow, bHigh = bRoot.low^b&1, bRoot.high^b&1
	}
	return atom, aLow, aHigh, bLow, bHigh
}

func (s *Space) remembered(a, b Cond) *conjunction {
	return &s.memo[hash(a, b, 0)&uint32(len(s.memo)-1)]
}

// And returns the conjunction of a and b.
func (s *Space) And(a, b Cond) Cond {
	if s.Frugal {
		return s.frugalAnd(a, b)
	}
	s.begin()
	return s.and(a, b)
}

func (s *Space) begin() {
	s.tick()
	limit := maxOperation
	if len(s.atoms) < s.PatientUntil {
		limit *= patience
	}
	s.floor = max(s.Budget-limit, 0)
}

func (s *Space) and(a, b Cond) Cond {
	a, b = min(a, b), max(a, b)
	switch a {
	case False, b.Not():
		return False
	case True, b:
		return b
	}
	if known := s.remembered(a, b); known.a == a && known.b == b && known.result != someResult {
		return known.result
	}
	atom, aLow, aHigh, bLow, bHigh := s.splitBoth(a, b)
	result := s.branch(atom, s.and(aLow, bLow), s.and(aHigh, bHigh))
	*s.remembered(a, b) = conjunction{a, b, result}
	return result
}

// Meet reports whether a and b can hold together. It is much quicker than And, since one way is enough.
func (s *Space) Meet(a, b Cond) bool {
	if s.Frugal {
		return s.frugalMeet(a, b)
	}
	s.begin()
	return s.meet(a, b)
}

func (s *Space) meet(a, b Cond) bool {
	a, b = min(a, b), max(a, b)
	switch a {
	case False, b.Not():
		return false
	case True, b:
		return true
	}
	if known := s.remembered(a, b); known.a == a && known.b == b {
		return known.result != False
	}
	_, aLow, aHigh, bLow, bHigh := s.splitBoth(a, b)
	result := False
	if s.meet(aLow, bLow) || s.meet(aHigh, bHigh) {
		result = someResult
	}
	*s.remembered(a, b) = conjunction{a, b, result}
	return result != False
}

// Or returns the disjunction of a and b.
func (s *Space) Or(a, b Cond) Cond { return s.And(a.Not(), b.Not()).Not() }

// All returns the conjunction of conds.
func (s *Space) All(conds ...Cond) Cond {
	all := True
	for _, c := range conds {
		all = s.And(all, c)
	}
	return all
}

// If returns the formula that is then where c holds, and otherwise elsewhere.
func (s *Space) If(c, then, otherwise Cond) Cond {
	return s.Or(s.And(c, then), s.And(c.Not(), otherwise))
}

// Possible reports whether c and the others can all hold together.
func (s *Space) Possible(c Cond, others ...Cond) bool { return s.Meet(c, s.All(others...)) }

// Implies reports whether b holds wherever a does.
func (s *Space) Implies(a, b Cond) bool { return !s.Meet(a, b.Not()) }
