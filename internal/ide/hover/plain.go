package hover

import (
	"bufio"
	"html"
	"strings"
	"text/tabwriter"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	tableast "github.com/yuin/goldmark/extension/ast"
	markdownhtml "github.com/yuin/goldmark/renderer/html"
	markdowntext "github.com/yuin/goldmark/text"
)

// Plain renders Markdown for a client that shows only text. A table is aligned, a link leaves its label, and HTML is dropped.
func Plain(markdown string) string {
	d := document(markdown)
	return joinSome(children(d.parse(), d.plain), "\n\n") + "\n"
}

// A document is Markdown, which the nodes of its tree point into.
type document []byte

func (d document) parse() ast.Node {
	return goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(markdowntext.NewReader(d))
}

func children(n ast.Node, render func(ast.Node) string) (parts []string) {
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		parts = append(parts, render(child))
	}
	return parts
}

// plain returns the text that a node shows.
func (d document) plain(n ast.Node) string {
	separator := ""
	switch n := n.(type) {
	case *ast.Text:
		return d.characters(n) + when(n.SoftLineBreak() || n.HardLineBreak(), "\n")
	case *ast.AutoLink:
		return string(n.Label(d))
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		return strings.TrimRight(string(n.Lines().Value(d)), "\n")
	case *ast.ListItem:
		return "- " + strings.ReplaceAll(strings.Join(children(n, d.plain), "\n"), "\n", "\n  ")
	case *tableast.Table:
		return aligned(children(n, d.plain))
	case *tableast.TableCell:
		return oneLine(strings.Join(children(n, d.plain), ""))
	case *tableast.TableHeader, *tableast.TableRow:
		separator = "\t"
	case *ast.List, *ast.Blockquote:
		separator = "\n"
	}
	return strings.Join(children(n, d.plain), separator)
}

// characters resolves the escapes and entities of a text, which goldmark does only on the way to HTML.
func (d document) characters(t *ast.Text) string {
	if t.IsRaw() {
		return string(t.Value(d))
	}
	var escaped strings.Builder
	w := bufio.NewWriter(&escaped)
	markdownhtml.DefaultWriter.Write(w, t.Value(d))
	_ = w.Flush() // a Builder takes all
	return html.UnescapeString(escaped.String())
}

// aligned lines up rows whose cells are separated by tabs.
func aligned(rows []string) string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	_, _ = w.Write([]byte(strings.Join(rows, "\n"))) // a Builder takes all
	_ = w.Flush()
	return b.String()
}
