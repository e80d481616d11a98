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
	Name:     "bad-upgrader",
	Severity: hints.Error,
	Doc: Doc{
		Summary: "An upgrader or a mover reads a state that was not decoded, saves nothing, or drops what the object is found by.",
		Error:   "Missing Upgraded Resource",
		Why: `The framework decodes the stored state only for an upgrader that has a ´PriorSchema´, or a mover that has a ´SourceSchema´. Without
one the request's state is nil and reading it panics, so use ´RawState´. The response starts empty, and nothing is carried over:
an upgrader must save the whole state, or set ´DynamicValue´. A mover that saves nothing passes the move to the next.`,
		Bad:  fmt.Sprintf(upgraderExample, ""),
		Good: fmt.Sprintf(upgraderExample, "\n\t\t\tresp.Diagnostics.Append(resp.State.Set(ctx, &old)...)"),
		Fix:  "Writes the schema from the model that is read, if that has only strings, numbers and bools. Saves to the response, or copies the dropped attribute.",
	},
	Check: func(p *Pass) {
		for _, m := range p.Flow.Methods(flow.Upgrading) {
			adopter, names := m.Adopter(), m.Adopter().Kind.Names()
			if reads := m.UndecodedReads(); len(reads) > 0 {
				p.ReportIf(m.Reaches(reads[0]), reads[0].Site, nil, "%s has no %s, so the request's %s is nil and this panics", adopter, names.Schema, names.Request).
					Relate(adopter.Key, "it is listed here").Offer(fixes.AddPriorSchema(adopter, reads[0]))
				continue
			}
			if adopter.Kind != schemaindex.StateMover {
				checkUpgraderSaves(p, m)
			}
			if adopter.Kind != schemaindex.IdentityUpgrader && adopter.Schema != nil && p.Flow.Read != nil {
				checkDroppedKeys(p, m)
			}
		}
	},
})

const upgraderExample = `
func (r *thing) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{Version: 1, Attributes: map[string]schema.Attribute{"name": schema.StringAttribute{Required: true}}}
}

func (r *thing) UpgradeState(context.Context) map[int64]resource.StateUpgrader {
	return map[int64]resource.StateUpgrader{0: {
		PriorSchema: &schema.Schema{Attributes: map[string]schema.Attribute{"name": schema.StringAttribute{Required: true}}},
		StateUpgrader: func(ctx context.Context, req resource.UpgradeStateRequest, resp *resource.UpgradeStateResponse) {
			var old struct {
				Name string ´tfsdk:"name"´
			}
			resp.Diagnostics.Append(req.State.Get(ctx, &old)...)
			old.Name = strings.ToLower(old.Name)%s
		},
	}}
}`

func checkUpgraderSaves(p *Pass, m *flow.Method) {
	adopter := m.Adopter()
	verdict, how := m.Forces(flow.Succeeds, flow.SavesNothing), "can return without saving"
	if m.Given(flow.Succeeds).Always(flow.SavesNothing) {
		verdict, how = m.Given(flow.NoCallFails).Reaches(flow.Succeeds, flow.SavesNothing), "saves nothing"
	}
	if !verdict.SurerThan(flow.Advice) {
		return
	}
	f := p.ReportIf(verdict, adopter.Key, nil, "%s %s, so the plan fails", adopter, how)
	for _, w := range m.Writes() {
		if w.Target == "req.State" && w.Function == "Set" {
			f.Relate(w.Site.FirstLine(), "this writes to the request").Offer(fixes.WriteToResponse(w))
		}
	}
}

// checkDroppedKeys reports the attributes that every older state has, that an adopter leaves null, and that the object is found by.
func checkDroppedKeys(p *Pass, m *flow.Method) {
	isAlwaysStored := func(attr *schemaindex.Attribute) bool { return attr.Required.IsTrue() || attr.Computed.IsTrue() }
	isKept := func(v flow.Value) bool { return !v.AlwaysNull() }
	for _, old := range m.Adopter().Schema.Root.Children {
		attr := p.Type.Schema.Root.Child(old.Name)
		if attr == nil || !isAlwaysStored(old) || !isAlwaysStored(attr) || attr.Type == nil || attr.Type.Kind.HasParts() {
			continue
		}
		values := m.Values(attr)
		if len(values) == 0 || slices.ContainsFunc(values, isKept) {
			continue
		}
		if use := lookupBy(p, attr); use.IsValid() {
			p.ReportIf(m.Reaches(flow.Succeeds, values[0]).Assuming(flow.LookupNeedsIt), values[0].Site(), attr, "%s drops %q, by which the object is found", m.Adopter(), attr.Path()).
				Relate(use.FirstLine(), "it is needed here").Offer(fixes.CarryOver(m, old, attr))
		}
	}
}

// lookupBy returns the first call of Read, if that sends an attribute without a test. For an identifier that Read does not
// restore, it returns the attribute itself. Else it returns the zero Span.
func lookupBy(p *Pass, attr *schemaindex.Attribute) workspace.Span {
	read := p.Flow.Read
	calls := read.Calls()
	isRestored := func(v flow.Value) bool { return !v.From(flow.State) }
	switch {
	case slices.ContainsFunc(read.UsesOf(attr), flow.Use.SeesNull):
	case len(calls) > 0 && calls[0].Takes.Has(attr, flow.State) && !read.Given(calls[0]).DependsOn(attr):
		return calls[0].Site
	case flow.SeemsIdentifier(attr) && !slices.ContainsFunc(read.Values(attr), isRestored):
		return nameSpan(attr)
	}
	return workspace.Span{}
}
