// Package suppress applies the comments that silence findings:
//
//	//tfpf:ignore rule[,rule] reason        on the line where a finding starts, or above it
//	//tfpf:ignore-file rule[,rule] reason   anywhere in the file
//	//tfpf:ignore-file -- reason            every rule
//
// In Terraform code a comment may also start with #, and in Markdown with <!--.
// The comments of golangci-lint count too where they name [Linter]: see [Nolinted].
package suppress

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// Rule is the name of the rule that reports faulty suppressions.
const Rule = "unused-ignore"

// A use is one rule of one directive.
type use struct {
	file  *workspace.File
	start int
	rule  string
}

// Ran reports whether a rule ran to the end on some code: a line, or a whole file.
type Ran func(rule string, code workspace.Span) bool

// Apply returns the findings that no tfpf:ignore comment suppresses, and a finding of [Rule] for each comment in the files
// that names an unknown rule, gives no reason, or suppresses nothing although its rule ran.
func Apply(files []*workspace.File, findings []*hints.Finding, ran Ran, known func(rule string) bool) (kept, unused []*hints.Finding) {
	used := map[use]bool{}
	keep := func(f *hints.Finding) bool {
		silencing := silencers(f)
		for _, u := range silencing {
			used[u] = true
		}
		return len(silencing) == 0
	}
	for _, f := range findings {
		if keep(f) {
			kept = append(kept, f)
		}
	}
	for _, file := range files {
		for _, d := range directivesOf(file) {
			idle := func(rule string) bool {
				return rule != Rule && !used[use{file, d.start, rule}] && ran(rule, d.code(file))
			}
			if f := d.fault(file, idle, known); f != nil && !file.Generated && keep(f) {
				unused = append(unused, f)
			}
		}
	}
	return kept, unused
}

// Silences reports whether a comment of either kind suppresses a finding.
func Silences(f *hints.Finding) bool { return len(silencers(f)) > 0 || Nolinted(f) }

// placesOf returns where a comment can suppress a finding.
func placesOf(f *hints.Finding) []workspace.Span {
	return slices.DeleteFunc(append([]workspace.Span{f.Span}, f.Aliases...), func(s workspace.Span) bool { return !s.IsValid() })
}

// silencers returns, for each of a finding's places, the first directive that applies there.
func silencers(f *hints.Finding) (uses []use) {
	for _, place := range placesOf(f) {
		line, _ := place.File.Position(int(place.Start))
		directives := directivesOf(place.File)
		if i := slices.IndexFunc(directives, func(d directive) bool { return d.covers(f.Rule, line) }); i >= 0 {
			uses = append(uses, use{place.File, directives[i].start, f.Rule})
		}
	}
	return uses
}

// code returns what the directive applies to.
func (d directive) code(file *workspace.File) workspace.Span {
	if d.wholeFile {
		return file.Range(0, len(file.Text))
	}
	return file.Line(d.line)
}

// fault returns a finding for the worst thing wrong with a directive, or nil.
func (d directive) fault(file *workspace.File, idle, known func(rule string) bool) *hints.Finding {
	report := func(format string, args ...any) *hints.Finding {
		return &hints.Finding{Rule: Rule, Severity: hints.Warning, Span: file.Range(d.start, d.end), Message: fmt.Sprintf(format, args...)}
	}
	// A comment holds its author's reasons, and the finding may only be hidden for now, so no removal is safe.
	removable := func(f *hints.Finding, rules ...string) *hints.Finding {
		f.Add(d.removalTitle(rules...), hints.Unsafe, d.without(file, rules...))
		return f
	}
	if len(d.rules) == 0 && !d.wholeFile {
		return removable(report("this suppression names no rule, so it does nothing"))
	}
	if i := slices.IndexFunc(d.rules, func(rule string) bool { return !known(rule) }); i >= 0 {
		return removable(report("there is no rule %q to suppress", d.rules[i]), d.rules[i])
	}
	if rules := slices.DeleteFunc(slices.Clone(d.rules), func(rule string) bool { return !idle(rule) }); len(rules) > 0 {
		return removable(report("there is no %s finding here to suppress", strings.Join(rules, " or ")), rules...)
	}
	if !d.hasReason {
		return report("this suppression gives no reason: say why the finding does not apply")
	}
	return nil
}

func (d directive) removalTitle(rules ...string) string {
	if len(rules) == len(d.rules) {
		return "Remove the suppression"
	}
	return "Remove " + strings.Join(rules, " and ") + " from the suppression"
}

// without takes rules out of the directive, or removes it when none would be left.
func (d directive) without(file *workspace.File, rules ...string) *edit.Change {
	left := slices.DeleteFunc(slices.Clone(d.rules), func(rule string) bool { return slices.Contains(rules, rule) })
	if len(left) > 0 {
		return new(edit.Change).Replace(file.Range(d.rulesStart, d.rulesEnd), strings.Join(left, ","))
	}
	start := len(strings.TrimRight(file.Text[:d.start], " \t"))
	return new(edit.Change).DeleteLines(file.Range(start, d.end))
}

// Change returns the edit that suppresses a finding: a comment above its line, with a placeholder for the reason,
// or one more rule in the comment that is already there. It is not applicable to a finding of [Rule].
func Change(f *hints.Finding) *edit.Change {
	change, file := new(edit.Change), f.Span.File
	if !file.Editable() || f.Rule == Rule {
		return change
	}
	line, _ := file.Position(int(f.Span.Start))
	for _, d := range directivesOf(file) {
		if d.line == line && !d.wholeFile && len(d.rules) > 0 {
			return change.Insert(file, d.rulesEnd, ","+f.Rule)
		}
	}
	start := int(file.Line(line).Start)
	comment := marker + " " + f.Rule + " " + placeholder
	if file.IsGo() && len(parseGo(file.Text[:start]+"//"+comment, false)) > len(parseGo(file.Text[:start], false)) {
		return change.Insert(file, start, "//"+comment+"\n")
	}
	if !workspace.IsCompanion(file.Path) {
		return change // the line begins inside a raw string or a comment
	}
	// Nothing formats Terraform code, so the comment takes the margin and the ending of the line.
	code := file.Line(line)
	margin := strings.TrimSuffix(code.Text(), strings.TrimLeft(code.Text(), " \t>"))
	ending := "\n"
	if strings.HasPrefix(file.Text[code.End:], "\r") {
		ending = "\r\n"
	}
	return change.Insert(file, start, margin+"# "+comment+ending)
}
