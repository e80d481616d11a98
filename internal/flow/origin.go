package flow

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// An Origin is all that a value is derived from: inputs, replies of the API and the clock. What goes into a call to
// the API is not part of the origin of its reply, but see [Origin.Requests].
type Origin struct {
	method *Method
	taint  interp.Taint
}

func (m *Method) origin(t interp.Taint) Origin { return Origin{m, t} }

// IsEmpty reports whether nothing is known to go into the value.
func (o Origin) IsEmpty() bool { return len(o.taint) == 0 }

// Meets reports whether two origins have anything in common.
func (o Origin) Meets(other Origin) bool { return o.taint.Meets(other.taint) }

// Inputs returns the inputs in the origin.
func (o Origin) Inputs() []Input { return each(o.method.logic().Inputs(o.taint), inputOf) }

// Has reports whether the origin has an attribute's value, alone or within its parent's, from one of the sources.
// If none is given, the configuration, the plan and the state all count.
func (o Origin) Has(attr *schemaindex.Attribute, sources ...Source) bool {
	if len(sources) == 0 {
		sources = []Source{Config, Plan, State}
	}
	return o.method.logic().Carries(o.taint, attr, sources...)
}

// Arguments returns the attributes in the origin that an update can change, as they are planned.
func (o Origin) Arguments() []*schemaindex.Attribute { return o.method.logic().Arguments(o.taint) }

// HasClock reports whether the origin has the time of day.
func (o Origin) HasClock() bool { return o.method.logic().Clock(o.taint) != nil }

// HasReply reports whether the origin has a reply of the API.
func (o Origin) HasReply() bool { return len(o.method.logic().Replies(o.taint)) > 0 }

// Requests returns what was sent in the calls whose replies the origin has.
func (o Origin) Requests() Origin {
	var sent interp.Taint
	for _, reply := range o.method.logic().Replies(o.taint) {
		sent = sent.Union(reply.Takes)
	}
	return o.method.origin(sent)
}

// A Blank is the zero that unwrapping an input gives when it is null, or else unknown.
type Blank struct {
	Input
	OfUnknown bool
}

// Blanks returns the blanks that the origin may have.
func (o Origin) Blanks() []Blank {
	return each(o.method.logic().Blanks(o.taint), func(b runner.Blank) Blank { return Blank{inputOf(b.Input), b.IsUnknown} })
}

// Sent returns all that the method sends to the API.
func (m *Method) Sent() Origin { return m.origin(m.run.Sent()) }

// Observed returns all that decides one of the method's branches, or reaches code that was not followed.
func (m *Method) Observed() Origin { return m.origin(m.run.Observed) }

// ImportID returns the ID that ImportState is given.
func (m *Method) ImportID() Origin { return m.origin(m.run.ImportedID()) }

// A Call is a call to the API.
type Call struct {
	Event
	Takes Origin // in any way
	// Arguments has, for each argument, what is in the argument itself and not in the fields of a request.
	Arguments []Origin
}

// Calls returns the method's calls to the API, in order.
func (m *Method) Calls() []Call {
	return each(m.run.Remote(), func(x *interp.External) Call {
		return Call{Event{x.Site, m, x.When, x.Time}, m.origin(x.Takes), each(x.Direct, m.origin)}
	})
}

// FirstFromReply returns where the method first makes a framework value out of a reply, or the zero Span.
func (m *Method) FirstFromReply() workspace.Span {
	fromReply := func(v *framework.Value) bool { return m.origin(m.logic().TaintOf(v)).HasReply() }
	if i := slices.IndexFunc(m.run.Constructed, fromReply); i >= 0 {
		return m.run.Constructed[i].Site
	}
	return workspace.Span{}
}

// Constructs reports whether the method makes a framework value with the expression at a place.
func (m *Method) Constructs(at workspace.Span) bool {
	return slices.ContainsFunc(m.run.Constructed, func(v *framework.Value) bool { return v.Site == at })
}
