package flow

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Value is what a method leaves in an attribute of its response, on some of its paths.
type Value struct {
	Method    *Method
	Attribute *schemaindex.Attribute
	Element   bool // it is an element of the attribute, which is nested

	Assigned workspace.Span // the statement or the field of a literal that gave it this value; else invalid
	Save     workspace.Span // the call that put it in the response; invalid when the response started with it

	outcome *runner.Outcome
	ofWrite bool // it is part of a [Write], which a later one may have replaced
}

func (m *Method) values(outcomes []runner.Outcome) []Value {
	values := make([]Value, len(outcomes))
	for i, o := range outcomes {
		values[i] = Value{m, o.Attribute, o.Element, o.Assigned, o.Save, &outcomes[i], false}
	}
	return values
}

// Left returns all that the method leaves in its response's state, or in the plan if it plans, parents first.
func (m *Method) Left() []Value {
	if m.left == nil {
		m.left = m.values(m.run.Left())
	}
	return m.left
}

// leftIn returns what Left has for one attribute.
func (m *Method) leftIn(attr *schemaindex.Attribute) []Value {
	if m.byAttribute == nil {
		index := map[*schemaindex.Attribute][]Value{}
		for _, v := range m.Left() {
			index[v.Attribute] = append(index[v.Attribute], v)
		}
		m.byAttribute = index
	}
	return m.byAttribute[attr]
}

// ownIn is like leftIn, without the attribute's elements.
func (m *Method) ownIn(attr *schemaindex.Attribute) []Value {
	values, isElement := m.leftIn(attr), func(v Value) bool { return v.Element }
	if !slices.ContainsFunc(values, isElement) {
		return slices.Clip(values)
	}
	return slices.DeleteFunc(slices.Clone(values), isElement)
}

// standingFor returns the undetermined objects that may hold an attribute, outermost first, and then its own values.
func (m *Method) standingFor(attr *schemaindex.Attribute) []Value {
	values, known := m.standing[attr]
	if !known {
		values = m.ownIn(attr)
		for holder := attr.Parent; holder != nil; holder = holder.Parent {
			values = slices.Insert(values, 0, where(m.leftIn(holder), Value.Undetermined)...)
		}
		m.standing[attr] = values
	}
	return values
}

func (v Value) in(m *Method) cond.Cond {
	return v.wherever(func(v Value) cond.Cond { return v.outcome.When }).in(m)
}

// Site returns the best place to report on the value.
func (v Value) Site() workspace.Span { return v.outcome.Site() }

// Undetermined reports whether the value may be anything.
func (v Value) Undetermined() bool { return v.outcome.Value == nil }

// IsOwn reports whether the method made the value itself.
func (v Value) IsOwn() bool { return v.outcome.IsOwn() }

// Constructor returns the expression that made the method's own value.
func (v Value) Constructor() workspace.Span {
	if !v.IsOwn() {
		return workspace.Span{}
	}
	return v.outcome.Value.Site
}

// Input returns what Terraform sent, if the value is that, untouched.
func (v Value) Input() Input { return inputOf(runner.InputOf(v.outcome.Value)) }

// From reports whether the value is its own attribute's, untouched, from one of the sources.
func (v Value) From(sources ...Source) bool { return v.outcome.From(sources...) }

// Echoes is like From, but allows for a trip through native Go types.
func (v Value) Echoes(source Source) bool { return v.Method.run.Echoes(*v.outcome, source) }

// SameAs reports whether two values, which may be of different methods, are one and the same.
func (v Value) SameAs(other Value) bool {
	return !v.Undetermined() && v.outcome.Value == other.outcome.Value
}

// Type returns the element or attribute types that the method gave its own value, or nil.
func (v Value) Type() *schemaindex.DataType {
	if !v.IsOwn() || v.outcome.Value.Zero {
		return nil
	}
	return v.outcome.Value.Type
}

// IsCustom reports whether the method's own value was converted from one of a custom type.
func (v Value) IsCustom() bool { return v.IsOwn() && v.outcome.Value.Custom }

// ParentIsThere is that the object which would hold the value is in the response.
func (v Value) ParentIsThere() Circumstance {
	return v.wherever(func(v Value) cond.Cond { return v.outcome.Reached })
}

// SkippedBy returns the branch, in the function that saves the value, which passes over what gives the attribute
// another value on other paths: the assignment, or the call to the API that it takes its value from. It may be invalid.
func (v Value) SkippedBy() workspace.Span {
	m := v.Method
	for _, other := range m.leftIn(v.Attribute) {
		if other.Save != v.Save || other.Assigned == v.Assigned || other.Element != v.Element || other.From(Plan) {
			continue
		}
		skipped := []workspace.Span{other.Assigned}
		for _, call := range m.logic().Replies(other.outcome.Taint) {
			if !m.May(v, paths(call.When)) {
				skipped = append(skipped, call.Site)
			}
		}
		for _, site := range skipped {
			if branch := syntax.BranchAround(site, v.Save); branch.IsValid() && site.SameDecl(v.Save) {
				return branch
			}
		}
	}
	return workspace.Span{}
}

// IsLastSave is that no later save replaces the one that the value comes from.
func (v Value) IsLastSave() Circumstance {
	return v.wherever(func(v Value) cond.Cond { return v.outcome.Saved })
}

// Kind returns the kind of the value, or "" if it is undetermined.
func (v Value) Kind() schemaindex.TypeKind {
	if v.Undetermined() {
		return ""
	}
	return v.outcome.Value.Kind
}

// IsNull is that the value is null.
func (v Value) IsNull() Circumstance { return v.ask((*framework.Value).Null) }

// IsUnknown is that the value is unknown.
func (v Value) IsUnknown() Circumstance { return v.ask((*framework.Value).Unknown) }

// ask gives an undetermined value an answer that may go either way.
func (v Value) ask(about func(*framework.Value) cond.Cond) Circumstance {
	if v.Undetermined() {
		return paths(v.Method.logic().Atom(cond.Opaque, nil))
	}
	return v.wherever(func(other Value) cond.Cond {
		if other.Method == v.Method {
			return about(v.outcome.Value)
		}
		return other.Method.logic().And(other.outcome.When, about(other.outcome.Value))
	})
}

// content returns what the method's own value holds, and nil for any other.
func (v Value) content() interp.Value {
	if !v.IsOwn() {
		return nil
	}
	return v.outcome.Value.Content()
}

// AlwaysNull reports whether the value is null whatever the path.
func (v Value) AlwaysNull() bool { return !v.Undetermined() && v.outcome.Value.Null() == cond.True }

// NeverNull reports whether no path makes the value null.
func (v Value) NeverNull() bool { return !v.Undetermined() && v.outcome.Value.Null() == cond.False }

// AlwaysEmpty reports whether the method's own value has no elements whatever the path.
func (v Value) AlwaysEmpty() bool {
	return v.content() != nil && v.Method.logic().IsEmpty(v.content()) == cond.True
}

// MayBeEmpty reports whether the value can be a collection without elements in a scenario.
func (v Value) MayBeEmpty(s Scenario) (may bool) {
	logic := v.Method.logic()
	logic.Under(s.Given(v).paths(), func() {
		value := v.outcome.Value
		may = !v.IsOwn() || value.Content() == nil || logic.Can(logic.And(value.Null().Not(), logic.IsEmpty(value.Content())))
	})
	return may
}

// IsConstant reports whether the method's own value is a null or a literal, in which the request has no part.
func (v Value) IsConstant() bool {
	return v.AlwaysNull() || interp.AsGo(v.content()) != nil && len(v.Origin().Inputs()) == 0
}

// Origin returns what the value is derived from. For a nested one, ask its children.
func (v Value) Origin() Origin { return v.Method.origin(v.outcome.Taint) }

// hasUndeterminedParts reports whether the method's own value is known to be there, but not what it holds.
func (v Value) hasUndeterminedParts() bool {
	_, ok := v.content().(*interp.Undetermined)
	return ok
}

// isOptionalInReply reports whether the method's own value was taken through a pointer, which the API may leave nil.
func (v Value) isOptionalInReply() bool {
	u, ok := v.content().(*interp.Undetermined)
	return ok && u.Pointee
}

// IsPartOfResult reports whether the method's own value is taken out of what a call without source returned. Such a
// call may reach the API even though nothing shows it.
func (v Value) IsPartOfResult() bool {
	content := v.content()
	return content != nil && slices.ContainsFunc(v.Method.logic().Alts(content), func(alt interp.Alt) bool {
		u, ok := alt.Value.(*interp.Undetermined)
		return ok && u.Call != nil && (u.Part || slices.ContainsFunc(u.Call.Args, isPartOfResult))
	})
}

func isPartOfResult(v interp.Value) bool {
	u, ok := v.(*interp.Undetermined)
	return ok && u.Call != nil && u.Part
}

// IsWholeReply reports whether the method's own value is all that the API answered to a call, and not a field of that.
func (v Value) IsWholeReply() bool {
	u, ok := v.content().(*interp.Undetermined)
	return ok && !u.Part && u.Call != nil && u.Call.Remote
}
