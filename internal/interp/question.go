package interp

import (
	"fmt"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
)

// Comparison returns the operator and the constant with which an atom compares its Undetermined, if it does.
func Comparison(atom cond.Atom) (op string, operand any, ok bool) {
	switch q := atom.Asked.(type) {
	case isTrue:
		return "==", true, true
	case equalTo:
		return "==", q.value, true
	case relatesTo:
		switch q.other.(type) {
		case int64, float64:
			return q.op, q.other, true
		}
	}
	return "", nil, false
}

// Predicate says what a literal makes of its Undetermined, such as "is not empty", or returns "" if that is hard to say.
func Predicate(l cond.Literal) string {
	what, holds := "", l.Holds
	switch q := l.Asked.(type) {
	case isNil:
		what, holds = "nil", !holds
	case isEmpty:
		what = "empty"
	case isTrue:
		return fmt.Sprintf("is %t", holds)
	case equalTo:
		what = fmt.Sprintf("%#v", q.value)
	default:
		return ""
	}
	if holds {
		return "is " + what
	}
	return "is not " + what
}
