package analysis

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// Shown is the findings that an editor shows. Half-typed code hides findings that will be back with the next few
// keys, so it keeps the last good ones meanwhile. The zero Shown has none. It never changes.
type Shown struct {
	Findings []*hints.Finding // sorted by position

	reportedBy map[*hints.Finding]*Report // the last report that had each
}

// Next returns what to show for a later report: its own findings, and those of s that it could not see, moved
// with the text. The latter have no fixes.
func (s Shown) Next(report *Report) Shown {
	next := Shown{slices.Clone(report.Findings), map[*hints.Finding]*Report{}}
	type mistake struct {
		rule, attribute, typ string
		span                 workspace.Span
	}
	ofType := func(f *hints.Finding) mistake { return mistake{rule: f.Rule, attribute: f.Attribute, typ: f.Type} }
	atPlace := func(f *hints.Finding) mistake { return mistake{rule: f.Rule, attribute: f.Attribute, span: f.Span} }
	reported := map[mistake]bool{}
	for _, f := range report.Findings {
		next.reportedBy[f], reported[ofType(f)], reported[atPlace(f)] = report, f.Attribute != "", true
	}
	mover, hidden := report.Snapshot.NewMover(), map[typeIn]bool{}
	for _, old := range s.Findings {
		if reported[ofType(old)] || reported[atPlace(old)] || !report.Options.runs(old.Rule) {
			continue
		}
		key := typeIn{s.reportedBy[old], old.Type, old.Span.File.Path}
		if _, known := hidden[key]; !known {
			hidden[key] = report.Partial && key.path != report.Options.Focus || report.halfTypedSince(key)
		}
		if !hidden[key] {
			continue
		}
		if f := moved(old, mover); f != nil && !reported[atPlace(f)] {
			next.Findings, next.reportedBy[f] = append(next.Findings, f), key.report
		}
	}
	slices.SortStableFunc(next.Findings, compareFindings)
	return next
}

// moved returns a copy of a finding in later versions of its files, or nil if its code is gone.
func moved(f *hints.Finding, mover *workspace.Mover) *hints.Finding {
	copied := &hints.Finding{Rule: f.Rule, Severity: f.Severity, Message: f.Message, Type: f.Type, Attribute: f.Attribute, Span: mover.Move(f.Span)}
	if !copied.Span.IsValid() {
		return nil
	}
	for _, related := range f.Related {
		copied.Relate(mover.Move(related.Span), "%s", related.Message)
	}
	return copied
}

// A typeIn is a type as one report had it, and the file of one of its findings.
type typeIn struct {
	report  *Report
	address string
	path    string
}

// halfTypedSince reports whether the code of a type has gained a syntax error or an undefined name. One that it had
// before did not hide the finding then, and so does not now. The type itself may be lost by now, or go by another name.
func (r *Report) halfTypedSince(old typeIn) bool {
	paths := slices.Concat(old.report.pathsOfType(old.address), r.pathsOfType(old.address), []string{old.path})
	for name := range r.undefined {
		if !old.report.undefined[name] && slices.Contains(paths, name.path) {
			return true
		}
	}
	return slices.ContainsFunc(paths, func(path string) bool {
		return gainedSyntaxError(old.report.Snapshot.File(path), r.Snapshot.File(path))
	})
}

// An undefinedName is a name that a file uses and nothing declares.
type undefinedName struct{ path, name string }

func (r *run) undefinedNames() map[undefinedName]bool {
	names := map[undefinedName]bool{}
	for _, found := range r.found {
		for _, name := range found.undefined {
			names[undefinedName{name.File.Path, name.Text()}] = true
		}
	}
	return names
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
