package schemaindex

import "github.com/tfpf-ls/tfpf-ls/internal/interp/cond"

// Holds returns where a relation accepts a configuration, given where each of its [Constraint.Members] is set.
func (k ConstraintKind) Holds(logic *cond.Space, set []cond.Cond) cond.Cond {
	first := cond.False
	if len(set) > 0 {
		first, set = set[0], set[1:]
	}
	some, several, someOther, allOthers := first, cond.False, cond.False, cond.True
	for _, other := range set {
		some, several = logic.Or(some, other), logic.Or(several, logic.And(some, other))
		someOther, allOthers = logic.Or(someOther, other), logic.And(allOthers, other)
	}
	switch k {
	case ExactlyOneOf:
		return logic.And(some, several.Not())
	case AtLeastOneOf:
		return some
	case AtMostOneOf:
		return several.Not()
	case ConflictsWith:
		return logic.And(first, someOther).Not()
	case AlsoRequires:
		return logic.Or(first.Not(), allOthers)
	}
	return logic.Or(some.Not(), logic.And(first, allOthers))
}
