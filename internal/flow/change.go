package flow

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file tells whether setting, changing or removing an argument reaches a request.

// Sends reports whether an argument's own value, as it is planned or configured, reaches the API.
func (m *Method) Sends(attr *schemaindex.Attribute) bool {
	return slices.ContainsFunc(m.Sent().Inputs(), func(in Input) bool { return in.Attribute == attr && in.Source <= Plan })
}

// Ignores reports whether the method does nothing with an argument or any part of it, not even test it.
func (m *Method) Ignores(attr *schemaindex.Attribute) bool {
	within := func(in Input) bool { return in.Attribute.Within(attr) && in.Source <= Plan }
	return !m.Considers(attr, Plan, Config) && !slices.ContainsFunc(m.Observed().Inputs(), within) &&
		!slices.ContainsFunc(m.Uses(), func(u Use) bool { return within(u.Input) }) &&
		!slices.ContainsFunc(m.Calls(), func(c Call) bool { return m.Given(c).DependsOn(attr) })
}

// SinglesOut reports whether the method is seen to handle an argument by itself, and not only as a part of a model that
// it hands to code which was not followed.
func (m *Method) SinglesOut(attr *schemaindex.Attribute) bool {
	return len(m.SentIn(attr)) > 0 ||
		slices.ContainsFunc(m.Uses(), func(u Use) bool { return u.Input.Attribute.Within(attr) && u.Input.Source <= Plan }) ||
		slices.ContainsFunc(m.Calls(), func(c Call) bool {
			return slices.ContainsFunc(c.Arguments, func(o Origin) bool { return len(o.Inputs()) == 1 && o.Has(attr, Plan, Config) })
		})
}

// CallsFor reports whether an attribute alone can decide whether the method makes some call to the API.
func (m *Method) CallsFor(attr *schemaindex.Attribute) bool {
	return slices.ContainsFunc(m.Calls(), func(c Call) bool {
		return m.Given(c).DependsOn(attr) && m.Given(c, Succeeds).allElseEqual(attr, m.Given(Not(c), Succeeds))
	})
}

// Patches returns a field which Update sends only if its argument has changed, in a call that also sends another
// argument. So the API keeps what that call leaves out. A secret shows nothing, since even a full replacement keeps one.
func (m *Method) Patches(s Sending) (evidence Sending, ok bool) {
	for _, other := range m.Sendings() {
		if other.time != s.time || other.slot.Holder != s.slot.Holder {
			continue
		}
		for _, attr := range other.Takes.Arguments() {
			if m.omitsUnchanged(attr) && m.May(other.call(), staysSet(attr)) {
				return other, true
			}
		}
	}
	return Sending{}, false
}

func staysSet(attr *schemaindex.Attribute) Circumstance {
	return AllOf(Set(attr), Not(Changed(attr)), Succeeds)
}

// omitsUnchanged reports whether no request has an argument that stays as it is. Each field of a request asks again.
func (m *Method) omitsUnchanged(attr *schemaindex.Attribute) bool {
	omits, known := m.omitted[attr]
	if !known {
		isSecret := attr.HoldsWriteOnly() || attr.Sensitive.IsTrue() || SeemsSecret(attr)
		omits = !isSecret && !m.May(AnyOf(m.SendingsOf(attr)...), staysSet(attr))
		if m.omitted == nil {
			m.omitted = map[*schemaindex.Attribute]bool{}
		}
		m.omitted[attr] = omits
	}
	return omits
}

// call is that the call is made whose request has the field.
func (s Sending) call() Circumstance {
	return AnyOf(where(s.Method.Calls(), func(c Call) bool { return c.time >= s.time && c.Takes.Meets(s.Takes) })...)
}

// IsCallMade is that a call is made which may take an argument.
func (m *Method) IsCallMade(attr *schemaindex.Attribute) Circumstance {
	return AnyOf(where(m.Calls(), func(c Call) bool { return c.Takes.Has(attr, Plan, Config) })...)
}

// IsZero reports whether the field has "", 0 or false.
func (s Sending) IsZero() bool {
	switch interp.AsGo(s.slot.Value) {
	case "", int64(0), 0.0, false:
		return true
	}
	return false
}

// IsIndirect reports whether the field points at the value, or has it as an element.
func (s Sending) IsIndirect() bool { return s.slot.Indirect }

// IsOmitted reports whether the value is a zero that the field's json tag leaves out of the request.
func (s Sending) IsOmitted() bool { return s.IsZero() && !s.slot.Indirect && s.Field().OmitEmpty }

// IsNilInstead is that the code assigns nil to the field, in the place of what it sends there on other paths.
func (s Sending) IsNilInstead() Circumstance {
	return s.instead(func(other *interp.Slot) bool {
		_, isNil := other.Value.(interp.Nil)
		return isNil && other.Site.IsValid()
	})
}

// IsFilledInstead is that the field has something which no input has a part in, such as an empty list.
func (s Sending) IsFilledInstead() Circumstance {
	logic := s.Method.logic()
	return s.instead(func(other *interp.Slot) bool {
		_, isNil := other.Value.(interp.Nil)
		return !isNil && !other.IsUntouched() && other.Site.IsValid() && len(logic.Inputs(logic.TaintOf(other.Value))) == 0
	})
}

func (s Sending) instead(test func(*interp.Slot) bool) Circumstance {
	logic, some := s.Method.logic(), cond.False
	for _, given := range s.Method.run.Given {
		for _, other := range given.Slots {
			if other.Holder == s.slot.Holder && other.Name == s.slot.Name && test(other) {
				some = logic.Or(some, logic.And(given.When, logic.Holds(other)))
			}
		}
	}
	return paths(some)
}

// OnlySends reports whether all that the method does with an attribute is in the statement that sends it, or in the
// conditions of if statements around that, which have no else. Any other code may be what clears it.
func (m *Method) OnlySends(attr *schemaindex.Attribute, site workspace.Span) bool {
	allowed := site
	for _, n := range syntax.Around(site) {
		branch, ok := n.(*ast.IfStmt)
		if !ok || !slices.ContainsFunc(m.UsesOf(attr), func(u Use) bool { return site.File.Span(branch.Cond).Contains(u.Site) }) {
			continue
		}
		if syntax.Has(branch, hasElse) || syntax.Has(branch.Body, func(n ast.Node) bool { return addsBeside(n, site) }) {
			return false
		}
		allowed = site.File.Span(branch)
	}
	last := m.lastCall()
	return !slices.ContainsFunc(m.UsesOf(attr), func(u Use) bool { return !allowed.Contains(u.Site) && u.Before(last) })
}

func hasElse(n ast.Node) bool {
	branch, ok := n.(*ast.IfStmt)
	return ok && branch.Else != nil
}

// addsBeside reports whether a node outside a place adds to a list or a map, which may be the mask of the fields to update.
func addsBeside(n ast.Node, place workspace.Span) bool {
	switch n := n.(type) {
	case *ast.CallExpr:
		return syntax.IsName(n.Fun, "append") && !place.Contains(place.File.Span(n))
	case *ast.AssignStmt:
		_, toEntry := n.Lhs[0].(*ast.IndexExpr)
		return toEntry && !place.Contains(place.File.Span(n)) && !place.File.Span(n).Contains(place)
	}
	return false
}

func (m *Method) lastCall() Event {
	calls := m.Calls()
	if len(calls) == 0 {
		return Event{}
	}
	return calls[len(calls)-1].Event
}

// A Misreading is a use of the model's field for an argument, while that holds something other than the argument.
type Misreading struct {
	Event
	Unfilled    bool           // nothing has filled the model
	Overwritten workspace.Span // else, where the value was made from a reply
}

func (r Misreading) in(m *Method) cond.Cond {
	some := cond.False
	for _, use := range m.run.OwnUses {
		if use.Site == r.Site {
			some = m.logic().Or(some, use.When)
		}
	}
	return some
}

// Misreadings returns, for each attribute, the first use of its field that comes before a call to the API, and meets a
// zero value or one from a reply.
func (m *Method) Misreadings() map[*schemaindex.Attribute]Misreading {
	type end struct {
		file   *workspace.File
		offset int32
	}
	all, last, suspects := map[*schemaindex.Attribute]Misreading{}, m.lastCall(), map[end]Misreading{}
	for _, use := range slices.Backward(m.run.OwnUses) {
		event, field := m.event(use.Event), end{use.Name.File, use.Name.Start - 1} // before the dot
		switch {
		case !event.Before(last):
		case use.Value.Zero:
			suspects[field] = Misreading{Event: event, Unfilled: true}
		case m.origin(m.logic().TaintOf(use.Value)).HasReply():
			suspects[field] = Misreading{Event: event, Overwritten: use.Value.Site}
		}
	}
	for _, ref := range m.analysis.typ.Refs {
		r, isSuspect := suspects[end{ref.Span.File, ref.Span.End}]
		if first, found := all[ref.Attribute]; isSuspect && ref.Kind == schemaindex.FieldUse && (!found || r.Before(first.Event)) {
			all[ref.Attribute] = r
		}
	}
	return all
}

// SparesUnknown returns a test, in the function that makes a sending, which keeps another unknown argument out of the
// same request.
func (m *Method) SparesUnknown(s Sending) (test Use, ok bool) {
	for _, use := range m.Uses() {
		if use.Name != "IsUnknown" || use.Input.Attribute == nil || use.Input.Source != Plan || !use.Site.SameDecl(s.Site) || use.Input.Attribute.Nesting != schemaindex.NotNested {
			continue
		}
		others, unknown := m.SendingsOf(use.Input.Attribute), use.Input.IsUnknown()
		isBeside := func(other Sending) bool { return other.slot.Holder == s.slot.Holder && other.IsIndirect() }
		if slices.ContainsFunc(others, isBeside) && m.May(s, unknown) && !m.May(AnyOf(others...), unknown) {
			return use, true
		}
	}
	return Use{}, false
}

// IsReworked reports whether the standard library has made the field's value, as filepath.Base does of a path.
// The client may have wrapped that in a type of its own.
func (s Sending) IsReworked() bool {
	u, ok := s.slot.Value.(*interp.Undetermined)
	for ok && u.Call != nil && !u.Call.Remote {
		if u.Call.Pkg != "" && !strings.Contains(u.Call.Pkg, ".") {
			return true
		}
		if len(u.Call.Args) != 1 {
			break
		}
		u, ok = u.Call.Args[0].(*interp.Undetermined)
	}
	return false
}
