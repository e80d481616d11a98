package rules

import (
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

var _ = register(Rule{
	Name:     "attribute-not-sent",
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "Setting, changing or removing an argument does not reach the API.",
		Why: `Terraform plans the value and the provider reports success, while the remote object stays as it was. The state then says one
thing and the API another, or the apply fails as inconsistent. The rule finds an argument that:

- Create sends, that can change in place, and that Update never looks at. Or the reverse.
- Is used only after a reply has overwritten it, or from a model that no ´Get´ has filled.
- Cannot be cleared or turned off, because a guard or ´omitempty´ leaves it out of Update's request. That takes a sign that the API keeps
  what is left out: Update sends another field only when it has changed, or skips the call.

It is a hint if no method looks at the argument, or if it may be an option of one call: the reply lacks it, Read does not need
it, and it is neither an identifier nor a secret. So it is if only a removal reaches Update, as under
´RequiresReplaceIfConfigured´. The version argument of a write-only secret need not be sent, nor an ´etag´ in Create.`,
		Bad:  fmt.Sprintf(notSentExample, ""),
		Good: fmt.Sprintf(notSentExample, ", plan.Zone.ValueString()"),
		Fix:  "Sends what Update ignores, if Update has a request of its own with that field. Else adds `RequiresReplace`, unless the argument is a secret or a description, an import leaves it null, or other schemas share the declaration. Sends what Create ignores as Update does, if its request has the field.",
	},
	Check: func(p *Pass) {
		create, update := p.Flow.Create, p.Flow.Update
		if create == nil || p.Flow.GaveUpOnAny() {
			return
		}
		misread := checkMisread(p, create)
		if update == nil || !update.May(flow.Succeeds) {
			return
		}
		misread = append(misread, checkMisread(p, update)...)
		checkNotCreated(p, misread)
		checkNotUpdated(p, slices.Concat(misread, unsaved(p)))
		for attr := range p.Type.Attributes() {
			checkNotCleared(p, attr)
			checkFalseOmitted(p, attr)
		}
	},
})

// checkNotUpdated finds the arguments that change in place and that Update ignores, other than some that are reported.
func checkNotUpdated(p *Pass, reported []*schemaindex.Attribute) {
	update, sent := p.Flow.Update, p.Flow.Create.Sent().Inputs()
	var neglected []*schemaindex.Attribute
	for attr := range p.Type.Attributes() {
		if !needsSending(attr) || update.Considers(attr, flow.Plan, flow.Config) || p.Flow.ChecksAtPlan(attr) || slices.ContainsFunc(reported, attr.Within) {
			continue
		}
		if slices.ContainsFunc(sent, func(in flow.Input) bool { return in.Attribute == attr }) && !attr.HasOneValue() {
			neglected = append(neglected, attr)
		} else if len(sent) > 0 && !p.Flow.AnyConsiders(attr) {
			p.ReportIf(flow.Advice, nameSpan(attr), attr, "no method looks at %q, so setting it does nothing", attr.Path())
		}
	}
	reportNeglected(p, neglected)
}

const notSentExample = `
"name": schema.StringAttribute{Required: true},
"zone": schema.StringAttribute{Required: true},

func (r *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	_ = r.client.Send(ctx, plan.Name.ValueString(), plan.Zone.ValueString())
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}

func (r *thing) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var plan thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	_ = r.client.Send(ctx, plan.Name.ValueString()%s)
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}`

// needsSending reports whether an attribute is an argument of the provider's own, still in use, that changes in place.
func needsSending(attr *schemaindex.Attribute) bool {
	return attr.Path() != "id" && attr.Nesting == schemaindex.NotNested && lifecycle.InPlace(attr).IsTrue() && !lifecycle.CodeMayPlan(attr) &&
		attr.Deprecation == (schemaindex.Text{}) && attr.Literal.File.Local && !flow.SeemsSecretVersion(attr)
}

// mayBeStored reports whether an argument seems to be a property of the object, and not an option of the call that
// creates it. The API never returns such an option, and no later call needs it.
func mayBeStored(p *Pass, attr *schemaindex.Attribute) bool {
	read := p.Flow.Read
	switch {
	case read == nil || attr.Type == nil || len(read.Calls()) == 0:
		return true
	case slices.ContainsFunc(read.Values(attr), func(v flow.Value) bool { return v.Undetermined() || v.IsOwn() && !v.IsConstant() }):
		return true
	case attr.Type.Kind == schemaindex.Bool:
		return false
	case flow.SeemsIdentifier(attr) || flow.SeemsSecret(attr) || attr.Sensitive.IsTrue() || read.Considers(attr, flow.State):
		return true
	}
	_, isReturned := read.ReturnedIn(attr)
	return isReturned
}

// reportNeglected takes the children of one object as one omission.
func reportNeglected(p *Pass, neglected []*schemaindex.Attribute) {
	for len(neglected) > 0 {
		lineage, n := slices.Collect(neglected[0].Lineage()), 1
		for n < len(neglected) && neglected[n].Within(lineage[len(lineage)-1]) {
			n++
		}
		attrs := neglected[:n]
		changed := p.Flow.Update.Reaches(flow.Reached(attrs[0]), flow.Changed(attrs[0]), flow.Succeeds).
			AssumingIf(!slices.ContainsFunc(attrs, func(attr *schemaindex.Attribute) bool { return mayBeStored(p, attr) }), flow.APIStoresIt)
		onlyRemoved := every(attrs, func(attr *schemaindex.Attribute) bool { return lifecycle.ForcesReplacement(attr).IsTrue() })
		format := describeChange(attrs, "Create sends %s but Update never does, so a change does not reach the API",
			"removing %s does not force replacement, and Update does not tell the API")
		f := p.ReportEach(changed.AssumingIf(onlyRemoved, flow.Unintended), nameSpan(attrs[0]), attrs, format).Relate(p.Flow.Update.Span, "Update")
		if !onlyRemoved {
			f.Offer(p.Fixes.SendOrReplace(attrs))
		}
		for _, attr := range attrs {
			f.Relate(attr.Key, "%q is not sent either", attr.Path())
		}
		neglected = neglected[n:]
	}
}
