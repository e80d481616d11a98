package rules

import (
	"cmp"
	"fmt"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var _ = register(Rule{
	Name:     "untyped-collection",
	Severity: hints.Error,
	Doc: Doc{
		Summary: "A zero List, Set, Map or Object is saved, or used as a Default.",
		Error:   "Value Conversion Error",
		Why: `The zero value of these types has no element or attribute types, so it matches no attribute. It is what a field holds when a
fresh model leaves it out. The same goes for a custom value that embeds one, such as ´timeouts.Value´. A zero String, Bool or number is a valid null.
It is a hint when the field is set under a condition that may always hold, and a warning when a resource's Read sets it only for an element that it looks for.`,
		Bad:  fmt.Sprintf(untypedExample, ""),
		Good: fmt.Sprintf(untypedExample, ", Tags: types.ListNull(types.StringType)"),
		Fix:  "Copies an optional argument from the model that the method has read, or gives the field a null of the attribute's type.",
	},
	Check: func(p *Pass) {
		for _, m := range p.Flow.Methods() {
			for _, u := range m.Untyped() {
				reportUntyped(p, u)
			}
		}
		for attr := range p.Type.Attributes() {
			if lifecycle.DefaultLacksTypes(attr) {
				p.Report(attr.Default.Args[0].Span, attr, "the Default of %q is a zero value without element types, so the provider will not load", attr.Path()).
					Offer(fixes.NullForZeroDefault(attr))
			}
		}
	},
})

const untypedExample = `
"name": schema.StringAttribute{Computed: true},
"tags": schema.ListAttribute{Computed: true, ElementType: types.StringType},

func (r *thing) Create(ctx context.Context, _ resource.CreateRequest, resp *resource.CreateResponse) {
	state := thingModel{Name: types.StringValue("one")%s}
	resp.Diagnostics.Append(resp.State.Set(ctx, &state)...)
}`

// convertsZero tells whether a conversion meets the zero value in a method that does not fail. A helper that fails
// returns a zero value beside its error.
func convertsZero(u flow.Untyped) flow.Verdict {
	m := u.Method
	if !m.May(u, flow.Not(flow.Fails)) || !u.Zeroed.IsValid() || !u.Zeroed.File.Local {
		return flow.Verdict{}
	}
	verdict := m.Given(flow.Succeeds).Reaches(u)
	if m.Given(flow.Succeeds).Forces(u).IsProven() || u.IsSpelledOut() { // it is wrong whenever that line runs
		return verdict
	}
	if m.Phase == flow.Reading && u.Attribute != nil && u.Attribute.Parent.IsRoot() && u.FollowsFailedSearch() {
		return verdict.Assuming(flow.ListLacksIt)
	}
	wheneverConverted := m.Given(u.IsConverted, flow.Succeeds).Forces(u).IsProven()
	return verdict.AssumingIf(!wheneverConverted || u.MayBeFilledIn(), flow.NoCaseAssignsIt)
}

func reportUntyped(p *Pass, u flow.Untyped) {
	what, attr := "this", u.Attribute
	if u.Field != nil {
		what, attr = u.Field.Name, cmp.Or(attr, attributeOfField(p.Type, u.Field.NameSpan))
	}
	goType := "types." + string(u.Kind)
	if attr != nil && attr.Type != nil && attr.Type.Custom != nil && attr.Type.Custom.Value.Name != "" {
		goType = attr.Type.ValueTypeName()
	}
	f := p.ReportIf(convertsZero(u), u.Zeroed.FirstLine(), attr, "%s is a zero %s, which has no element types, so converting it fails", what, goType).
		Occurs(hints.Occurrence{Via: u.Method.Name}).Relate(u.Site.FirstLine(), "%s converts it here", u.Method.Name)
	if attr != nil {
		f.Relate(attr.Key, "the attribute").Offer(fixes.KeepGiven(u, attr)).Offer(p.Fixes.NullForZero(u, attr))
	} else if u.Field != nil {
		f.Attribute = u.Field.Tag
	}
}

// attributeOfField returns the attribute of a model's field, given by its name, or nil.
func attributeOfField(t *schemaindex.Type, field workspace.Span) *schemaindex.Attribute {
	for _, ref := range t.Refs {
		if ref.Kind == schemaindex.FieldName && ref.Span == field {
			return ref.Attribute
		}
	}
	return nil
}
