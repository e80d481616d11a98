package edit

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

const byteOrderMark = "\uFEFF"

// A form is what gofmt would take away from a file as its author saves it. Its line ending is the commoner one.
type form struct{ marked, crlf, unterminated bool }

func formOf(text string) form {
	lines := strings.Count(text, "\n")
	return form{
		marked:       strings.HasPrefix(text, byteOrderMark),
		crlf:         2*strings.Count(text, "\r\n") > lines,
		unterminated: !strings.HasSuffix(text, "\n"),
	}
}

func (f form) strip(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if f.unterminated {
		text += "\n"
	}
	return strings.TrimPrefix(text, byteOrderMark)
}

func (f form) restore(text string) string {
	if f.unterminated {
		text = strings.TrimRight(text, "\n")
	}
	if f.crlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if f.marked {
		text = byteOrderMark + text
	}
	return text
}

// keepLineEnds gives the lines that an edit left alone their own endings back, in a file that has both kinds.
func keepLineEnds(old, edited string) string {
	if crlf := strings.Count(old, "\r\n"); crlf == 0 || crlf == strings.Count(old, "\n") {
		return edited
	}
	uniform := strings.ReplaceAll(old, "\r\n", "\n")
	if formOf(old).crlf {
		uniform = strings.ReplaceAll(uniform, "\n", "\r\n")
	}
	lines, done := strings.SplitAfter(old, "\n"), 0
	lineAt := func(offset int) int {
		if offset == len(uniform) {
			return len(lines)
		}
		return strings.Count(uniform[:offset], "\n")
	}
	var b strings.Builder
	for _, e := range udiff.Lines(uniform, edited) {
		b.WriteString(strings.Join(lines[done:lineAt(e.Start)], "") + e.New)
		done = lineAt(e.End)
	}
	return b.String() + strings.Join(lines[done:], "")
}
