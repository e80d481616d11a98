package flow

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
)

// LosesOmitted tells whether a collection that was configured empty is null, because the request leaves an empty one out
// and the reply is saved as it comes. The API cannot tell it from one that is not configured, so if it answers both with
// an empty collection, that one comes back wrong instead.
func (t RoundTrip) LosesOmitted() Deviation {
	m, attr := t.Method, t.Attribute
	echoes := where(t.Values(), func(v Value) bool { return v.wholeEcho() != nil })
	if len(echoes) == 0 || m.analysis.Create == nil {
		return Deviation{}
	}
	noEcho := question(func(m *Method) cond.Cond {
		all := cond.True
		for _, v := range where(m.leftIn(attr), func(v Value) bool { return v.wholeEcho() != nil }) {
			all = m.logic().All(all, m.logic().IsNil(v.wholeEcho()), m.logic().IsEmpty(v.wholeEcho()))
		}
		return all
	})
	empty := m.Given(Empty(attr), Succeeds, savesState, AnyOf(each(echoes, Value.ParentIsThere)...), noEcho)
	verdict := empty.Forces(Not(isSaved(attr)))
	if !verdict.IsProven() || !m.Given(Unset(attr), Succeeds).May(AnyOf(echoes...), paths(m.logic().IsEmpty(echoes[0].wholeEcho()))) {
		return Deviation{}
	}
	sent := m.analysis.Create.SentIn(attr)
	if len(sent) != 1 || !sent[0].OmitEmpty || sent[0].Pointer || !slices.ContainsFunc(echoes[0].ReadFrom(), sent[0].Matches) {
		return Deviation{}
	}
	omitted := APIEchoes.Saying(echoes[0].Site(), "the API returns no %q, since the request leaves an empty %s out", attr.Path(), sent[0])
	return Deviation{verdict.withTrigger(Reached(attr)).Assuming(omitted), where(t.Values(), func(v Value) bool { return v.IsOwn() && empty.May(v) })}
}

// wholeEcho returns the slice or map of a reply that the method's own value was converted from as a whole, or nil.
func (v Value) wholeEcho() *interp.Undetermined {
	u, ok := v.content().(*interp.Undetermined)
	if !ok || !u.Part || u.Pointee || !v.Kind().IsCollection() || !v.Origin().HasReply() {
		return nil
	}
	return u
}
