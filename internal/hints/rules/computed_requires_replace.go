package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

var _ = register(Rule{
	Name:     "computed-requires-replace",
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "A Computed attribute, or its parent, has RequiresReplace, but there is nothing to keep its value, so every update replaces the resource.",
		Why: `Any update makes unknown each Computed attribute that the configuration leaves out. ´RequiresReplace´ sees an unknown value as
a change, so changing any other argument destroys and recreates the resource. Terraform prints no error: the plan just says
´(known after apply) # forces replacement´.

On a nested attribute or a block, ´RequiresReplace´ and ´RequiresReplaceIfConfigured´ see the same change when any Computed child is unknown.`,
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
		Fix: "Adds `UseStateForUnknown`, or its non-null variant in an object that an update can add, also to the siblings that need it.",
	},
	Check: func(p *Pass) {
		if p.Flow.CannotUpdate() {
			return // replacement is all that the resource can do
		}
		var unknown []*schemaindex.Attribute
		for attr := range p.Type.Attributes() {
			if attr.Modifier(schemaindex.Replaces) != nil && replacesWhileUnknown(p, attr) {
				unknown = append(unknown, attr)
			}
		}
		for attr := range p.Type.Attributes() {
			if slices.Contains(unknown, attr) {
				reportOwnUnknown(p, attr, unknown)
			}
			if replacer := replacerOfChildren(attr); replacer != nil {
				checkUnknownChildren(p, attr, replacer)
			}
		}
	},
})

func reportOwnUnknown(p *Pass, attr *schemaindex.Attribute, all []*schemaindex.Attribute) {
	replacer, when := attr.Modifier(schemaindex.Replaces), "every update"
	if attr.Configurable().IsTrue() {
		when += " unless it is configured"
	}
	p.ReportIf(updatesWithout(p, attr, attr), replacer.Entry, attr, "%q is unknown in %s, so RequiresReplace turns that update into a replacement", attr.Path(), when).
		Relate(attr.Key, unkept).Offer(keepWithSiblings(p, attr, all))
}

// keepWithSiblings mends at once the attributes of one object, since each of them alone would still force the replacement.
func keepWithSiblings(p *Pass, attr *schemaindex.Attribute, unknown []*schemaindex.Attribute) hints.Offer {
	return func(r *hints.Remedies) {
		siblings := slices.DeleteFunc(slices.Clone(unknown), func(other *schemaindex.Attribute) bool { return other.Parent != attr.Parent })
		if len(siblings) > 1 {
			var together hints.Remedies
			keep(p, siblings...)(&together)
			for _, fix := range together.Fixes {
				r.Add(fmt.Sprintf("%s to all %d attributes that need it", fix.Title, len(siblings)), fix.Safety, fix.Change)
			}
		}
		keep(p, attr)(r)
	}
}

const unkept = "it is Computed, with no Default and no UseStateForUnknown"

// replacerOfChildren returns the modifier by which a difference in any child of an attribute replaces the resource, or nil.
func replacerOfChildren(attr *schemaindex.Attribute) *schemaindex.Call {
	const replaces = schemaindex.Replaces | schemaindex.ReplacesIfConfigured
	return cmp.Or(attr.Modifier(replaces), attr.ElementModifiers.With(replaces))
}

// checkUnknownChildren looks for the Computed attributes that make a replacing parent differ in every update.
func checkUnknownChildren(p *Pass, parent *schemaindex.Attribute, replacer *schemaindex.Call) {
	var unknown []*schemaindex.Attribute
	for attr := range parent.Descendants() {
		isNearest := attr.Holder(func(at *schemaindex.Attribute) bool { return replacerOfChildren(at) != nil }) == parent
		if isNearest && attr.Modifier(schemaindex.Replaces) == nil && !slices.ContainsFunc(unknown, attr.Within) && replacesWhileUnknown(p, attr) {
			unknown = append(unknown, attr)
		}
	}
	unknown, verdict := fromFirstShown(unknown, func(attr *schemaindex.Attribute) flow.Verdict { return updatesWithout(p, attr, parent) })
	if len(unknown) == 0 {
		return
	}
	message := fmt.Sprintf("an update leaves %%s unknown unless configured, so %s on %q turns it into a replacement", replacer.Name, parent.Path())
	if !slices.ContainsFunc(unknown, func(attr *schemaindex.Attribute) bool { return attr.Configurable().IsTrue() }) {
		message = strings.Replace(message, " unless configured", "", 1)
	}
	f := p.ReportEach(verdict, replacer.Entry, unknown, message).Offer(keep(p, unknown...))
	for _, attr := range unknown {
		f.Relate(attr.Key, unkept)
	}
}

// replacesWhileUnknown reports whether any update plans an unset attribute as unknown, and so replaces the resource.
func replacesWhileUnknown(p *Pass, attr *schemaindex.Attribute) bool {
	if !attr.Computed.IsTrue() {
		return false
	}
	leftAlone := lifecycle.Given{Config: lifecycle.Unset, Stored: lifecycle.StoredSame}
	update := lifecycle.Situation{OtherChange: true}.With(attr, leftAlone)
	plan := lifecycle.Of(p.Type, p.View.FrameworkVersion()).Plan(update)
	return plan.Value(attr) == lifecycle.Unknown && plan.Forces(attr).IsTrue()
}

// updatesWithout tells whether there is an update that leaves out an attribute, and changes something outside the one that replaces.
func updatesWithout(p *Pass, attr, replacing *schemaindex.Attribute) flow.Verdict {
	inPlace := changesInPlace(p.Type.Schema.Root, replacing)
	if inPlace.IsFalse() {
		return flow.Verdict{}
	}
	update := []flow.Circumstance{flow.Updates, leftOut(attr)}
	if replacing != attr {
		update = append(update, flow.Not(flow.Changed(replacing)))
	}
	return p.Flow.During(flow.Planning).Reaches(update...).AssumingIf(!inPlace.IsTrue(), flow.CodeLeavesPlan)
}

// keep offers the modifier that keeps the stored values of attributes, and plans no null for an object that an update adds.
func keep(p *Pass, attrs ...*schemaindex.Attribute) hints.Offer {
	return func(r *hints.Remedies) {
		isAdded := func(attr *schemaindex.Attribute) bool {
			_, added := addedParent(p, attr)
			return added.Holds()
		}
		p.Fixes.KeepStored(hints.Unsafe, slices.ContainsFunc(attrs, isAdded), attrs...)(r)
	}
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
