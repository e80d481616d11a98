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
	Name:     "stale-computed",
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "UseStateForUnknown promises that a value will not change, but Update computes it afresh.",
		Error:   "Provider produced inconsistent result after apply",
		Why: `´UseStateForUnknown´ puts the prior value in the plan, and Terraform holds the provider to every known value in a plan. When Update
derives the attribute from an argument that has changed, or from the clock, the two differ.

The provider's own modifiers and ´ModifyPlan´ are run for each change, and reported when they leave the prior value in the plan. So is
a ´UseStateForUnknown´ that is listed after a modifier which plans an unknown, since it puts the prior value back.

For a value that Update takes from the API's reply, the first of these that applies decides:

1. It is fine if it can be configured, or was itself sent.
2. It is a warning if its name is that of a modification time or a version.
3. It is a warning if a modifier was to make it unknown, and ´UseStateForUnknown´ undoes that.
4. It is a warning if it is the id of a list's element. Modifiers go by position, so an element that is inserted gets its neighbour's.
5. It is a hint if its name is that of a status, unless the author has said when it is unknown.
6. It is fine if it is another id or a creation time, or the call took nothing that changes in place.
7. It is a warning if it is the whole answer to a call that took one changed argument.
8. It is fine if it has ´UnknownIfChanged´, or the provider's own code plans it: the author has said what it follows.
9. It is a hint, which names the three [likeliest](../guesses.md) arguments.

In all but the second case, an assignment under a condition that may never hold is a hint.`,
		Bad:  fmt.Sprintf(staleExample, "PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()}"),
		Good: fmt.Sprintf(staleExample, `PlanModifiers: []planmodifier.String{planmodifiers.UnknownIfChanged(path.MatchRoot("name"))}`),
		Fix: `Replaces ´UseStateForUnknown´ with ´UnknownIfChanged´ of the arguments that reach the value. The framework has no such modifier, so the
fix generates it into your module, once. A difference that an argument's own plan modifiers suppress is no change to it. To learn
that, it runs them once more, so they must be safe to repeat, also in what they write to the private state. It cannot see what ´ModifyPlan´
does, so the fix is refused when that may change the argument. Where only the API knows which argument counts, there is one fix for each
of the three likeliest. For a value that changes in every update, a status or an element's id, it removes ´UseStateForUnknown´. One that is listed too late is moved to the front.`,
	},
	Check: func(p *Pass) {
		if p.Flow.Update == nil {
			return
		}
		for attr := range p.Type.Attributes() {
			k := keepingOf(p, attr)
			if k == nil {
				continue
			}
			var stale staleness
			mayLackValue := k.mayHaveNothingToKeep(p)
			for _, v := range k.update.Values(attr) {
				s := k.stalenessOf(v)
				s.verdict = s.verdict.AssumingIf(mayLackValue, flow.APIFillsItIn.Saying(attr.Key, "Create gives %q a value", attr.Path()))
				stale.include(s, v.Site())
			}
			if stale.verdict.SurerThan(flow.Advice) || stale.verdict.Holds() && !k.byCode {
				k.report(p, stale)
			}
		}
	},
})

const staleExample = `
"name": schema.StringAttribute{Required: true},
"url": schema.StringAttribute{
	Computed:      true,
	%s,
},

func (r *thing) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var plan thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	plan.URL = types.StringValue("https://" + plan.Name.ValueString())
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}`

// A keeping is how an attribute's prior value gets into the plan.
type keeping struct {
	attr   *schemaindex.Attribute
	update flow.Scenario     // the successful updates whose plan has that value
	keeper *schemaindex.Call // the stock modifier that keeps it, or nil
	byCode bool              // the provider's own modifiers or ModifyPlan have a say

	// overruled is a modifier whose unknown the keeper replaces, or nil. It answers a change to the watched arguments.
	overruled *schemaindex.Call
	watched   []*schemaindex.Attribute
}

// keepingOf returns nil for an attribute whose prior value nothing keeps.
func keepingOf(p *Pass, attr *schemaindex.Attribute) *keeping {
	k := &keeping{attr: attr, keeper: cmp.Or(attr.Modifier(schemaindex.Keeping), attr.Modifier(schemaindex.UnknownIfChanged)), byCode: lifecycle.CodeMayPlan(attr)}
	if !attr.HasDefault.IsFalse() || k.keeper == nil && (!k.byCode || !attr.Computed.IsTrue() || !p.Flow.CopiesState(attr)) {
		return nil
	}
	k.update = p.Flow.Update.Given(flow.Kept(attr), flow.Succeeds)
	if k.byCode {
		k.update = k.update.Given(flow.CodeKeeps(attr))
	}
	for _, earlier := range attr.Modifiers.List[:max(0, slices.Index(attr.Modifiers.List, k.keeper))] {
		if watched := p.Flow.Watched(attr, earlier); len(watched) > 0 {
			k.overruled, k.watched = earlier, watched
		}
	}
	return k
}

// A staleCause is why a value that the plan kept may change. A greater one says more.
type staleCause uint8

const (
	mayFollow   staleCause = iota + 1 // the API may derive it from any of the arguments
	movesOn                           // it is a status, which the API changes by itself
	follows                           // it changes with each of the arguments
	ofNeighbour                       // it identifies the element that was in this position
	alwaysNew                         // it changes in every update
)

type staleness struct {
	verdict   flow.Verdict
	cause     staleCause
	arguments []*schemaindex.Attribute
	site      workspace.Span // the first assignment that has the cause
}

// stalenessOf tells whether a value that Update saves differs from the one that the plan kept.
func (k *keeping) stalenessOf(v flow.Value) staleness {
	if !v.IsOwn() || v.Origin().Has(k.attr) {
		return staleness{} // it is the kept value, or is made from it
	}
	if s := k.derivedByProvider(v); s.verdict.Holds() {
		return s
	}
	return k.answeredByAPI(v)
}

// derivedByProvider judges a value that Update works out from the clock, or from arguments that may have changed.
func (k *keeping) derivedByProvider(v flow.Value) staleness {
	switch origin := v.Origin(); {
	case origin.HasClock():
		return staleness{verdict: k.update.Forces(v), cause: alwaysNew}
	case (origin.HasReply() || v.IsPartOfResult()) && flow.SeemsStable(k.attr), origin.HasReply() && v.IsPartOfResult():
		return staleness{} // the arguments may only serve to pick it out of the reply
	default:
		return k.following(v, k.changingIn(origin, v))
	}
}

// answeredByAPI judges a value that Update takes from a reply.
func (k *keeping) answeredByAPI(v flow.Value) staleness {
	attr, requests := k.attr, v.Origin().Requests()
	if !v.Origin().HasReply() || requests.Has(attr) || !attr.Configurable().IsFalse() {
		return staleness{} // the API only echoes what it is, or can be, told
	}
	sent, settled := k.changingIn(requests, v), k.byCode || attr.Modifier(schemaindex.UnknownIfChanged) != nil
	watched, ofElement := allWithin(sent, k.watched...), allWithin(sent, attr.Parent)
	switch {
	case flow.SeemsVolatile(attr):
		// The reply to an update has such a field, so a test for that does not make the assignment less sure.
		return staleness{verdict: k.update.Reaches(v).Assuming(flow.NameIsTrue.Saying(v.Site(), "the API changes %q in every update", attr.Path())), cause: alwaysNew}
	case len(watched) > 0:
		s := k.following(v, watched)
		s.verdict = s.verdict.Assuming(flow.ModifierIsRight.Saying(k.overruled.Entry.FirstLine(), "the API changes %q where this modifier plans an unknown", attr.Path()))
		return s
	case flow.SeemsElementID(attr) && attr.Parent.Nesting == schemaindex.ListNested && holdsMany(attr.Parent) && len(ofElement) > 0 && !settled:
		s := k.following(v, ofElement)
		s.cause, s.verdict = ofNeighbour, s.verdict.Assuming(flow.NameIsTrue.Saying(v.Site(), "Update gives the changed element another %q", attr.Path()))
		return s
	case flow.SeemsStatus(attr) && !settled:
		return staleness{verdict: k.update.Reaches(v).Assuming(flow.APIDerivesIt), cause: movesOn} // most updates end as they began
	case flow.SeemsStable(attr) || len(sent) == 0:
		return staleness{}
	case v.IsWholeReply() && len(sent) == 1:
		return k.following(v, sent) // the call is there to turn that argument into this value
	case settled:
		return staleness{}
	}
	return staleness{verdict: k.update.Forces(v).Assuming(flow.APIDerivesIt), cause: mayFollow, arguments: sent}
}

// following tells whether an update that changes one of the arguments saves a value while the plan keeps another.
func (k *keeping) following(v flow.Value, arguments []*schemaindex.Attribute) staleness {
	onChange := func(changed ...*schemaindex.Attribute) flow.Verdict {
		return k.update.Given(flow.Reached(k.attr), flow.Changed(changed...)).Forces(v)
	}
	if k.byCode { // it may heed some of them, which only a replay of each shows
		arguments = slices.DeleteFunc(slices.Clone(arguments[:min(len(arguments), maxSuspects)]), func(argument *schemaindex.Attribute) bool {
			return !onChange(argument).Replayed().SurerThan(flow.Advice)
		})
	}
	if len(arguments) == 0 {
		return staleness{}
	}
	return staleness{verdict: onChange(arguments...), cause: follows, arguments: arguments}
}

// changingIn returns the arguments in an origin that can change in an update which saves a value while the plan keeps another.
func (k *keeping) changingIn(origin flow.Origin, v flow.Value) []*schemaindex.Attribute {
	return slices.DeleteFunc(origin.Arguments(), func(argument *schemaindex.Attribute) bool {
		return argument.Within(k.attr) || !k.update.May(v, flow.Changed(argument))
	})
}

// allWithin returns the attributes that are one of the holders, or below one.
func allWithin(attrs []*schemaindex.Attribute, holders ...*schemaindex.Attribute) []*schemaindex.Attribute {
	return slices.DeleteFunc(slices.Clone(attrs), func(attr *schemaindex.Attribute) bool { return !slices.ContainsFunc(holders, attr.Within) })
}

// include adds the staleness of one more assignment, since each of Update's branches may have its own.
func (s *staleness) include(other staleness, site workspace.Span) {
	other.verdict = other.verdict.Replayed()
	if !other.verdict.Holds() {
		return
	}
	if other.verdict.SurerThan(s.verdict) {
		s.verdict = other.verdict
	}
	if other.cause > s.cause {
		s.cause, s.arguments, s.site = other.cause, nil, site
	}
	for _, argument := range other.arguments {
		if other.cause == s.cause && !slices.Contains(s.arguments, argument) {
			s.arguments = append(s.arguments, argument)
		}
	}
}

func (k *keeping) report(p *Pass, s staleness) {
	attr, at := k.attr, nameSpan(k.attr)
	if modifier := cmp.Or(k.keeper, attr.Modifier(schemaindex.MayChangePlan)); modifier != nil {
		at = modifier.Entry.FirstLine()
	}
	message := func(arguments ...*schemaindex.Attribute) string {
		return fmt.Sprintf("%q keeps its prior value in the plan, but %s", attr.Path(), k.consequence(s.cause, arguments))
	}
	likeliest := flow.Likeliest(attr, s.arguments)
	likeliest = likeliest[:min(len(likeliest), fixes.MaxChoices)]
	if s.cause == mayFollow {
		s.arguments = likeliest
	}
	f := p.ReportIf(s.verdict, at, attr, "%s", message(s.arguments...)).Relate(s.site, "Update assigns it here")
	if k.byCode && attr.ModifyPlan.IsValid() {
		f.Relate(attr.ModifyPlan, "ModifyPlan leaves it known")
	}

	if s.cause == follows {
		for _, argument := range s.arguments {
			f.Occurs(hints.Occurrence{Span: s.site, Via: argument.Path(), Message: message(argument)})
		}
	} else {
		f.Occurs(hints.Occurrence{Span: at})
	}
	switch {
	case s.cause == follows && k.overruled != nil:
		f.Relate(k.overruled.Entry.FirstLine(), "%s undoes what this plans", k.keeper.Name).Offer(fixes.KeepFirst(attr, k.overruled))
	case s.cause == follows && attr.Modifier(schemaindex.MayChangePlan) != nil:
		// UnknownIfChanged keeps what an earlier modifier left unknown, so it must watch what that one heeds too.
		f.Offer(p.Fixes.PlanAsUnknown(attr, attr.DerivedFrom))
	case s.cause == follows:
		f.Offer(p.Fixes.PlanAsUnknown(attr, s.arguments))
	case s.cause == mayFollow:
		f.Offer(p.Fixes.WatchOneOf(attr, likeliest)).Offer(p.Fixes.PlanAsUnknown(attr, nil))
	default:
		f.Offer(p.Fixes.PlanAsUnknown(attr, nil)).Offer(p.Fixes.WatchOneOf(attr, likeliest))
	}
}

// mayHaveNothingToKeep reports whether Create may leave a null, which the keeper passes over.
func (k *keeping) mayHaveNothingToKeep(p *Pass) bool {
	if p.Flow.Create == nil || k.keeper == nil || k.keeper.Effect&schemaindex.KeepsNonNullState == 0 {
		return false
	}
	created := p.Flow.Create.Given(flow.Unset(k.attr), flow.Succeeds)
	return slices.ContainsFunc(created.Values(k.attr), func(v flow.Value) bool { return !v.NeverNull() })
}

// consequence ends the message of a finding.
func (k *keeping) consequence(cause staleCause, arguments []*schemaindex.Attribute) string {
	switch cause {
	case alwaysNew:
		return "changes in every update, so Terraform reports an inconsistent result"
	case movesOn:
		return "Update takes it from the API, so the result is inconsistent whenever the status has moved on"
	case ofNeighbour:
		return fmt.Sprintf("by position, so inserting into %q or reordering it gives an inconsistent result", k.attr.Parent.Path())
	case mayFollow:
		return fmt.Sprintf("Update takes it from the API, so a change gives an inconsistent result if it follows an argument such as %s", schemaindex.Listed(arguments...))
	}
	return fmt.Sprintf("Update derives it from %s, so a change gives an inconsistent result", schemaindex.Listed(arguments...))
}
