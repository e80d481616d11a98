package rules

import (
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// writeOnlySchemaMisuse reports the write-only attributes that the framework rejects for their flags or their place.
func writeOnlySchemaMisuse(p *Pass) {
	for attr := range p.Type.Attributes() {
		switch flaw := lifecycle.WriteOnlyFlaw(p.Type.Kind, attr); flaw {
		case lifecycle.OnlyParentWriteOnly:
			f := reportFlaw(p, nameSpan(attr), attr, flaw).Relate(attr.Parent.Field("WriteOnly").Span, "the parent")
			if attr.Computed.IsFalse() && attr.Type != nil && attr.Type.Kind != schemaindex.Set {
				f.Offer(fixes.AddFlag(attr, "WriteOnly"))
			}
		case lifecycle.WriteOnlyInSet:
			set := attr.HoldingSet()
			reportFlaw(p, fieldSpan(attr, "WriteOnly"), attr, flaw).Relate(set.Key, "the set").Offer(p.Fixes.SetToList(set))
		case lifecycle.WriteOnlyInComputed:
			parent := lifecycle.ComputedHolder(attr)
			reportFlaw(p, fieldSpan(attr, "WriteOnly"), attr, flaw).Relate(fieldSpan(parent, "Computed"), "the Computed attribute").
				Offer(fixes.RemoveComputed("Remove Computed from "+parent.Name, parent))
		}
		if attr.WriteOnly.IsTrue() && attr.Computed.IsTrue() && p.Type.Kind == schemaindex.Resource {
			p.ReportIf(p.Flow.During(flow.Validating).Reaches(flow.Reached(attr)), fieldSpan(attr, "WriteOnly"), attr,
				"%q is both WriteOnly and Computed, so no configuration of it passes validation", attr.Path()).
				Relate(attr.Field("Computed").Span, "Computed").Offer(fixes.RemoveComputed("Remove Computed", attr))
		}
	}
}
