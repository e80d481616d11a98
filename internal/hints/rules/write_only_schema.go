package rules

import (
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// writeOnlySchemaMisuse reports the write-only attributes that the framework rejects for their flags or their place.
func writeOnlySchemaMisuse(p *Pass) {
	for attr := range p.Type.Attributes() {
		if attr.WriteOnly.IsFalse() && attr.Parent.WriteOnly.IsTrue() && demandsWriteOnly(p.Type, attr) {
			f := p.Report(nameSpan(attr), attr, "%q is not WriteOnly although its parent is, so the provider will not load", attr.Path()).
				Relate(attr.Parent.Field("WriteOnly").Span, "the parent")
			if attr.Computed.IsFalse() && attr.Type != nil && attr.Type.Kind != schemaindex.Set {
				f.Offer(fixes.AddFlag(attr, "WriteOnly"))
			}
		}
		if !attr.WriteOnly.IsTrue() || p.Type.Kind != schemaindex.Resource {
			continue
		}
		span := fieldSpan(attr, "WriteOnly")
		if attr.Computed.IsTrue() {
			p.ReportIf(p.Flow.During(flow.Validating).Reaches(flow.Reached(attr)), span, attr, "%q is both WriteOnly and Computed, so no configuration of it passes validation", attr.Path()).
				Relate(attr.Field("Computed").Span, "Computed").Offer(fixes.RemoveComputed("Remove Computed", attr))
		} else if set := attr.HoldingSet(); set != nil {
			p.Report(span, attr, "%q is WriteOnly inside a set, so the provider will not load", attr.Path()).Relate(set.Key, "the set").
				Offer(p.Fixes.SetToList(set))
		} else if parent := attr.Holder(func(a *schemaindex.Attribute) bool { return a.Computed.IsTrue() }); parent != nil && !parent.WriteOnly.IsTrue() {
			p.Report(span, attr, "%q is WriteOnly inside a Computed attribute, so the provider will not load", attr.Path()).
				Relate(fieldSpan(parent, "Computed"), "the Computed attribute").
				Offer(fixes.RemoveComputed("Remove Computed from "+parent.Name, parent))
		}
	}
}

// demandsWriteOnly reports whether the framework checks that the child of a write-only attribute is write-only too.
// In an action only a list or a map does so, for all that lies below it.
func demandsWriteOnly(t *schemaindex.Type, child *schemaindex.Attribute) bool {
	checks := func(a *schemaindex.Attribute) bool { return a.WriteOnly.IsTrue() && a.IsCollection() }
	return t.Kind != schemaindex.Action || child.Holder(checks) != nil
}
