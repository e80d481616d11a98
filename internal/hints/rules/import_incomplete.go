package rules

import (
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

var _ = register(Rule{
	Name:     "import-incomplete",
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "Read looks the object up by an attribute that ImportState never sets.",
		Error:   "Cannot import non-existent remote object",
		Why: `After ´ImportState´, Terraform calls Read with a state that is null but for what the import set. A Read that needs another
attribute asks the API about ´""´. One that parses the id, or falls back to it, is fine.`,
		Bad:  fmt.Sprintf(importExample, "id"),
		Good: fmt.Sprintf(importExample, "name"),
		Fix:  "Set every attribute that Read needs, from the parts of the import ID.",
	},
	Check: func(p *Pass) {
		a, read := p.Flow, p.Flow.ReadAfterImport
		if read == nil || read.Returns == cond.False {
			return
		}
		var needed interp.Taint
		if remote := read.Remote(); len(remote) > 0 && a.Certain(remote[0].When, read.Succeeds()) {
			for _, argument := range remote[0].Direct {
				if !argument.Meets(a.Import.ImportedID()) { // otherwise it falls back to the ID
					needed = needed.Union(argument)
				}
			}
		}
		if len(read.Remote()) > 0 && !read.Observed.Meets(a.Import.ImportedID()) {
			needed = read.Observed // it never looks at the ID at all
		}
		var missing []*schemaindex.Attribute
		for _, blank := range a.Blanks(needed) {
			attr := blank.Attribute
			maySet := func(w framework.Write) bool { return w.Attribute == nil || attr.Within(w.Attribute) }
			if blank.Source == runner.Imported && attr.Optional.IsFalse() && !attr.Block && !slices.ContainsFunc(a.Import.Writes, maySet) {
				missing = append(missing, attr)
			}
		}
		if len(missing) == 0 {
			return
		}
		f := p.ReportEach(a.Import.Span, missing, "ImportState never sets %s, by which Read looks the object up, so an import fails")
		for _, use := range read.Uses {
			if in := runner.InputOf(use.Value); in != nil && use.Unwraps() && slices.Contains(missing, in.Attribute) {
				f.Relate(use.Site.FirstLine(), "Read needs %q here", in.Attribute.Path())
			}
		}
	},
})

const importExample = `
"id":   schema.StringAttribute{Computed: true},
"name": schema.StringAttribute{Required: true},

func (r *thing) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	resource.ImportStatePassthroughID(ctx, path.Root("%s"), req, resp)
}

func (r *thing) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var state thingModel
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	if _, err := r.client.Get(ctx, state.Name.ValueString()); err != nil {
		resp.State.RemoveResource(ctx)
	}
}`
