// Package refactor offers changes at a selection, whether or not there is a finding.
package refactor

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// At returns the changes on offer at a selection: the ways to keep a Computed attribute's value, since often only the
// author knows the API, and a map for a set of objects.
func At(s *workspace.Snapshot, helpers string, types []*schemaindex.Type, at workspace.Span) (offers hints.Remedies) {
	for _, t := range types {
		kit := fixes.NewKit(s.NewView(), helpers, t, nil)
		for attr := range t.Attributes() {
			onName := sharesLine(at, attr.Key)
			keeper := attr.Modifier(schemaindex.Keeping | schemaindex.UnknownIfChanged)
			isPlain := onName && t.Kind == schemaindex.Resource && keeper == nil && isLeftUnknown(attr)
			if isPlain {
				kit.KeepStored(hints.EditorOnly, attr.Holder(canBeAdded) != nil, attr)(&offers)
			}
			if isPlain || keeper != nil && (onName || sharesLine(at, keeper.Entry)) {
				for _, input := range likelyInputs(attr) {
					kit.Watch(attr, input)(&offers)
				}
			}
			if onName && t.Kind == schemaindex.Resource && attr.IsSetOfObjects() {
				kit.SetToMap(attr)(&offers)
			}
		}
		if len(offers.Fixes)+len(offers.Refusals) > 0 {
			break // other types that share this code would offer the same
		}
	}
	return offers
}

// isLeftUnknown reports whether an update makes an attribute unknown where a modifier could keep it. None runs below an
// unknown parent, and in a set none can tell which element's value is the one to keep.
func isLeftUnknown(attr *schemaindex.Attribute) bool {
	return attr.Computed.IsTrue() && attr.HasDefault.IsFalse() && !attr.Modifiers.Open && attr.Modifier(schemaindex.MayChangePlan) == nil &&
		attr.HoldingSet() == nil && (attr.Parent.IsRoot() || attr.Parent.Configurable().IsTrue())
}

// canBeAdded reports whether an update can give an attribute an object that has no stored values.
func canBeAdded(attr *schemaindex.Attribute) bool {
	return !attr.IsRoot() && (attr.IsCollection() || !attr.MustBeSet() && !attr.HasDefault.IsTrue())
}

// sharesLine reports whether a selection starts on the line where a span does.
func sharesLine(at, span workspace.Span) bool {
	if !span.IsValid() || at.File != span.File {
		return false
	}
	line, _ := span.File.Position(int(span.Start))
	return span.File.Line(line).Contains(at.File.Range(int(at.Start), int(at.Start)))
}

// likelyInputs returns the arguments that a Computed attribute most likely follows: those that reach it in Update,
// and then its nearest neighbours that change in place.
func likelyInputs(attr *schemaindex.Attribute) []*schemaindex.Attribute {
	candidates := flow.Likeliest(attr, attr.DerivedFrom)
	for at := range attr.Lineage() {
		candidates = append(candidates, flow.Likeliest(attr, at.Parent.Children)...)
	}
	var inputs []*schemaindex.Attribute
	for _, a := range candidates {
		if len(inputs) < fixes.MaxChoices && !attr.Within(a) && !slices.Contains(inputs, a) && !flow.SeemsTimeouts(a) &&
			a.Configurable().IsTrue() && !a.WriteOnly.IsTrue() && !lifecycle.ForcesReplacement(a).IsTrue() {
			inputs = append(inputs, a)
		}
	}
	return inputs
}
