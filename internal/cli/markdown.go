package cli

import "strings"

var markdownEscaper = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "<", `\<`, "&", `\&`, "~", `\~`, "#", `\#`,
)

// escapeMarkdown keeps plain text from being read as markup.
func escapeMarkdown(text string) string { return markdownEscaper.Replace(text) }

// code makes a code span that its text cannot close.
func code(text string) string {
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + printable(text) + fence
}

// tableCell fits Markdown into one cell of a table.
func tableCell(markdown string) string {
	var lines []string
	for line := range strings.Lines(strings.NewReplacer(`\|`, `\|`, "|", `\|`).Replace(markdown)) {
		line = strings.TrimSpace(line)
		if line != "" {
			lines = append(lines, printable(strings.ReplaceAll(line, "\t", " ")))
		}
	}
	return strings.Join(lines, "<br>")
}
