package rules

import (
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

var _ = register(Rule{
	Name:     "computed-requires-replace",
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "A Computed attribute has RequiresReplace but nothing to keep its value, so every update replaces the resource.",
		Why: `Any update makes unknown each Computed attribute that the configuration leaves out. ´RequiresReplace´ sees an unknown value as
a change, so changing any other argument destroys and recreates the resource. Terraform prints no error: the plan just says
´(known after apply) # forces replacement´.`,
		Bad: `
"name": schema.StringAttribute{Required: true},
"zone": schema.StringAttribute{
	Optional:      true,
	Computed:      true,
	PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()},
},`,
		Good: `
"name": schema.StringAttribute{Required: true},
"zone": schema.StringAttribute{
	Optional:      true,
	Computed:      true,
	PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown(), stringplanmodifier.RequiresReplace()},
},`,
		Fix: "Adds `UseStateForUnknown`, or its non-null variant in an object that an update can add.",
	},
	Check: func(p *Pass) {
		if p.Flow.CannotUpdate() {
			return // replacement is all that the resource can do
		}
		for attr := range p.Type.Attributes() {
			replacer := attr.Modifier(schemaindex.Replaces)
			if replacer == nil || attr.MustBeSet() || !replacesWhileUnknown(p, attr) {
				continue
			}
			inPlace := changesInPlace(p.Type.Schema.Root, attr)
			if inPlace.IsFalse() {
				continue
			}
			when := "every update"
			if attr.Configurable().IsTrue() {
				when += " unless it is configured"
			}
			verdict := p.Flow.During(flow.Planning).Reaches(flow.Updates, leftOut(attr)).AssumingIf(!inPlace.IsTrue(), flow.CodeLeavesPlan)
			f := p.ReportIf(verdict, replacer.Entry, attr, "%q is unknown in %s, so RequiresReplace turns that update into a replacement", attr.Path(), when).
				Relate(attr.Key, "it is Computed, with no Default and no UseStateForUnknown")
			keeper := "UseStateForUnknown"
			if _, added := addedParent(p, attr); added.Holds() && p.Fixes.HasFramework(lifecycle.KeepsNullSince) {
				if !p.Fixes.HasFramework(lifecycle.KeepsNonNullSince) {
					continue
				}
				keeper = "UseNonNullStateForUnknown"
			}
			f.Offer(fixes.AddModifier(attr, keeper))
		}
	},
})

// replacesWhileUnknown reports whether any update plans an unset attribute as unknown, and so replaces the resource.
func replacesWhileUnknown(p *Pass, attr *schemaindex.Attribute) bool {
	update := lifecycle.Situation{OtherChange: true}.With(attr, lifecycle.Given{Config: lifecycle.Unset, Stored: lifecycle.StoredSame})
	plan := lifecycle.Of(p.Type, p.View.FrameworkVersion()).Plan(update)
	return plan.Value(attr) == lifecycle.Unknown && plan.Forces(attr).IsTrue()
}

// changesInPlace reports whether some argument below parent, other than except, can change without a replacement.
func changesInPlace(parent, except *schemaindex.Attribute) schemaindex.Fact {
	fact := schemaindex.False
	for attr := range parent.Descendants() {
		if attr.Nesting != schemaindex.NotNested || attr.Within(except) || !attr.Configurable().IsTrue() {
			continue
		}
		switch inPlace := lifecycle.InPlace(attr); {
		case inPlace.IsFalse():
		case inPlace.IsTrue() && !flow.SeemsTimeouts(attr.Parent): // timeouts alone seldom change
			return schemaindex.True
		default:
			fact = schemaindex.Undetermined
		}
	}
	return fact
}
