package cond

import "iter"

// Forget returns the formula that holds where c does for some choice of the atoms that match.
func (s *Space) Forget(c Cond, match func(Atom) bool) Cond {
	done, matches := map[Cond]Cond{False: False, True: True}, map[int32]bool{}
	var forget func(Cond) Cond
	forget = func(c Cond) Cond {
		result, ok := done[c]
		if !ok {
			atom, low, high := s.split(c)
			if _, asked := matches[atom]; !asked {
				matches[atom] = match(s.atoms[atom])
			}
			switch without := forget(low); {
			case !matches[atom]:
				result = s.branch(atom, without, forget(high))
			case without == True:
				result = True
			default:
				result = s.Or(without, forget(high))
			}
			done[c] = result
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

// Certain reports whether some configuration and some pattern of failures bring c about on every path in given,
// whichever way the code that is not understood goes.
func (s *Space) Certain(c, given Cond) bool { return s.Forced(c, given, Opaque.Has) != False }

// Inevitable is like Certain, but does not get to choose which calls fail either.
func (s *Space) Inevitable(c, given Cond) bool {
	return s.Forced(c, given, (Opaque|Failure).Has) != False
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
		visited, yielded := map[Cond]bool{False: true}, map[int32]bool{}
		for queue := []Cond{c}; len(queue) > 0; queue = queue[1:] {
			c := queue[0] &^ 1
			if visited[c] {
				continue
			}
			visited[c] = true
			atom, low, high := s.split(c)
			if !yielded[atom] && !yield(s.atoms[atom], s.branch(atom, False, True)) {
				return
			}
			yielded[atom] = true
			queue = append(queue, low, high)
		}
	}
}

// Import returns a formula of another Space, with each of its atoms replaced by a formula of this one. It asks for the
// older atoms first.
func (s *Space) Import(from *Space, c Cond, replace func(Atom) Cond) Cond {
	done := map[Cond]Cond{False: False, True: True}
	var convert func(Cond) Cond
	convert = func(c Cond) Cond {
		result, ok := done[c]
		if !ok {
			atom, low, high := from.split(c)
			otherwise, then := convert(low), convert(high)
			result = s.If(replace(from.atoms[atom]), then, otherwise)
			done[c] = result
		}
		return result
	}
	return convert(c)
}
