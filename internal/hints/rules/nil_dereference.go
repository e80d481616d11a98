package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var _ = register(Rule{
	Name:     "nil-dereference",
	Severity: hints.Error,
	Doc: Doc{
		Summary: "The provider panics on a nil pointer, a missing element or a null.",
		Error:   "Plugin did not respond",
		Why: `A panic ends the provider, and with it the work on every other resource. These are found:

- A model's pointer or slice stands for an attribute that is not configured, or that an import has left null.
- ´Length´ is called on a null or unknown collection.
- A variable is nil for some configuration, or after some call has failed.
- The result or the HTTP response of a failed call is used. A response is nil when the server cannot be reached.
- ´err.Error()´ is called where the error is nil, as under ´if err != nil || status != 200´.
- Read uses what a search or a query gives, with no test that it has found anything.
- The ID of an import or an argument is split, and a later part is used with no test of the length.
- Read takes the state's elements by the positions of the API's.
- A reply's pointer is used that stands for an argument which was not sent, or under the test of its neighbour.
- A reply's body is used with no test of the status, although the type's other methods make one.

It is a hint where a pointer in a reply merely lacks the test that the type's code makes of that field elsewhere, and where an
empty answer is less likely: outside Read, or when the call reports a missing object as an error. A test that only the client
can relate to the pointer counts as a guard, such as ´reply.HasNote()´ or a result for "found".`,
		Bad:  fmt.Sprintf(nilExample, ""),
		Good: fmt.Sprintf(nilExample, "config.Limits != nil && "),
		Fix: `Adds a test for nil to a condition or around an assignment, returns after the error or tests it first, or has ´Length´ count a null as zero.
It removes a resource that Read does not find, refuses an import ID with too few parts, allocates a Required object after an import, and
turns ´StringValue(*p)´ into ´StringPointerValue(p)´. It is refused where only the author can say what should happen instead.`,
	},
	Check: func(p *Pass) {
		for _, m := range p.Flow.Methods() {
			if m == p.Flow.Configure || m.Phase == flow.Upgrading {
				continue // configure-nil has the one, and nothing tells what the other's old state has null
			}
			reported := map[crashKey]bool{}
			for _, c := range m.Crashes() {
				if key := keyOf(c); !reported[key] {
					reported[key] = reportCrash(p, c)
				}
			}
		}
	},
})

const nilExample = `
"limits": schema.SingleNestedAttribute{Optional: true, Attributes: map[string]schema.Attribute{
	"cpu": schema.Int64Attribute{Optional: true},
}},

type thingModel struct {
	Limits *limits ´tfsdk:"limits"´
}

type limits struct {
	CPU types.Int64 ´tfsdk:"cpu"´
}

func (r *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var config thingModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &config)...)
	if %sconfig.Limits.CPU.ValueInt64() > 8 {
		resp.Diagnostics.AddWarning("Large thing", "It may take a while.")
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, config)...)
}`

// A crashKey makes one finding of all the uses of one value in one declaration.
type crashKey struct {
	decl    *workspace.Decl
	operand string
	source  workspace.Span
}

func keyOf(c flow.Crash) crashKey {
	return crashKey{c.Site.Decl(), c.Operand().Text(), c.Source.Site}
}

// reportCrash reports whether there was anything to report.
func reportCrash(p *Pass, c flow.Crash) bool {
	if c.IsOfUndecoded() || !c.IsUnderstood() { // bad-upgrader has the first
		return false
	}
	verdict, problem := explainCrash(c)
	verdict = verdict.Replayed()
	if !verdict.Holds() || c.MayBeRefused(verdict) {
		return false
	}
	at, subject := c.Operation().FirstLine(), c.Operand().FirstLine().Text()
	if call := c.Handover(); call.IsValid() {
		at, subject = call.FirstLine(), "the error that this is given"
	}
	message := fmt.Sprintf("%.60s %s, so %s panics", subject, problem, c.Method.Name)
	f, first := p.ReportCase(keyOf(c), verdict, cmp.Or(c.Input().Attribute, c.Argument), hints.Occurrence{Span: at, Via: c.Method.Name, Message: message})
	if first {
		f.Relate(c.Operation().FirstLine(), "it is used here").Relate(c.Source.Site.FirstLine(), "it comes from this call").Offer(p.Fixes.GuardCrash(c))
		if c.Evidence.IsValid() && c.Evidence.File.Local {
			f.Relate(c.Evidence.FirstLine(), "this shows that it can be nil")
		}
		if len(c.Callers) > 0 {
			f.Relate(c.Callers[len(c.Callers)-1].FirstLine(), "called from here")
		}
	}
	return true
}

// explainCrash tells how surely a crash happens, and ends a sentence about its operand.
func explainCrash(c flow.Crash) (_ flow.Verdict, problem string) {
	if in := c.Input(); in.Attribute != nil {
		return absentInput(c, in), describeAbsence(c, in)
	}
	switch c.Cause {
	case flow.KnownNil:
		return explainKnownNil(c)
	case flow.TestedNil:
		return unlessDoubtful(c.Happens()), "is always nil here"
	case flow.NilError:
		return unlessDoubtful(c.Happens()), "may be nil here"
	case flow.ShortSplit:
		return explainShortSplit(c)
	case flow.FailedResult:
		return afterFailedCall(c), "may be nil when its call fails"
	case flow.NilResult:
		return c.Happens().Assuming(flow.LookupFails).AssumingIf(c.Method.Name != "Read", flow.ReplyLacksIt), "is nil when the lookup finds nothing"
	case flow.EmptyReply:
		return c.Happens().Assuming(flow.LookupFails).AssumingIf(!c.MayFindNothing(), flow.ReplyLacksIt), "has no elements when the lookup finds nothing"
	case flow.NilField:
		return c.Happens().Assuming(flow.BranchIsTaken).AssumingIf(!c.HasWrongGuard(), flow.ReplyLacksIt), "is tested for nil elsewhere but not here, and may be nil"
	case flow.NilBody:
		return c.Happens().Assuming(flow.ServerRefuses), "is nil when the server refuses, and the status is not tested"
	case flow.UnsentField:
		return c.Happens().Assuming(flow.APIEchoes), fmt.Sprintf("is nil when %q is not configured", c.Argument.Path())
	}
	return flow.Verdict{}, ""
}

func explainKnownNil(c flow.Crash) (_ flow.Verdict, problem string) {
	switch certain := c.IsCertain(); {
	case !c.NeedsNoFailure():
		return unlessDoubtful(certain), "is nil after a failure"
	case certain.Holds() || c.Method.Name != "Read":
		return unlessDoubtful(certain), "is nil here"
	}
	return unlessDoubtful(c.WhenNothingMatches().Assuming(flow.LookupFails)), "is nil when nothing is found"
}

func explainShortSplit(c flow.Crash) (_ flow.Verdict, problem string) {
	text := "the ID of an import"
	switch {
	case c.SplitsImportID():
	case c.Argument != nil:
		text = strconv.Quote(c.Argument.Path())
	default:
		return flow.Verdict{}, ""
	}
	return c.Happens().Assuming(flow.TextIsMalformed), "has too few parts when " + text + " lacks the separator"
}

// afterFailedCall knows that a response is there for any failure that the code has recognised.
func afterFailedCall(c flow.Crash) flow.Verdict {
	if isMissingReturn(c) || !c.IsFirstResult() && !c.FollowsAnyFailure() {
		return flow.Verdict{}
	}
	leavesNil := flow.FailureLeavesNil.Saying(c.Source.Site, "the call gives nil when it fails")
	return c.Happens().Assuming(leavesNil).AssumingIf(c.NeedsLaterSuccess(), flow.CallsAreUnrelated)
}

// unlessDoubtful drops what would be a hint. A nil that only approximated code leads to is seldom real.
func unlessDoubtful(v flow.Verdict) flow.Verdict {
	v = v.Replayed()
	if max(v.Certainty, v.Latent) <= flow.Doubtful {
		return flow.Verdict{}
	}
	return v
}

// absentInput tells whether a crash on a null, unknown or empty attribute happens. A reply has what was configured, so
// one that leads there needs an import, or an object that has been changed elsewhere.
func absentInput(c flow.Crash, in flow.Input) flow.Verdict {
	m := c.Method
	_, fixed := c.FixedIndex()
	plannedByCode := in.Source == flow.Plan && m.Phase > flow.Planning && lifecycle.CodeMayFill(in.Attribute)
	switch {
	case c.Cause == flow.KnownShort && !fixed && !c.IndexFollowsReply(), !c.IsChosen():
		return flow.Verdict{}
	case in.Source == flow.Imported:
		return c.Happens()
	case c.WithAnyReply().Holds():
		return unlessDoubtful(c.WithAnyReply()).AssumingIf(plannedByCode, flow.CodeLeavesPlan)
	case m.Name == "Read" && m.Phase == flow.Reading:
		return c.Happens().Assuming(flow.ObjectDrifts).AssumingIf(!c.IndexFollowsReply(), flow.ReplyHasMore)
	}
	return flow.Verdict{}
}

func describeAbsence(c flow.Crash, in flow.Input) string {
	what := map[flow.Cause]string{flow.KnownNil: "is nil", flow.KnownShort: "has no elements", flow.NoValue: "has no length"}[c.Cause]
	crashes := c.Method.Given(c)
	switch name := in.Attribute.Path(); {
	case in.Source == flow.Imported:
		return fmt.Sprintf("%s after an import, which leaves %q null", what, name)
	case in.Attribute.IsRoot() && in.Source == flow.State:
		return what + " on create, when there is no state"
	case in.Attribute.IsRoot():
		return what + " on destroy, when there is no " + in.Source.String()
	case crashes.May(in.IsNull()) && in.Source == flow.State:
		return fmt.Sprintf("%s when the state has %q null", what, name)
	case crashes.May(in.IsNull()):
		return fmt.Sprintf("%s when %q is not configured", what, name)
	case crashes.May(in.IsUnknown()):
		return fmt.Sprintf("%s while %q is unknown", what, name)
	default:
		return fmt.Sprintf("%s when %q is empty", what, name)
	}
}

// isMissingReturn reports whether the rule missing-return has the crash.
func isMissingReturn(c flow.Crash) bool {
	return slices.ContainsFunc(c.Method.Dereferences(), func(use flow.Dereference) bool {
		return use.Site == c.Site && slices.ContainsFunc(c.Method.Errors(), func(err flow.Diagnostic) bool { return usedAfterFailure(err, use).Holds() })
	})
}
