package flow

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/extract"
	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file tells by which way a value gets into a response, for somebody who has seen the wrong one there.

// Trace is like [Analyze], at a higher cost. Only its result answers [Method.WaysTo], and has the Sendings of a data source.
func Trace(in *extract.Instance) *Analysis { return newAnalysis(runner.Trace(in), in.Model) }

// WaysTo returns each chain of calls, outermost first, by which the method enters the function that holds a place.
func (m *Method) WaysTo(place workspace.Span) (ways [][]workspace.Span) {
	if !place.IsValid() {
		return nil
	}
	function := place.Decl()
	for _, entry := range m.run.Entries {
		if entry.Function == function {
			ways = append(ways, entry.Calls)
		}
	}
	return ways
}

// Sources returns what the method may leave in an attribute in the scenario, whether it succeeds or not. An object
// or a collection stands in for an attribute that it holds, if what it holds is undetermined.
func (s Scenario) Sources(attr *schemaindex.Attribute) []Value {
	values := where(s.method.leftIn(attr), func(v Value) bool { return !v.Element })
	for holder := attr.Parent; holder != nil; holder = holder.Parent {
		values = append(values, where(s.method.leftIn(holder), Value.hidesParts)...)
	}
	return where(values, func(v Value) bool { return s.May(v) })
}

func (v Value) hidesParts() bool { return v.Undetermined() || v.hasUndeterminedParts() }

// Elements returns the elements that the method may leave in a nested collection in the scenario.
func (s Scenario) Elements(attr *schemaindex.Attribute) []Value {
	return where(s.method.leftIn(attr), func(v Value) bool { return v.Element && s.May(v) })
}

// Members returns what the method's own value has under a name, at any depth, where its attribute has a type and no children.
func (v Value) Members(name string) (members []Value) {
	logic := v.Method.logic()
	logic.Under(v.outcome.When, func() {
		for _, part := range v.Method.values(logic.Parts(*v.outcome)) {
			if key, _ := interp.AsString(part.outcome.Key.Key); key == name {
				members = append(members, part)
			} else {
				members = append(members, part.Members(name)...)
			}
		}
	})
	return members
}

// Holds is that the value is a string, number or bool, in the form of [schemaindex.Arg.Value]. One that is not the
// method's own may be any.
func (v Value) Holds(scalar any) Circumstance {
	if v.content() == nil || v.Kind().HasParts() {
		return paths(cond.True)
	}
	return paths(v.Method.logic().Equal(v.content(), interp.FromGo(scalar, nil)))
}

// Replies returns the calls to the API whose answers the value, or any part of it, is made from.
func (v Value) Replies() []Call {
	taint := v.outcome.Taint
	if v.IsOwn() {
		taint = v.Method.logic().TaintOf(v.outcome.Value)
	}
	replies := v.Method.logic().Replies(taint)
	return where(v.Method.Calls(), func(c Call) bool {
		return slices.ContainsFunc(replies, func(x *interp.External) bool { return x.Site == c.Site && x.Time == c.time })
	})
}

// ReadsAt reports whether the call at a place reads what Terraform sent into a Go type.
func (m *Method) ReadsAt(call workspace.Span) bool {
	return slices.ContainsFunc(m.run.Conversions, func(c framework.Conversion) bool { return c.Read && c.Site == call })
}

// A Conversion is a call that converts between a Go type and a framework value.
type Conversion struct {
	Event
	GoType    GoType
	Attribute *schemaindex.Attribute // nil when the call itself does not tell, as that of ObjectValueFrom does not
	Reads     bool                   // into the Go type
}

// Conversions returns the method's: those of requests and responses in order, and then the objects that it makes of structs.
func (m *Method) Conversions() []Conversion {
	all := each(m.run.Conversions, func(c framework.Conversion) Conversion {
		return Conversion{m.event(c.Event), m.analysis.goType(c.Type, nil), c.Attribute, c.Read}
	})
	for _, b := range m.run.Built {
		for _, model := range m.logic().Models(b.Value) {
			all = append(all, Conversion{Event: m.event(b.Event), GoType: m.analysis.goType(model, nil)})
		}
	}
	return all
}
