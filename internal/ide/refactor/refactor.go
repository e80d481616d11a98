// Package refactor offers changes at a selection, whether or not there is a finding.
package refactor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// At returns the changes on offer at a selection: UnknownIfChanged for any UseStateForUnknown, since often only the
// author knows the API, and a map for a set of objects.
func At(s *workspace.Snapshot, helpers string, types []*schemaindex.Type, at workspace.Span) (offers hints.Remedies) {
	for _, t := range types {
		kit := fixes.NewKit(s.NewView(), helpers, t, nil)
		for attr := range t.Attributes() {
			onName := sharesLine(at, attr.Key)
			if keeper := attr.Modifier(schemaindex.KeepsState | schemaindex.UnknownIfChanged); keeper != nil && (onName || sharesLine(at, keeper.Entry)) {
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

// sharesLine reports whether a selection starts on the line where a span does.
func sharesLine(at, span workspace.Span) bool {
	if !span.IsValid() || at.File != span.File {
		return false
	}
	line, _ := span.File.Position(int(span.Start))
	return span.File.Line(line).Contains(at.File.Range(int(at.Start), int(at.Start)))
}

// likelyInputs returns the arguments that a Computed attribute most likely follows: those that reach it in Update,
// and then its nearest neighbours that change in place, by the words that their names share and then the Required.
func likelyInputs(attr *schemaindex.Attribute) []*schemaindex.Attribute {
	words := strings.Split(attr.Name, "_")
	score := func(a *schemaindex.Attribute) (n int) {
		for word := range strings.SplitSeq(a.Name, "_") {
			if slices.Contains(words, word) {
				n += 2
			}
		}
		if a.Required.IsTrue() {
			n++
		}
		return n
	}
	candidates := slices.Clone(attr.DerivedFrom)
	for at := range attr.Lineage() {
		siblings := slices.Clone(at.Parent.Children)
		slices.SortStableFunc(siblings, func(a, b *schemaindex.Attribute) int { return cmp.Compare(score(b), score(a)) })
		candidates = append(candidates, siblings...)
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
