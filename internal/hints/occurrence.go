package hints

import (
	"cmp"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/trigger"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// An Occurrence is one of the cases of a mistake that a finding stands for. Curing one leaves the others, so each is
// compared on its own when two versions of the code are. A place that only explains the mistake is [Related].
// A field that is left zero, Via and Trigger aside, is the finding's.
type Occurrence struct {
	Span      workspace.Span
	Type      string
	Subject   workspace.Span
	Attribute string
	Via       string // the method, or the other attribute, through which it comes about; "" when that makes no difference
	Severity  Severity
	Message   string // whole, and silent about the other occurrences

	Trigger *trigger.Trigger // the finding's belongs to the case that it leads with, and to no other
}

// Occurs lists occurrences. A finding that lists any must list them all, the one at its own place too.
func (f *Finding) Occurs(occurrences ...Occurrence) *Finding {
	f.Occurrences = append(f.Occurrences, occurrences...)
	return f
}

// AllOccurrences returns the occurrences with their fields filled in. A finding that lists none is its only one.
func (f *Finding) AllOccurrences() []Occurrence {
	all := make([]Occurrence, max(len(f.Occurrences), 1))
	copy(all, f.Occurrences)
	for i := range all {
		o := &all[i]
		if !o.Span.IsValid() || !o.Span.File.Local { // nobody can be sent to mend a dependency
			o.Span = f.Span
		}
		o.Type, o.Subject, o.Attribute = cmp.Or(o.Type, f.Type), o.Subject.Or(f.Subject), cmp.Or(o.Attribute, f.Attribute)
		o.Severity, o.Message = cmp.Or(o.Severity, f.Severity), cmp.Or(o.Message, f.Message)
	}
	leading := slices.IndexFunc(all, func(o Occurrence) bool {
		return o.Span == f.Span && o.Type == f.Type && o.Attribute == f.Attribute && o.Severity == f.Severity
	})
	if leading >= 0 {
		all[leading].Trigger = cmp.Or(all[leading].Trigger, f.Trigger)
	}
	return all
}
