package rules

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var _ = register(Rule{
	Name:     "missing-return",
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "After reporting that a call failed, the code goes on to use its result.",
		Error:   "Plugin did not respond",
		Why: `´AddError´ does not stop the method. The result of the failed call is usually nil, so the provider panics and the user never
sees the error. Gathering errors before one test of ´HasError´ is fine. It is a hint for a call that takes no context, and so may never fail.`,
		Bad:  fmt.Sprintf(returnExample, ""),
		Good: fmt.Sprintf(returnExample, "\n\t\treturn"),
		Fix:  "Returns at the end of the branch that reports the error. After a helper that may report it, returns if there is one.",
	},
	Check: func(p *Pass) {
		for r := range p.reachable {
			for _, d := range r.Diags {
				if i := slices.IndexFunc(r.Touches, func(t runner.Touch) bool { return d.Error && d.Raised && usedAfterFailure(p.Flow, d, t) }); i >= 0 {
					site := d.SiteIn(r.Touches[i].Result.Call.Site)
					f := p.Report(site.FirstLine(), nil, "%s goes on after this error, and uses the result of the call that failed", r.Method).
						Occurs(hints.Occurrence{Via: r.Method}).Relate(r.Touches[i].Site.FirstLine(), "the result is used here").
						Fix("Return after the error", hints.Unsafe, func() *edit.Change { return returnAfterError(d, site, r.Touches[i].Site) })
					if r.Approximate || !slices.ContainsFunc(r.Touches[i].Result.Call.Args, interp.IsContext) {
						f.AtMost(hints.Hint) // a call that does not reach the API may never fail
					}
				}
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

// usedAfterFailure reports whether an error says that a call failed, and a touch then uses its first result
// just as it would after a success.
func usedAfterFailure(a *runner.Analysis, d *framework.Diag, t runner.Touch) bool {
	call := t.Result.Call
	err, _ := call.Results[len(call.Results)-1].(*interp.Undetermined)
	if d.Time < call.Time || t.Time < d.Time || call.Results[0] != interp.Value(t.Result) || err == nil || !err.Error {
		return false
	}
	if member := t.Site.Text(); strings.HasSuffix(member, "Ok") || strings.HasPrefix(member, "Has") {
		return false // generated getters accept a nil receiver
	}
	failed, tested := err.Failed()
	if !tested || !a.Implies(d.When, failed) || !a.Possible(t.When, d.When) || !a.Possible(t.When, failed.Not()) {
		return false
	}
	present, tested := t.Result.Failed()
	return !tested || !a.Implies(t.When, present)
}

// returnAfterError keeps a function from going on to a use, once it has raised an error at a site or below it.
func returnAfterError(d *framework.Diag, site, use workspace.Span) *edit.Change {
	c, fn, rest := new(edit.Change), functionAround(site), edit.StatementsFrom(site)
	switch {
	case len(rest) == 0:
		return c.Abandon()
	case sameDecl(site, use) && !fn.file.Span(fn.body).Contains(use):
		return c.Refuse("a return there would leave only the closure")
	case !alwaysRaises(d, site):
		return c.InsertAfter(site, fn.returnOnError(c)) // the helper decides whether there is an error
	}
	// What the branch does after the error, such as cleaning up, must still be done.
	last := rest[len(rest)-1]
	if slices.ContainsFunc(rest, func(s ast.Stmt) bool { return jumps(s) || fn.file.Span(s).Contains(use) }) {
		last = rest[0]
	}
	return c.InsertAfter(fn.file.Span(last), fn.bareReturn(c))
}

// alwaysRaises reports whether every helper between a call and the error goes straight to it.
func alwaysRaises(d *framework.Diag, call workspace.Span) bool {
	chain := append(slices.Clone(d.Callers), d.Site)
	for _, step := range chain[slices.Index(chain, call)+1:] {
		fn, statement := functionAround(step), edit.StatementAt(step)
		if fn.body == nil {
			return false
		}
		i := slices.IndexFunc(fn.body.List, func(s ast.Stmt) bool { return fn.file.Span(s) == statement })
		if i < 0 || slices.ContainsFunc(fn.body.List[:i], jumps) {
			return false
		}
	}
	return true
}
