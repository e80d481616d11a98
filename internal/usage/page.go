package usage

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	marktext "github.com/yuin/goldmark/text"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// blockParser reads the structure of a page, and none of its prose.
var blockParser = parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))

// languages are those of the fences that may hold Terraform code.
var languages = []string{"terraform", "hcl", "tf", "hcl-terraform", "terraform-hcl", "tofu", "opentofu", ""}

// shownState matches what terraform show prints, which looks like a configuration and has the read-only attributes too.
var shownState = regexp.MustCompile(`(?m)^# \S+\.\S+:\s*\n(resource|data) "`)

// readPage finds the Terraform code in the fences of a Markdown page.
func readPage(f *workspace.File) (c contents) {
	// Most of a generated page comes after its last fence.
	last := max(strings.LastIndex(f.Text, "```"), strings.LastIndex(f.Text, "~~~"))
	if last < 0 {
		return c
	}
	source := []byte(f.Text[:last+len("```")])
	var headings [7]string // those in force, by level
	_ = ast.Walk(blockParser.Parse(marktext.NewReader(source)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		switch n := n.(type) {
		case *ast.Heading:
			clear(headings[n.Level:])
			headings[n.Level] = string(n.Lines().Value(source))
		case *ast.FencedCodeBlock:
			if entering && n.Lines().Len() > 0 && slices.Contains(languages, strings.ToLower(string(n.Language(source)))) {
				s := readFence(f, n.Lines())
				if slices.ContainsFunc(headings[:], headsChange) {
					s.purpose = outdated
				} else if shownState.MatchString(s.text) {
					s.purpose = unclear
				}
				c.snippets = append(c.snippets, s)
			}
		}
		return ast.WalkContinue, nil
	}) // the walker raises nothing
	return c
}

func readFence(f *workspace.File, lines *marktext.Segments) *snippet {
	var t text
	for _, line := range lines.Sliced(0, lines.Len()) {
		if last := len(t) - 1; last >= 0 && t[last].offset+len(t[last].literal) == line.Start {
			t[last].literal = f.Text[t[last].offset:line.Stop]
		} else {
			t = append(t, piece{literal: f.Text[line.Start:line.Stop], offset: line.Start})
		}
	}
	if isTemplate(f) {
		t = t.withoutActions()
	}
	return newSnippet(f.Range(lines.At(0).Start, lines.At(lines.Len()-1).Stop), t.withoutEllipses())
}
