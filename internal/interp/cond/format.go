package cond

import (
	"cmp"
	"slices"
	"strings"
)

// Format writes c for a person, as the first few ways in which it can hold. Each has its oldest atom first.
func (s *Space) Format(c Cond, name func(Atom) string) string {
	const most = 4
	var ways []string
	var walk func(c Cond, way []string)
	walk = func(c Cond, way []string) {
		switch {
		case c == False || len(ways) > most:
		case c == True:
			ways = append(ways, cmp.Or(strings.Join(way, " and "), "always"))
		default:
			atom, low, high := s.split(c)
			walk(high, slices.Concat([]string{name(s.atoms[atom])}, way))
			walk(low, slices.Concat([]string{"not " + name(s.atoms[atom])}, way))
		}
	}
	walk(c, nil)
	if len(ways) > most {
		ways[most] = "..."
	}
	return cmp.Or(strings.Join(ways, "; or "), "never")
}
