package interp

import (
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
)

// An External is a call that the machine did not follow.
type External struct {
	*Call
	When    cond.Cond
	Time    int
	Takes   Taint   // what its receiver and arguments are derived from
	Direct  []Taint // for each argument, the part of that which is in the argument itself, and not in fields of a request
	Results []Value // set when there are several

	// Remote says that it probably reaches the API, since it takes a context or is made on a client. Its results
	// then have the call itself as their source, and otherwise they have what it takes.
	Remote bool
	// Logs says that it only formats a log line or an error.
	Logs bool
	// GivenUp says that it has source, which proved too complex or too costly.
	GivenUp bool

	manner   Manner
	succeeds bool      // its error is nil
	reply    Taint     // the source of its results, if they have their own
	fails    cond.Cond // where its error is not nil, if that follows a callback's; else False
}

// external stands in for a call without usable source. It may write through the pointers and maps that it is given,
// and is taken to call each function that it is given.
func (m *Machine) external(c *Call, resultTypes []*Type) Value {
	receiver, _ := c.Receiver.(*Undetermined)
	manner := m.mannerOf(c)
	m.escapes(c, manner)
	x := &External{Call: c, When: m.Path, Time: m.clock, Logs: manner.has(Logs), Remote: remote(c, manner, receiver), manner: manner}
	x.GivenUp, x.succeeds = m.givenUp[c.Decl] || m.isDearPlumbing(c), x.Remote && m.allGoesWell
	if receiver != nil && receiver.Error && c.Name == "Error" {
		m.Risk(Hazard{Kind: Dereference, Site: c.NameSite(), Operand: receiver})
	}
	callbacks := m.callbacks(c)
	if receiver != nil && len(c.Args)+len(callbacks) == 0 && !x.Remote && len(resultTypes) <= 1 && c.Name != "" {
		return m.getter(x, receiver, resultTypes)
	}
	if x.Remote || manner.has(ReadsClock) {
		x.reply = m.NewSource(x)
	}
	m.runCallbacks(x, callbacks)
	x.Takes = x.Takes.Union(m.taken(x))
	if x.Remote {
		for _, arg := range c.Args {
			x.Direct = append(x.Direct, m.direct(arg))
		}
	}
	result := m.Derive(nil, c.Site)
	result.Call, result.Taint, result.NonEmpty = x, x.Takes, x.givesText()
	if blame := slices.IndexFunc(c.Args, func(v Value) bool { return m.Blame(v).IsValid() }); blame >= 0 && manner.has(ReadsOnly) {
		result.Site = m.Blame(c.Args[blame])
	}
	if x.reply != nil {
		result.Taint = x.reply
	}
	if m.External != nil {
		m.External(x)
	}
	switch {
	case x.Logs && len(c.Args) > 0 && IsContext(c.Args[0]), c.Pkg == "context":
		return m.contextResult(c)
	case x.Logs:
		result.NonNil, result.Error = manner.has(MakesError), manner.has(MakesError)
		return result
	}
	m.Observed = m.Observed.Union(x.Takes)
	if !manner.has(ReadsOnly) {
		m.visit++
		for _, arg := range c.Args {
			m.havoc(arg, result)
		}
		if !x.Remote {
			m.change(c.Receiver, result)
		}
	}
	m.answerAsBefore(x, result)
	result.Client = receiver != nil && receiver.Client && !slices.ContainsFunc(c.Args, IsContext) && len(c.Args) == 0
	return m.typed(result, resultTypes)
}

// taken returns what a call's receiver and arguments are derived from. An error is never part of a request to the API.
func (m *Machine) taken(x *External) Taint {
	args := x.Args
	if x.Remote && slices.ContainsFunc(args, m.isError) {
		m.Observed = m.Observed.Union(m.TaintOf(args...))
		args = slices.DeleteFunc(slices.Clone(args), m.isError)
	}
	return m.TaintOf(x.Receiver, Tuple(args))
}

func (m *Machine) direct(arg Value) (t Taint) {
	for _, alt := range m.Alts(arg) {
		switch v := alt.Value.(type) {
		case *Const:
			t = t.Union(v.Taint)
		case *Undetermined:
			if !v.written && !v.absorbed && (v.Call == nil || v.Call.respells()) {
				t = t.Union(v.Taint)
			}
		}
	}
	return t
}

// Arguments returns the union of Direct.
func (x *External) Arguments() (t Taint) {
	for _, direct := range x.Direct {
		t = t.Union(direct)
	}
	return t
}

// getter answers a method without arguments as if it were a field, so that two calls give the same value, unless
// they are in different turns of a loop.
func (m *Machine) getter(x *External, receiver *Undetermined, resultTypes []*Type) Value {
	var t *Type
	if len(resultTypes) == 1 {
		t = resultTypes[0]
	}
	v := m.Load(m.partOf(receiver, x.Name+strings.Repeat("()", 1+m.later), t))
	if u, ok := v.(*Undetermined); ok {
		whole := *receiver
		if receiver.Call != nil && receiver.Call.Remote {
			whole.kept = nil // the getter of a reply gives one field, where that of a builder gives all
		}
		u.Taint, u.Name = m.TaintOf(&whole), x.Name+"()"
	}
	return v
}

func (m *Machine) contextResult(c *Call) Value {
	if c.Pkg == "context" && strings.HasPrefix(c.Name, "With") && c.Name != "WithValue" && c.Name != "WithoutCancel" {
		return Tuple{Context(), &Undetermined{NonNil: true}}
	}
	return Context()
}

func (m *Machine) typed(result *Undetermined, types []*Type) Value {
	switch len(types) {
	case 0:
		return result
	case 1:
		if types[0].Is("context", "Context") {
			return Context()
		}
		result.Type, result.Error = types[0], types[0] == basic["error"]
		return result
	}
	results := m.spread(result, len(types))
	for i, t := range types {
		u := results[i].(*Undetermined)
		u.Type, u.Error = t, t == basic["error"]
		if IsContext(u) {
			u.Taint = nil
		}
	}
	return Tuple(results)
}

// IsContext reports whether v is a context.Context.
func IsContext(v Value) bool { return v.GoType().Is("context", "Context") }

func remote(c *Call, manner Manner, receiver *Undetermined) bool {
	if manner.has(Logs|StaysLocal) || receiver != nil && (IsContext(receiver) || receiver.Error) {
		return false
	}
	// A request may be built by a chain of calls, of which only the first takes the context.
	chained := receiver != nil && receiver.Call != nil && receiver.Call.Remote && !receiver.Part && receiver.Call.Results == nil
	return chained || receiver != nil && receiver.Client && len(c.Args) > 0 || slices.ContainsFunc(c.Args, IsContext)
}

// Context returns a context.Context.
func Context() Value { return &Undetermined{Type: contextType, NonNil: true} }

var contextType = NamedType("context", "Context")
