package rules

import (
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var _ = register(Rule{
	Name:     "read-not-saved",
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "Read refreshes a model from the API, but never saves it.",
		Why: `Read starts with the prior state in its response, so nothing fails: Terraform just never sees a change made elsewhere, and an
import stays empty. Writing to ´req.State´ has the same effect. A Read that only checks that the object exists is fine.`,
		Bad:  fmt.Sprintf(readExample, ""),
		Good: fmt.Sprintf(readExample, "\n\tresp.Diagnostics.Append(resp.State.Set(ctx, &state)...)"),
		Fix:  "Saves the model in the response, unless an import could then get another object because Read ignores its ID.",
	},
	Check: func(p *Pass) {
		read := p.Flow.Read
		if read == nil || !read.May(flow.Succeeds) || slices.ContainsFunc(read.Left(), refreshes) {
			return
		}
		misdirected := slices.DeleteFunc(read.Writes(), func(w flow.Write) bool { return w.Target != "req.State" || w.Function == "RemoveResource" })
		for _, w := range misdirected {
			here := hints.Occurrence{Span: w.Site.FirstLine(), Message: "Read writes to the request's state, which Terraform never sees"}
			if f, first := p.ReportCase(read, missesDrift(read), nil, here); first {
				f.Offer(fixes.WriteToResponse(w))
			}
		}
		if taken := read.FirstFromReply(); len(misdirected) == 0 && taken.IsValid() && !read.SetsPrivate() {
			reportUnsavedRead(p, read, taken.FirstLine())
		}
	},
})

const readExample = `
"name": schema.StringAttribute{Required: true},

func (r *thing) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var state thingModel
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	reply, err := r.client.Get(ctx, state.Name.ValueString())
	if err != nil {
		resp.Diagnostics.AddError("Read failed", err.Error())
		return
	}
	state.Name = types.StringValue(reply.Name)%s
}`

func missesDrift(read *flow.Method) flow.Verdict {
	return read.Reaches(flow.Succeeds).Assuming(flow.ObjectDrifts)
}

// refreshes reports whether a value may be anything but what Read was given.
func refreshes(v flow.Value) bool {
	if v.Attribute.IsRoot() {
		return v.Undetermined()
	}
	return !v.Echoes(flow.State) && !v.Echoes(flow.Config)
}

func reportUnsavedRead(p *Pass, read *flow.Method, taken workspace.Span) {
	for _, w := range read.Writes() {
		if w.Function == "Set" {
			p.ReportIf(missesDrift(read), read.Span, nil, "Read takes values from the API but saves only the prior ones, so Terraform does not see a change").
				Relate(taken, "a value is taken here").Relate(w.Site.FirstLine(), "this saves the prior values")
			return
		}
	}
	p.ReportIf(missesDrift(read), read.Span, nil, "Read takes values from the API but never saves them, so Terraform does not see them").
		Relate(taken, "a value is taken here").Relate(read.LastStatement().FirstLine(), "Read ends here").Offer(p.Fixes.SaveRefreshed())
}
