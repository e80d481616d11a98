package navigate

import (
	"context"
	"maps"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/ide/explain"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// maxFollowed is how many types are run for their assignments, where many share a name through a base model.
const maxFollowed = 12

// assignments returns the statements that give the attributes their values, but for those that already have one of
// the symbol's places in them, and those that save the whole state.
func (s *symbol) assignments(ctx context.Context) (spans []workspace.Span) {
	places := slices.Collect(maps.Keys(s.places()))
	for _, t := range s.targets {
		if slices.Index(s.types, t.Type) >= maxFollowed {
			continue
		}
		trail := explain.TrailOf(ctx, s.report, t.Type, t.Attribute)
		for _, step := range trail.Of(explain.Assigned) {
			at, field := step.Span.FirstLine(), t.fieldUseIn(step.Span)
			if field.IsValid() && !at.Contains(field) {
				at = field
			}
			isSave := slices.ContainsFunc(trail.Of(explain.Saved), func(save explain.Step) bool { return save.Span == step.Span })
			if !isSave && !slices.ContainsFunc(places, at.Contains) {
				spans = append(spans, at)
			}
		}
	}
	return spans
}

// fieldUseIn returns a mention of the attribute's model field within a span, if there is one.
func (t Target) fieldUseIn(span workspace.Span) workspace.Span {
	for _, ref := range t.Type.Refs {
		if ref.Attribute == t.Attribute && ref.Kind == schemaindex.FieldUse && span.Contains(ref.Span) {
			return ref.Span
		}
	}
	return workspace.Span{}
}
