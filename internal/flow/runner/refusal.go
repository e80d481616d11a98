package runner

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// RefusesChange reports whether Update compares an attribute's plan with its state and raises an error or a warning
// for the difference alone, whatever the API would answer.
func (a *Analysis) RefusesChange(attribute *schemaindex.Attribute) bool {
	if a.Update == nil {
		return false
	}
	if a.refusals == nil {
		a.refusals = map[*framework.Diag]cond.Cond{}
	}
	beyondRequest := func(atom cond.Atom) bool {
		u, undetermined := atom.About.(*interp.Undetermined)
		return atom.Class == cond.Failure || undetermined && (len(a.Inputs(u.Taint)) == 0 || len(a.Replies(u.Taint)) > 0)
	}
	return slices.ContainsFunc(a.Update.Diags, func(d *framework.Diag) bool {
		if !d.Raised || !a.Update.Delivers(d) {
			return false
		}
		raised, known := a.refusals[d]
		if !known {
			raised = a.Forced(d.When, cond.True, beyondRequest)
			a.refusals[d] = raised
		}
		for atom, holds := range a.Atoms(raised) {
			switch about := atom.About.(type) {
			case fact:
				related := about.attribute.Within(attribute) || attribute.Within(about.attribute)
				this := func(other cond.Atom) bool { return other.About == atom.About }
				if about.question == lifecycle.IsEdited && related && a.Possible(a.Forget(a.And(raised, holds), this), holds.Not(), raised.Not()) {
					return true
				}
			case *interp.Undetermined:
				if a.Carries(about.Taint, attribute, Plan, Config) && a.Carries(about.Taint, attribute, State) {
					return true
				}
			}
		}
		return false
	})
}
