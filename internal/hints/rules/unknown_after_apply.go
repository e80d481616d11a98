package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var _ = register(Rule{
	Name:     "unknown-after-apply",
	Severity: hints.Error,
	Doc: Doc{
		Summary: "A method saves an attribute that is still unknown.",
		Error:   "Provider returned invalid result object after apply",
		Why: `The plan has every unconfigured Computed attribute as unknown, and a model read from the plan keeps that until something assigns
it. Nothing in the state may be unknown, even when the method also reports an error.

It is a warning when the save is on a path that may never be taken, or follows a call that is given ´""´ for that identifier. It is a hint when the attribute is assigned under a condition such as
´reply.X != nil´, which may always hold. So is a path that only guards against a call that succeeds without a result, or that ends in an error
over a reply, although no call to the API has failed.
Where a branch skips the assignment, the finding is at that branch, and covers all the attributes that it skips.`,
		Bad:  fmt.Sprintf(unknownExample, ""),
		Good: fmt.Sprintf(unknownExample, "if plan.Endpoint.IsUnknown() {\n\t\t\tplan.Endpoint = types.StringNull()\n\t\t}\n\t\t"),
		Fix: `In Create, sets each such attribute to null just before the save, if it is unknown. In Update, takes it from the prior state.
Where ´UseStateForUnknown´ would then pin the null against a later update, it becomes ´UseNonNullStateForUnknown´.
Create can also save null for every unknown at any depth, by a function that the fix adds to the package, or, where only a failure leaves the save behind, just what Read and Delete need.
No null stands in for an identifier that Read or Delete needs, nor for what is saved beside it, nor for an ´id´ that nothing ever assigns.`,
	},
	Check: func(p *Pass) {
		leaks := unknownLeaks(p)
		guards, withCause := p.Fixes.Guards(leaks), map[workspace.Span][]fixes.Leak{}
		for _, l := range leaks {
			if cause := sharedCause(l); cause.IsValid() {
				withCause[cause] = append(withCause[cause], l)
			}
		}
		reported := map[*schemaindex.Attribute]*hints.Finding{}
		for _, l := range leaks {
			if f := reported[l.Attribute]; f != nil {
				f.Occurs(leakOccurrence(l)).Relate(l.Save.FirstLine(), "%s saves %q unknown here too", l.Method.Name, l.Attribute.Path())
				continue
			}
			attrs := []*schemaindex.Attribute{l.Attribute}
			for _, other := range withCause[sharedCause(l)] {
				if reported[other.Attribute] == nil && !slices.Contains(attrs, other.Attribute) {
					attrs = append(attrs, other.Attribute)
				}
			}
			here := leakOccurrence(l)
			f := p.ReportIf(l.Verdict, here.Span, l.Attribute, "%s", describeLeak(l, attrs...)).Occurs(here).Offer(guards.For(l))
			if skippedBy(l).IsValid() {
				f.Relate(l.Save.FirstLine(), "it is saved here").Aliases = []workspace.Span{l.Save}
			}
			for _, attr := range attrs {
				reported[attr] = f.Relate(attr.Key, "%q is declared here", attr.Path())
			}
		}
	},
})

const unknownExample = `
"name":     schema.StringAttribute{Required: true},
"endpoint": schema.StringAttribute{Computed: true},

func (r *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	if err := r.client.Wait(ctx, plan.Name.ValueString()); err != nil {
		resp.Diagnostics.AddError("Not ready", err.Error())
		%sresp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
		return
	}
	plan.Endpoint = types.StringValue("ready")
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}`

// unknownLeaks returns the leaks of all methods, the surest first.
func unknownLeaks(p *Pass) (leaks []fixes.Leak) {
	methods := flow.Present(p.Flow.Create, p.Flow.Update, p.Flow.Read)
	if p.Type.Kind == schemaindex.Ephemeral {
		methods = p.Flow.Methods(flow.Querying)
	}
	for _, m := range methods {
		for _, v := range m.Left() {
			verdict := staysUnknown(v)
			if verdict.Holds() && (needsGapInReply(v) || !verdict.IsProven() && m.Given(v, v.IsUnknown()).IsDefensive()) {
				verdict = verdict.Assuming(flow.CheckIsNeeded)
			}
			if verdict.Holds() && mayHaveReturned(v) {
				verdict = verdict.Assuming(flow.PathIsReal)
			}
			if verdict.IsProven() && isSentBlank(v) {
				verdict = verdict.Assuming(flow.BlankIsAccepted)
			}
			if verdict := verdict.Replayed(); verdict.Holds() {
				leaks = append(leaks, fixes.Leak{Value: v, Verdict: verdict, OnSuccess: m.May(v, v.IsUnknown(), flow.Succeeds)})
			}
		}
	}
	slices.SortStableFunc(leaks, func(a, b fixes.Leak) int { return cmp.Compare(b.Verdict.Certainty, a.Verdict.Certainty) })
	return leaks
}

// sharedCause returns the code that is one mistake however many attributes it leaves unknown: a save that comes too
// early, or a branch that skips their assignments. It is invalid for an attribute that is simply never assigned.
func sharedCause(l fixes.Leak) workspace.Span {
	if !l.OnSuccess {
		return l.Save
	}
	return skippedBy(l)
}

// skippedBy returns the branch that lets a method succeed with a planned value that it otherwise assigns, if any.
func skippedBy(l fixes.Leak) workspace.Span {
	if l.IsOwn() || !l.OnSuccess {
		return workspace.Span{}
	}
	return l.SkippedBy()
}

// staysUnknown tells whether a value is unknown in the state that its method returns.
func staysUnknown(v flow.Value) flow.Verdict {
	m, unknown := v.Method, v.IsUnknown()
	switch {
	case v.Undetermined() || v.Attribute.IsRoot() || !v.IsOwn() && lifecycle.CodeMayPlan(v.Input().Attribute) || !m.May(v, unknown):
		return flow.Verdict{}
	case v.Attribute.WriteOnly.IsTrue():
		return flow.Verdict{} // the framework makes it null
	}
	whateverTheReply := m.Given(flow.Returns).Shows(v, unknown)
	switch {
	case whateverTheReply.IsProven():
		return whateverTheReply
	case v.IsOwn():
		// Helpers return an unknown beside their errors, so only an outright assignment counts.
		if v.Assigned.Contains(v.Constructor()) && m.Always(unknown) {
			return m.Reaches(v, flow.Succeeds)
		}
	case m.Given(v).Shows(unknown).IsProven():
		// A reply decides which save is the last. It is doubtful if one also decides whether the value is assigned.
		wheneverSaved := m.Given(v.IsLastSave()).Shows(v, unknown).Replayed()
		if wheneverSaved.IsProven() {
			return m.Given(flow.Returns).Reaches(v, unknown)
		}
		return wheneverSaved
	}
	return flow.Verdict{}
}

// needsGapInReply reports whether a planned unknown in a configured object survives only where the method succeeds with
// a reply that lacks something. An API that returns what it was sent has that object.
func needsGapInReply(v flow.Value) bool {
	leaks := v.Method.Given(v, v.IsUnknown())
	return !v.IsOwn() && !v.Attribute.Parent.IsRoot() && !leaks.May(flow.Fails) && !leaks.May(v.ReplyIsWhole())
}

// isSentBlank reports whether an unknown identifier is saved only after the API has taken its zero, as the argument of a
// call or within a text such as a path. A zero that has a field to itself usually means "leave it out".
func isSentBlank(v flow.Value) bool {
	m := v.Method
	if !flow.SeemsIdentifier(v.Attribute) {
		return false
	}
	hasBlank := func(sent flow.Origin) bool {
		return slices.Contains(sent.Blanks(), flow.Blank{Input: v.Input(), OfUnknown: true})
	}
	calls := slices.DeleteFunc(m.Calls(), func(call flow.Call) bool { return !slices.ContainsFunc(call.Arguments, hasBlank) })
	texts := slices.DeleteFunc(m.SendingsOf(v.Attribute), func(s flow.Sending) bool { return !s.IsReworked() || !hasBlank(s.Takes) })
	leaks := m.Given(v, v.IsUnknown(), flow.Succeeds)
	return leaks.May() && leaks.Always(flow.AnyOf(flow.AnyOf(calls...), flow.AnyOf(texts...)))
}

// mayHaveReturned reports whether an unknown is saved only after an error, in a method that is approximate. What was
// approximated is often a helper's diagnostics, and then the method seems to pass its test for errors although there is one.
func mayHaveReturned(v flow.Value) bool {
	m := v.Method
	if !m.Approximate {
		return false
	}
	writes := m.Writes()
	save := slices.IndexFunc(writes, func(w flow.Write) bool { return w.Site == v.Save })
	leaks := []flow.Circumstance{v, v.IsUnknown()}
	for _, d := range m.Errors() {
		if save >= 0 && d.Before(writes[save].Event) {
			leaks = append(leaks, flow.Not(d))
		}
	}
	return !m.May(leaks...)
}

func describeLeak(l fixes.Leak, attrs ...*schemaindex.Attribute) string {
	verb := "saves"
	if !l.OnSuccess {
		verb = "returns an error with"
	} else if max(l.Verdict.Certainty, l.Verdict.Latent) == flow.Doubtful {
		verb = "may save"
	}
	message := fmt.Sprintf("%s %s %s still unknown, which Terraform rejects as an invalid result", l.Method.Name, verb, schemaindex.Listed(attrs...))
	if skippedBy(l).IsValid() {
		return "when this skips the assignment, " + message
	}
	return message
}

func leakOccurrence(l fixes.Leak) hints.Occurrence {
	site := skippedBy(l).Or(l.Save.FirstLine())
	if l.IsOwn() {
		site = l.Site()
	}
	return hints.Occurrence{Span: site, Attribute: l.Attribute.Path(), Via: l.Method.Name, Severity: severities[max(l.Verdict.Certainty, l.Verdict.Latent)], Message: describeLeak(l, l.Attribute)}
}
