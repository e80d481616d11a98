package tfoutput

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// A landmark is something that Terraform or Go prints at the start of a line. Whatever stands before it was added on the way:
// a timestamp, the name of a job, a logger's prefix, or the marks of a quotation.
var landmarks = []string{
	"Error: ", "Warning: ", "panic: ", "fatal error: ", "goroutine ", planLandmark,
	"When applying changes to ", "When expanding the plan for ", "After the apply operation, ", `Provider "`, "An unexpected error was ",
}

// A hit is a place at which a text has one of some phrases.
type hit struct{ offset, phrase int }

// search returns the hits in order. On a large log, it is many times faster than a regular expression.
func search(text string, phrases []string) []hit {
	var hits []hit
	for i, phrase := range phrases {
		for from := 0; ; from += len(phrase) {
			next := strings.Index(text[from:], phrase)
			if next < 0 {
				break
			}
			from += next
			hits = append(hits, hit{from, i})
		}
	}
	slices.SortFunc(hits, func(a, b hit) int { return a.offset - b.offset })
	return hits
}

// landmarksIn returns the offsets of those that do not continue a word or start a string.
func landmarksIn(line string) []int {
	var offsets []int
	for _, h := range search(line, landmarks) {
		before := line[:h.offset]
		if landmarks[h.phrase] == planLandmark { // the line starts at the symbol of its action
			withSymbol := strings.TrimRight(before, " ")
			before = strings.TrimRight(withSymbol, "-+~!/")
			if before == withSymbol {
				continue
			}
		}
		if last, _ := utf8.DecodeLastRuneInString(before); before == "" || strings.ContainsRune(" \t]:*`│|>", last) {
			offsets = append(offsets, len(before))
		}
	}
	return offsets
}

var (
	// asPrinted undoes what a web page or a chat does to line ends, spaces, the escape character and the quotes around a value.
	asPrinted = strings.NewReplacer(
		"\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\u00a0", " ", "\ufffd[", "\x1b[", "^[[", "\x1b[",
		"(“", `("`, "”)", `")`, "[“", `["`, "”]", `"]`,
	)
	// A gutter in the middle of a line is where a line ended, before a web page ran the lines together.
	gutters = strings.NewReplacer("│", "\n", "╷", "\n", "╵", "\n")
	digits  = regexp.MustCompile(`\d+`)
)

// cleanLines returns the lines as they were printed, without their indentation. Each landmark starts a line.
func cleanLines(text string) []string {
	var lines []string
	add := func(text string) {
		for line := range strings.SplitSeq(gutters.Replace(strings.TrimLeft(text, "│|> \t")), "\n") {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	margin := marginLike("")
	for whole := range strings.SplitSeq(ansi.Strip(asPrinted.Replace(text)), "\n") {
		start := len(margin.FindString(whole))
		for i, at := range landmarksIn(whole) {
			if at <= start {
				start = at
				continue
			}
			if i == 0 && !strings.Contains(whole[:at], `"`) { // after a quotation mark, it is likelier to be part of a value
				margin = marginLike(whole[:at])
			}
			add(whole[start:at])
			start = at
		}
		add(whole[start:])
	}
	return lines
}

// marginLike returns the pattern of a margin that has the words of an example, or the first of them, with any numbers.
func marginLike(example string) *regexp.Regexp {
	const longest = 300
	if len(example) > longest {
		example = ""
	}
	words, pattern := strings.Fields(strings.ToValidUTF8(example, "")), ""
	for i := len(words) - 1; i >= 0; i-- {
		gap := `(?:\s+|$)`
		if i == len(words)-1 && strings.HasSuffix(example, words[i]) {
			gap = "" // the last word touches the text
		}
		pattern = "(?:" + digits.ReplaceAllLiteralString(regexp.QuoteMeta(words[i]), `\d+`) + gap + pattern + ")?"
	}
	return regexp.MustCompile(`^\s*` + pattern)
}

// unwrap joins lines into one. Terraform wraps only at spaces.
func unwrap(lines []string) string {
	var b strings.Builder
	for _, line := range lines {
		if line != "" {
			b.WriteString(line)
			b.WriteByte(' ')
		}
	}
	return b.String()
}
