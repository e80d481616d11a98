package rules

import (
	"fmt"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
)

var _ = register(Rule{
	Name:     "missing-return",
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "After reporting that a call failed, the code goes on to use its result.",
		Error:   "Plugin did not respond",
		Why: `´AddError´ does not stop the method. The result of the failed call is usually nil, so the provider panics and the user never
sees the error. Gathering errors before one test of ´HasError´ is fine. It is a hint for a call that does not reach the API, and so may never fail,
for a result that is declared as a struct, and where only methods of the result are called, since those may accept nil.`,
		Bad:  fmt.Sprintf(returnExample, ""),
		Good: fmt.Sprintf(returnExample, "\n\t\treturn"),
		Fix: `Returns at the end of the branch that reports the error. After a helper that may report it, returns if there is one.
Where the branch is in a helper, Create and Update return too rather than save a plan of which nothing was applied.`,
	},
	Check: func(p *Pass) {
		for _, m := range p.Flow.Methods() {
			uses := m.Dereferences()
			for _, err := range m.Errors() {
				verdict, use := flow.Verdict{}, flow.Dereference{}
				for _, candidate := range uses {
					if v := usedAfterFailure(err, candidate); v.SurerThan(verdict) {
						verdict, use = v, candidate
					}
				}
				site := err.SiteIn(use.Call.Site)
				p.ReportIf(verdict, site.FirstLine(), nil, "%s goes on after this error, and uses the result of the call that failed", m.Name).
					Occurs(hints.Occurrence{Via: m.Name}).Relate(use.Site.FirstLine(), "the result is used here").
					Offer(p.Fixes.ReturnAfterError(err, site, use.Site))
			}
		}
	},
})

const returnExample = `
"name": schema.StringAttribute{Computed: true},

func (r *thing) Create(ctx context.Context, _ resource.CreateRequest, resp *resource.CreateResponse) {
	reply, err := r.client.Create(ctx, "one")
	if err != nil {
		resp.Diagnostics.AddError("Create failed", err.Error())%s
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, thingModel{Name: types.StringValue(reply.Name)})...)
}`

// usedAfterFailure tells whether an error says that a call failed, and the code then uses its result just as it
// would after a success.
func usedAfterFailure(err flow.Diagnostic, use flow.Dereference) flow.Verdict {
	m := err.Method
	if err.Before(use.Call) || use.Before(err.Event) || use.IsGuarded ||
		!m.Given(err).Always(use.CallFailed) || !m.May(use, err) || !m.May(use, flow.Not(use.CallFailed)) {
		return flow.Verdict{}
	}
	return m.Reaches(err, use).AssumingIf(!use.ReachesAPI, flow.LocalCallFails).
		AssumingIf(use.IsOfStruct && !use.ThroughMethod, flow.ZeroDoesHarm).
		AssumingIf(use.ThroughMethod, flow.MethodNeedsIt)
}
