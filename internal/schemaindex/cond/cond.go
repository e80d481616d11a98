// Package cond is the logic of path conditions: boolean formulas over atoms such as "this call failed".
//
// Formulas are reduced binary decision diagrams, so equal formulas are equal integers, and asking whether a path
// can happen is a comparison with False.
package cond

import (
	"errors"
	"slices"
)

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
	Failure                   // a call that can fail
)

// An Atom is a condition that is not made of others.
type Atom struct {
	Class Class
	About any // what was tested
}

// ErrTooComplex is the value of the panic with which a Space refuses to exceed its Budget.
var ErrTooComplex = errors.New("too many conditions")

// A Space holds formulas. It is not safe for concurrent use.
type Space struct {
	// Budget is how many more steps its operations may take.
	Budget int

	atoms  []Atom
	order  []int32 // atoms from the leaves of a diagram to its root
	rank   []int32 // the inverse of order
	nodes  []node
	unique map[node]Cond
	memo   []conjunction // direct-mapped by a hash of the operands
}

type node struct {
	atom      int32
	low, high Cond // low is never negated
}

type conjunction struct{ a, b, result Cond }

// NewAtom returns a new atom. A diagram stays small when related atoms are neighbours, so it is ordered next to
// those of near, the condition under which it arises.
func (s *Space) NewAtom(atom Atom, near Cond) Cond {
	if s.nodes == nil {
		s.nodes, s.unique, s.memo = make([]node, 1, 64), map[node]Cond{}, make([]conjunction, 256)
	}
	id, at := int32(len(s.atoms)), len(s.order)
	if near > True {
		at = int(s.level(near)) + 1
	}
	s.atoms, s.rank, s.order = append(s.atoms, atom), append(s.rank, 0), slices.Insert(s.order, at, id)
	for i := at; i < len(s.order); i++ {
		s.rank[s.order[i]] = int32(i)
	}
	return s.branch(id, False, True)
}

func (s *Space) level(c Cond) int32 { return s.rank[s.nodes[c>>1].atom] }

func (s *Space) branch(atom int32, low, high Cond) Cond {
	if low == high {
		return low
	}
	negated := low & 1
	n := node{atom, low ^ negated, high ^ negated}
	c, ok := s.unique[n]
	if !ok {
		c = Cond(len(s.nodes) << 1)
		s.nodes, s.unique[n] = append(s.nodes, n), c
		if len(s.nodes) > len(s.memo) {
			s.memo = make([]conjunction, 4*len(s.memo))
		}
	}
	return c ^ negated
}

func (s *Space) split(c Cond) (atom int32, low, high Cond) {
	n := s.nodes[c>>1]
	return n.atom, n.low ^ c&1, n.high ^ c&1
}

// And returns the conjunction of a and b.
func (s *Space) And(a, b Cond) Cond {
	if a > b {
		a, b = b, a
	}
	switch a {
	case False, b.Not():
		return False
	case True, b:
		return b
	}
	hash := (uint64(a)<<32 | uint64(b)) * 0x9E3779B97F4A7C15 >> 32
	if known := s.memo[hash&uint64(len(s.memo)-1)]; known.a == a && known.b == b {
		return known.result
	}
	if s.Budget--; s.Budget < 0 {
		panic(ErrTooComplex)
	}
	top, other := a, b
	if s.level(top) < s.level(other) {
		top, other = other, top
	}
	atom, low, high := s.split(top)
	otherLow, otherHigh := other, other
	if s.level(other) == s.level(top) {
		_, otherLow, otherHigh = s.split(other)
	}
	result := s.branch(atom, s.And(low, otherLow), s.And(high, otherHigh))
	s.memo[hash&uint64(len(s.memo)-1)] = conjunction{a, b, result}
	return result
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

// Possible reports whether conds can all hold together.
func (s *Space) Possible(conds ...Cond) bool { return s.All(conds...) != False }

// Implies reports whether b holds wherever a does.
func (s *Space) Implies(a, b Cond) bool { return s.And(a, b.Not()) == False }
