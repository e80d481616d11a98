package interp

import (
	"go/ast"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
)

// A loop of undetermined length gets a second turn where one may differ from the first. That stands for all later turns.

// maxLaterTurns is how many second turns may be running at once, since each doubles the work of the loops within it.
const maxLaterTurns = 3

// maxCount is how far the machine counts to find a loop's last turn.
const maxCount = 200

// laterTurn runs work as the turn that stands for all but the first. If it goes well, no call to the API fails in it.
func (m *Machine) laterTurn(goesWell bool, work func()) {
	defer func(before bool) { m.allGoesWell = before }(m.allGoesWell)
	m.allGoesWell = m.allGoesWell || goesWell
	m.repeating++
	m.later++
	work()
	m.later--
	m.repeating--
}

// goRound finishes a loop that some paths have left during a turn, as in one that polls, retries or reads pages.
// The others get a last turn. Those that would go round even then are dropped, since they will leave as the others have.
func (f *frame) goRound(s *ast.ForStmt, t *target, began int) {
	m := f.m
	ended := cond.False
	advance := func() {
		f.exec(s.Post, "")
		if s.Cond != nil && m.Path != cond.False {
			f.stmt = s
			again := f.condition(s.Cond)
			ended, m.Path = m.Or(ended, m.And(m.Path, again.Not())), m.And(m.Path, again)
		}
	}
	f.renew()
	advance()
	if entered := m.Path; entered != cond.False && m.later < maxLaterTurns && !f.onlyMovesCursor(s) {
		isLast, counted := f.skipTurns(s)
		// Unless it goes round because of a failure, the first turn has shown all that one leads to.
		retries := m.Can(m.failedSince(began, entered))
		m.laterTurn(!retries, func() {
			f.iterate(s.Body, t)
			if !counted {
				advance()
			}
		})
		if counted {
			m.Path = m.And(m.Path, isLast)
			f.exec(s.Post, "") // what follows the loop may ask whether the count ran out
			ended, m.Path = m.Or(ended, m.Path), cond.False
		}
		if m.Path == entered && (s.Cond != nil || t.broke != cond.False) {
			ended = m.Or(ended, entered) // what ends the loop has changed unseen
		}
	}
	m.Path = ended
}

// skipTurns lets a loop's counters be those of any turn from now on. If the first shows how many turns there are,
// it returns where that is the last.
func (f *frame) skipTurns(s *ast.ForStmt) (isLast cond.Cond, counted bool) {
	m := f.m
	counters := countersOf(s)
	if len(counters) == 0 || !is[*Const](f.eval(counters[0])) {
		return cond.False, false
	}
	site := f.span(s.Post)
	now, skipped := f.eval(counters[0]), make([]Value, len(counters))
	for i, counter := range counters {
		v := f.eval(counter)
		skipped[i] = m.Derive(v.GoType(), site, v)
	}
	last := f.lastCount(s, counters[0])
	switch {
	case last == now:
		isLast, skipped[0] = cond.True, last
	case last != nil:
		isLast = m.Atom(cond.Opaque, nil)
		skipped[0] = m.Either(isLast, last, skipped[0])
	}
	for i, counter := range counters {
		f.store(counter, skipped[i], site, site)
	}
	return isLast, last != nil
}

// countersOf returns what a loop's post statement assigns.
func countersOf(s *ast.ForStmt) []ast.Expr {
	switch post := s.Post.(type) {
	case *ast.IncDecStmt:
		return []ast.Expr{post.X}
	case *ast.AssignStmt:
		return post.Lhs
	}
	return nil
}

// lastCount runs a loop without its body, and returns what its counter is in the last turn, or nil.
func (f *frame) lastCount(s *ast.ForStmt, counter ast.Expr) Value {
	m := f.m
	for turn := 0; s.Cond != nil && turn < maxCount; turn++ {
		count := f.eval(counter)
		f.exec(s.Post, "")
		switch again := f.condition(s.Cond); {
		case !m.Can(again):
			return count
		case !m.Must(again):
			return nil
		}
	}
	return nil
}

// repeat runs the body of a loop that may have any number of turns, but has at least one.
func (f *frame) repeat(body *ast.BlockStmt, first, later func()) {
	m := f.m
	again := !m.Optimistic && later != nil && m.repeating == 0 && f.carries(body)
	m.repeating++
	first()
	m.repeating--
	if again {
		m.Under(m.Atom(cond.Opaque, nil), func() { m.laterTurn(false, later) })
	}
}

// another returns a key or an element like an undetermined one, about which nothing has been asked.
func another(v Value) Value {
	u, ok := v.(*Undetermined)
	if !ok {
		return v
	}
	other := *u
	other.answers, other.matched, other.typed = nil, cond.False, cond.False
	if !u.written || !u.NonNil { // a literal keeps the fields that it was given
		other.parts = nil
	}
	return &other
}
