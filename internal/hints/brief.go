package hints

import (
	"fmt"
	"slices"
	"strings"
)

const (
	maxRelated     = 10 // a helper can reach hundreds of types
	maxAssumptions = 2  // that fit on a line
)

// FirstRelated returns the related places that a user is shown, and how many more there are.
func (f *Finding) FirstRelated() (shown []Related, more int) {
	n := min(len(f.Related), maxRelated)
	return f.Related[:n:n], len(f.Related) - n
}

// When says in one clause what brings the mistake about, such as "when `name` changes, assuming that WaitReady fails".
// It is "" without a trigger. It is no part of the message, by which findings are compared.
func (f *Finding) When() string {
	if f.Trigger == nil {
		return ""
	}
	var assumed []string
	for _, a := range f.Trigger.Assumes {
		if clause := "that " + a.Message; !a.OfExample && !slices.Contains(assumed, clause) {
			assumed = append(assumed, clause)
		}
	}
	if len(assumed) == 0 {
		return f.Trigger.When
	}
	assuming := "assuming " + strings.Join(assumed[:min(len(assumed), maxAssumptions)], " and ")
	if more := len(assumed) - maxAssumptions; more > 0 {
		assuming += fmt.Sprintf(", and %d more", more)
	}
	return strings.TrimPrefix(f.Trigger.When+", "+assuming, ", ")
}

// MessageAndWhen is the message, and below it a line that says when the mistake happens, if that is known.
func (f *Finding) MessageAndWhen() string {
	if when := f.When(); when != "" {
		return f.Message + "\nIt happens " + when + "."
	}
	return f.Message
}

// MorePlaces words the number of related places that are not shown.
func MorePlaces(n int) string {
	if n == 1 {
		return "and 1 more place"
	}
	return fmt.Sprintf("and %d more places", n)
}

// RelatedInBrief is FirstRelated for a format that has only a list of places: the last says how many more there are.
func (f *Finding) RelatedInBrief() []Related {
	shown, more := f.FirstRelated()
	if more > 0 {
		shown = slices.Clone(shown)
		shown[len(shown)-1].Message += " (" + MorePlaces(more) + ")"
	}
	return shown
}
