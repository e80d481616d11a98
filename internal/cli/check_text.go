package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fatih/color"
	"github.com/mattn/go-runewidth"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

const (
	maxExcerptWidth = 140 // a line can hold a page of description
	byteOrderMark   = "\uFEFF"
)

var severityColors = map[hints.Severity]color.Attribute{hints.Error: color.FgRed, hints.Warning: color.FgYellow, hints.Hint: color.FgCyan}

// concise writes a finding on one line, as compilers do.
func (e *Env) concise(f *hints.Finding) string {
	if when := f.When(); when != "" {
		return e.headline(f, f.Message+" ("+when+")")
	}
	return e.headline(f, f.Message)
}

func (e *Env) headline(f *hints.Finding, message string) string {
	return fmt.Sprintf("%s: %s: %s %s\n",
		e.paint(printable(e.position(f.Span).place()), color.Bold),
		e.paint(f.Severity.String(), color.Bold, severityColors[f.Severity]),
		printable(message),
		e.paint("["+f.Rule+"]", color.Faint))
}

// full adds the source line, when it happens, the related places and the fixes.
func (e *Env) full(f *hints.Finding) string {
	var b strings.Builder
	b.WriteString(e.headline(f, f.Message))
	number := strconv.Itoa(e.position(f.Span).Line)
	margin := strings.Repeat(" ", len(number))
	source, underline := excerpt(f.Span)
	fmt.Fprintf(&b, "  %s %s\n", e.paint(number+" |", color.Faint), source)
	fmt.Fprintf(&b, "  %s %s\n", e.paint(margin+" |", color.Faint), e.paint(underline, severityColors[f.Severity]))
	if when := f.When(); when != "" {
		fmt.Fprintf(&b, "  %s %s\n", e.paint("happens", color.Bold), printable(when))
	}
	related, more := f.FirstRelated()
	for _, r := range related {
		fmt.Fprintf(&b, "  %s\n", printable(fmt.Sprintf("%s: %s", e.position(r.Span).place(), r.Message)))
	}
	if more > 0 {
		fmt.Fprintf(&b, "  %s\n", hints.MorePlaces(more))
	}
	for _, fix := range f.Fixes {
		fmt.Fprintf(&b, "  %s %s\n", e.paint(fix.Safety.Label()+":", color.FgGreen), printable(fix.Title))
	}
	for _, refusal := range f.Refusals {
		fmt.Fprintf(&b, "  %s %s\n", e.paint("no fix:", color.Faint), printable(fmt.Sprintf("%q is withheld, because %s", refusal.Title, refusal.Reason)))
	}
	return b.String() + "\n"
}

// excerpt returns the line where a span starts, without its indentation, and the marks that go under it.
func excerpt(s workspace.Span) (source, underline string) {
	s = s.FirstLine()
	number, _ := s.File.Position(int(s.Start))
	display := func(text string) string { return printable(strings.ReplaceAll(text, "\t", " ")) }
	before := display(strings.TrimLeft(s.File.Text[s.File.Line(number).Start:s.Start], " \t"+byteOrderMark))
	if extra := runewidth.StringWidth(before) - maxExcerptWidth/2; extra > 0 {
		before = runewidth.TruncateLeft(before, extra, "...")
	}
	rest := s.File.Range(int(s.Start), len(s.File.Text)).FirstLine()
	source = runewidth.Truncate(before+display(rest.Text()), maxExcerptWidth, "...")
	indent := runewidth.StringWidth(before)
	marks := min(runewidth.StringWidth(display(s.Text())), maxExcerptWidth-indent)
	return source, strings.Repeat(" ", indent) + strings.Repeat("^", max(marks, 1))
}

// summarize counts what was found, and says what to try next.
func (e *Env) summarize(o *outcome) {
	if o.types == 0 && len(o.findings) == 0 {
		return
	}
	bySeverity, bySafety := map[hints.Severity]int{}, map[hints.Safety]int{}
	for _, f := range o.findings {
		bySeverity[f.Severity]++
		if slices.ContainsFunc(f.Fixes, func(fix hints.Fix) bool { return fix.Safety == hints.Safe }) {
			bySafety[hints.Safe]++
		} else if len(batchFixes(f)) > 0 {
			bySafety[hints.Unsafe]++
		}
	}
	var found []string
	for severity := hints.Error; severity > hints.Off; severity-- {
		if n := bySeverity[severity]; n > 0 {
			found = append(found, count(n, severity.String()))
		}
	}
	if len(found) == 0 {
		found = []string{"no findings"}
	}
	parts := []string{strings.Join(found, ", ") + " in " + count(o.types, "type")}
	add := func(n int, format string) {
		if n > 0 {
			parts = append(parts, fmt.Sprintf(format, n))
		}
	}
	add(o.undetermined, "%d only partly understood")
	add(bySafety[hints.Safe], "%d fixable with --fix")
	add(bySafety[hints.Unsafe], "%d fixable with --fix --unsafe-fixes")
	if o.hidden > 0 {
		parts = append(parts, count(o.hidden, "hint")+" shown by --select all")
	}
	e.note("%s", strings.Join(parts, "; "))
}
