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
argument forces replacement, ´timeouts´ included. One that saves on some paths only is reported when a configuration takes another, as when it
returns early because the arguments that it compares are unchanged. An empty Update is a warning if the provider's own code may replace the resource
over a read-only attribute, such as a hash of the arguments.

Update may also answer a change with nothing but an error, after the plan has shown it as an update in place:

| Update | Severity |
|---|---|
| Fails for every change, or unless certain other arguments change, and some arguments force replacement | warning |
| Does so for a change to ´timeouts´ | warning |
| Compares the argument with the state and refuses, or no argument forces replacement | hint |

Update may not remove the resource, which the framework answers with "Missing Resource State After Update". That is an error if a configuration
brings it about. It is a hint if the object must vanish after the refresh, since that apply fails in any case.`,
		Bad:  fmt.Sprintf(updateExample, ""),
		Good: fmt.Sprintf(updateExample, ", PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()}"),
		Fix: `Saves the plan, where Update has read it and sent it. Otherwise adds ´RequiresReplace´, unless Update compares the argument
with the state and refuses the change, or other schemas share its declaration. Its Computed children get ´UseStateForUnknown´. An argument that the API is never sent is saved
before any path can skip it, and ´timeouts´ are saved rather than made to replace. Nor does a flag that Create never sends get to replace:
it is saved if Create does not look at it either, and so is any argument that only steers Read or Delete, where Update sends nothing.
Nothing is made to replace that every plan sets and an import leaves null, as it does a Sensitive value that Read is not seen to fill in, or that Create
has no use for where Update calls the API.`,
	},
	Check: func(p *Pass) {
		update := p.Flow.Update
		if update == nil {
			return
		}
		checkRefusals(p)
		checkRemovalInUpdate(p)
		always, sometimes := losses(p)
		checkSomePaths(p, sometimes)
		saves := slices.ContainsFunc(update.Left(), func(v flow.Value) bool { return v.Attribute.IsRoot() && v.IsOwn() })
		stale, verdict := fromFirstShown(always, func(attr *schemaindex.Attribute) flow.Verdict {
			return keepsPrior(update, attr).AssumingIf(!saves && mayAlwaysReplace(p), flow.UpdateIsInPlace)
		})
		if len(stale) == 0 {
			return
		}
		var f *hints.Finding
		if saves {
			f = p.ReportEach(verdict, lastSave(p).FirstLine(), stale, "Update saves the prior value of %s, so "+describeChange(stale, "a change", "a removal")+" gives an inconsistent result")
		} else {
			f = p.ReportEach(verdict, update.Span, stale, "Update never saves the plan, so "+describeChange(stale, "changing", "removing")+" %s gives an inconsistent result").Offer(p.Fixes.SavePlan())
		}
		for _, attr := range stale {
			f.Relate(attr.Key, "%q can change in place", attr.Path())
		}
		if len(stale) > 1 || !flow.SeemsTimeouts(stale[0]) {
			f.Offer(p.Fixes.SaveUnused(stale)).Offer(p.Fixes.ReplaceOrSave(stale))
		} else {
			f.Offer(p.Fixes.SaveTimeouts(stale[0]))
		}
	},
})

const updateExample = `
"name": schema.StringAttribute{Required: true%s},

func (r *thing) Update(context.Context, resource.UpdateRequest, *resource.UpdateResponse) {}`

// mayAlwaysReplace reports whether the provider's own code may replace the resource over a read-only attribute, such as a
// hash of the arguments. Any change can lead to that.
func mayAlwaysReplace(p *Pass) bool {
	plan := lifecycle.Of(p.Type, p.View.FrameworkVersion()).Plan(lifecycle.Situation{OtherChange: true})
	return slices.ContainsFunc(p.Type.Schema.Root.Children, func(attr *schemaindex.Attribute) bool {
		mayDiffer := plan.Value(attr) == lifecycle.Unknown || lifecycle.CodeMayPlan(attr)
		return attr.Configurable().IsFalse() && mayDiffer && mayReplace(attr)
	})
}

// unsaved returns the attributes whose change Update always loses.
func unsaved(p *Pass) []*schemaindex.Attribute {
	always, _ := losses(p)
	return always
}

// losses returns the outermost attributes that hold an argument whose change Update always loses, and those whose
// change some configurations may lose.
func losses(p *Pass) (always, sometimes []*schemaindex.Attribute) {
	update := p.Flow.Update
	for _, v := range update.Left() {
		attr := v.Attribute
		if attr.IsRoot() || v.Element || !v.From(flow.State) || !lifecycle.InPlace(attr).IsTrue() ||
			slices.ContainsFunc(always, attr.Within) || slices.Contains(sometimes, attr) {
			continue
		}
		changed := update.Given(flow.Changed(attr), flow.Succeeds)
		switch {
		case !changed.May(v) || p.Flow.ChecksAtPlan(attr) || mayRefuse(update, attr):
		case changed.Always(priorIsSaved(changed, attr)):
			always = append(always, attr)
		case update.Approximate || !attr.Parent.IsRoot():
		case changed.May(flow.SucceedsAsExpected, priorIsSaved(changed, attr)) && changed.MayForce(priorIsSaved(changed, attr)):
			sometimes = append(sometimes, attr)
		}
	}
	return always, sometimes
}

// maxSuspects is how many attributes are replayed for what Update does on only some of its paths.
const maxSuspects = 12

// checkSomePaths reports the attributes for which a replay finds a path that loses the change. Any other path may
// have compared the values in its own way, so what is only possible is left unsaid.
func checkSomePaths(p *Pass, suspects []*schemaindex.Attribute) {
	var lost []*schemaindex.Attribute
	var first flow.Verdict
	for _, attr := range suspects[:min(len(suspects), maxSuspects)] {
		if verdict := keepsPrior(p.Flow.Update, attr).Replayed(); verdict.IsProven() {
			lost = append(lost, attr)
			if !first.Holds() {
				first = verdict
			}
		}
	}
	if len(lost) == 0 {
		return
	}
	f := p.ReportEach(first, p.Flow.Update.Span, lost, "Update leaves the prior value of %s on some of its paths, so a change that takes one gives an inconsistent result").
		Offer(p.Fixes.SaveFirst(lost))
	for _, attr := range lost {
		f.Relate(attr.Key, "%q can change in place", attr.Path())
	}
}

// checkRemovalInUpdate looks for an Update that takes the resource out of the state, which only Read and Delete may do.
func checkRemovalInUpdate(p *Pass) {
	update := p.Flow.Update
	for _, w := range update.Writes() {
		if w.Function != "RemoveResource" || w.Target != "resp.State" {
			continue
		}
		var gone []flow.Circumstance
		for _, v := range update.Given(w).Values(p.Type.Schema.Root) {
			if v.AlwaysNull() {
				gone = append(gone, v)
			}
		}
		removes := flow.AllOf(w, flow.AnyOf(gone...))
		verdict := update.Given(flow.Succeeds, flow.NoCallFails).Forces(removes).Replayed()
		if !verdict.IsProven() {
			verdict = update.Reaches(removes, flow.Succeeds).Assuming(flow.ObjectVanishes)
		}
		const message = "Update removes the resource from the state, which the framework rejects; report an error, and leave the removal to Read"
		p.ReportCase(w.Site, verdict, nil, hints.Occurrence{Span: w.Site, Message: message})
	}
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
