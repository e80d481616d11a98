package flow

import (
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A conversion is a call that converts between a Go type and an attribute.
type conversion struct{ Event }

func (m *Method) conversions() []conversion {
	return each(m.run.Conversions, func(c framework.Conversion) conversion { return conversion{m.event(c.Event)} })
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
		return a.During(Creating).Reaches(HoldsValue(attr)).Assuming(BranchIsTaken.Saying(call, "this call is made")).Replayed()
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
func (m *Method) callsAt(site workspace.Span) (calls []Circumstance) {
	for _, c := range m.conversions() {
		if c.Site == site {
			calls = append(calls, c)
		}
	}
	for _, b := range m.Built() {
		if b.Site == site {
			calls = append(calls, b)
		}
	}
	for _, d := range m.Diagnostics() {
		if d.diag.Call.Site == site {
			calls = append(calls, d)
		}
	}
	return calls
}
