package rules

import (
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

var _ = register(Rule{
	Name:     "gone-resource",
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "Read removes a resource that is gone, but also reports an error or saves it again.",
		Error:   "Read's own error, in every plan from then on",
		Why: `When an object has been deleted elsewhere, Read should call ´RemoveResource´ and return, so that Terraform plans to create it again.
With an error, Terraform stops and keeps the old state. A Read that looks its object up by an id and can never remove it is a hint.`,
		Bad:  fmt.Sprintf(goneExample, ""),
		Good: fmt.Sprintf(goneExample, "\n\t\treturn"),
		Fix:  "Returns after `RemoveResource`, where the error comes later.",
	},
	Check: func(p *Pass) {
		a, read := p.Flow, p.Flow.Read
		if read == nil || p.Type.Kind != schemaindex.Resource {
			return
		}
		mayRemove := slices.ContainsFunc(read.Saved(), func(o runner.Outcome) bool { return o.Attribute.IsRoot() && o.Value == nil })
		for _, w := range read.Writes {
			if w.Method != "RemoveResource" || w.Data.Name != "resp.State" {
				continue
			}
			stays := func(o runner.Outcome) bool { return o.Value == nil || o.Value.Null() != cond.False }
			if mayRemove = true; !a.Possible(w.When, read.Returns) || slices.ContainsFunc(read.Of(p.Type.Schema.Root, w.When), stays) {
				continue
			}
			if saved := read.Of(p.Type.Schema.Root, w.When); len(saved) > 0 {
				p.Report(w.Site, nil, "Read removes the resource but goes on to save it again, so Terraform never learns that it is gone").
					Relate(saved[0].Save.FirstLine(), "it is saved here").Fix("Return after removing it", hints.Unsafe, func() *edit.Change { return returnAfter(read, w) })
				continue
			}
			f := p.Report(w.Site, nil, "Read removes the resource but also reports an error, so the refresh fails instead of planning to create it again")
			for _, d := range read.Diags {
				if !d.Error || !d.Raised || !a.Possible(d.When, w.When) {
					continue
				}
				if d.Time > w.Time && len(f.Related) == 0 {
					f.Fix("Return after removing it", hints.Unsafe, func() *edit.Change { return returnAfter(read, w) })
				}
				f.Relate(d.Site.FirstLine(), "the error")
			}
		}
		byID := func(x *interp.External) bool { return len(a.Inputs(x.Arguments())) > 0 }
		if !mayRemove && slices.ContainsFunc(read.Remote(), byID) && a.Possible(read.Fails) {
			p.Report(read.Span, nil, "Read never removes the resource, so once it is deleted elsewhere every plan fails").AtMost(hints.Hint)
		}
	},
})

const goneExample = `
"name": schema.StringAttribute{Required: true},

func (r *thing) Read(ctx context.Context, _ resource.ReadRequest, resp *resource.ReadResponse) {
	_, err := r.client.Get(ctx, "one")
	if errors.Is(err, os.ErrNotExist) {
		resp.State.RemoveResource(ctx)%s
	}
	if err != nil {
		resp.Diagnostics.AddError("Read failed", err.Error())
	}
}`

func returnAfter(read *runner.Run, removal framework.Write) *edit.Change {
	c, fn := new(edit.Change), functionAround(removal.Site)
	if fn.body == nil || !sameDecl(removal.Site, read.Span) || fn.body.Pos() != functionAround(read.Span).body.Pos() {
		return c.Refuse("a return there would not leave Read")
	}
	return c.InsertAfter(removal.Site, fn.bareReturn(c))
}
