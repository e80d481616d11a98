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
		Summary: "An import fails, or does not give the state that Create gave.",
		Error:   "Cannot import non-existent remote object",
		Why: `After ´ImportState´, Terraform calls Read with a state that is null but for what the import set. A Read that needs another
attribute asks the API about ´""´. One that parses the id, or falls back to it, is fine. The rule also finds an import after which:

- Read never gets to its save, because of a test that the imported state cannot pass.
- An argument that forces replacement has no value, so that the next apply destroys the object. Those that the reply lacks are one finding.
- A Required attribute, or a Computed one that Create sets, stays null. That is a hint unless the reply has a field for it.
- An argument that every other refresh fills in stays null.
- Two arguments that conflict are both filled, so that ´-generate-config-out´ writes an invalid configuration. That is a hint unless
  they are forms of one field.
- The identity is built from an attribute that is still null.

Secrets are left alone, since the API cannot return them. A replacement is a hint if Delete only forgets the object.`,
		Bad:  fmt.Sprintf(importExample, "id"),
		Good: fmt.Sprintf(importExample, "name"),
		Fix:  "Assigns the attribute from the reply's field, always or only while it is null. If the reply lacks it, lets it force replacement only once the state has a value. Takes what Read looks the object up by from the import ID, split at `/` if that is several attributes.",
	},
	Check: func(p *Pass) {
		read := p.Flow.ReadAfterImport
		if read == nil || !read.May(flow.Returns) {
			return
		}
		if checkLookup(p, read) || checkImportSaves(p, read) {
			return
		}
		checkImportedState(p, read)
		checkImportedConflicts(p, read)
		checkImportedIdentity(p, read)
	},
})

// checkLookup finds what Read looks the object up by and ImportState does not set. It reports whether there is any.
func checkLookup(p *Pass, read *flow.Method) bool {
	var missing []*schemaindex.Attribute
	for _, needed := range lookupKeys(read, p.Flow.Import.ImportID()) {
		for _, blank := range needed.Blanks() {
			attr := blank.Attribute
			isLeftNull := blank.Source == flow.Imported && attr.Optional.IsFalse() && !attr.Block && !importMaySet(p, attr)
			if isLeftNull && !slices.Contains(missing, attr) && p.Flow.FindsObjectBy(attr) {
				missing = append(missing, attr)
			}
		}
	}
	if len(missing) == 0 || p.Flow.Import.SetsPrivate() && !read.Observed().Meets(p.Flow.Import.ImportID()) { // the ID may travel there
		return false
	}
	f := p.ReportEach(read.Reaches(flow.Returns), p.Flow.Import.Span, missing, "ImportState never sets %s, by which Read looks the object up, so an import fails")
	for _, use := range read.Uses() {
		if use.Unwraps() && slices.Contains(missing, use.Input.Attribute) {
			f.Relate(use.Site.FirstLine(), "Read needs %q here", use.Input.Attribute.Path())
		}
	}
	f.Offer(p.Fixes.ImportBy(missing))
	return true
}

func importMaySet(p *Pass, attr *schemaindex.Attribute) bool {
	return slices.ContainsFunc(p.Flow.Import.Writes(), func(w flow.Write) bool { return w.Attribute == nil || attr.Within(w.Attribute) })
}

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
