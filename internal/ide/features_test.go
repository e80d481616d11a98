package ide_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/explain"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/generate"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/hover"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/navigate"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

func (m *marker) run() {
	verb, ok := map[string]func(){
		"hover": m.hover, "hoverWith": m.hoverWith, "schema": m.schema,
		"def": m.def, "silent": m.silent, "rename": m.rename, "refuse": m.refuse,
		"complete": m.complete, "outline": m.outline, "search": m.search, "actions": m.actions, "generate": m.generate,
		"key": nil, "ref": nil, "use": nil, "inlined": nil, "assigned": nil, "far": nil, "note": nil, "inlay": nil, // the fixture checks these together
	}[m.verb]
	if !ok {
		m.errorf("no such verb")
	} else if verb != nil {
		verb()
	}
}

// hover(text, expectations...) checks the hover. With no expectation, there must be none.
func (m *marker) hover() { m.checkHover(m.report, m.args[1:]) }

// hoverWith(text, version, expectations...) is hover under another version of the framework.
func (m *marker) hoverWith() {
	r, f := *m.report, m.file()
	r.Snapshot = r.Snapshot.Edit(f.Path, f.Text)
	r.Snapshot.FrameworkVersion = m.args[1]
	m.checkHover(&r, m.args[2:])
}

func (m *marker) checkHover(r *analysis.Report, wants []string) {
	_, f, offset := m.cursor()
	trails := func(t navigate.Target) explain.Trail { return explain.TrailOf(m.t.Context(), r, t.Type, t.Attribute) }
	switch h := hover.At(r, f, offset, trails); {
	case (h == nil) != (len(wants) == 0):
		m.errorf("the hover is %v", h)
	case h != nil && !h.Span.Contains(f.Range(offset, offset)):
		m.errorf("the hover is for %q", h.Span.Text())
	case h != nil:
		m.expect(strings.ReplaceAll(h.Markdown, strings.TrimPrefix(filepath.ToSlash(r.Snapshot.Root), "/"), "ROOT"), wants...)
	}
}

// schema(text, expectations...) checks the page of each type that the cursor is in.
func (m *marker) schema() {
	page := ""
	for _, t := range navigate.TypesAt(m.cursor()) {
		page += hover.Schema(m.report, t)
	}
	m.expect(page, m.args[1:]...)
}

func places(spans ...workspace.Span) (described []string) {
	for _, s := range spans {
		line, column := s.File.Position(int(s.Start))
		described = append(described, fmt.Sprintf("%s:%d:%d %s", filepath.Base(s.File.Path), line, column, s.Text()))
	}
	slices.Sort(described)
	return described
}

// labelled returns the places of the markers with any of the verbs and a label.
func (x *fixture) labelled(label string, verbs ...string) (spans []workspace.Span) {
	for _, m := range x.markers {
		if slices.Contains(verbs, m.verb) && slices.Contains(m.args[1:], label) {
			spans = append(spans, m.span())
		}
	}
	return spans
}

// checkSymbols takes key(text, symbol, labels...), ref(text, symbol), use(text, symbol) and far(text, symbol) as the
// whole truth about each symbol, and asks for it from each of its keys and refs. A rename leaves a use as it is.
// What is far takes a search to find, so it is not highlighted. A constant that gives way to a string is inlined(text, symbol).
// A statement that gives the attribute a value is assigned(text, symbol).
func (x *fixture) checkSymbols() {
	for _, m := range x.markers {
		if m.verb != "key" && m.verb != "ref" {
			continue
		}
		r, f, offset := m.cursor()
		all, keys := x.labelled(m.args[1], "key", "ref", "use", "inlined"), x.labelled(m.args[1], "key")
		m.equal("references", places(slices.Concat(all, x.labelled(m.args[1], "far", "assigned"))...),
			places(navigate.References(m.t.Context(), r, f, offset, true)...))
		others := navigate.References(m.t.Context(), r, f, offset, false)
		var highlights []workspace.Span
		for _, h := range navigate.Highlights(r, f, offset) {
			highlights = append(highlights, h.Span)
			if h.Key == slices.Contains(others, h.Span) || !h.Key && slices.Contains(keys, h.Span) {
				m.errorf("%v is a key: %v", places(h.Span), h.Key)
			}
		}
		m.equal("highlights", places(slices.DeleteFunc(all, func(s workspace.Span) bool { return s.File != f })...), places(highlights...))
	}
}

// def(text, label) checks that the definitions are the places with a label.
func (m *marker) def() {
	m.equal("definitions", places(m.labelled(m.args[1], "key", "use")...), places(navigate.Definition(m.cursor())...))
}

// silent(text) checks that a position is left to gopls.
func (m *marker) silent() {
	r, f, offset := m.cursor()
	span, err := navigate.PrepareRename(r, f, offset)
	change, renameErr := navigate.Rename(r, f, offset, "renamed")
	if span.IsValid() || err != nil || change != nil || renameErr != nil ||
		len(navigate.Definition(r, f, offset))+len(navigate.References(m.t.Context(), r, f, offset, true))+len(navigate.Highlights(r, f, offset)) > 0 {
		m.errorf("the position is claimed")
	}
}

// rename(text, symbol) checks that a rename changes just the places of a symbol, and lists just those with a
// note(text, symbol, words).
func (m *marker) rename() {
	const newName = "renamed_now"
	r, f, offset := m.cursor()
	if span, err := navigate.PrepareRename(r, f, offset); err != nil || span != m.span() {
		m.errorf("prepared %q, %v", span.Text(), err)
		return
	}
	partial := *r
	partial.Partial = true
	if _, err := navigate.Rename(&partial, f, offset, newName); err == nil {
		m.errorf("it was renamed before all types were known")
	}
	renaming, err := navigate.Rename(r, f, offset, newName)
	check(m.t, err)
	m.checkNotes(renaming.Notes)
	after, _ := m.apply(renaming.Change)
	var want, got []string
	for _, s := range m.labelled(m.args[1], "key", "ref", "inlined", "far") {
		line, _ := s.File.Position(int(s.Start))
		want = append(want, fmt.Sprint(filepath.Base(s.File.Path), ":", line))
	}
	for _, name := range m.sources() {
		for i, line := range strings.Split(after.Snapshot.AnyFile(filepath.Join(r.Snapshot.Root, name)).Text, "\n") {
			got = append(got, slices.Repeat([]string{fmt.Sprint(filepath.Base(name), ":", i+1)}, strings.Count(line, newName))...)
		}
	}
	m.equal("renamed", slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got)))
}

func (m *marker) checkNotes(notes []navigate.Note) {
	var noted []workspace.Span
	for _, note := range notes {
		noted = append(noted, note.Span)
		for _, want := range m.markers {
			if want.verb == "note" && want.args[1] == m.args[1] && want.span() == note.Span {
				want.expect(note.Message, want.args[2:]...)
			}
		}
	}
	m.equal("notes", places(m.labelled(m.args[1], "note")...), places(noted...))
}

// refuse(text, new name, expectations...) checks the reason why a rename is refused.
func (m *marker) refuse() {
	r, f, offset := m.cursor()
	if change, err := navigate.Rename(r, f, offset, m.args[1]); err == nil || change != nil {
		m.errorf("it was not refused")
	} else {
		m.expect(err.Error(), m.args[2:]...)
	}
}

// complete(text, typed, texts...) puts typed, which has a caret, in the place of text, and checks what is offered.
func (m *marker) complete() {
	old, f := m.span(), m.file()
	before, after, _ := strings.Cut(m.args[1], caret)
	s := m.report.Snapshot.Edit(f.Path, f.Text[:old.Start]+before+after+f.Text[old.End:])
	f, offset := s.File(f.Path), int(old.Start)+len(before)
	completions, err := navigate.Complete(m.t.Context(), &m.analyzer, s, analysis.Options{}, f, offset)
	check(m.t, err)
	var texts []string
	for _, c := range completions {
		texts = append(texts, c.Text)
		opener := strings.LastIndexAny(f.Text[:offset], `"(`)
		if !c.Replace.Contains(f.Range(offset, offset)) || int(c.Replace.Start) != opener+1 || c.Detail == "" {
			m.errorf("%s replaces %q, with the detail %q", c.Name, c.Replace.Text(), c.Detail)
		}
	}
	m.equal("completions", m.args[2:], texts)
}

// checkInlayHints matches each inlay(label) with a hint at the end of its line, in the files that have any.
func (x *fixture) checkInlayHints() {
	want, first := map[string][]string{}, map[string]*marker{}
	for _, m := range x.markers {
		if m.verb == "inlay" {
			want[m.name] = append(want[m.name], fmt.Sprint(m.file().Line(m.line).End, " ", m.args[0]))
			first[m.name] = m
			if hints := navigate.InlayHints(x.report, m.file().Line(m.line)); len(hints) != 1 {
				m.errorf("the line has the hints %v", hints)
			}
		}
	}
	for name, m := range first {
		var got []string
		for _, h := range navigate.InlayHints(x.report, m.file().Range(0, len(m.file().Text))) {
			got = append(got, fmt.Sprint(h.Offset, " ", h.Label))
		}
		m.equal("inlay hints", want[name], got)
	}
}

// outline(expectations...) checks the symbols of the file.
func (m *marker) outline() {
	f := m.file()
	m.expect(m.tree(navigate.DocumentSymbols(m.report, f), f.Range(0, len(f.Text)), ""), m.args...)
}

func (m *marker) tree(symbols []navigate.Symbol, parent workspace.Span, indent string) (text string) {
	for _, s := range symbols {
		if !parent.Contains(s.Span) || !s.Span.Contains(s.Selection) {
			m.errorf("the spans of %s do not nest", s.Name)
		}
		text += fmt.Sprintf("%s%s (%s) at %s\n", indent, s.Name, s.Detail, s.Selection.Text()) + m.tree(s.Children, s.Span, indent+"\t")
	}
	return text
}

// search(query, names...) checks the symbols of the workspace.
func (m *marker) search() {
	var names []string
	for _, s := range navigate.WorkspaceSymbols(m.report, m.args[0]) {
		names = append(names, s.Name)
	}
	m.equal("symbols", m.args[1:], names)
}

// actions(text, titles...) checks what can be generated.
func (m *marker) actions() {
	var titles []string
	for _, fix := range generate.Actions(m.cursor()) {
		titles = append(titles, fix.Title)
	}
	m.equal("actions", m.args[1:], titles)
}

// generate(text, title, expectations...) checks the lines that an action adds, and that it is then no longer offered.
func (m *marker) generate() {
	r, f, offset := m.cursor()
	titled := func(fix hints.Fix) bool { return fix.Title == m.args[1] }
	fixes := generate.Actions(r, f, offset)
	i := slices.IndexFunc(fixes, titled)
	if i < 0 {
		m.errorf("the actions are %v", fixes)
		return
	}
	after, added := m.apply(fixes[i].Change)
	m.expect(added, m.args[2:]...)
	f = after.Snapshot.File(f.Path)
	for line := 1; int(f.Line(line).Start) < len(f.Text); line++ {
		if slices.ContainsFunc(generate.Actions(after, f, int(f.Line(line).Start)), titled) {
			m.errorf("it is offered again at line %d", line)
		}
	}
}
