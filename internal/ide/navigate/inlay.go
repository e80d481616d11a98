package navigate

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// An InlayHint is a label to show after a model field.
type InlayHint struct {
	Offset int
	Label  string // such as "optional, computed"
}

// InlayHints returns the hints within a span, in order.
func InlayHints(r *analysis.Report, within workspace.Span) []InlayHint {
	byOffset := map[int][]Target{}
	for _, t := range r.Involving(within.File) {
		for _, b := range t.Bindings {
			for _, field := range b.Model.Fields {
				end := field.Span
				end.Start = end.End
				if a := b.Object.Child(field.Tag); a != nil && within.Contains(end) {
					byOffset[int(end.End)] = append(byOffset[int(end.End)], Target{t, a})
				}
			}
		}
	}
	var hints []InlayHint
	for _, offset := range slices.Sorted(maps.Keys(byOffset)) {
		hints = append(hints, InlayHint{offset, fieldLabel(SortTargets(byOffset[offset]))})
	}
	return hints
}

// fieldLabel gives the flags once where all that share a field agree, and otherwise for each kind of type.
func fieldLabel(targets []Target) string {
	var kinds []string
	byKind, distinct := map[string]string{}, map[string]bool{}
	for _, t := range targets {
		if t.IsCurrent() != targets[0].IsCurrent() {
			break
		}
		kind, flags := t.Type.Kind.String(), Flags(t.Attribute)
		distinct[flags] = true
		if other, seen := byKind[kind]; !seen {
			kinds, byKind[kind] = append(kinds, kind), flags
		} else if other != flags {
			byKind[kind] = "flags differ between uses"
		}
	}
	if len(distinct) == 1 || len(kinds) == 1 {
		return byKind[kinds[0]]
	}
	for i, kind := range kinds {
		kinds[i] = kind + ": " + byKind[kind]
	}
	return strings.Join(kinds, "; ")
}
