package cond

// Simplify returns a formula that agrees with c wherever given holds, and is usually smaller, since it need not repeat
// what given says. This is Coudert and Madre's restrict operator.
func (s *Space) Simplify(c, given Cond) Cond {
	s.begin()
	done := map[[2]Cond]Cond{}
	var simplify func(c, given Cond) Cond
	simplify = func(c, given Cond) Cond {
		switch {
		case c <= True || given <= True:
			return c
		case c == given || c == given.Not():
			return Of(c == given)
		}
		result, ok := done[[2]Cond{c, given}]
		if ok {
			return result
		}
		switch atom, low, high, givenLow, givenHigh := s.splitBoth(c, given); {
		case givenLow == False:
			result = simplify(high, givenHigh)
		case givenHigh == False:
			result = simplify(low, givenLow)
		case low == high:
			result = simplify(c, s.and(givenLow.Not(), givenHigh.Not()).Not())
		default:
			result = s.branch(atom, simplify(low, givenLow), simplify(high, givenHigh))
		}
		done[[2]Cond{c, given}] = result
		return result
	}
	return simplify(c, given)
}
