package runner

import (
	"maps"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/trigger"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A moment is what one call in a replay is given. It decides the facts that are atoms in a run on all paths.
type moment struct {
	config trigger.Config
	prior  trigger.Config // what the state was applied from; nil when there is no state
	// nulls says which attributes the state has null, as far as the calls before this one tell.
	nulls map[*schemaindex.Attribute]schemaindex.Fact
	manner
}

// A manner is the part of a moment that can be compared.
type manner struct {
	pending    bool // the pending values are not known yet
	destroying bool
	loose      bool // a value that the case does not insist on is undetermined
}

// answer decides a question about an input, or leaves it undetermined. A nil moment decides nothing.
func (m *moment) answer(q lifecycle.Question, in *Input) schemaindex.Fact {
	if m == nil {
		return schemaindex.Undetermined
	}
	a := in.Attribute
	now, set := m.config[a]
	was, wasSet := m.prior[a]
	switch q {
	case lifecycle.IsUnset:
		if in.Element {
			return schemaindex.FactOf(m.configOf(in)[a].ElementNull)
		}
		return schemaindex.FactOf(a.IsRoot() && m.destroying || !a.IsRoot() && !set)
	case lifecycle.IsPending:
		return schemaindex.FactOf(m.pending && (now.Pending && !in.Element || now.ElementPending && in.Element))
	case lifecycle.IsEdited, lifecycle.ProposalDiffers:
		return schemaindex.FactOf(m.prior != nil && (m.config.Differs(m.prior, a) || m.isNew(a) && set))
	case lifecycle.IsAdded:
		return schemaindex.FactOf(m.prior != nil && m.config.Adds(m.prior, a))
	case lifecycle.IsMentioned:
		return schemaindex.True
	case lifecycle.WasNull:
		return m.wasNull(a)
	case lifecycle.IsEmpty:
		if set {
			return schemaindex.FactOf(len(now.Values) == 0)
		}
	case lifecycle.WasEmpty:
		if wasSet {
			return schemaindex.FactOf(len(was.Values) == 0)
		}
	}
	return schemaindex.Undetermined
}

// isNew reports whether an attribute is in an element that the update adds to those that were there.
func (m *moment) isNew(a *schemaindex.Attribute) bool {
	return a.Holder(func(parent *schemaindex.Attribute) bool { return m.prior.Has(parent) && m.config.Adds(m.prior, parent) }) != nil
}

func (m *moment) wasNull(a *schemaindex.Attribute) schemaindex.Fact {
	providerFills := a.InLineage(func(at *schemaindex.Attribute) bool { return !at.Computed.IsFalse() && !m.prior.Has(at) })
	switch {
	case m.prior == nil || m.isNew(a):
		return schemaindex.True
	case m.prior.Has(a) || m.prior.Value(a) != nil:
		return schemaindex.False
	case providerFills || m.nulls[a].IsFalse():
		return m.nulls[a]
	}
	return schemaindex.True
}

// content returns what an input holds at the moment. It is nil where that is undetermined, or other inputs tell it.
func (m *moment) content(in *Input) interp.Value {
	a, t := in.Attribute, in.value.Type
	if m == nil || t == nil || a.Nesting != schemaindex.NotNested || t.Kind.IsCollection() && !in.Element {
		return nil
	}
	config := m.configOf(in)
	value := config.Value(a)
	if value == nil || m.loose && config.Has(a) && !config[a].Exact {
		return nil
	}
	return in.constant(t, value)
}

func (m *moment) configOf(in *Input) trigger.Config {
	if in.Source == State {
		return m.prior
	}
	return m.config
}

// constant returns the content of a value of a type, as part of an input.
func (in *Input) constant(t *schemaindex.DataType, value any) interp.Value {
	a := in.run.a
	shape, hasParts := value.(trigger.Shape)
	part := func(t *schemaindex.DataType) interp.Value {
		return framework.NewKnown(t, in.constant(t, shape.Part(t)))
	}
	switch {
	case !t.Complete() || t.Kind == schemaindex.Dynamic || t.Kind == schemaindex.Tuple:
		return &interp.Undetermined{Taint: in.Taint(), Site: in.Attribute.Key, NonNil: true}
	case !hasParts:
		return interp.FromGo(value, in.Taint())
	case t.Kind == schemaindex.List || t.Kind == schemaindex.Set:
		return &interp.Slice{Elems: []*interp.Elem{a.NewElem(nil, part(t.Elem), workspace.Span{})}}
	}
	members, types := a.NewMap(nil, workspace.Span{}), t.Attrs
	if t.Kind == schemaindex.Map {
		types = map[string]*schemaindex.DataType{"a": t.Elem}
	}
	for _, name := range slices.Sorted(maps.Keys(types)) {
		a.Put(members, interp.String(name), part(types[name]), workspace.Span{})
	}
	return members
}

// hasOneElement reports whether a collection is known to have just one element at the moment.
func (m *moment) hasOneElement(in *Input) bool {
	return m != nil && !m.loose && len(m.configOf(in)[in.Attribute].Values) == 1
}

// nullsLeft returns which attributes a successful run certainly leaves null in the state, and which it does not.
func (r *Run) nullsLeft() map[*schemaindex.Attribute]schemaindex.Fact {
	nulls, succeeds := map[*schemaindex.Attribute]schemaindex.Fact{}, r.Succeeds()
	var undetermined []*schemaindex.Attribute
	for _, o := range r.Saved() {
		switch {
		case !r.a.Possible(o.When, succeeds):
		case o.Value == nil:
			undetermined = append(undetermined, o.Attribute)
		case !o.Element:
			mayBe, mayNotBe := r.a.Possible(o.When, succeeds, o.Value.Null()), r.a.Possible(o.When, succeeds, o.Value.Null().Not())
			null := schemaindex.FactOf(mayBe)
			if other, seen := nulls[o.Attribute]; mayBe == mayNotBe || seen && other != null {
				null = schemaindex.Undetermined
			}
			nulls[o.Attribute] = null
		}
	}
	maps.DeleteFunc(nulls, func(a *schemaindex.Attribute, _ schemaindex.Fact) bool {
		return slices.ContainsFunc(undetermined, a.Within)
	})
	return nulls
}
