package cond

import "iter"

// Forget returns the formula that holds where c does for some choice of the atoms that match.
func (s *Space) Forget(c Cond, match func(Atom) bool) Cond {
	var done, matched notes
	var forget func(Cond) Cond
	forget = func(c Cond) Cond {
		if c <= True {
			return c
		}
		result, ok := done.get(int32(c))
		if !ok {
			atom, low, high := s.split(c)
			matches, asked := matched.get(atom)
			if !asked {
				matches = Of(match(s.atoms[atom]))
				matched.add(atom, matches)
			}
			switch without := forget(low); {
			case matches == False:
				result = s.branch(atom, without, forget(high))
			case without == True:
				result = True
			default:
				result = s.Or(without, forget(high))
			}
			done.add(int32(c), result)
		}
		return result
	}
	return forget(c)
}

// Forced returns the choices of the other atoms for which given can hold, and c then holds whichever way the
// atoms that match go.
func (s *Space) Forced(c, given Cond, match func(Atom) bool) Cond {
	happens := s.And(given, c)
	if happens == False {
		return False
	}
	return s.And(s.Forget(happens, match), s.Forget(s.And(given, c.Not()), match).Not())
}

// CanForce reports whether Forced has any choice, and takes half its work or less.
func (s *Space) CanForce(c, given Cond, match func(Atom) bool) bool {
	return s.Meet(given, c) && s.Meet(given, s.Forget(s.And(given, c.Not()), match).Not())
}

// Has reports whether the atom is of one of the classes.
func (classes Class) Has(a Atom) bool { return a.Class&classes != 0 }

// Weight returns how many nodes formulas have together, counting no further than a limit.
func (s *Space) Weight(limit int, conds ...Cond) int {
	s.weighed.clear()
	for len(conds) > 0 && len(s.weighed.members) < limit {
		c := conds[len(conds)-1]
		conds = conds[:len(conds)-1]
		if c > True && s.weighed.add(c) {
			_, low, high := s.split(c &^ 1)
			conds = append(conds, low, high)
		}
	}
	return len(s.weighed.members)
}

// Atoms yields each atom that c depends on, with the formula of that atom alone, from the root down.
func (s *Space) Atoms(c Cond) iter.Seq2[Atom, Cond] {
	return func(yield func(Atom, Cond) bool) {
		var queued, yielded notes
		var queue []Cond
		visit := func(c Cond) {
			if c > True && queued.add(int32(c>>1), True) {
				queue = append(withRoom(queue), c&^1)
			}
		}
		visit(c)
		for i := 0; i < len(queue); i++ {
			atom, low, high := s.split(queue[i])
			if yielded.add(atom, True) && !yield(s.atoms[atom], s.branch(atom, False, True)) {
				return
			}
			visit(low)
			visit(high)
		}
	}
}

// Import returns a formula of another Space, with each of its atoms replaced by a formula of this one. It asks for the
// older atoms first.
func (s *Space) Import(from *Space, c Cond, replace func(Atom) Cond) Cond {
	var done notes
	var convert func(Cond) Cond
	convert = func(c Cond) Cond {
		if c <= True {
			return c
		}
		result, ok := done.get(int32(c))
		if !ok {
			atom, low, high := from.split(c)
			otherwise, then := convert(low), convert(high)
			result = s.If(replace(from.atoms[atom]), then, otherwise)
			done.add(int32(c), result)
		}
		return result
	}
	return convert(c)
}
