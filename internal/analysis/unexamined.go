package analysis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// Unexamined describes all the code in which a mistake would go unreported: the Problems, and then what does not
// compile, has no known schema or was too complex to follow.
func (r *Report) Unexamined() []string {
	var notes []string
	for piece := range r.unfinished.met {
		notes = append(notes, piece.path+" has code that does not compile, and was only partly examined")
	}
	slices.Sort(notes)
	notes = slices.Compact(notes)
	for _, t := range r.Types {
		if root := t.Schema.Root; len(root.Children) == 0 && slices.ContainsFunc(t.Schema.Gaps, isOpen) {
			notes = append(notes, fmt.Sprintf("the schema of %s is undetermined", t.Address()))
		}
		if len(t.Unfollowed) > 0 {
			notes = append(notes, fmt.Sprintf("too complex to follow in %s: %s", t.Address(), strings.Join(t.Unfollowed, ", ")))
		}
	}
	for _, gap := range r.Unfollowed {
		notes = append(notes, "too complex to follow: "+gap.Span.String())
	}
	return slices.Concat(r.Problems, notes)
}

func isOpen(gap schemaindex.Gap) bool { return gap.Children }
