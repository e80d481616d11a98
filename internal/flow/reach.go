package flow

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A frameworkCall converts or builds a value, or follows a bad path.
type frameworkCall struct{ Event }

func (m *Method) frameworkCalls() []frameworkCall {
	events := slices.Concat(m.run.BadPaths,
		each(m.run.Conversions, func(c framework.Conversion) framework.Event { return c.Event }),
		each(m.run.Built, func(b framework.Built) framework.Event { return b.Event }))
	return each(events, func(e framework.Event) frameworkCall { return frameworkCall{m.event(e)} })
}

// Reaching tells whether Terraform gets to a call of the framework that is wrong whenever it is made for an attribute.
// If that can be configured, the trigger sets it, since nothing is checked of a null.
func (a *Analysis) Reaching(call workspace.Span, attr *schemaindex.Attribute) Verdict {
	var verdicts []Verdict
	for _, m := range a.Methods() {
		made := m.callsAt(call)
		if len(made) == 0 {
			continue
		}
		if m.Phase != Importing && m != a.ReadAfterImport && attr != nil {
			verdicts = append(verdicts, m.Reaches(AnyOf(made...), HoldsValue(attr)))
		}
		verdicts = append(verdicts, m.Reaches(AnyOf(made...)))
	}
	if len(verdicts) == 0 { // the call is in a method that was too complex to follow to its end
		return a.During(Creating).Reaches(HoldsValue(attr)).Assuming(BranchIsTaken.Saying(call, "this call is made"))
	}
	return Surest(verdicts...)
}

// HoldsValue is that as much of an attribute and its parents is set as can be.
func HoldsValue(attr *schemaindex.Attribute) Circumstance {
	for at := range attr.Lineage() {
		switch {
		case !at.Configurable().IsTrue():
		case at.IsCollection() || at.Type != nil && at.Type.Kind.IsCollection():
			return AllOf(Reached(at), Set(at), Not(Empty(at)))
		default:
			return AllOf(Reached(at), Set(at))
		}
	}
	return AllOf()
}

// callsAt returns the method's calls of the framework at a place.
func (m *Method) callsAt(site workspace.Span) []frameworkCall {
	return where(m.frameworkCalls(), func(c frameworkCall) bool { return c.Site == site })
}
