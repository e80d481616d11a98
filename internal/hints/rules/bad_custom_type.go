package rules

import (
	"fmt"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

var _ = register(Rule{
	Name:     "bad-custom-type",
	Severity: hints.Error,
	Doc: Doc{
		Summary: "A custom type turns a null or an unknown into a value, or its Equal defeats its semantic equality.",
		Error:   "Provider produced invalid plan",
		Why: `The framework passes every value of an attribute through its custom type, null and unknown ones too. One that comes out as ´""´ is
planned so, against the configuration.

After Create, Read and Update, the framework keeps the prior value where semantic equality holds, but only if ´Equal´ says that the two differ.
So an ´Equal´ that is as lenient leaves the API's spelling in the state, and the result is inconsistent. It must compare exactly.

The rule runs the methods of the provider's own strings, numbers and bools.`,
		Bad:  fmt.Sprintf(customExample, "types.StringValue(in.ValueString())"),
		Good: fmt.Sprintf(customExample, "in"),
		Fix:  "Passes a null or an unknown through as it is, or makes `Equal` compare the embedded values.",
	},
	Check: func(p *Pass) {
		flawsOf := map[schemaindex.GoType]flow.CustomFlaws{}
		for attr := range p.Type.Attributes() {
			if attr.Type == nil || attr.Type.Custom == nil || attr.Type.Kind.HasParts() || attr.Holder(hasCustomType) != nil {
				continue
			}
			flaws, known := flawsOf[attr.Type.Custom.Type]
			if !known {
				flaws = p.Flow.CustomFlaws(attr)
				flawsOf[attr.Type.Custom.Type] = flaws
			}
			checkLosses(p, attr, flaws)
			if flaws.LooseEqual.IsValid() && p.Type.Kind == schemaindex.Resource && attr.Configurable().IsTrue() {
				reportLooseEqual(p, attr, flaws)
			}
		}
	},
})

const customExample = `
"host": schema.StringAttribute{Optional: true, CustomType: hostType{}},

type hostType struct{ basetypes.StringType }

type hostValue struct{ basetypes.StringValue }

func (hostType) ValueFromString(_ context.Context, in types.String) (basetypes.StringValuable, diag.Diagnostics) {
	return hostValue{%s}, nil
}

func (t hostType) ValueFromTerraform(ctx context.Context, in tftypes.Value) (attr.Value, error) {
	base, err := t.StringType.ValueFromTerraform(ctx, in)
	if err != nil {
		return nil, err
	}
	value, _ := t.ValueFromString(ctx, base.(types.String))
	return value, nil
}`

func hasCustomType(attr *schemaindex.Attribute) bool { return attr.Field("CustomType").Span.IsValid() }

func checkLosses(p *Pass, attr *schemaindex.Attribute, flaws flow.CustomFlaws) {
	planning := p.Flow.During(flow.Planning)
	loss, what, meets := flaws.Null, "a null", flow.Unset(attr)
	isMet := func() bool {
		return loss.FromTerraform.IsValid() || loss.FromBase.IsValid() && len(attr.Modifiers.List) > 0
	}
	if !isMet() || !attr.Optional.IsTrue() || !attr.Computed.IsFalse() {
		loss, what, meets = flaws.Unknown, "an unknown", planning.Input(flow.Config, attr).IsPending()
	}
	if !isMet() {
		return
	}
	verdict, consequence := flow.Advice, "so no code can tell it from a configured one"
	if p.Type.Kind == schemaindex.Resource && attr.Configurable().IsTrue() {
		verdict, consequence = planning.Reaches(flow.Reached(attr), meets), "so the plan differs from the configuration"
	}
	culprit := loss.FromBase.Or(loss.FromTerraform)
	here := hints.Occurrence{Span: culprit, Attribute: attr.Path(), Message: fmt.Sprintf("this turns %s %q into a known value, %s", what, attr.Path(), consequence)}
	f, first := p.ReportCase(culprit, verdict, attr, here)
	f.Relate(attr.Key, "the attribute")
	if first {
		f.Offer(fixes.PassNullAndUnknown(loss.FromBase, attr.Type, p.Flow.BaseField(attr)))
	}
}

func reportLooseEqual(p *Pass, attr *schemaindex.Attribute, flaws flow.CustomFlaws) {
	ways := []flow.Verdict{flow.Advice}
	for _, m := range flow.Present(p.Flow.Create, p.Flow.Read, p.Flow.Update) {
		configured := m.Given(flow.Reached(attr), flow.Set(attr))
		for _, v := range configured.Values(attr) {
			if v.IsOwn() && v.Origin().HasReply() {
				respells := flow.APIRespells.Saying(v.Site(), "the API spells %q in another way than it was sent", attr.Path())
				if flaws.Respelled != "" {
					ways = append(ways, configured.Reaches(flow.Succeeds, v, flow.Is(attr, flaws.Respelled)).Assuming(respells))
				}
				ways = append(ways, configured.Reaches(flow.Succeeds, v).Assuming(respells))
			}
		}
	}
	here := hints.Occurrence{Span: flaws.LooseEqual, Attribute: attr.Path(),
		Message: fmt.Sprintf("Equal is as lenient as the semantic equality, so the framework does not keep the configured spelling of %q", attr.Path())}
	f, first := p.ReportCase(flaws.LooseEqual, flow.Surest(ways...), attr, here)
	f.Relate(attr.Key, "the attribute")
	if first {
		f.Offer(fixes.CompareExactly(flaws.LooseEqual, p.Flow.BaseField(attr)))
	}
}
