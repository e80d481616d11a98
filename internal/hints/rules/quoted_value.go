package rules

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var _ = register(Rule{
	Name:     "quoted-value",
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "The String method of a framework string goes to the API or into the state, quotes and all.",
		Why:     "´String´ is for logs: it gives ´\"web\"´ with its quotes, or ´<null>´. ´ValueString´ gives the text itself.",
		Bad:     fmt.Sprintf(quotedExample, "String"),
		Good:    fmt.Sprintf(quotedExample, "ValueString"),
		Fix:     "Calls `ValueString`.",
	},
	Check: func(p *Pass) {
		for r := range p.reachable {
			for _, use := range r.Uses {
				if use.Method == "String" && use.Value.Kind == schemaindex.String {
					checkQuoted(p, r, use)
				}
			}
		}
	},
})

const quotedExample = `
"name": schema.StringAttribute{Required: true},

func (r *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	if _, err := r.client.Create(ctx, plan.Name.%s()); err != nil {
		resp.Diagnostics.AddError("Create failed", err.Error())
		return
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}`

// unquoting matches the functions with which code may take the quotes off again, or hash them. uuid.Parse ignores them.
var unquoting = regexp.MustCompile(`^(Trim|Replace|Unquote|Unmarshal|Parse$|MustParse$|Write$)`)

func checkQuoted(p *Pass, r *runner.Run, use framework.Use) {
	var sink workspace.Span
	goes := "is sent to the API"
	for _, x := range r.Externals {
		if x.Takes.Meets(use.Result) && (unquoting.MatchString(x.Name) || strings.HasPrefix(x.Pkg, "crypto/")) {
			return
		}
		if x.Takes.Meets(use.Result) && x.Remote {
			sink = sink.Or(x.Site)
		}
	}
	for _, o := range r.Saved() {
		if !sink.IsValid() && o.Taint.Meets(use.Result) {
			sink, goes = o.Site(), fmt.Sprintf("is saved in %q", o.Attribute.Path())
		}
	}
	if !sink.IsValid() || !use.Site.Contains(use.Name) {
		return
	}
	var attr *schemaindex.Attribute
	if in := runner.InputOf(use.Value); in != nil {
		attr = in.Attribute
	}
	p.Report(use.Site.FirstLine(), attr, "String() puts quotes around the text, and the result %s", goes).Occurs(hints.Occurrence{Via: r.Method}).
		Relate(sink.FirstLine(), "it arrives here").Fix("Use ValueString", hints.Unsafe, func() *edit.Change { return useValueString(use) })
}

func useValueString(use framework.Use) *edit.Change {
	c := new(edit.Change)
	if mayBeInterface(receiverOf(use.Site)) {
		return c.Refuse("an attr.Value has no ValueString, so assert its type first")
	}
	return c.Replace(use.Name, "ValueString")
}
