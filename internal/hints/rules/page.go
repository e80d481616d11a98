package rules

import (
	"fmt"
	"strings"
)

// Page returns the rule's documentation as Markdown.
func (r *Rule) Page() string {
	var b strings.Builder
	fmt.Fprintf(&b, "# %s\n\n%s\n\nSeverity: %s.\n", r.Name, r.Doc.Summary, r.Severity)
	for _, section := range []struct{ title, language, text string }{
		{"What Terraform prints", "text", r.Doc.Error},
		{"Why", "", r.Doc.Why},
		{"Bad", "go", r.Doc.Bad},
		{"Good", "go", r.Doc.Good},
		{"Fix", "", r.Doc.Fix},
	} {
		text := strings.TrimSpace(Backquoted(section.text))
		if text == "" {
			continue
		}
		if section.language != "" {
			text = "```" + section.language + "\n" + text + "\n```"
		}
		fmt.Fprintf(&b, "\n## %s\n\n%s\n", section.title, text)
	}
	return b.String()
}

// Backquoted turns each ´ of a Doc's text into a backquote, which a raw string cannot hold.
func Backquoted(text string) string { return strings.ReplaceAll(text, "´", "`") }
