package interp

import (
	"go/constant"
	"go/token"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
)

// AnswersAsZero returns where all that has been asked about a string, number or bool is answered as for its zero
// value. It asks nothing new, so it is True for one that the program has never tested.
func (m *Machine) AnswersAsZero(u *Undetermined) cond.Cond {
	all := cond.True
	for question, answer := range u.answers {
		switch yes, decided := answerOfZero(question); {
		case decided && yes:
			all = m.And(all, answer)
		case decided:
			all = m.And(all, answer.Not())
		}
	}
	return all
}

var orderings = map[string]token.Token{"<": token.LSS, "<=": token.LEQ, ">": token.GTR, ">=": token.GEQ}

func answerOfZero(question any) (yes, decided bool) {
	switch q := question.(type) {
	case isTrue:
		return false, true
	case isEmpty:
		return true, true
	case equalTo:
		return IsZero(q.value), true
	case relatesTo:
		op, orders := orderings[q.op]
		switch q.other.(type) {
		case int64, float64:
			other := FromGo(q.other, nil).(*Const)
			return orders && constant.Compare(constant.MakeInt64(0), op, other.Value), orders
		}
	}
	return false, false
}

// IsZero reports whether a result of [AsGo] is "", 0 or false.
func IsZero(value any) bool {
	return value == "" || value == int64(0) || value == 0.0 || value == false
}

// Presence tells whether an atom asks if a value other than an error is nil or empty. If so, it is given the formula
// of the atom alone, and returns where the value is neither.
func Presence(atom cond.Atom, holds cond.Cond) (present cond.Cond, asks bool) {
	u, isValue := atom.About.(*Undetermined)
	switch atom.Asked.(type) {
	case isNil:
		return holds, isValue && !u.Error
	case isEmpty:
		return holds.Not(), isValue
	}
	return cond.False, false
}
