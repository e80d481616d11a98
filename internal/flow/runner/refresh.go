package runner

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// noteUpgrade completes the model with what the methods make of a configuration and a state from an older release.
func (a *Analysis) noteUpgrade() {
	for attribute := range a.demanded {
		attribute.Demanded = true
	}
	if r := a.Read; a.typ.Kind == schemaindex.Resource && r != nil && !r.Approximate {
		// No rule depends on this, so running out of budget only leaves it undetermined.
		a.Run(Budget, func() {
			r.noteRefreshes()
			a.typ.ReadIgnoresIdentity = r.a.typ.Identity != nil && r.a.Implies(r.Returns, r.KeepsIdentity())
		})
	}
}

func (r *Run) noteRefreshes() {
	outcomes := map[*schemaindex.Attribute][]Outcome{}
	succeeds := r.Succeeds()
	for _, o := range r.Saved() {
		if (!o.Element || o.Value == nil) && r.a.Possible(o.When, succeeds) {
			outcomes[o.Attribute] = append(outcomes[o.Attribute], o)
		}
	}
	undetermined := func(o Outcome) bool { return o.Value == nil || o.Value.Content() == nil && o.Value.Null() != cond.True }
	var note func(parent *schemaindex.Attribute)
	note = func(parent *schemaindex.Attribute) {
		if slices.ContainsFunc(outcomes[parent], undetermined) {
			return // it may hold anything
		}
		for _, child := range parent.Children {
			if !child.Required.IsTrue() {
				child.Refresh = r.refreshOf(child, outcomes[child])
			}
			note(child)
		}
	}
	note(r.a.typ.Schema.Root)
}

func (r *Run) refreshOf(attribute *schemaindex.Attribute, outcomes []Outcome) schemaindex.Refresh {
	a, lacking := r.a, r.Input(State, attribute).Null()
	var values []any
	mayBeNull, mayBeFilled := false, false
	for _, o := range outcomes {
		switch {
		case !a.Possible(o.When, lacking, r.Succeeds()):
		case o.Value == nil:
			return schemaindex.Refresh{}
		case o.From(State) || !a.Possible(o.When, lacking, o.Value.Null().Not()):
			mayBeNull = true
		default:
			mayBeFilled = true
			mayBeNull = mayBeNull || a.Possible(o.When, lacking, o.Value.Null())
			values = append(values, interp.AsGo(o.Value.Content()))
		}
	}
	switch {
	case mayBeNull == mayBeFilled:
		return schemaindex.Refresh{}
	case mayBeNull || len(slices.Compact(values)) > 1:
		return schemaindex.Refresh{Null: schemaindex.FactOf(mayBeNull)}
	}
	return schemaindex.Refresh{Null: schemaindex.False, Value: values[0]}
}
