package analysis

import (
	"cmp"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/suppress"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// Shown is the findings that an editor shows. Half-typed code hides findings that will be back with the next few
// keys, so it keeps the last good ones meanwhile. The zero Shown has none. It never changes.
type Shown struct {
	Findings []*hints.Finding // sorted by position

	known      []*hints.Finding           // those, and the kept ones that a comment suppresses for now
	reportedBy map[*hints.Finding]*Report // the last report that had each
	first      map[subject]*firstSight
}

// Next returns what to show for a later report: its own findings, and those of s that it could not see, moved
// with the text. The latter have no fixes.
func (s Shown) Next(report *Report) Shown {
	next := Shown{known: slices.Clone(report.Findings), reportedBy: map[*hints.Finding]*Report{}, first: map[subject]*firstSight{}}
	type mistake struct {
		rule, attribute, typ string
		span                 workspace.Span
	}
	ofType := func(f *hints.Finding) mistake { return mistake{rule: f.Rule, attribute: f.Attribute, typ: f.Type} }
	atPlace := func(f *hints.Finding) mistake { return mistake{rule: f.Rule, attribute: f.Attribute, span: f.Span} }
	reported, now := map[mistake]bool{}, &firstSight{report.unfinished}
	for _, f := range report.Findings {
		next.reportedBy[f], reported[ofType(f)], reported[atPlace(f)] = report, f.Attribute != "", true
		next.first[subjectOf(f)] = cmp.Or(s.first[subjectOf(f)], now)
	}
	mover, hidden := report.Snapshot.NewMover(), map[typeIn]bool{}
	for _, old := range s.known {
		if reported[ofType(old)] || reported[atPlace(old)] || !report.Options.runs(old.Rule) {
			continue
		}
		key := typeIn{s.reportedBy[old], s.first[subjectOf(old)], old.Type, old.Span.File.Path}
		if _, known := hidden[key]; !known {
			hidden[key] = report.Partial && key.path != report.Options.Focus || report.halfTypedSince(key)
		}
		if !hidden[key] {
			continue
		}
		if f := moved(old, mover); f != nil && !reported[atPlace(f)] {
			next.known, next.reportedBy[f] = append(next.known, f), key.report
			next.first[subjectOf(f)] = key.first
		}
	}
	slices.SortStableFunc(next.known, compareFindings)
	next.Findings = slices.DeleteFunc(slices.Clone(next.known), suppress.Silences)
	return next
}

// moved returns a copy of a finding in later versions of its files, or nil if its code is gone.
func moved(f *hints.Finding, mover *workspace.Mover) *hints.Finding {
	copied := &hints.Finding{Rule: f.Rule, Severity: f.Severity, Message: f.Message, Type: f.Type, Attribute: f.Attribute, Span: mover.Move(f.Span)}
	if !copied.Span.IsValid() {
		return nil
	}
	copied.Aliases = nil
	for _, alias := range f.Aliases {
		copied.Aliases = append(copied.Aliases, mover.Move(alias))
	}
	for _, related := range f.Related {
		copied.Related = append(copied.Related, hints.Related{Span: mover.Move(related.Span), Message: related.Message})
	}
	copied.Related = elsewhere(copied.Span, copied.Related)
	if f.Trigger != nil {
		copied.Trigger = new(*f.Trigger)
		copied.Trigger.Assumes = slices.Clone(f.Trigger.Assumes)
		for i, a := range f.Trigger.Assumes {
			copied.Trigger.Assumes[i].Span = mover.Move(a.Span).Or(copied.Span) // it is assumed all the same
		}
	}
	return copied
}

// A firstSight is what is remembered of the first report that had a finding.
type firstSight struct{ unfinished unfinishedCode }

// A typeIn is a type as one report had it, and the file of one of its findings.
type typeIn struct {
	report  *Report
	first   *firstSight
	address string
	path    string
}

// halfTypedSince reports whether the code of a type has gained a syntax error or unfinished code. What it had
// from the first, such as the names of a client that is not generated yet, hides nothing.
// The type itself may be lost by now, or go by another name.
func (r *Report) halfTypedSince(old typeIn) bool {
	paths := slices.Concat(old.report.pathsOfType(old.address), r.pathsOfType(old.address), []string{old.path})
	for piece, declarations := range r.unfinished {
		// Any edit to its declaration counts: the call r.refresh(&plan) of an unwritten method hides more than r.refresh() did.
		edited := func(d string) bool { return !slices.Contains(old.report.unfinished[piece], d) }
		if old.first.unfinished[piece] == nil && slices.Contains(paths, piece.path) && slices.ContainsFunc(declarations, edited) {
			return true
		}
	}
	return slices.ContainsFunc(paths, func(path string) bool {
		return gainedSyntaxError(old.report.Snapshot.File(path), r.Snapshot.File(path))
	})
}

// unfinishedCode is code that parses and does not compile, with the texts of the declarations that hold each piece.
type unfinishedCode map[textIn][]string

type textIn struct{ path, text string }

func (r *run) unfinishedCode() unfinishedCode {
	all, seen := unfinishedCode{}, map[workspace.Span]bool{}
	for _, found := range r.found {
		for _, span := range found.unfinished {
			if d := span.Decl(); d != nil && !seen[span] {
				piece := textIn{span.File.Path, span.Text()}
				all[piece], seen[span] = append(all[piece], d.Span.Text()), true
			}
		}
	}
	return all
}

// gainedSyntaxError compares two versions of a file, either of which may be nil.
func gainedSyntaxError(old, now *workspace.File) bool {
	if now == nil || now == old {
		return false
	}
	if now.Damaged && (old == nil || !old.Damaged) {
		return true
	}
	before := map[string]bool{}
	if old != nil {
		for _, d := range old.Decls {
			before[d.Span.Text()] = true
		}
	}
	return slices.ContainsFunc(now.Decls, func(d *workspace.Decl) bool { return !before[d.Span.Text()] && d.Syntax().Broken })
}
