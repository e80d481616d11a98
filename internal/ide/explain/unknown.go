package explain

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/tfoutput"
)

// blameInvalidResult explains a result that Terraform refuses, most often because an attribute is still unknown.
func (q *inquiry) blameInvalidResult() {
	methods := flow.Present(q.Flow.Create, q.Flow.Update)
	if len(methods) == 0 {
		methods = q.Flow.Methods(flow.Querying)
	}
	if q.problem.After.Class != tfoutput.Unknown {
		q.blameSaving(methods, flow.Config, q.differences())
		return
	}
	for _, m := range methods {
		if q.hidesAttribute() {
			q.Flow.Try(func() { q.blameAnyUnknownIn(m) })
		} else {
			q.Flow.Try(func() { q.blameUnknownIn(m) })
		}
	}
	q.blameUnfollowed("Create", "Update")
}

// blameAnyUnknownIn serves where the output names no attribute, as it does not for a data source.
func (q *inquiry) blameAnyUnknownIn(m *flow.Method) {
	for attr := range q.attr.Descendants() {
		first := len(q.leads)
		for _, v := range m.Sources(attr) {
			switch {
			case v.Undetermined() || v.Attribute != attr:
				q.suspect(contributes, q.statementOf(v), m, "%s", describeValue(v, attr))
			case v.IsOwn() && m.May(v, v.IsUnknown()):
				q.suspect(possible, q.statementOf(v), m, "%s", describeValue(v, attr))
			}
		}
		q.attribute(first, attr)
	}
}

// blameUnknownIn includes the paths on which the method fails, since Terraform looks at that result too.
func (q *inquiry) blameUnknownIn(m *flow.Method) {
	name := nameOf(q.attr)
	all := m.Sources(q.attr)
	for _, v := range all {
		w := possible
		if !m.May(v, v.IsUnknown(), flow.Succeeds) {
			w = contributes // the output would have the method's own error too
		}
		switch {
		case v.Undetermined() || v.Attribute != q.attr:
			q.suspect(contributes, q.statementOf(v), m, "%s", describeValue(v, q.attr))
			q.suspect(leadsThere, v.Save, m, "%s is saved", name)
		case !mayBe(m.Scenario, v, tfoutput.Value{Class: tfoutput.Unknown}):
			if v.IsOwn() {
				q.suspect(leadsThere, q.statementOf(v), m, "%s gets a known value, but only on the paths that come here", name)
			}
		case v.IsOwn():
			q.suspect(w+2*nudge, q.statementOf(v), m, "%s", describeValue(v, q.attr))
		case q.isNamedIn(v.Assigned, q.attr):
			q.suspect(w+nudge, v.Site(), m, "%s is copied from the plan, where it may be unknown", name)
			q.suspect(w-nudge, v.Save, m, "%s is saved while it is still unknown", name)
		default:
			q.suspect(w+nudge, v.SkippedBy(), m, "this can pass over the assignment to %s", name)
			q.suspect(w, v.Save, m, "%s is saved as it was planned, which may be unknown", name)
			q.blameIncompleteMapping(m, all)
		}
	}
}

// blameIncompleteMapping points at the code that assigns the attribute's siblings, if none assigns the attribute itself.
func (q *inquiry) blameIncompleteMapping(m *flow.Method, values []flow.Value) {
	if q.attr.IsRoot() || slices.ContainsFunc(values, flow.Value.IsOwn) {
		return
	}
	for _, sibling := range q.attr.Parent.Children {
		for _, v := range m.Values(sibling) {
			if v.IsOwn() && v.IsFromAPI() && sibling.Computed.IsTrue() {
				q.suspect(contributes, q.statementOf(v), m, "%s is set from the API, and nothing sets %s", nameOf(sibling), nameOf(q.attr))
				return
			}
		}
	}
}
