package rules

import (
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var _ = register(Rule{
	Name:     "gone-resource",
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "Read does not remove a resource that is gone, or also reports an error or saves it again.",
		Error:   "Read's own error, in every plan from then on",
		Why: `When an object has been deleted elsewhere, Read should call ´RemoveResource´ and return, so that Terraform plans to create it again.
With an error, Terraform stops and keeps the old state. A Read that can never remove its resource gets a warning if Delete, or another
resource's Read, tells a missing object from other failures. It is a hint if none does, if Delete only resets settings, or if
the resource can only be imported.`,
		Bad:  fmt.Sprintf(goneExample, ""),
		Good: fmt.Sprintf(goneExample, "\n\t\treturn"),
		Fix: `Returns after ´RemoveResource´, where the error comes later. An error that comes just before is dropped or made a warning, unless any failure
leads there. Or it adds the removal, under the test of the error that Delete or most other resources make.
An error for a nil result becomes the removal, if another resource takes the same method's nil for a missing object.`,
	},
	Check: func(p *Pass) {
		read := p.Flow.Read
		if read == nil || p.Type.Kind != schemaindex.Resource {
			return
		}
		for _, removal := range read.Removals() {
			checkRemoval(p, removal)
			if lookup, ok := read.Lookup(); ok && read.May(removal, lookup.Failing(), flow.Succeeds) {
				p.Precedents = map[hints.Precedent]workspace.Span{siblingRemoves: removal.Site}
			}
		}
		mayRemove := slices.ContainsFunc(read.Left(), func(v flow.Value) bool { return v.Attribute.IsRoot() && v.Undetermined() })
		if !mayRemove && len(read.Removals()) == 0 && read.May(flow.Fails) {
			checkNeverRemoved(p, read)
		}
	},
})

const siblingRemoves hints.Precedent = "another resource is removed here, so the API tells when an object is gone"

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

// looksUp reports whether a call is given one of the request's values as an argument of its own.
func looksUp(call flow.Call) bool {
	return slices.ContainsFunc(call.Arguments, func(argument flow.Origin) bool { return len(argument.Inputs()) > 0 })
}

// checkNeverRemoved warns where the provider's own code shows that the API tells a missing object from other failures.
func checkNeverRemoved(p *Pass, read *flow.Method) {
	const message = "Read never removes the resource, so once it is deleted elsewhere no plan creates it again"
	lookup, found := read.Lookup()
	if found && !read.May(lookup.Failing(), flow.Succeeds) {
		lookup = lookup.PastClient()
	}
	cannotCreate := p.Flow.Create != nil && !p.Flow.Create.May(flow.Succeeds)
	if !found || read.Approximate || cannotCreate || !p.Flow.DeletesObject() || read.May(lookup.Failing(), flow.Succeeds) {
		if slices.ContainsFunc(read.Calls(), looksUp) {
			p.ReportIf(flow.Advice, read.Span, nil, message)
		}
		return
	}
	gone := read.Reaches(lookup.Failing(), flow.Fails).Assuming(flow.ObjectDrifts.Saying(lookup.Site, "the object has been deleted elsewhere"))
	forgiven := p.Flow.Delete.Forgiven()
	f := p.ReportIf(gone, read.Span, nil, message).Relate(lookup.Site.FirstLine(), "any failure of this call is an error").
		Relate(forgiven.FirstLine(), "Delete knows when this call finds nothing").Offer(p.Fixes.RemoveWhenGone(lookup, forgiven))
	if !forgiven.IsValid() {
		f.Needs = siblingRemoves
	}
}

func checkRemoval(p *Pass, removal flow.Write) {
	removed := removal.Method.Given(removal)
	states := removed.Values(p.Type.Schema.Root)
	if !removed.May(flow.Returns) || slices.ContainsFunc(states, func(state flow.Value) bool { return !state.NeverNull() }) {
		return
	}
	// Read cannot learn that the object is gone before it has asked.
	asked := slices.DeleteFunc(removal.Method.Calls(), func(call flow.Call) bool { return removal.Before(call.Event) })
	gone := removal.Method.Reaches(removal, flow.AnyOf(asked...)).Assuming(flow.ObjectDrifts.Saying(removal.Site, "the API says that the object is gone"))
	if len(states) > 0 {
		p.ReportIf(gone, removal.Site, nil, "Read removes the resource but goes on to save it again, so Terraform never learns that it is gone").
			Relate(states[0].Save.FirstLine(), "it is saved here").Offer(fixes.ReturnAfterRemoval(removal))
		return
	}
	f := p.ReportIf(gone, removal.Site, nil, "Read removes the resource but also reports an error, so the refresh fails instead of planning to create it again")
	errors := slices.DeleteFunc(removal.Method.Errors(), func(err flow.Diagnostic) bool { return !removed.May(err) })
	for _, err := range errors {
		f.Relate(err.Site.FirstLine(), "the error")
	}
	if len(errors) > 0 && removal.Before(errors[0].Event) {
		f.Offer(fixes.ReturnAfterRemoval(removal))
	} else if len(errors) == 1 {
		f.Offer(fixes.RemoveWithoutError(removal, errors[0]))
	}
}
