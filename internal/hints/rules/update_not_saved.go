package rules

import (
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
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
		if update == nil {
			return
		}
		if update.May(flow.Returns) && !update.May(flow.Succeeds) {
			checkRefusal(p)
		}
		stale, verdict := fromFirstShown(unsaved(p), func(attr *schemaindex.Attribute) flow.Verdict { return keepsPrior(update, attr) })
		if len(stale) == 0 {
			return
		}
		var f *hints.Finding
		if slices.ContainsFunc(update.Left(), func(v flow.Value) bool { return v.Attribute.IsRoot() && v.IsOwn() }) {
			f = p.ReportEach(verdict, lastSave(p).FirstLine(), stale, "Update saves the prior value of %s, so "+describeChange(stale, "a change", "a removal")+" gives an inconsistent result")
		} else {
			f = p.ReportEach(verdict, update.Span, stale, "Update never saves the plan, so "+describeChange(stale, "changing", "removing")+" %s gives an inconsistent result").Offer(p.Fixes.SavePlan())
		}
		for _, attr := range stale {
			f.Relate(attr.Key, "%q can change in place", attr.Path())
		}
		f.Offer(p.Fixes.ReplaceOnChange(stale...))
	},
})

const updateExample = `
"name": schema.StringAttribute{Required: true%s},

func (r *thing) Update(context.Context, resource.UpdateRequest, *resource.UpdateResponse) {}`

// unsaved returns the outermost attributes that hold an argument whose change Update certainly loses.
func unsaved(p *Pass) (stale []*schemaindex.Attribute) {
	update := p.Flow.Update
	for _, v := range update.Left() {
		attr := v.Attribute
		if attr.IsRoot() || v.Element || !v.From(flow.State) || !lifecycle.InPlace(attr).IsTrue() || slices.ContainsFunc(stale, attr.Within) {
			continue
		}
		// Every successful update that changes it must lose it: one that returns early may have compared it another way.
		changed := update.Given(flow.Changed(attr), flow.Succeeds)
		if changed.May(v) && changed.Always(priorIsSaved(changed, attr)) && !p.Flow.ChecksAtPlan(attr) && !mayRefuse(update, attr) {
			stale = append(stale, attr)
		}
	}
	return stale
}

func priorIsSaved(changed flow.Scenario, attr *schemaindex.Attribute) flow.Circumstance {
	return flow.AnyOf(slices.DeleteFunc(changed.Values(attr), func(v flow.Value) bool { return !v.From(flow.State) })...)
}

// keepsPrior tells whether an update that changes an attribute leaves its prior value in the state.
func keepsPrior(update *flow.Method, attr *schemaindex.Attribute) flow.Verdict {
	changed := update.Given(flow.Changed(attr), flow.Succeeds)
	return changed.Forces(priorIsSaved(changed, attr))
}

// fromFirstShown replays the verdict on each attribute until one holds. It returns that, and drops the attributes before it.
func fromFirstShown(attrs []*schemaindex.Attribute, judge func(*schemaindex.Attribute) flow.Verdict) ([]*schemaindex.Attribute, flow.Verdict) {
	for i, attr := range attrs {
		if verdict := judge(attr).Replayed(); verdict.Holds() {
			return attrs[i:], verdict
		}
	}
	return nil, flow.Verdict{}
}

// mayRefuse reports whether Update compares an attribute in code that was too complex to follow to its verdict.
func mayRefuse(update *flow.Method, attr *schemaindex.Attribute) bool {
	return update.Approximate && slices.ContainsFunc(update.UsesOf(attr), func(use flow.Use) bool { return use.Name == "Equal" })
}

// checkRefusal looks at an Update that only reports an error, as is usual where every argument is meant to force replacement.
func checkRefusal(p *Pass) {
	update := p.Flow.Update
	var inPlace []*schemaindex.Attribute
	meant := false
	for _, attr := range p.Type.Schema.Root.Children {
		meant = meant || lifecycle.ForcesReplacement(attr).IsTrue()
		if lifecycle.InPlace(attr).IsTrue() && attr.Literal.IsValid() && attr.Literal.File.Local && !p.Flow.ChecksAtPlan(attr) {
			inPlace = append(inPlace, attr)
		}
	}
	refuses := slices.ContainsFunc(update.Errors(), func(err flow.Diagnostic) bool { return update.Always(err) })
	if !meant || !refuses {
		return
	}
	inPlace, verdict := fromFirstShown(inPlace, func(attr *schemaindex.Attribute) flow.Verdict {
		return update.Given(flow.Changed(attr)).Forces(flow.Fails)
	})
	if len(inPlace) == 0 {
		return
	}
	verdict = verdict.Assuming(flow.RefusalIsUnmeant)
	f := p.ReportEach(verdict, update.Span, inPlace, "Update always fails, yet "+describeChange(inPlace, "a change to", "removing")+" %s is planned in place").
		Offer(p.Fixes.ReplaceOnChange(inPlace...))
	for _, attr := range inPlace {
		f.Relate(attr.Key, "%q does not force replacement", attr.Path())
	}
}

// describeChange picks the words for a removal where any other change to the attributes forces replacement, as under
// RequiresReplaceIfConfigured.
func describeChange(attrs []*schemaindex.Attribute, change, removal string) string {
	if slices.ContainsFunc(attrs, func(attr *schemaindex.Attribute) bool { return !lifecycle.ForcesReplacement(attr).IsTrue() }) {
		return change
	}
	return removal
}

func lastSave(p *Pass) (save workspace.Span) {
	for _, v := range p.Flow.Update.Values(p.Type.Schema.Root) {
		save = v.Save.Or(save)
	}
	return save.Or(p.Flow.Update.Span)
}
