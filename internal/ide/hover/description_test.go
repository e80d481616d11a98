package hover

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	markdowntext "github.com/yuin/goldmark/text"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

func describedBy(markdown string) *schemaindex.Attribute {
	return &schemaindex.Attribute{Description: schemaindex.Text{Value: "plain"}, MarkdownDescription: schemaindex.Text{Value: markdown}}
}

var descriptions = map[string]string{
	"":                                     "plain",
	"One of `a` or `b_*`.":                 "One of `a` or `b_*`.",
	"# Note\n\n**Read** [it](command:x)!":  "Note Read it!",
	"![a picture](https://example.com/a)":  "a picture",
	"Kinds:\n\n- `a`\n- b":                 "Kinds: • `a` • b",
	"As <name>/<id>":                       `As \<name>/\<id>`,
	"`a`*`b`*":                             "`ab`",
	"Use\n```hcl\nx = [1]\ny = 2\n```\nso": "Use `x = [1] y = 2` so",

	"At https://a.io/`x ![b](c)`": "At https://a.io/ `x ![b](c)`",
	"At https://a.io/<id>":        `At https\://a.io/\<id>`,
	"At https://a.io/b_c":         "At https://a.io/b_c",

	"Some words that go on and on for rather too long":  "Some words that go on and on for rather…",
	"Some words that go on and on, and `a_code_span` x": "Some words that go on and on, and …",
}

func TestDescription(t *testing.T) {
	for markdown, want := range descriptions {
		if got := description(describedBy(markdown), 40); got != want {
			t.Errorf("%q is shown as %q, want %q", markdown, got, want)
		}
	}
}

func TestPlainDescriptionIsMarkdownOnlyWithCodeOrLinks(t *testing.T) {
	for written, want := range map[string]string{
		`Like *.a\.b* or __proto__`:     `Like \*.a\\.b\* or \_\_proto\_\_`,
		"In [PEM](https://example.com)": "In PEM",
		"**One** of `a`":                "One of `a`",
	} {
		if got := description(&schemaindex.Attribute{Description: schemaindex.Text{Value: written}}, 40); got != want {
			t.Errorf("%q is shown as %q, want %q", written, got, want)
		}
	}
}

func FuzzDescriptionIsTextAndCode(f *testing.F) {
	for markdown := range descriptions {
		f.Add(markdown)
	}
	f.Fuzz(func(t *testing.T, markdown string) {
		if !utf8.ValidString(markdown) {
			t.Skip()
		}
		d := document(description(describedBy(markdown), 40))
		asEditorsDo := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser()
		_ = ast.Walk(asEditorsDo.Parse(markdowntext.NewReader(d)), func(n ast.Node, _ bool) (ast.WalkStatus, error) {
			switch n.(type) {
			case *ast.Document, *ast.Paragraph, *ast.Text, *ast.CodeSpan, *ast.AutoLink: // a bare address shows where it leads
			default:
				t.Errorf("%q is shown as %q, which has a %s", markdown, d, strings.ToLower(n.Kind().String()))
			}
			return ast.WalkContinue, nil
		})
	})
}
