package cond

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Format writes c for a person: what must hold, oldest first, and then the atoms that have a say in the rest.
func (s *Space) Format(c Cond, name func(Atom) string) string {
	if c == False {
		return "never"
	}
	var needed, others []string
	for atom, holds := range s.Atoms(c) {
		switch {
		case s.Implies(c, holds):
			needed = append(needed, name(atom))
		case s.Implies(c, holds.Not()):
			needed = append(needed, "not "+name(atom))
		default:
			others = append(others, name(atom))
		}
	}
	slices.Reverse(needed)
	if most := 4; len(others) > most {
		others = append(others[:most], fmt.Sprintf("%d more", len(others)-most))
	}
	if len(others) > 0 {
		needed = append(needed, "depending on "+strings.Join(others, ", "))
	}
	return cmp.Or(strings.Join(needed, " and "), "always")
}
