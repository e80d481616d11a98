package runner

import (
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
)

// SavesNothing returns where the response certainly has no state, or no identity if that is what the run upgrades.
func (r *Run) SavesNothing() (nothing cond.Cond) {
	a, field := r.a, "State"
	if r.adoption != nil {
		field = r.adoption.Kind.Names().Response
	}
	a.Under(r.Returns, func() {
		nothing = a.Where(a.Field(a.Field(r.response, field), "Raw"), func(raw interp.Value) cond.Cond {
			if v, ok := raw.(*framework.Value); ok {
				return v.Null()
			}
			return cond.False
		})
		if a.Cell(interp.StructOf(r.response), "DynamicValue") != nil {
			nothing = a.And(nothing, a.IsNil(a.Field(r.response, "DynamicValue")))
		}
	})
	return nothing
}

// Renewals returns the assignments that give the response of an ephemeral resource a time to be renewed at.
func (r *Run) Renewals() (assignments []framework.Event) {
	a := r.a
	cell := a.Cell(interp.StructOf(r.response), "RenewAt")
	if cell == nil {
		return nil
	}
	a.Under(r.Returns, func() {
		for _, alt := range a.Held(cell) {
			if u, ok := alt.Value.(*interp.Undetermined); ok && u.Call != nil && alt.Site.IsValid() && alt.Site != u.Call.Site {
				assignments = append(assignments, framework.Event{Site: alt.Site, When: a.And(a.Path, alt.When)})
			}
		}
	})
	return assignments
}
