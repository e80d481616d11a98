package flow

import (
	"cmp"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A frameworkCall converts or builds a value, or follows a bad path.
type frameworkCall struct {
	Event
	converts *schemaindex.Attribute // nil when it does not tell
}

func (m *Method) frameworkCalls() []frameworkCall {
	return slices.Concat(
		each(m.run.BadPaths, func(e framework.Event) frameworkCall { return frameworkCall{m.event(e), nil} }),
		each(m.run.Built, func(b framework.Built) frameworkCall { return frameworkCall{m.event(b.Event), nil} }),
		each(m.run.Conversions, func(c framework.Conversion) frameworkCall { return frameworkCall{m.event(c.Event), c.Attribute} }))
}

// Reaching tells whether Terraform gets to a call of the framework that is wrong whenever it meets an object. Nothing
// is checked of a null, so the trigger sets the object and an attribute in it, as far as it can. Either may be nil.
func (a *Analysis) Reaching(call workspace.Span, object, attr *schemaindex.Attribute) Verdict {
	var ways []Verdict
	set := HoldsValue(cmp.Or(attr, object))
	for _, m := range a.Methods() {
		made := m.callsAt(call, object)
		if len(made) == 0 {
			continue
		}
		meets := AllOf(AnyOf(made...), m.writesAt(call, object))
		if m.Phase != Importing && m.Phase != Upgrading && m != a.ReadAfterImport && object != nil {
			ways = append(ways, m.Reaches(meets, set))
		}
		ways = append(ways, m.Reaches(meets))
	}
	if len(ways) == 0 { // the call is in a method that was too complex to follow to its end
		return a.During(Creating).Reaches(set).Assuming(BranchIsTaken.Saying(call, "this call is made"))
	}
	return Surest(ways...)
}

// writesAt returns the circumstance that what is written at a place holds an object. It always holds if nothing is.
func (m *Method) writesAt(site workspace.Span, object *schemaindex.Attribute) Circumstance {
	writes := where(m.Writes(), func(w Write) bool { return w.Site == site && w.Attribute != nil })
	if len(writes) == 0 || object == nil || object.IsRoot() {
		return AllOf()
	}
	var holds []Circumstance
	for _, w := range writes {
		for _, v := range w.Values() {
			switch {
			case !object.Within(v.Attribute):
			case v.Undetermined() || v.hasUndeterminedParts():
				holds = append(holds, v)
			case v.Attribute == object && v.Element == object.IsCollection():
				holds = append(holds, AllOf(v, Not(v.IsNull())))
			}
		}
	}
	return AnyOf(holds...)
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

// callsAt returns the method's calls of the framework at a place that may meet an object. A helper may make the same
// call for another attribute, or for an older schema.
func (m *Method) callsAt(site workspace.Span, object *schemaindex.Attribute) []frameworkCall {
	return where(m.frameworkCalls(), func(c frameworkCall) bool {
		return c.Site == site && (object == nil || c.converts == nil || object.Within(c.converts) || c.converts.Within(object))
	})
}
