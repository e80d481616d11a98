package cond

// A frugal Space refuses no conjunction. Where one is too large, a new opaque atom stands in for its second operand.
// All that can really happen is still allowed for, since the atom may agree with what it stands for. So is some that cannot.

// A frugal operation may take this share of the Budget that is left, so that many of them still do not spend it.
const (
	frugalShare        = 2000
	minFrugalOperation = 16
)

// frugally calls an operation, and reports whether it kept to its share.
func (s *Space) frugally(operation func()) (ok bool) {
	s.tick()
	s.floor = max(s.Budget-max(s.Budget/frugalShare, minFrugalOperation), 0)
	defer func() {
		if ok || s.Budget <= 0 {
			return
		}
		if cause := recover(); cause != any(ErrTooComplex) {
			panic(cause)
		}
	}()
	operation()
	return true
}

func (s *Space) frugalAnd(a, b Cond) (result Cond) {
	if s.frugally(func() { result = s.and(a, b) }) {
		return result
	}
	if standIn, ok := s.standInFor(b); ok && s.frugally(func() { result = s.and(a, standIn) }) {
		return result
	}
	if s.standIns == nil {
		s.standIns = map[Cond]Cond{}
	}
	standIn := s.NewAtom(Atom{Class: Opaque})
	s.standIns[b&^1] = standIn ^ b&1
	s.begin()
	return s.and(a, standIn) // one step, since the newest atom is at the root
}

func (s *Space) frugalMeet(a, b Cond) bool {
	meets := true
	if standIn, ok := s.standInFor(b); ok {
		s.frugally(func() { meets = s.meet(a, standIn) })
	}
	if meets {
		s.frugally(func() { meets = s.meet(a, b) })
	}
	return meets
}

func (s *Space) standInFor(c Cond) (Cond, bool) {
	standIn, ok := s.standIns[c&^1]
	return standIn ^ c&1, ok
}
