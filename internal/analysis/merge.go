package analysis

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// merge gives one finding for each mistake, however many methods or types it reaches. The findings are copies,
// and those in dependencies are dropped.
func merge(raw []*hints.Finding) []*hints.Finding {
	type mistake struct {
		rule, about string // the attribute's name, or the message
		span        workspace.Span
	}
	var groups []*[]*hints.Finding
	groupOf := map[mistake]*[]*hints.Finding{}
	for _, f := range raw {
		if !f.Span.IsValid() || !f.Span.File.Local {
			continue
		}
		byName := mistake{f.Rule, f.Attribute[strings.LastIndexByte(f.Attribute, '.')+1:], f.Cause.Or(f.Span)}
		byMessage := mistake{f.Rule, f.Message, f.Span}
		group := cmp.Or(groupOf[byName], groupOf[byMessage])
		if group == nil {
			group = new([]*hints.Finding)
			groupOf[byName], groupOf[byMessage], groups = group, group, append(groups, group)
		}
		*group = append(*group, f)
	}
	merged := make([]*hints.Finding, len(groups))
	for i, group := range groups {
		merged[i] = combined(*group)
	}
	return merged
}

// combined makes one finding of several about the same mistake. Its type, message, trigger and fixes all come
// from the first of the most severe, so that they agree.
func combined(group []*hints.Finding) *hints.Finding {
	leader := slices.MaxFunc(group, func(a, b *hints.Finding) int { return cmp.Compare(a.Severity, b.Severity) })
	whole, related := new(*leader), slices.Clone(leader.Related)
	var occurrences []hints.Occurrence
	aliases := map[workspace.Span]bool{leader.Span: true}
	whole.Aliases = nil
	for _, f := range group {
		for _, place := range append([]workspace.Span{f.Span}, f.Aliases...) {
			if !aliases[place] {
				aliases[place], whole.Aliases = true, append(whole.Aliases, place)
			}
		}
		occurrences = append(occurrences, f.AllOccurrences()...)
		related = append(related, hints.Related{Span: f.Span, Message: f.Message})
		related = append(related, f.Related...)
		if f.Type != leader.Type {
			related = append(related, hints.Related{Span: f.Subject, Message: f.Type + " is affected too"})
		}
	}
	whole.Occurrences, whole.Related = distinct(occurrences), elsewhere(whole.Span, related)
	return whole
}

// elsewhere keeps the first mention of each place but a finding's own. It takes linear time, since thousands
// of types may share the code.
func elsewhere(own workspace.Span, places []hints.Related) (kept []hints.Related) {
	seen := map[workspace.Span]bool{own: true}
	for _, place := range places {
		if place.Span.IsValid() && !seen[place.Span] {
			seen[place.Span], kept = true, append(kept, place)
		}
	}
	return kept
}

// distinct keeps the most severe of the occurrences that differ only in the path on which they were found.
func distinct(occurrences []hints.Occurrence) (kept []hints.Occurrence) {
	index := map[hints.Occurrence]int{}
	for _, o := range occurrences {
		key := hints.Occurrence{Span: o.Span, Type: o.Type, Attribute: o.Attribute, Via: o.Via}
		if i, seen := index[key]; !seen {
			index[key], kept = len(kept), append(kept, o)
		} else if o.Severity > kept[i].Severity {
			kept[i] = o
		}
	}
	return kept
}
