package hover

import (
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A page is Markdown blocks. Whatever comes from the provider's source reaches it through text or code.
type page []string

// add appends a block of lines, leaving out the empty ones.
func (p *page) add(lines ...string) {
	if block := joinSome(lines, "\n"); block != "" {
		*p = append(*p, block)
	}
}

func (p page) String() string { return strings.Join(p, "\n\n") + "\n" }

func joinSome(parts []string, separator string) string {
	var b strings.Builder
	for _, part := range parts {
		if part != "" && b.Len() > 0 {
			b.WriteString(separator)
		}
		b.WriteString(part)
	}
	return b.String()
}

// item is a labelled line of a list, or nothing when there is nothing to say.
func item(label, content string) string {
	if content == "" {
		return ""
	}
	return "- **" + label + ":** " + content
}

// table lays out a header and rows. Some editors show a table as text with the emphasis and backquotes concealed, so
// each column is padded to the width that is then visible.
func table(rows [][]string) []string {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = min(max(widths[i], visibleWidth(cell), 2), maxColumn)
		}
	}
	rule := each(widths, func(width int) string { return ":" + strings.Repeat("-", width-1) })
	return each(slices.Insert(slices.Clone(rows), 1, rule), func(row []string) string {
		line := "|"
		for i, cell := range row {
			padding := strings.Repeat(" ", max(widths[i]-visibleWidth(cell), 0))
			line += " " + strings.ReplaceAll(cell, "|", `\|`) + padding + " |" // even in a code span, a bare bar ends the cell
		}
		return line
	})
}

// spaced widens each column but the last, for editors whose hovers draw cells with no room between them.
// It takes an entity, since renderers trim any kind of space from a cell.
func spaced(rows [][]string) [][]string {
	for i := range len(rows[0]) - 1 {
		widest := slices.MaxFunc(rows, func(a, b []string) int { return visibleWidth(a[i]) - visibleWidth(b[i]) })
		widest[i] += "&emsp;"
	}
	return rows
}

var concealed = strings.NewReplacer("**", "", "`", "", "&emsp;", " ")

func visibleWidth(cell string) int {
	return utf8.RuneCountInString(concealed.Replace(linkTarget.ReplaceAllString(cell, "")))
}

var (
	// An underscore within a word is no markup, and some editors show every backslash.
	markup      = regexp.MustCompile("[\\\\`*\\[\\]<&~$]|\\b_+|_+\\b")
	blockMarker = regexp.MustCompile(`^(?:(\d+)([.)])|([-+#>=]))`)
	linkTarget  = regexp.MustCompile(`\]\(file:\S+\)`)
	backticks   = regexp.MustCompile("`+")

	// Editors make a link of a bare address. It runs on to the next space, and so takes in a backslash or a backquote.
	address      = regexp.MustCompile(`(?i)\S*(://|www\.)\S*`)
	addressStart = regexp.MustCompile(`(?i)(www)(\.)|(://)`)
)

// text makes a string one line that Markdown shows as it is.
func text(s string) string {
	s = markup.ReplaceAllStringFunc(oneLine(s), func(run string) string { return strings.Repeat(`\`+run[:1], len(run)) })
	return blockMarker.ReplaceAllString(address.ReplaceAllStringFunc(s, unlinkIfEscaped), `$1\$2$3`)
}

// unlinkIfEscaped keeps an address such as https://host/\<id> from becoming a link, in which the escape would not hold.
func unlinkIfEscaped(word string) string {
	if !strings.Contains(word, `\`) {
		return word
	}
	return addressStart.ReplaceAllString(word, `$1\$2$3`)
}

// code makes a string a code span.
func code(s string) string {
	s, fence := oneLine(s), "`"
	for _, run := range backticks.FindAllString(s, -1) {
		fence = max(fence, run+"`")
	}
	if len(fence) > 1 || s == "" {
		s = " " + s + " "
	}
	return fence + s + fence
}

func oneLine(s string) string {
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// shorten cuts a string to about limit characters, between words where it can.
func shorten(s string, limit int) string {
	runes := []rune(oneLine(s))
	if len(runes) <= limit {
		return string(runes)
	}
	s = string(runes[:limit])
	if i := strings.LastIndexByte(s, ' '); i > len(s)/2 {
		s = s[:i]
	}
	return s + "…"
}

// located continues a sentence with a link to a line of source, if there is one.
func located(s workspace.Span) string {
	if !s.IsValid() {
		return ""
	}
	line, _ := s.File.Position(int(s.Start))
	target := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(s.File.Path), "/"), Fragment: fmt.Sprint("L", line)}
	return fmt.Sprintf(" at [%s:%d](%s)", text(filepath.Base(s.File.Path)), line, &target)
}

// when returns words if a condition holds, and otherwise nothing.
func when(condition bool, words string) string {
	if condition {
		return words
	}
	return ""
}
