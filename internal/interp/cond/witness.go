package cond

import (
	"slices"

	"math"
)

// A Literal says which way an atom goes.
type Literal struct {
	Atom
	Holds bool
	Cond  Cond // the atom, or its negation
}

// Cheapest returns literals that together bring c about at the least cost, oldest first. c must not be False.
func (s *Space) Cheapest(c Cond, cost func(atom Atom, holds bool) int) (literals []Literal) {
	const never = math.MaxInt32
	costs := map[Cond]int{False: never, True: 0}
	var least func(Cond) int
	branches := func(c Cond) (without, with int) {
		atom, low, high := s.split(c)
		return least(low) + cost(s.atoms[atom], false), least(high) + cost(s.atoms[atom], true)
	}
	least = func(c Cond) int {
		if _, known := costs[c]; !known {
			without, with := branches(c)
			costs[c] = min(without, with)
		}
		return costs[c]
	}
	for c != True {
		without, with := branches(c)
		atom, low, high := s.split(c)
		literal := Literal{s.atoms[atom], true, s.branch(atom, False, True)}
		c = high
		if without <= with {
			literal.Holds, literal.Cond, c = false, literal.Cond.Not(), low
		}
		literals = append(literals, literal)
	}
	slices.Reverse(literals)
	return literals
}

// Conjunction returns where all the literals hold.
func (s *Space) Conjunction(literals []Literal) Cond {
	all := True
	for _, l := range literals {
		all = s.And(all, l.Cond)
	}
	return all
}

// Evaluate reports whether c holds, given which way each atom goes.
func (s *Space) Evaluate(c Cond, holds func(Atom) bool) bool {
	for c > True {
		atom, low, high := s.split(c)
		c = low
		if holds(s.atoms[atom]) {
			c = high
		}
	}
	return c == True
}
