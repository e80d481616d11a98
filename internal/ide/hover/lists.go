package hover

import (
	"fmt"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// The characters of a list after which the rest is only counted.
const (
	wordsWidth   = 120
	clausesWidth = 240
)

// fold keeps the words that fit a limit and begin within a width, and counts the rest. It never leaves out only one.
func fold(words []string, limit, width int) []string {
	shown := 0
	for ; shown < min(limit, len(words)) && width > 0; shown++ {
		width -= visibleWidth(words[shown]) + len(", ")
	}
	if shown+1 >= len(words) {
		return words
	}
	return append(words[:shown:shown], fmt.Sprintf("%d more", len(words)-shown))
}

// clauses joins the statements that fit.
func clauses(statements []string, separator string) string {
	return strings.Join(fold(tally(statements), maxClauses, clausesWidth), separator)
}

// tally says each of the words once, with the number of times that it came.
func tally(words []string) []string {
	counts := map[string]int{}
	for _, word := range words {
		counts[word]++
	}
	return each(distinct(words), func(word string) string {
		return word + when(counts[word] > 1, fmt.Sprintf(" (%d times)", counts[word]))
	})
}

// distinct keeps the first of those that are equal.
func distinct[T comparable](values []T) (kept []T) {
	seen := map[T]bool{}
	for _, v := range values {
		if !seen[v] {
			seen[v], kept = true, append(kept, v)
		}
	}
	return kept
}

// enumerate joins the words that fit as in "a, b or 5 more".
func enumerate(words []string, conjunction string, limit int) string {
	return schemaindex.JoinedBy(fold(words, limit, wordsWidth), conjunction)
}

// partition returns the values that pass a test, and the others.
func partition[T any](values []T, test func(T) bool) (passed, failed []T) {
	for _, v := range values {
		if test(v) {
			passed = append(passed, v)
		} else {
			failed = append(failed, v)
		}
	}
	return passed, failed
}

func each[From, To any](values []From, convert func(From) To) []To {
	converted := make([]To, len(values))
	for i, v := range values {
		converted[i] = convert(v)
	}
	return converted
}
