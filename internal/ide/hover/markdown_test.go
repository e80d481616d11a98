package hover

import (
	"bytes"
	"html"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

var (
	renderer = goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough))
	element  = regexp.MustCompile(`</?(p|code|table|thead|tr|th)( style="text-align:left")?>|\n`)
)

// shown renders Markdown and takes away the elements that the test itself asked for.
func shown(t *testing.T, markdown string) string {
	var out bytes.Buffer
	if err := renderer.Convert([]byte(markdown), &out); err != nil {
		t.Fatal(err)
	}
	return html.UnescapeString(element.ReplaceAllString(out.String(), ""))
}

func cell(markdown string) string { return strings.Join(table([][]string{{markdown}}), "\n") }

func FuzzSourceStaysText(f *testing.F) {
	for _, s := range []string{
		"# title", "- item", "1. item", "2) item", "> quote", "---", "~~~", "===", "a\n\n    b", "a | b", `a\|b`, `ends in \`,
		"*a* **b** _c_ __d__ snake_case ~~e~~", "é_a_é _é_", "`a` ``b`` ```", "[a](command:x) ![b](c) <http://d> <b>e</b> &amp;", "[a]: b",
		"https://a.io/<id> www.a.io/*",
	} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		want := oneLine(s)
		if !utf8.ValidString(s) || want == "" {
			t.Skip()
		}
		forms := []string{text(s), code(s), cell(text(s))}
		if !strings.Contains(s, `\|`) { // renderers disagree on that in a code span in a table
			forms = append(forms, cell(code(s)))
		}
		for _, markdown := range forms {
			if got := shown(t, markdown); got != want {
				t.Errorf("%q shows as %q, want %q", markdown, got, want)
			}
			if got := oneLine(Plain(markdown)); got != want {
				t.Errorf("%q is %q as plain text, want %q", markdown, got, want)
			}
		}
	})
}
