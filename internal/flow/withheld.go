package flow

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
)

// FillsWithheld tells whether Read fills in an argument that was left out, with a value that Create or Update takes from
// the reply in the same way and then withholds. Their author has met an API that gives a value of its own.
func (t RoundTrip) FillsWithheld() Deviation {
	a, attr := t.Method.analysis, t.Attribute
	if t.Method != a.Read {
		return Deviation{}
	}
	leftOut := t.Method.Given(Unset(attr), Succeeds)
	for _, v := range where(t.Values(), func(v Value) bool { return v.IsOwn() && !v.AlwaysNull() && leftOut.May(v) }) {
		for _, m := range Present(a.Create, a.Update) {
			null, withholds := m.withholds(v)
			if !withholds {
				continue
			}
			filledIn := APIFillsItIn.Saying(null.Site(), "the API gives %q a value, which %s puts back to null", attr.Path(), m.Name)
			return Deviation{leftOut.Given(Reached(attr)).Reaches(v, Not(v.IsNull())).Assuming(filledIn), []Value{v}}
		}
	}
	return Deviation{}
}

// withholds returns the null that the method assigns when an argument is left out, although it has the reply from which
// it otherwise makes the value, with the same code as another method.
func (m *Method) withholds(other Value) (null Value, ok bool) {
	values := RoundTrip{m, other.Attribute}.Values()
	taken := where(values, func(v Value) bool { return v.Constructor() == other.Constructor() && !v.AlwaysNull() })
	if len(taken) == 0 {
		return Value{}, false
	}
	leftOut := m.Given(Unset(other.Attribute), Succeeds)
	isMade := func(call *interp.External) bool { return leftOut.May(paths(call.When)) }
	if leftOut.May(AnyOf(taken...)) || !slices.ContainsFunc(m.logic().Replies(m.logic().TaintOf(taken[0].outcome.Value)), isMade) {
		return Value{}, false
	}
	replyHasIt := paths(m.logic().Forget(taken[0].outcome.When, m.logic().Owns(other.Attribute)))
	i := slices.IndexFunc(values, func(v Value) bool {
		return v.IsOwn() && v.AlwaysNull() && v.Assigned.IsValid() && leftOut.May(v, replyHasIt) && !m.May(v, Set(v.Attribute), replyHasIt)
	})
	if i < 0 {
		return Value{}, false
	}
	return values[i], true
}
