package rules

import (
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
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
		read := p.Flow.ReadAfterImport
		if read == nil || !read.May(flow.Returns) {
			return
		}
		var missing []*schemaindex.Attribute
		for _, needed := range lookupKeys(read, p.Flow.Import.ImportID()) {
			for _, blank := range needed.Blanks() {
				attr := blank.Attribute
				maySet := func(w flow.Write) bool { return w.Attribute == nil || attr.Within(w.Attribute) }
				if blank.Source == flow.Imported && attr.Optional.IsFalse() && !attr.Block &&
					!slices.ContainsFunc(p.Flow.Import.Writes(), maySet) && !slices.Contains(missing, attr) {
					missing = append(missing, attr)
				}
			}
		}
		if len(missing) == 0 {
			return
		}
		f := p.ReportEach(read.Reaches(flow.Returns), p.Flow.Import.Span, missing, "ImportState never sets %s, by which Read looks the object up, so an import fails")
		for _, use := range read.Uses() {
			if use.Unwraps() && slices.Contains(missing, use.Input.Attribute) {
				f.Relate(use.Site.FirstLine(), "Read needs %q here", use.Input.Attribute.Path())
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

// lookupKeys returns what Read finds the object by, where it cannot fall back to the import's ID.
func lookupKeys(read *flow.Method, id flow.Origin) []flow.Origin {
	switch calls := read.Calls(); {
	case len(calls) == 0:
		return nil
	case !read.Observed().Meets(id):
		return []flow.Origin{read.Observed()} // it never looks at the ID at all
	case read.Given(flow.Succeeds).Shows(calls[0]).IsProven():
		return slices.DeleteFunc(calls[0].Arguments, id.Meets)
	}
	return nil
}
