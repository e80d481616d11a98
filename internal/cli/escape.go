package cli

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// printable keeps a file's name, or text from the source, on its line and from steering a terminal. It spells
// control characters as Go does, so that the reader can still tell what was there.
func printable(text string) string {
	return escapeControls(text, func(control string) string { return strings.Trim(strconv.Quote(control), `"`) })
}

// printableJSON escapes the control characters that JSON allows in a string. Its value stays the same.
func printableJSON(encoded string) string {
	return escapeControls(encoded, func(control string) string {
		if control == "\n" {
			return control // the encoder leaves one only between values
		}
		r, _ := utf8.DecodeRuneInString(control)
		return fmt.Sprintf(`\u%04x`, r)
	})
}

// escapeControls replaces each character that can break or reorder a line, and each byte that is not UTF-8.
func escapeControls(text string, escape func(control string) string) string {
	var b strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 || unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			b.WriteString(escape(text[:size]))
		} else {
			b.WriteString(text[:size])
		}
		text = text[size:]
	}
	return b.String()
}
