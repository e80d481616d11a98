package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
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
		Fix:  "Saves the model in the response.",
	},
	Check: func(p *Pass) {
		a, read := p.Flow, p.Flow.Read
		if read == nil || read.Succeeds() == cond.False || slices.ContainsFunc(read.Saved(), func(o runner.Outcome) bool { return refreshes(read, o) }) {
			return
		}
		var misdirected *hints.Finding
		for _, w := range read.Writes {
			if w.Data.Name != "req.State" || w.Method == "RemoveResource" {
				continue
			}
			if misdirected == nil {
				misdirected = p.Report(w.Site.FirstLine(), nil, "Read writes to the request's state, which Terraform never sees").
					Fix("Write to the response", hints.Unsafe, func() *edit.Change { return writeToResponse(w) })
			}
			misdirected.Occurs(hints.Occurrence{Span: w.Site.FirstLine()})
		}
		if misdirected != nil {
			return
		}
		i := slices.IndexFunc(read.Constructed, func(v *framework.Value) bool { return len(a.Replies(a.TaintOf(v))) > 0 })
		if i < 0 || read.SetsPrivate {
			return
		}
		f := p.Report(read.Span, nil, "Read takes values from the API but never saves them, so Terraform does not see them").
			Relate(read.Constructed[i].Site.FirstLine(), "a value is taken here")
		if j := slices.IndexFunc(read.Writes, func(w framework.Write) bool { return w.Method == "Set" }); j >= 0 {
			f.Message = "Read takes values from the API but saves only the prior ones, so Terraform does not see a change"
			f.Relate(read.Writes[j].Site.FirstLine(), "this saves the prior values")
			return
		}
		fn := functionAround(read.Span)
		if model, _ := modelReadIn(read, read.Span); model != "" {
			last := fn.file.Span(fn.body.List[len(fn.body.List)-1])
			f.Relate(last.FirstLine(), "Read ends here")
			if strings.Contains(last.Text(), model) && !strings.HasPrefix(last.Text(), "return") {
				f.Fix("Save "+model, hints.Unsafe, func() *edit.Change { return saveAtEnd(read) })
			}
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

func writeToResponse(w framework.Write) *edit.Change {
	c := new(edit.Change)
	return c.Replace(receiverOf(w.Site), functionAround(w.Site).param(c, "Response")+".State")
}

// refreshes reports whether an outcome may be anything but what Read was given.
func refreshes(read *runner.Run, o runner.Outcome) bool {
	if o.Attribute.IsRoot() {
		return o.Value == nil
	}
	return !read.Echoes(o, runner.State) && !read.Echoes(o, runner.Config)
}
