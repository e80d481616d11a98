package wire

// This file chooses the lines that the attribute gets at a site.

// fill tries four ways to write the lines, the most trustworthy first, and each beside the likest sibling first.
// It keeps the first lines that type-check.
func (s *site) fill() {
	if s.mayBeWithheld() {
		return
	}
	ranked := s.ranked()
	for _, write := range []func(*passage) []addition{s.copyExactly, s.copyForOtherType, s.compose, s.copyAsLastResort} {
		for _, p := range ranked {
			if s.fn.try(write(p)) {
				s.modelledOn = p.attr
				return
			}
		}
	}
}

// copyExactly copies the passage of a sibling that has the attribute's needs and its types.
func (s *site) copyExactly(p *passage) []addition {
	im := s.safeImitation(p)
	if im == nil || !im.isExact || !s.suits(p) {
		return nil
	}
	return im.additions()
}

// copyForOtherType copies the passage of a sibling that has the attribute's needs, with ValueBool for ValueString and so on.
func (s *site) copyForOtherType(p *passage) []addition {
	im := s.safeImitation(p)
	if im == nil || im.isExact || !s.suits(p) {
		return nil
	}
	return im.additions()
}

// copyAsLastResort copies the passage of a sibling with other needs, for the sake of a conversion that only it shows.
func (s *site) copyAsLastResort(p *passage) []addition {
	im := s.safeImitation(p)
	if im == nil || s.purpose == compares || s.suits(p) {
		return nil
	}
	return im.additions()
}

// safeImitation returns nil if a passage cannot be copied for the attribute, or would be wrong for it.
func (s *site) safeImitation(p *passage) *imitation {
	// A reset or a comparison that only one sibling has says nothing of the others.
	isOneOff := (s.purpose == resets || s.purpose == compares) && s.sharers(p) == 1
	im := s.fn.imitationOf(p)
	if im == nil || isOneOff || s.harms(p) || s.isPeculiar(p) {
		return nil
	}
	return im
}
