package rules

import (
	"fmt"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
)

var _ = register(Rule{
	Name:     "bad-private-state",
	Severity: hints.Error,
	Doc: Doc{
		Summary: "A value of the private state is not JSON, or its key is reserved.",
		Error:   "JSON Invalid",
		Why: `´SetKey´ takes bytes, but refuses any that are not JSON, so a string needs its quotes. Keys that begin with a dot belong to the framework.
Storing a string of the API's as it is gets a hint, since that may be JSON already, as a quoted ETag is.`,
		Bad:  fmt.Sprintf(privateExample, `"pending"`),
		Good: fmt.Sprintf(privateExample, "´\"pending\"´"),
		Fix:  "Quotes a constant that nothing reads back yet, or takes the dot off the key. Otherwise use `json.Marshal`, and `json.Unmarshal` where it is read.",
	},
	Check: func(p *Pass) {
		for _, m := range p.Flow.Methods() {
			for _, use := range m.PrivateUses() {
				checkPrivateUse(p, use)
			}
		}
	},
})

const privateExample = `
"name": schema.StringAttribute{Required: true},

func (r *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	resp.State.Raw = req.Plan.Raw
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, "phase", []byte(%s))...)
}`

func checkPrivateUse(p *Pass, use flow.PrivateUse) {
	fails := func(c flow.Circumstance) flow.Verdict { return p.Flow.Failing(use.Method.Reaches(c), use.Site) }
	p.ReportIf(fails(use.IsReserved()), use.KeyArg, nil, "a key that begins with a dot is reserved for the framework, so %s fails", use.Function).
		Offer(fixes.UnreserveKey(use))
	switch attr := use.Argument(); {
	case attr != nil && (attr.Type.Custom != nil || len(attr.Validators.List) > 0 || p.Flow.ParsesAsJSON(attr)): // it may have to be JSON
	case attr != nil:
		p.ReportIf(fails(flow.AllOf(flow.HoldsValue(attr), use.IsMalformed())).Assuming(flow.TextIsPlain), use.ValueArg, attr,
			"%q is stored as it is, so SetKey fails unless it is JSON", attr.Path())
	case use.StoresReply():
		p.ReportIf(flow.Advice, use.ValueArg, nil, "a string of the API's is stored as it is, so SetKey fails unless it is JSON")
	default:
		p.ReportIf(fails(use.IsMalformed()), use.ValueArg, nil, "this value is not JSON, so SetKey fails").Offer(p.Fixes.QuotePrivate(use))
	}
}
