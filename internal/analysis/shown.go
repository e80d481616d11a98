package analysis

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/suppress"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// Shown is the findings that an editor shows. Half-typed code hides findings that will be back with the next few
// keys, and so does a partial report, so it keeps the last good ones meanwhile. The zero Shown has none. It never changes.
type Shown struct {
	Findings []*hints.Finding // sorted by position; after a report with a focus, only those in that file

	// These have the findings by path, with the kept ones that a comment suppresses for now.
	whole   map[string][]sighting // as of the last report without a focus
	focused map[string][]sighting // those that have been renewed since
}

// A sighting is a finding, with the last report that had it.
type sighting struct {
	*hints.Finding
	report *Report
	first  *firstSight
}

// Next returns what to show for a later report: its own findings, and those of s that it could not see, moved
// with the text. The latter have no fixes.
func (s Shown) Next(report *Report) (next Shown) {
	focus, known := report.Options.Focus, s.at(report.Options.Focus)
	fresh := slices.DeleteFunc(slices.Clone(report.Findings), func(f *hints.Finding) bool { return focus != "" && f.Span.File.Path != focus })
	first, now := map[subject]*firstSight{}, &firstSight{report.unfinished}
	for _, old := range known {
		first[subjectOf(old.Finding)] = old.first
	}
	var sightings []sighting
	for _, f := range fresh {
		sightings = append(sightings, sighting{f, report, cmp.Or(first[subjectOf(f)], now)})
	}
	sightings = append(sightings, report.overlooked(known)...)
	slices.SortStableFunc(sightings, func(a, b sighting) int { return compareFindings(a.Finding, b.Finding) })

	byPath := map[string][]sighting{}
	for _, seen := range sightings {
		byPath[seen.Span.File.Path] = append(byPath[seen.Span.File.Path], seen)
		if !suppress.Silences(seen.Finding) {
			next.Findings = append(next.Findings, seen.Finding)
		}
	}
	if focus == "" {
		next.whole = byPath
		return next
	}
	next.whole, next.focused = s.whole, map[string][]sighting{}
	maps.Copy(next.focused, s.focused)
	next.focused[focus] = sightings
	return next
}

// at returns the sightings at a path or, for "", all.
func (s Shown) at(path string) (sightings []sighting) {
	if renewed, ok := s.focused[path]; ok {
		return renewed
	}
	if path != "" {
		return s.whole[path]
	}
	for path, inFile := range s.whole {
		if _, renewed := s.focused[path]; !renewed {
			sightings = append(sightings, inFile...)
		}
	}
	for _, inFile := range s.focused {
		sightings = append(sightings, inFile...)
	}
	return sightings
}

// overlooked returns those of the known findings that the report could not see, moved with the text.
func (r *Report) overlooked(known []sighting) (kept []sighting) {
	type mistake struct {
		rule, attribute, typ string
		span                 workspace.Span
	}
	ofType := func(f *hints.Finding) mistake { return mistake{rule: f.Rule, attribute: f.Attribute, typ: f.Type} }
	atPlace := func(f *hints.Finding) mistake { return mistake{rule: f.Rule, attribute: f.Attribute, span: f.Span} }
	reported := map[mistake]bool{}
	for _, f := range r.Findings {
		reported[ofType(f)], reported[atPlace(f)] = f.Attribute != "", true
	}
	mover, hidden := r.Snapshot.NewMover(), map[typeIn]bool{}
	for _, old := range known {
		if reported[ofType(old.Finding)] || reported[atPlace(old.Finding)] || !r.Options.runs(old.Rule) {
			continue
		}
		key := typeIn{old.report, old.first, old.Type, old.Span.File.Path}
		if _, asked := hidden[key]; !asked {
			hidden[key] = r.halfTypedSince(key)
		}
		if !hidden[key] && !r.leavesOut(old.Finding) {
			continue
		}
		if f := moved(old.Finding, mover); f != nil && !reported[atPlace(f)] {
			kept = append(kept, sighting{f, old.report, old.first})
		}
	}
	return kept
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
type firstSight struct{ unfinished knownUnfinished }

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
	for piece, declarations := range r.unfinished.met {
		// Any edit to its declaration counts: the call r.refresh(&plan) of an unwritten method hides more than r.refresh() did.
		edited := func(d string) bool { return !slices.Contains(old.report.unfinished.holders(piece), d) }
		if old.first.unfinished.holders(piece) == nil && slices.Contains(paths, piece.path) && slices.ContainsFunc(declarations, edited) {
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

// knownUnfinished is the unfinished code that a report met and, if it is partial, that which the last whole one met.
// Code that a partial report did not look at would otherwise pass for new in the next, and keep a finding for good.
type knownUnfinished struct{ met, earlier unfinishedCode }

// holders returns the texts of the declarations that hold a piece, or nil.
func (k knownUnfinished) holders(piece textIn) []string {
	return slices.Concat(k.met[piece], k.earlier[piece])
}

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
