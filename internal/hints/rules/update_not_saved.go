package rules

import (
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var _ = register(Rule{
	Name:     "update-not-saved",
	Severity: hints.Error,
	Doc: Doc{
		Summary: "An argument can change in place, but Update leaves its old value in the state.",
		Error:   "Provider produced inconsistent result after apply",
		Why: `Update starts with the prior state in its response, and must leave the plan there. An empty Update is right only if every
argument forces replacement, ´timeouts´ included. It is a warning when Update only reports an error, and some arguments force
replacement while others do not.`,
		Bad:  fmt.Sprintf(updateExample, ""),
		Good: fmt.Sprintf(updateExample, ", PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()}"),
		Fix: `Saves the plan, where Update has read it and sent it. Otherwise adds ´RequiresReplace´, unless Update compares the argument
with the state and refuses the change, or other schemas share its declaration.`,
	},
	Check: func(p *Pass) {
		update := p.Flow.Update
		if update != nil && update.Returns != cond.False && update.Succeeds() == cond.False {
			checkRefusal(p)
		}
		stale := unsaved(p)
		if len(stale) == 0 {
			return
		}
		var f *hints.Finding
		if slices.ContainsFunc(update.Saved(), func(o runner.Outcome) bool { return o.Attribute.IsRoot() && o.IsOwn() }) {
			f = p.ReportEach(lastSave(update).FirstLine(), stale, "Update saves the prior value of %s, so a change gives an inconsistent result")
		} else {
			f = p.ReportEach(update.Span, stale, "Update never saves the plan, so changing %s gives an inconsistent result").
				Fix("Save the plan", hints.Unsafe, func() *edit.Change { return savePlan(p) })
		}
		for _, attr := range stale {
			f.Relate(attr.Key, "%q can change in place", attr.Path())
		}
		f.Fix("Add RequiresReplace", hints.Unsafe, func() *edit.Change { return replaceOnChange(p, stale...) })
	},
})

const updateExample = `
"name": schema.StringAttribute{Required: true%s},

func (r *thing) Update(context.Context, resource.UpdateRequest, *resource.UpdateResponse) {}`

// unsaved returns the outermost attributes that hold an argument whose change Update certainly loses.
func unsaved(p *Pass) (stale []*schemaindex.Attribute) {
	a, update := p.Flow, p.Flow.Update
	for _, o := range update.Saved() {
		attr := o.Attribute
		if attr.IsRoot() || o.Element || !o.From(runner.State) || !runner.InPlace(attr).IsTrue() || slices.ContainsFunc(stale, attr.Within) {
			continue
		}
		// Every successful update that changes it must lose it: one that returns early may have compared it another way.
		changed := update.Input(runner.Plan, attr).Changed()
		lost := cond.False
		for _, other := range update.Of(attr, changed) {
			if other.From(runner.State) {
				lost = a.Or(lost, other.When)
			}
		}
		if a.Possible(o.When, changed, update.Succeeds()) && !a.Possible(lost.Not(), changed, update.Succeeds()) &&
			!a.ChecksAtPlan(attr) && !mayRefuse(update, attr) {
			stale = append(stale, attr)
		}
	}
	return stale
}

// mayRefuse reports whether Update compares an attribute in code that was too complex to follow to its verdict.
func mayRefuse(update *runner.Run, attr *schemaindex.Attribute) bool {
	return update.Approximate && slices.ContainsFunc(update.UsesOf(attr), func(use framework.Use) bool { return use.Method == "Equal" })
}

// checkRefusal looks at an Update that only reports an error, as is usual where every argument is meant to force replacement.
func checkRefusal(p *Pass) {
	var inPlace []*schemaindex.Attribute
	meant := false
	for _, attr := range p.Type.Schema.Root.Children {
		meant = meant || attr.ForcesReplacement().IsTrue()
		if runner.InPlace(attr).IsTrue() && attr.Literal.IsValid() && attr.Literal.File.Local && !p.Flow.ChecksAtPlan(attr) {
			inPlace = append(inPlace, attr)
		}
	}
	refuses := func(d *framework.Diag) bool { return d.Raised && d.Error && d.When == cond.True }
	retired := p.Flow.Create != nil && p.Flow.Create.Succeeds() == cond.False
	if !meant || retired || len(inPlace) == 0 || !slices.ContainsFunc(p.Flow.Update.Diags, refuses) {
		return
	}
	f := p.ReportEach(p.Flow.Update.Span, inPlace, "Update always fails, yet a change to %s is planned in place").
		AtMost(hints.Warning).Fix("Add RequiresReplace", hints.Unsafe, func() *edit.Change { return replaceOnChange(p, inPlace...) })
	for _, attr := range inPlace {
		f.Relate(attr.Key, "%q does not force replacement", attr.Path())
	}
}

func lastSave(r *runner.Run) (save workspace.Span) {
	for _, o := range r.Of(r.Saved()[0].Attribute, cond.True) {
		save = o.Save.Or(save)
	}
	return save.Or(r.Span)
}

// savePlan ends Update with a save of the model into which it read the plan.
func savePlan(p *Pass) *edit.Change {
	update := p.Flow.Update
	if len(update.Sent()) == 0 {
		return nil
	}
	for attr := range p.Type.Attributes() {
		if update.Input(runner.Plan, attr).Unknown() != cond.False {
			return new(edit.Change).Refuse("%q would be saved unknown", attr.Path())
		}
	}
	return saveAtEnd(update)
}

// replaceOnChange adds RequiresReplace to all of the attributes, or to none. A change that Update refuses must not turn
// into a destroy and a create.
func replaceOnChange(p *Pass, attrs ...*schemaindex.Attribute) *edit.Change {
	var changes []*edit.Change
	for _, attr := range attrs {
		if p.Flow.RefusesChange(attr) {
			return new(edit.Change).Refuse("a change to %q is refused on purpose, and replacing would destroy the resource instead", attr.Path())
		}
		for inner := range attr.Descendants() {
			if !inner.Computed.IsFalse() && !inner.HasDefault.IsTrue() && inner.Modifier(keeping) == nil {
				return new(edit.Change).Refuse("%q is unknown in every update, so each would become a replacement", inner.Path())
			}
		}
		name := "RequiresReplace"
		if !attr.Computed.IsFalse() && !attr.HasDefault.IsTrue() && attr.Modifier(keeping) == nil {
			name = "RequiresReplaceIfConfigured"
		}
		change := unlessShared(p, attr, addModifier(attr, name))
		if !change.Applicable() {
			return change
		}
		changes = append(changes, change)
	}
	if merged, taken := edit.Merge(changes...); !slices.Contains(taken, false) {
		return merged
	}
	return nil
}
