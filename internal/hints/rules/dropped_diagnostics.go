package rules

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
)

var _ = register(Rule{
	Name:     "dropped-diagnostics",
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "Diagnostics are discarded, overwritten, or added to a copy.",
		Why: `An error that never reaches the response lets the method go on with a zero value, and Terraform reports success. A failed
´ElementsAs´ sends an empty list; a failed ´State.Set´ shows up as missing state. A ´diag.Diagnostics´ parameter is a copy, so what is
added to it is lost.

It is a warning where the conversion can fail and lose a value: the configuration may have a null element (´["a", null]´) that a
´[]string´ cannot hold, or a field's type cannot hold its null or unknown. It is a hint where nothing is known to fail it, as when it
reads the state or saves a model that matches, and where it fails on types that do not match the schema, which another rule reports.
So it is where the result is assigned to ´_´, where the function has no diagnostics to add it to, and where the method fails with
another error anyway.

An error of the provider's own is a hint unless a configuration or a failing call raises it, since many are there just in case.

The rule leaves alone a warning, code in a dependency, and a call whose diagnostics any method delivers, tests or logs. A list
resource delivers those of the results that it streams.`,
		Bad:  fmt.Sprintf(droppedExample, "plan.Tags.ElementsAs(ctx, &tags, false)"),
		Good: fmt.Sprintf(droppedExample, "resp.Diagnostics.Append(plan.Tags.ElementsAs(ctx, &tags, false)...)"),
		Fix: `Appends them to the response, and returns if they hold an error; or to those that the function returns. Where they are added to a parameter, it makes that a pointer, in
each function on the way. Where they are added to a local variable that nothing reads, it puts the response in its place.
It is withheld where that would reject a valid configuration.`,
	},
	Check: func(p *Pass) {
		for d, fate := range p.Flow.Fates {
			if fate == flow.Noticed {
				continue
			}
			if d.Raised {
				reportDroppedError(p, d, fate)
			} else {
				reportDroppedConversion(p, d, fate)
			}
		}
	},
})

const droppedExample = `
"tags": schema.ListAttribute{Required: true, ElementType: types.StringType},

func (r *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	var tags []string
	%s
	if resp.Diagnostics.HasError() {
		return
	}
	_ = r.client.Send(ctx, tags)
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}`

// goesUnnoticed returns what is left of the verdict that a call fails, given what the code does with its diagnostics.
func goesUnnoticed(fails flow.Verdict, fate flow.Fate) flow.Verdict {
	return fails.AssumingIf(fate == flow.Discarded, flow.Unintended).AssumingIf(fate == flow.Unreportable, flow.NeedsReporting)
}

func reportDroppedError(p *Pass, d flow.Diagnostic, fate flow.Fate) {
	// An error that only a test of a reply raises is often there just in case.
	raised := p.Flow.SucceedsDespite(d.Site).Replayed()
	verdict, consequence := goesUnnoticed(raised, fate).AssumingIf(!raised.IsProven() && !raised.FollowsFailure(), flow.CheckIsNeeded), "Terraform reports success"
	if !verdict.Holds() {
		verdict, consequence = flow.Advice, "the user sees only the method's other errors"
	} else if d.Method == p.Flow.Create && !slices.ContainsFunc(d.Method.Given(d).Values(p.Type.Schema.Root), func(state flow.Value) bool { return !state.AlwaysNull() }) {
		consequence = "the user is told only that Create returned no state"
	}
	f := p.ReportIf(verdict, d.Asker().FirstLine(), nil, "this error never reaches the response, so %s", consequence).
		Relate(d.Site.FirstLine(), "it is raised here").
		Offer(fixes.AddToResponse(d)).Offer(fixes.RaiseOnResponse(d)).Offer(p.Fixes.PassByPointer(d))
	f.Aliases = append(f.Aliases, d.Site)
	for _, caller := range slices.Backward(d.Callers) {
		f.Relate(caller.FirstLine(), "it is called from here")
	}
}

func reportDroppedConversion(p *Pass, d flow.Diagnostic, fate flow.Fate) {
	consequence := "if it ever fails, nobody will be told"
	snag, fails := p.Flow.SnagOf(d.Site)
	if fails {
		consequence = "it fails unnoticed " + describeSnag(snag)
	}
	wrongType := fails && snag.Kind == flow.WrongType
	verdict := flow.Advice // it fails only on another mistake, which has its own rule
	if fails && !wrongType {
		verdict = goesUnnoticed(snag.Verdict, fate)
	}
	f := p.ReportIf(verdict, d.Site.FirstLine(), nil, "the diagnostics of %s are dropped, so %s", d.Function, consequence)
	if snag.Attribute != nil {
		f.Relate(snag.Attribute.Key, "the attribute")
	}
	// Appending the diagnostics of a call that always fails would break a method that works.
	if !wrongType && !d.ReadsAbsentState() {
		f.Offer(p.Fixes.PassByPointer(d)).Offer(p.Fixes.AppendDiagnostics(d))
	}
}

func describeSnag(snag flow.Snag) string {
	what := strconv.Quote(snag.Attribute.Path())
	if snag.Element {
		what = "an element of " + what
	}
	switch {
	case snag.Kind == flow.NullPart:
		return "when " + what + " is null"
	case snag.Kind == flow.UnknownPart:
		return "when " + what + " is unknown"
	case snag.Attribute.Path() == "":
		return "on a model that does not match the schema"
	}
	return "on the type that the code has for " + what
}
