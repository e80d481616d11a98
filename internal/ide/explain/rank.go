package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A weight says how much speaks for a place. Only their order, and roughly their distance, have a meaning.
type weight int

const (
	reported    weight = 100 // a rule has shown that it fails in this way
	evident     weight = 80  // it gives just what the output shows, or can never give what was planned
	possible    weight = 70  // it gives whatever the API answers
	contributes weight = 60  // it decides whether such a statement runs, or what it is compared with
	leadsThere  weight = 50  // it calls the code that does
	involved    weight = 40  // it handles the attribute
	lastResort  weight = 20  // it is shown only if there is nothing better

	// nudge tells apart the places of one grade. Each further place in one function loses two, so that the causes begin
	// with different leads.
	nudge weight = 3
)

// maxCauses is how many are worth reading. The trail has the rest.
const maxCauses = 6

// A lead is a place that may become a cause.
type lead struct {
	at      workspace.Span
	weight  weight
	attr    *schemaindex.Attribute // the one that it would spoil
	methods []string
	message string
	finding *hints.Finding
}

// suspect adds a lead about the attribute in hand. The method is nil for a declaration.
func (q *inquiry) suspect(w weight, at workspace.Span, m *flow.Method, format string, args ...any) {
	l := lead{at: at.FirstLine(), weight: w, attr: q.attr, message: fmt.Sprintf(format, args...)}
	if m != nil {
		l.methods = []string{m.Name}
	}
	q.add(l)
}

func (q *inquiry) add(l lead) {
	if isLocal(l.at) {
		q.leads = append(q.leads, l)
	}
}

// attribute says which attribute the leads from an index on are about.
func (q *inquiry) attribute(first int, attr *schemaindex.Attribute) {
	for i := first; i < len(q.leads); i++ {
		q.leads[i].attr = attr
	}
}

func heavierFirst(a, b lead) int { return cmp.Compare(b.weight, a.weight) }

func (q *inquiry) heaviest() (most weight) {
	for _, l := range q.leads {
		most = max(most, l.weight)
	}
	return most
}

// ranked returns the causes, one for each line.
func (q *inquiry) ranked() (causes []Cause) {
	leads := mergeByLine(q.leads)
	for i := range leads {
		for _, earlier := range leads[:i] {
			if earlier.at.SameDecl(leads[i].at) {
				leads[i].weight -= 2 * nudge
			}
		}
	}
	slices.SortStableFunc(leads, heavierFirst)
	for _, l := range leads[:min(len(leads), maxCauses)] {
		if l.weight <= lastResort && leads[0].weight > lastResort {
			break
		}
		causes = append(causes, l.cause())
	}
	return causes
}

// mergeByLine keeps the heaviest lead of each line, with the methods of those that say the same and any finding.
func mergeByLine(leads []lead) (merged []lead) {
	for _, l := range slices.SortedStableFunc(slices.Values(leads), heavierFirst) {
		i := slices.IndexFunc(merged, func(kept lead) bool { return lineOf(kept.at) == lineOf(l.at) })
		if i < 0 {
			merged = append(merged, l)
			continue
		}
		kept := &merged[i]
		if kept.finding == nil && l.finding != nil {
			kept.finding, kept.weight = l.finding, kept.weight+2*nudge
		}
		if kept.message == l.message {
			kept.methods = appendNew(kept.methods, l.methods...)
		}
	}
	slices.SortStableFunc(merged, heavierFirst)
	return merged
}

func (l lead) cause() Cause {
	c := Cause{Span: l.at, Method: schemaindex.Joined(l.methods), Message: l.message, Finding: l.finding}
	if c.Method != "" {
		c.Message = "in " + c.Method + ", " + c.Message
	}
	if l.finding != nil {
		c.Rule = l.finding.Rule
	}
	return c
}

// candidates returns the attributes within the problem's that some lead is about, the likeliest first.
func (q *inquiry) candidates() (paths []string) {
	if !q.hidesAttribute() {
		return nil
	}
	for _, l := range slices.SortedStableFunc(slices.Values(q.leads), heavierFirst) {
		if l.attr != q.attr && l.attr.Within(q.attr) && l.weight > lastResort {
			paths = appendNew(paths, l.attr.Path())
		}
	}
	return paths
}
