package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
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

It is a warning when the save is on a path that may never be taken, and a hint when the attribute is assigned under a condition such as
´reply.X != nil´, which may always hold.`,
		Bad:  fmt.Sprintf(unknownExample, ""),
		Good: fmt.Sprintf(unknownExample, "if plan.Endpoint.IsUnknown() {\n\t\t\tplan.Endpoint = types.StringNull()\n\t\t}\n\t\t"),
		Fix: `In Create, sets each such attribute to null just before the save, if it is unknown. In Update, takes it from the prior state.
Where ´UseStateForUnknown´ would then pin the null against a later update, it becomes ´UseNonNullStateForUnknown´.`,
	},
	Check: func(p *Pass) {
		leaks := unknownLeaks(p)
		guards := newGuards(p, leaks)
		reported := map[*schemaindex.Attribute]*hints.Finding{}
		for _, l := range leaks {
			if f := reported[l.Attribute]; f != nil {
				f.Occurs(l.occurrence()).Relate(l.Save.FirstLine(), "%s saves %q unknown here too", l.run.Method, l.Attribute.Path())
				continue
			}
			attrs := []*schemaindex.Attribute{l.Attribute}
			if l.early {
				// A save that comes too early is one mistake, however many attributes it catches unknown.
				for _, other := range leaks {
					if other.early && other.Save == l.Save && reported[other.Attribute] == nil && !slices.Contains(attrs, other.Attribute) {
						attrs = append(attrs, other.Attribute)
					}
				}
			}
			f := p.Report(l.site(), l.Attribute, "%s", l.message(attrs...)).
				Occurs(l.occurrence()).AtMost(l.severity).Offer(func(r *hints.Remedies) { guards.offer(r, l) })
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

// A leak is an unknown value in the state that a method returns.
type leak struct {
	runner.Outcome
	run      *runner.Run
	unknown  cond.Cond
	severity hints.Severity
	early    bool // it leaks only when the method fails
}

func (l leak) verb() string {
	switch {
	case l.early:
		return "returns an error with"
	case l.severity == hints.Hint:
		return "may save"
	}
	return "saves"
}

func (l leak) message(attrs ...*schemaindex.Attribute) string {
	return fmt.Sprintf("%s %s %s still unknown, which Terraform rejects as an invalid result", l.run.Method, l.verb(), listed(attrs))
}

func (l leak) occurrence() hints.Occurrence {
	return hints.Occurrence{Span: l.site(), Attribute: l.Attribute.Path(), Via: l.run.Method, Severity: l.severity, Message: l.message(l.Attribute)}
}

func (l leak) site() workspace.Span {
	if l.IsOwn() {
		return l.Site()
	}
	return l.Save.FirstLine()
}

// unknownLeaks returns the leaks of all methods, the surest first.
func unknownLeaks(p *Pass) (leaks []leak) {
	a := p.Flow
	for _, r := range finished(a.Create, a.Update, a.Read) {
		for _, o := range r.Saved() {
			if o.Value == nil || o.Attribute.IsRoot() || !o.IsOwn() && runner.InputOf(o.Value).Attribute.PlanUndetermined() {
				continue
			}
			l := leak{Outcome: o, run: r, unknown: a.And(o.When, o.Value.Unknown())}
			if l.unknown != cond.False {
				l.severity, l.early = leakSeverity(a, l), !a.Possible(l.unknown, r.Succeeds())
			}
			if l.severity != hints.Off {
				leaks = append(leaks, l)
			}
		}
	}
	slices.SortStableFunc(leaks, func(a, b leak) int { return cmp.Compare(b.severity, a.severity) })
	return leaks
}

func leakSeverity(a *runner.Analysis, l leak) hints.Severity {
	switch {
	case a.Certain(l.unknown, l.run.Returns):
		return hints.Error
	case l.IsOwn():
		// Helpers return an unknown beside their errors, so only an outright assignment counts.
		if l.Assigned.Contains(l.Value.Site) && a.Possible(l.unknown, l.run.Succeeds()) && l.Value.Unknown() == cond.True {
			return hints.Warning
		}
		return hints.Off
	case !a.Certain(l.Value.Unknown(), l.When):
		return hints.Off
	case !l.run.Approximate && a.Certain(l.unknown, l.Saved):
		return hints.Warning
	}
	return hints.Hint
}
