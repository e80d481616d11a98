package rules

import (
	"fmt"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
)

var _ = register(Rule{
	Name:     "identity-not-set",
	Severity: hints.Error,
	Doc: Doc{
		Summary: "A resource has an identity schema, and Create, Read or Update leaves its identity unset.",
		Error:   "Missing Resource Identity After",
		Why: `From v1.16.1 the framework refuses a response without an identity. Create starts with none. Read and Update start with the stored one,
and there is none after an import by ID, in the state of a release without identities, or with a Terraform before 1.12, which stores none.
With an older framework it is a hint.`,
		Bad:  fmt.Sprintf(identityExample, "", ""),
		Good: fmt.Sprintf(identityExample, identitySave, identitySave),
		Fix:  "Sets the identity from the attributes of the same names, if the resource has them all and none can change in place.",
	},
	Check: func(p *Pass) {
		if p.Type.Identity == nil || len(p.Type.Identity.Gaps) > 0 {
			return
		}
		planned := p.Type.Methods["ModifyPlan"].IsValid() && (p.Flow.ModifyPlan == nil || p.Flow.ModifyPlan.May(flow.Succeeds, flow.Not(flow.KeepsIdentity)))
		for _, m := range flow.Present(p.Flow.Create, p.Flow.Read, p.Flow.Update) {
			if !m.ReadsIdentity() && (!planned || m.Phase == flow.Reading) {
				checkIdentity(p, m)
			}
		}
	},
})

const identitySave = `
	resp.Diagnostics.Append(resp.Identity.SetAttribute(ctx, path.Root("name"), data.Name)...)`

const identityExample = `
"name": schema.StringAttribute{Required: true, PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()}},

func (r *thing) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema.Attributes = map[string]identityschema.Attribute{"name": identityschema.StringAttribute{RequiredForImport: true}}
}

func (r *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var data thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &data)...)
	resp.Diagnostics.Append(resp.State.Set(ctx, &data)...)%s
}

func (r *thing) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var data thingModel
	resp.Diagnostics.Append(req.State.Get(ctx, &data)...)%s
}`

func checkIdentity(p *Pass, m *flow.Method) {
	saves := m.Given(flow.Succeeds, flow.Not(flow.SavesNothing))
	verdict, how := saves.Forces(flow.KeepsIdentity), "never sets"
	if !verdict.IsProven() {
		return
	}
	never := saves.Always(flow.KeepsIdentity)
	if !never {
		how = "can return without setting"
	}
	consequence := "so the apply fails"
	if m.Phase != flow.Creating {
		verdict, consequence = verdict.Assuming(flow.NoIdentityIsStored), "so it fails where none is stored"
	}
	if !lifecycle.DemandsIdentity(p.View.FrameworkVersion()) {
		verdict, consequence = flow.Advice, "which is an error from "+lifecycle.DemandsIdentitySince+" of the framework"
	}
	f := p.ReportIf(verdict, m.Span, nil, "%s %s the identity, %s", m.Name, how, consequence).Relate(p.Type.Methods["IdentitySchema"], "the identity's schema")
	if never {
		f.Offer(p.Fixes.SetIdentity(m))
	}
}
