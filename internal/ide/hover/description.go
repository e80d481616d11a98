package hover

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// description shows the author's words as one paragraph of about limit characters. Of Markdown it keeps the words and the
// code spans, so that the provider's source puts no image, heading or link with a hidden target into a hover.
func description(a *schemaindex.Attribute, limit int) string {
	field, written := "MarkdownDescription", a.MarkdownDescription.Value // Terraform too prefers it
	if written == "" {
		field, written = "Description", a.Description.Value
	}
	d := document(written)
	var all runs
	// A Description is plain text, but the generated docs show it as Markdown, so many are written as that.
	if root := d.parse(); field == "MarkdownDescription" || hasCodeOrLink(root) {
		all.gather(d, root)
	} else {
		all.add(written, false)
	}
	shown, whole := all.markdown(limit)
	if source := located(a.Field(field).Value); !whole && source != "" {
		return shown + " (more" + source + ")"
	}
	return shown
}

func hasCodeOrLink(n ast.Node) bool {
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		if hasCodeOrLink(child) {
			return true
		}
	}
	return n.Kind() == ast.KindCodeSpan || n.Kind() == ast.KindLink
}

// A run is text of one style.
type run struct {
	text   string
	isCode bool
}

// runs alternate in style, since two code spans that touch would read as one with backquotes in it.
type runs []run

func (rs *runs) add(text string, isCode bool) {
	if last := len(*rs) - 1; last >= 0 && (*rs)[last].isCode == isCode {
		(*rs)[last].text += text
	} else if text != "" {
		*rs = append(*rs, run{text, isCode})
	}
}

// gather adds what a node shows. HTML is shown as it is written, since it is mostly a placeholder such as <name>.
func (rs *runs) gather(d document, n ast.Node) {
	if n.Type() == ast.TypeBlock {
		rs.add(" "+when(n.Kind() == ast.KindListItem, "• "), false)
	}
	switch n := n.(type) {
	case *ast.CodeSpan, *ast.FencedCodeBlock, *ast.CodeBlock:
		rs.add(d.plain(n), true)
	case *ast.Text, *ast.AutoLink:
		rs.add(d.plain(n), false)
	case *ast.RawHTML:
		rs.add(string(n.Segments.Value(d)), false)
	case *ast.HTMLBlock:
		rs.add(string(n.Lines().Value(d)), false)
	default:
		for child := n.FirstChild(); child != nil; child = child.NextSibling() {
			rs.gather(d, child)
		}
	}
}

// markdown writes the runs that fit a number of characters, and reports whether those are all.
func (rs runs) markdown(limit int) (shown string, whole bool) {
	var b strings.Builder
	for _, r := range rs {
		line := oneLine(r.text)
		fits := utf8.RuneCountInString(line) <= limit
		switch {
		case !r.isCode:
			b.WriteString(prose(r.text, limit))
		case fits || len(line) > maxValue:
			b.WriteString(code(shorten(line, limit)))
		default: // a short code span is shown whole or not at all
			return strings.TrimSpace(b.String()) + " …", false
		}
		if !fits {
			return strings.TrimSpace(b.String()), false
		}
		limit -= utf8.RuneCountInString(line)
	}
	return strings.TrimSpace(b.String()), true
}

// prose writes about limit characters of text, with the spaces that part it from the code spans around it.
func prose(s string, limit int) string {
	words := strings.Fields(oneLine(s))
	if len(words) == 0 {
		return " "
	}
	spaceBefore := strings.TrimLeftFunc(s, unicode.IsSpace) != s
	spaceAfter := strings.TrimRightFunc(s, unicode.IsSpace) != s || address.MatchString(words[len(words)-1])
	return when(spaceBefore, " ") + text(shorten(s, limit)) + when(spaceAfter, " ")
}
