package runner

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/trigger"
)

// This file has the order in which Terraform calls a type's methods.

// A stage is a call that must go well before Terraform gets to a later one.
type stage struct {
	run      *Run
	step     trigger.Step
	hasState bool
}

// stagesBefore returns the calls that come before a run's, in order. Those of the step Before are made only in a case
// that has one.
func (r *Run) stagesBefore() []stage {
	if r.stages == nil {
		r.stages = r.findStages()
	}
	return r.stages
}

func (r *Run) findStages() []stage {
	a := r.a
	every := func(phase Phase, step trigger.Step, hasState bool) (stages []stage) {
		for _, other := range slices.Concat(a.Runs, a.Abandoned) {
			if other.Phase == phase && !other.Unreachable && (other.exhausted || other.response != nil && other.matters()) {
				stages = append(stages, stage{other, step, hasState})
			}
		}
		return stages
	}
	validated := every(Validating, trigger.After, false)
	switch {
	case r.Phase == Configuring:
		return nil
	case r.Phase == Creating:
		return append(validated, every(Planning, trigger.After, false)...)
	case r.Phase != Planning && r.Phase != Updating && r.Phase != Reading, r.prior != nil:
		return validated
	}
	stages := slices.Concat(every(Validating, trigger.Before, false), every(Planning, trigger.Before, false))
	for _, name := range [...]string{"Create", "Read"} {
		all := slices.Concat(a.Runs, a.Abandoned)
		i := slices.IndexFunc(all, func(other *Run) bool { return other.Method == name && other.prior == nil })
		if i >= 0 && all[i] != r && !a.isOnlyImported() {
			stages = append(stages, stage{all[i], trigger.Before, name == "Read"})
		}
	}
	if r.Phase == Updating {
		return slices.Concat(stages, validated, every(Planning, trigger.After, true))
	}
	return append(stages, validated...)
}

// isOnlyImported reports whether Create refuses every configuration, so that an import is the only way into the state.
func (a *Analysis) isOnlyImported() bool {
	return a.Import != nil && a.Create != nil && a.Create.refuses()
}

// refuses reports whether a run always fails with an error of the provider's own, and not on a conversion.
func (r *Run) refuses() bool {
	return len(r.Unrepresentables) == 0 && len(r.ownErrors()) > 0 && r.passes() == cond.False
}

// ownErrors returns where each of the errors is raised that the provider's own code delivers.
func (r *Run) ownErrors() (raised []cond.Cond) {
	for _, d := range r.Diags {
		if d.Raised && d.Error && r.Delivers(d) {
			raised = append(raised, d.When)
		}
	}
	return raised
}

// passes is like Succeeds, but in a replay that gave up adding its errors together, it still heeds each of them.
func (r *Run) passes() cond.Cond {
	passes := r.Succeeds()
	if r.IsReplay() && r.Approximate {
		for _, raised := range r.ownErrors() {
			passes = r.a.And(passes, raised.Not())
		}
	}
	return passes
}

// matters reports whether a validator or a modifier can ever stop Terraform, or turn an update into a replacement.
func (r *Run) matters() bool {
	return r.Fails != cond.False || r.Returns != cond.True || len(r.Conversions) > 0 || r.MayDemandReplacement()
}

// passesNull reports whether a validator certainly lets its attribute be left out.
func (r *Run) passesNull() bool {
	if r.acceptsNull == schemaindex.Undetermined {
		r.acceptsNull = schemaindex.FactOf(!r.exhausted && len(r.Conversions) == 0 && r.a.Implies(r.Input(Config, r.Owner).Unset(), r.Succeeds()))
	}
	return r.acceptsNull.IsTrue()
}

// MayDemandReplacement reports whether a modifier or ModifyPlan does so on some path.
func (r *Run) MayDemandReplacement() bool { return r.demandsReplacement() != cond.False }

// demandsReplacement returns where a modifier or ModifyPlan does.
func (r *Run) demandsReplacement() cond.Cond {
	a := r.a
	if r.Phase != Planning || a.Cell(interp.StructOf(r.response), "RequiresReplace") == nil {
		return cond.False
	}
	if r.Owner == nil {
		return a.IsEmpty(a.Field(r.response, "RequiresReplace")).Not()
	}
	return a.Truth(a.Field(r.response, "RequiresReplace"))
}

// course returns what Terraform is doing when it makes a run's call.
func (r *Run) course() trigger.Course {
	switch {
	case r.Phase <= Validating:
		return trigger.Validate
	case r.Phase == Importing || r.prior != nil || (r.Phase == Updating || r.Phase == Reading) && r.a.isOnlyImported():
		return trigger.Import
	case r.Phase == Reading && r == r.a.Delete:
		return trigger.Destroy
	case r.Phase == Reading:
		return trigger.Refresh
	}
	return trigger.Apply
}

// Bare returns a run of no code at all, for a mistake that Terraform or the framework makes of a schema in some phase.
func (a *Analysis) Bare(phase Phase) *Run {
	r := &Run{Phase: phase, Returns: cond.True}
	a.begin(r)
	return r
}
