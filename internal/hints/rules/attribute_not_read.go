package rules

import (
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

var _ = register(Rule{
	Name:     "attribute-not-read",
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "Read does not take an attribute from the API's reply, or takes it from the wrong field.",
		Why: `Nothing fails, but the state is wrong. The rule finds:

- A Computed attribute that no method assigns, so that it is always null.
- A Computed attribute that Create sets and Read leaves out of a fresh model, so that the first refresh loses it.
- An argument that is sent and can change in place, and that Read never refreshes although the reply has a field for it. Terraform then
  misses a change made elsewhere, and an import leaves the argument null.
- An argument that is read back from the field in which another argument is sent.

A secret is fine, and so is an argument that the reply's type lacks. It is a hint for a Computed attribute that no field of the reply stands for,
for the ´id´ of a data source, for a time that the provider stamps itself, for an argument that Read tests and then keeps, and for an ´omitempty´ or protobuf
field of a struct that is also the request, and carries a secret there.`,
		Bad:  fmt.Sprintf(notReadExample, ""),
		Good: fmt.Sprintf(notReadExample, "\n\tstate.Endpoint = types.StringValue(reply.Endpoint)"),
		Fix:  "Assigns the attribute from the reply's field, beside the assignment of a sibling. Keeps the prior value of one that Read drops.",
	},
	Check: func(p *Pass) {
		read := p.Flow.Read
		if read == nil || p.Flow.GaveUpOnAny() || !slices.ContainsFunc(read.Left(), func(v flow.Value) bool { return v.IsOwn() && v.IsFromAPI() }) {
			return // a Read that takes nothing is for read-not-saved
		}
		var reported []*schemaindex.Attribute
		for attr := range p.Type.Attributes() {
			switch {
			case slices.ContainsFunc(reported, attr.Within) || attr.Deprecation != (schemaindex.Text{}) || attr.Gap != nil || read.MayHaveWithinParent(attr):
			case attr.Configurable().IsFalse() && dropsValue(read, attr):
				reported = append(reported, attr)
				checkUnassigned(p, attr)
			case !attr.Configurable().IsTrue() || p.Flow.Create == nil:
			case neverRefreshes(read, attr):
				reported = append(reported, attr)
				checkUnrefreshed(p, attr)
			default:
				checkReadFromOther(p, attr)
			}
		}
	},
})

const notReadExample = `
"name":     schema.StringAttribute{Required: true},
"size":     schema.Int64Attribute{Computed: true},
"endpoint": schema.StringAttribute{Computed: true},

func (r *thing) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var name types.String
	resp.Diagnostics.Append(req.State.GetAttribute(ctx, path.Root("name"), &name)...)
	reply, err := r.client.Get(ctx, name.ValueString())
	if err != nil {
		resp.Diagnostics.AddError("Read failed", err.Error())
		return
	}
	state := thingModel{Name: name}
	state.Size = types.Int64Value(reply.Size)%s
	resp.Diagnostics.Append(resp.State.Set(ctx, &state)...)
}`

func every[T any](all []T, test func(T) bool) bool {
	return !slices.ContainsFunc(all, func(x T) bool { return !test(x) })
}

// mayBeReturned reports whether an attribute is one that an API could return.
func mayBeReturned(attr *schemaindex.Attribute) bool {
	return attr.Gap == nil && attr.Deprecation == (schemaindex.Text{}) && !attr.InLineage(func(at *schemaindex.Attribute) bool {
		return !at.Sensitive.IsFalse() || !at.WriteOnly.IsFalse() || flow.SeemsSecret(at) || flow.SeemsTimeouts(at)
	})
}

// dropsValue reports whether Read saves an attribute without ever assigning it.
func dropsValue(read *flow.Method, attr *schemaindex.Attribute) bool {
	if read == nil {
		return false
	}
	values := read.Values(attr)
	isPrior := func(v flow.Value) bool { return v.From(flow.State) && !v.Save.IsValid() }
	return slices.ContainsFunc(values, flow.Value.IsLeftOut) && every(values, func(v flow.Value) bool { return v.IsLeftOut() || isPrior(v) })
}

// neverRefreshes reports whether Read only ever leaves an attribute as it was.
func neverRefreshes(read *flow.Method, attr *schemaindex.Attribute) bool {
	return read != nil && !read.HasValue(attr, func(v flow.Value) bool { return !v.From(flow.State) }) && len(read.Values(attr)) > 0
}

func checkUnassigned(p *Pass, attr *schemaindex.Attribute) {
	read := p.Flow.Read
	values := slices.DeleteFunc(read.Values(attr), func(v flow.Value) bool { return !v.IsLeftOut() })
	isNull := read.Reaches(flow.Succeeds, flow.AnyOf(values...))
	returned, isReturned := read.ReturnedIn(attr)
	var assigned []flow.Value
	for _, m := range flow.Present(p.Flow.Create, p.Flow.Update) {
		assigned = append(assigned, slices.DeleteFunc(m.Values(attr), func(v flow.Value) bool { return !mayBeOwnValue(v) })...)
	}
	var f *hints.Finding
	switch {
	case len(assigned) > 0:
		isNull = isNull.AssumingIf(slices.ContainsFunc(assigned, func(v flow.Value) bool { return v.Origin().HasClock() }), flow.ValueIsMissed)
		f = p.ReportIf(isNull.Assuming(flow.APIFillsItIn), nameSpan(attr), attr, "Read leaves %q out, so a refresh loses the value that %s gave it", attr.Path(), assigned[0].Method.Name)
		f.Relate(assigned[0].Site(), "it is set here")
	case mayBeReturned(attr) && !flow.SeemsLock(attr) && !p.Flow.MayAssign(attr):
		isPlaceholder := p.Type.Kind == schemaindex.DataSource && attr.Path() == "id" // old test tools only wanted it declared
		isNull = isNull.AssumingIf(!isReturned || isPlaceholder, flow.APIReturnsIt)
		f = p.ReportIf(isNull.Assuming(flow.APIFillsItIn), nameSpan(attr), attr, "nothing assigns the Computed %q, so it is always null", attr.Path())
	default:
		return
	}
	f.Relate(values[0].Site(), "Read saves it as null")
	if isReturned && mayBeReturned(attr) {
		offerReturned(p, f, attr, returned)
	}
	if len(assigned) > 0 {
		f.Offer(fixes.KeepPrior(values[0]))
	}
}

func checkUnrefreshed(p *Pass, attr *schemaindex.Attribute) {
	read := p.Flow.Read
	if !mayBeReturned(attr) || !lifecycle.InPlace(attr).IsTrue() || !p.Flow.Create.Sends(attr) || read.Considers(attr, flow.State) {
		return
	}
	returned, isReturned := read.ReturnedIn(attr)
	if !isReturned {
		return
	}
	kept := read.Values(attr)
	misses := read.Reaches(flow.Succeeds, flow.HoldsValue(attr), flow.AnyOf(kept...)).Assuming(flow.ObjectDrifts, returned.Assumption()).
		AssumingIf(slices.ContainsFunc(kept, flow.Value.IsCopiedOnPurpose) || len(read.UsesOf(attr)) > 0, flow.Unintended).
		AssumingIf(isReworked(p.Flow.Create, attr) || mayOnlyBeSent(p.Flow.Create, attr, returned.Field), flow.APIReturnsIt).
		AssumingIf(attr.Type == nil || attr.Type.Kind.HasParts(), flow.APIReturnsIt) // it may add elements, or reorder them
	f := p.ReportIf(misses, nameSpan(attr), attr, "Read never refreshes %q, although the reply has %s, so Terraform does not see a change", attr.Path(), returned.Field)
	if !isReworked(p.Flow.Create, attr) {
		offerReturned(p, f, attr, returned)
	}
}

// mayOnlyBeSent reports whether a field that a reply may omit is in a struct that also carries a secret to the API. Such
// a struct has fields that no reply fills, and the other half of a credential is often one of them.
func mayOnlyBeSent(create *flow.Method, attr *schemaindex.Attribute, field flow.ClientField) bool {
	return (field.OmitEmpty || field.Protobuf) && slices.ContainsFunc(attr.Parent.Children, func(sibling *schemaindex.Attribute) bool {
		return (sibling.Sensitive.IsTrue() || flow.SeemsSecret(sibling)) &&
			slices.ContainsFunc(create.SendingsOf(sibling), func(s flow.Sending) bool { return s.Field().IsBeside(field) })
	})
}

// isReworked reports whether the API gets something that is made from an argument, and not the argument itself.
func isReworked(m *flow.Method, attr *schemaindex.Attribute) bool {
	sendings := m.SendingsOf(attr)
	return len(sendings) > 0 && every(sendings, flow.Sending.IsReworked)
}

// checkReadFromOther finds an argument that Read takes from the field in which only a sibling is sent.
func checkReadFromOther(p *Pass, attr *schemaindex.Attribute) {
	read, create := p.Flow.Read, p.Flow.Create
	for _, v := range read.Values(attr) {
		other := create.SentInsteadOf(v)
		if other == nil {
			continue
		}
		from, sent := v.ReadFrom()[0], create.SentIn(attr)[0]
		differs := read.Reaches(flow.Succeeds, v, flow.HoldsValue(attr)).Assuming(flow.APIFillsItIn.Saying(v.Site(), "the API returns in %s what it was sent there", from.Name))
		p.ReportIf(differs, v.Site(), attr, "%q is sent in %s, but read back from %s, which has %q", attr.Path(), sent.Name, from.Name, other.Path()).
			Relate(create.SendingsOf(attr)[0].Site.FirstLine(), "it is sent here").Offer(p.Fixes.ReadFromField(v, from, sent))
		return
	}
}

func offerReturned(p *Pass, f *hints.Finding, attr *schemaindex.Attribute, returned flow.Returned) {
	if len(returned.Beside) > 0 {
		f.Relate(returned.Beside[0].Site(), "this reply has %s too", returned.Field.Name).Offer(p.Fixes.AssignFromReply(attr, returned))
	}
}
