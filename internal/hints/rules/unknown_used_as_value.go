package rules

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

var _ = register(Rule{
	Name:     "unknown-used-as-value",
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "A value that may be unknown in the plan is unwrapped, and its zero is sent or planned.",
		Why: `´ValueString´ and its relatives give the zero value for an unknown, without an error. In Update, an unconfigured Computed attribute
without ´UseStateForUnknown´ is unknown, so the API is asked about the object with the id ´""´. In a plan modifier, counting the
elements of an unknown set plans a number that apply then contradicts.`,
		Bad:  fmt.Sprintf(unwrapExample, "plan"),
		Good: fmt.Sprintf(unwrapExample, "state"),
		Fix:  "Adds `UseStateForUnknown` to an identifier. Otherwise read the value from the state, or test `IsUnknown` first.",
	},
	Check: func(p *Pass) {
		for _, r := range p.applies() {
			for _, x := range r.Remote() {
				checkBlankArguments(p, r, x)
			}
		}
		for r := range p.reachable {
			if r.Phase == runner.Planning && r.Owner != nil {
				checkPlannedFromUnknown(p, r)
			}
		}
	},
})

const unwrapExample = `
"id":   schema.StringAttribute{Computed: true},
"name": schema.StringAttribute{Required: true},

func (r *thing) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var plan, state thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	if _, err := r.client.Update(ctx, %s.ID.ValueString(), plan.Name.ValueString()); err != nil {
		resp.Diagnostics.AddError("Update failed", err.Error())
		return
	}
	plan.ID = state.ID
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}`

var identifierName = regexp.MustCompile(`(^|_)(id|uuid|guid|arn)$`)

// checkBlankArguments looks at a call's own arguments. A zero in a field of a request usually means "leave it out".
func checkBlankArguments(p *Pass, r *runner.Run, x *interp.External) {
	a := p.Flow
	for _, blank := range a.Blanks(x.Arguments()) {
		attr := blank.Attribute
		identifies := identifierName.MatchString(attr.Name) && attr.Parent.IsRoot()
		if !blank.IsUnknown || attr.PlanUndetermined() || !attr.Configurable().IsFalse() && (!identifies || r.Phase != runner.Updating) {
			continue
		}
		sent := a.And(x.When, blank.Unknown())
		i := slices.IndexFunc(r.Uses, func(use framework.Use) bool {
			return use.Value.Input == blank.Input && use.Unwraps() && use.Time < x.Time && a.Possible(use.When, sent)
		})
		if i < 0 || !a.Inevitable(a.And(sent, r.Uses[i].When), x.When) {
			continue
		}
		f := p.Report(r.Uses[i].Site.FirstLine(), attr, "%q is unknown in the plan that %s reads, so its zero value is sent to the API", attr.Path(), r.Method).
			Occurs(hints.Occurrence{Via: r.Method}).Relate(x.Site.FirstLine(), "it is sent here").Relate(attr.Key, "it is Computed, and nothing keeps its value")
		if r.Phase == runner.Creating {
			f.AtMost(hints.Hint) // an empty id may be how the API is asked for a new object
		}
		if identifies && r.Phase == runner.Updating && attr.Modifier(keeping|schemaindex.UnknownIfChanged) == nil {
			f.Fix("Add UseStateForUnknown", hints.Unsafe, func() *edit.Change { return unlessShared(p, attr, addModifier(attr, "UseStateForUnknown")) })
		}
	}
}

// checkPlannedFromUnknown finds a modifier that plans a known value, which another attribute's value decides, while that is unknown.
func checkPlannedFromUnknown(p *Pass, r *runner.Run) {
	a := p.Flow
	var f *hints.Finding
	for _, use := range r.Uses {
		in := runner.InputOf(use.Value)
		if in == nil || !use.Unwraps() || in.Attribute == r.Owner {
			continue
		}
		guessed := func(o runner.Outcome) bool {
			return o.IsOwn() && o.Attribute == r.Owner && a.Certain(a.All(o.When, in.Pending(), o.Value.Unknown().Not()), use.When)
		}
		derived := func(o runner.Outcome) bool { return o.IsOwn() && a.Carries(o.Taint, in.Attribute, in.Source) }
		if slices.ContainsFunc(r.Planned(), guessed) && slices.ContainsFunc(r.Planned(), derived) {
			message := fmt.Sprintf("%q is planned from the zero value of %q while that is unknown, so the plan changes at apply", r.Owner.Path(), in.Attribute.Path())
			if f == nil {
				f = p.Report(use.Site.FirstLine(), r.Owner, "%s", message).Relate(r.Span, "the modifier is used here")
			}
			f.Occurs(hints.Occurrence{Span: use.Site.FirstLine(), Via: in.Attribute.Path(), Message: message})
		}
	}
}
