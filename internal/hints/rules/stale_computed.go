package rules

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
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

An id or a creation time echoed from the reply is fine, and so is a value derived only from arguments that force replacement. Any other
field of the reply to a call that took a changed argument is a hint, unless its name is that of a modification time or a version.`,
		Bad:  fmt.Sprintf(staleExample, "PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()}"),
		Good: fmt.Sprintf(staleExample, `PlanModifiers: []planmodifier.String{planmodifiers.UnknownIfChanged(path.MatchRoot("name"))}`),
		Fix: `Replaces ´UseStateForUnknown´ with ´UnknownIfChanged´ of the arguments that reach the value. The framework has no such modifier, so the
fix generates it into your module, once. For a value that changes in every update, it removes ´UseStateForUnknown´.`,
	},
	Check: func(p *Pass) {
		update := p.Flow.Update
		var attrs []*schemaindex.Attribute
		causes := map[*schemaindex.Attribute]*staleness{}
		for _, o := range update.Saved() {
			attr := o.Attribute
			if attr.Modifier(keeping|schemaindex.UnknownIfChanged) == nil || attr.PlanUndetermined() || !attr.HasDefault.IsFalse() || !o.IsOwn() {
				continue
			}
			if cause := stalenessOf(p, o); cause != nil && causes[attr] == nil {
				attrs, causes[attr] = append(attrs, attr), cause
			} else if cause != nil {
				causes[attr].join(cause)
			}
		}
		for _, attr := range attrs {
			reportStale(p, attr, causes[attr])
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

// staleness is why a kept value may change.
type staleness struct {
	site      workspace.Span
	arguments []*schemaindex.Attribute
	always    bool // it changes in every update
	likely    bool
}

func (s *staleness) join(other *staleness) {
	for _, argument := range other.arguments {
		if !slices.Contains(s.arguments, argument) {
			s.arguments = append(s.arguments, argument)
		}
	}
	s.always, s.likely = s.always || other.always, s.likely || other.likely
}

var (
	stableName   = regexp.MustCompile(`(^|_)(id|uuid|guid|arn|urn|creat(ed|ion|or|e))(_|$)`)
	volatileName = regexp.MustCompile(`(^|_)(updated|modified|update_(time|date))(_|$)|^etag$`)
	counterName  = regexp.MustCompile(`^(version|revision)$`)
)

// stalenessOf returns nil unless an outcome may differ from the value that the plan kept.
func stalenessOf(p *Pass, o runner.Outcome) *staleness {
	a, attr, update := p.Flow, o.Attribute, p.Flow.Update
	planned := update.Input(runner.Plan, attr)
	promised := a.All(update.Succeeds(), planned.Unset(), planned.Unknown().Not(), planned.Null().Not())
	kept := a.And(o.When, promised)
	if kept == cond.False || a.Carries(o.Taint, attr, runner.Plan, runner.State, runner.Config) {
		return nil
	}
	changing := func(t interp.Taint) []*schemaindex.Attribute {
		return slices.DeleteFunc(a.Arguments(t), func(argument *schemaindex.Attribute) bool {
			return argument.Within(attr) || !a.Possible(kept, update.Input(runner.Plan, argument).Changed())
		})
	}
	cause := &staleness{site: o.Site(), arguments: changing(o.Taint), always: a.Clock(o.Taint) != nil}
	sure := a.Inevitable(kept, promised)
	if cause.likely = sure; cause.always || len(cause.arguments) > 0 && !stableName.MatchString(attr.Name) {
		return cause
	}
	replies := a.Replies(o.Taint)
	if len(replies) == 0 && len(cause.arguments) > 0 {
		return cause // even an id goes stale if it is put together from arguments
	}
	cause.arguments = nil
	for _, reply := range replies {
		if a.Carries(reply.Takes, attr, runner.Plan, runner.State, runner.Config) {
			return nil
		}
		cause.join(&staleness{arguments: changing(reply.Takes)})
	}
	volatile := volatileName.MatchString(attr.Name) || counterName.MatchString(attr.Name) && o.Value.Kind.IsNumber()
	if len(replies) > 0 && volatile && attr.Configurable().IsFalse() && attr.Parent.IsRoot() {
		cause.always, cause.likely = true, true
		return cause
	}
	if len(cause.arguments) == 0 || stableName.MatchString(attr.Name) || !attr.Configurable().IsFalse() {
		return nil
	}
	// The whole answer to a question about one argument is more than an echo of the object.
	answer, _ := o.Value.Content().(*interp.Undetermined)
	cause.likely = sure && len(cause.arguments) == 1 && answer != nil && !answer.Part && answer.Call != nil && answer.Call.Remote
	return cause
}

func reportStale(p *Pass, attr *schemaindex.Attribute, cause *staleness) {
	keeper := attr.Modifier(keeping | schemaindex.UnknownIfChanged)
	const derived = "%q keeps its prior value in the plan, but Update derives it from %s, so a change gives an inconsistent result"
	var f *hints.Finding
	if cause.always {
		f = p.Report(keeper.Entry.FirstLine(), attr, "%q keeps its prior value in the plan, but changes in every update, so Terraform reports an inconsistent result", attr.Path())
		f.Occurs(hints.Occurrence{Span: f.Span})
	} else {
		f = p.Report(keeper.Entry.FirstLine(), attr, derived, attr.Path(), listed(cause.arguments))
	}
	for i, argument := range cause.arguments {
		f.Occurs(hints.Occurrence{Span: cause.site, Via: argument.Path(), Message: fmt.Sprintf(derived, attr.Path(), listed(cause.arguments[i:i+1]))})
	}
	f.Relate(cause.site, "Update assigns it here").Offer(func(r *hints.Remedies) {
		switch {
		case cause.always && assignsWhenChanged(p, attr, nil):
			r.Add("Remove "+keeper.Name, hints.Unsafe, unlessShared(p, attr, removeModifier(attr, keeper)))
		case !cause.always && assignsWhenChanged(p, attr, cause.arguments):
			title, change := watchFix(p, attr, cause.arguments)
			r.Add(title, hints.Unsafe, unlessShared(p, attr, change))
		}
	})
	if !cause.likely {
		f.AtMost(hints.Hint)
	}
}

// assignsWhenChanged reports whether Update copes with an attribute that is unknown once one of the arguments
// changes, or always if none is given: it neither sends the planned value nor leaves it in the state.
func assignsWhenChanged(p *Pass, attr *schemaindex.Attribute, arguments []*schemaindex.Attribute) bool {
	a, update := p.Flow, p.Flow.Update
	changed := cond.Of(len(arguments) == 0)
	for _, argument := range arguments {
		changed = a.Or(changed, update.Input(runner.Plan, argument).Changed())
	}
	unassigned := func(o runner.Outcome) bool {
		return o.Attribute == attr && o.From(runner.Plan) && a.Possible(o.When, changed, update.Input(runner.Plan, attr).Unset())
	}
	return !slices.ContainsFunc(update.Saved(), unassigned) && !a.Carries(update.Sent(), attr, runner.Plan)
}
