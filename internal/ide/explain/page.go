package explain

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/mitchellh/go-wordwrap"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file lays a reply out as the page that the command line prints and the editors show.

// A Line is one line of a page.
type Line struct {
	Text  string
	Style Style
	Span  workspace.Span // the place that the line names, if it is valid
}

// A Style is the part that a line plays.
type Style uint8

// The styles.
const (
	Plain Style = iota
	Title
	Heading
	Source
	Remedy
)

const (
	pageWidth   = 100
	shownErrors = 5 // of those that have the same causes
)

// Page lays out the answers, one for all the errors that have the same causes. The first line with a span is the likeliest cause,
// or else the start of a trail. relative shortens a file's path.
func (r *Reply) Page(relative func(path string) string) []Line {
	w := &pageWriter{relative: relative, trailed: map[string]bool{}}
	for _, group := range r.groups() {
		w.answer(group)
	}
	return w.lines
}

func (r *Reply) groups() (groups [][]Answer) {
	index, said := map[string]int{}, map[string]bool{}
	for _, a := range r.Answers {
		words := fmt.Sprintln(a.Problem.Title, a.Type, a.Problem.Address, a.Problem.Path, a.Problem.Says, a.Problem.Stack)
		if said[words] { // Terragrunt and some CI jobs print each error twice
			continue
		}
		said[words] = true
		key := fmt.Sprintln(a.Problem.Title, a.address(), a.Summary)
		for _, c := range a.Causes {
			key += fmt.Sprintln(c.Span.File.Path, c.Span.Start)
		}
		if i, ok := index[key]; ok {
			groups[i] = append(groups[i], a)
			continue
		}
		index[key] = len(groups)
		groups = append(groups, []Answer{a})
	}
	return groups
}

func (e *Explanation) address() string { return strings.Trim(e.Type+"."+e.Attribute, ".") }

type pageWriter struct {
	relative func(path string) string
	lines    []Line
	trailed  map[string]bool // by address
}

func (w *pageWriter) add(style Style, text string) {
	w.lines = append(w.lines, Line{Text: text, Style: style})
}

// gap leaves a blank line, except at the top.
func (w *pageWriter) gap() {
	if len(w.lines) > 0 {
		w.add(Plain, "")
	}
}

func (w *pageWriter) heading(text string) {
	w.gap()
	w.add(Heading, text)
}

// wrap starts a text with a lead, and indents its other lines as far.
func (w *pageWriter) wrap(style Style, lead, text string) {
	for line := range strings.SplitSeq(wordwrap.WrapString(text, uint(pageWidth-len(lead))), "\n") {
		w.add(style, lead+line)
		lead = strings.Repeat(" ", len(lead))
	}
}

func (w *pageWriter) place(s workspace.Span) string {
	line, _ := s.File.Position(int(s.Start))
	return fmt.Sprintf("%s:%d", w.relative(s.File.Path), line)
}

func (w *pageWriter) answer(group []Answer) {
	a := group[0]
	if a.Problem.Title != "" {
		w.errors(group)
	}
	if a.Summary != "" {
		w.gap()
		w.wrap(Plain, "", a.Summary)
	}
	if len(a.Candidates) > 0 {
		w.heading("Attributes that may be at fault")
		w.wrap(Plain, "  ", strings.Join(a.Candidates, ", "))
	}
	if len(a.Causes) > 0 {
		w.causes(a.Causes)
	} else if a.Problem.Title != "" {
		w.heading("No statement was found that could cause it")
	}
	if len(a.Cures) > 0 {
		w.heading("Usual cures")
		for _, cure := range a.Cures {
			w.wrap(Plain, "  - ", cure)
		}
	}
	if len(a.Trail) == 0 && a.Problem.Title == "" {
		w.heading(a.address() + " has no trail in this module: its code is in a dependency")
	}
	if len(a.Trail) > 0 && !w.trailed[a.address()] {
		w.trailed[a.address()] = true
		w.heading("Trail of " + a.address())
		w.trail(a.Trail)
	}
}

// errors says what Terraform said, with the values as HCL has them.
func (w *pageWriter) errors(group []Answer) {
	w.gap()
	w.add(Title, group[0].Problem.Title)
	for _, a := range group[:min(len(group), shownErrors)] {
		p := a.Problem
		where := strings.Trim(cmp.Or(p.Address, a.Type)+"."+p.Path.String(), ".")
		if strings.HasSuffix(p.Title, p.Says) {
			p.Says = ""
		}
		switch {
		case where == "" && p.Says == "":
		case where == "" || p.Says == "":
			w.wrap(Plain, "  ", where+p.Says)
		case len(where+p.Says) < pageWidth-len("  : "):
			w.add(Plain, "  "+where+": "+p.Says)
		default:
			w.add(Plain, "  "+where+":")
			w.wrap(Plain, "    ", p.Says)
		}
	}
	if more := len(group) - shownErrors; more > 0 {
		w.add(Plain, fmt.Sprintf("  and %d more", more))
	}
}

func (w *pageWriter) causes(causes []Cause) {
	const indent = "     "
	w.heading("Causes, the likeliest first")
	for i, c := range causes {
		text := fmt.Sprintf("  %d. %s", i+1, w.place(c.Span))
		if c.Rule != "" {
			text += " [" + c.Rule + "]"
		}
		w.lines = append(w.lines, Line{Text: text, Span: c.Span})
		number, _ := c.Span.File.Position(int(c.Span.Start))
		source := strings.Join(strings.Fields(c.Span.File.Line(number).Text()), " ")
		w.add(Source, runewidth.Truncate(indent+"| "+source, pageWidth, "..."))
		w.wrap(Plain, indent, c.Message)
		if c.Finding == nil {
			continue
		}
		for _, fix := range c.Finding.Fixes {
			w.wrap(Remedy, indent+fix.Safety.Label()+": ", fix.Title)
		}
	}
}

// trail puts the steps under the names of their methods.
func (w *pageWriter) trail(steps Trail) {
	width := 0
	for _, step := range steps {
		width = max(width, runewidth.StringWidth(w.place(step.Span)))
	}
	for i, step := range steps {
		if i == 0 || step.Method != steps[i-1].Method {
			w.add(Plain, "  "+cmp.Or(step.Method, "Declarations"))
		}
		w.lines = append(w.lines, Line{Text: "    " + runewidth.FillRight(w.place(step.Span), width) + "  " + step.Message, Span: step.Span})
	}
}
