package config

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/agext/levenshtein"
)

// SplitTags reads build tags as the go command does, separated by commas or spaces.
func SplitTags(list string) ([]string, error) {
	tags := strings.Fields(strings.ReplaceAll(list, ",", " "))
	for _, tag := range tags {
		if strings.ContainsFunc(tag, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '.' }) {
			return nil, fmt.Errorf("%q is not a build tag; a tag has only letters, digits, _ and dots", tag)
		}
	}
	return tags, nil
}

// Nearest returns the candidate that a mistyped word was probably meant to be, or "".
func Nearest(word string, candidates []string) string {
	nearest, best := "", 0.7
	for _, candidate := range candidates {
		if similarity := levenshtein.Similarity(strings.ToLower(word), candidate, nil); similarity > best {
			nearest, best = candidate, similarity
		}
	}
	return nearest
}
