package rules

import (
	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// writeOnlySchemaMisuse reports the write-only attributes that the framework rejects for their flags or their place.
func writeOnlySchemaMisuse(p *Pass) {
	for attr := range p.Type.Attributes() {
		if attr.WriteOnly.IsFalse() && attr.Parent.WriteOnly.IsTrue() {
			f := p.Report(nameSpan(attr), attr, "%q is not WriteOnly although its parent is, so the provider will not load", attr.Path()).
				Relate(attr.Parent.Field("WriteOnly").Span, "the parent")
			if attr.Computed.IsFalse() && attr.Type != nil && attr.Type.Kind != schemaindex.Set {
				f.Fix("Make it WriteOnly", hints.Unsafe, func() *edit.Change {
					return editOwnLiteral(attr).SetField(attr.Literal, "WriteOnly", "true", "Required", "Optional")
				})
			}
		}
		if !attr.WriteOnly.IsTrue() || p.Type.Kind != schemaindex.Resource {
			continue
		}
		span := fieldSpan(attr, "WriteOnly")
		if attr.Computed.IsTrue() {
			p.Report(span, attr, "%q is both WriteOnly and Computed, so no configuration of it passes validation", attr.Path()).
				Relate(attr.Field("Computed").Span, "Computed").Fix("Remove Computed", hints.Unsafe, func() *edit.Change { return removeComputed(attr) })
		} else if set := holder(attr, isNestedSet); set != nil {
			f := p.Report(span, attr, "%q is WriteOnly inside a set, so the provider will not load", attr.Path()).Relate(set.Key, "the set")
			f.Offer(func(r *hints.Remedies) {
				change, uses := recastSet(p, set, schemaindex.List)
				if uses > 0 {
					change.Refuse("code was written for the set")
				}
				r.Add("Make "+set.Name+" a list", hints.Unsafe, change)
			})
		} else if parent := holder(attr, func(a *schemaindex.Attribute) bool { return a.Computed.IsTrue() }); parent != nil && !parent.WriteOnly.IsTrue() {
			p.Report(span, attr, "%q is WriteOnly inside a Computed attribute, so the provider will not load", attr.Path()).
				Relate(fieldSpan(parent, "Computed"), "the Computed attribute").
				Fix("Remove Computed from "+parent.Name, hints.Unsafe, func() *edit.Change { return removeComputed(parent) })
		}
	}
}

// removeComputed leaves an attribute that only the configuration sets. It is nil for one with a Default.
func removeComputed(attr *schemaindex.Attribute) *edit.Change {
	switch {
	case !attr.HasDefault.IsFalse():
		return nil
	case attr.Required.IsTrue():
		return setFlags(attr, "Required")
	}
	return setFlags(attr, "Optional")
}

// holdsWriteOnly reports whether an attribute is or contains a write-only one, and so may not be Computed.
func holdsWriteOnly(attr *schemaindex.Attribute) bool {
	for inner := range attr.Descendants() {
		if inner.WriteOnly.IsTrue() {
			return true
		}
	}
	return attr.WriteOnly.IsTrue()
}
