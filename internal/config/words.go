package config

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/agext/levenshtein"

	"github.com/tfpf-ls/tfpf-ls/internal/hints/rules"
)

// RuleNames returns the name of every rule.
func RuleNames() (names []string) {
	for _, r := range rules.All() {
		names = append(names, r.Name)
	}
	return names
}

// CheckRule returns an error, which suggests the nearest name, unless a rule has that name.
func CheckRule(name string) error {
	if rules.Named(name) != nil {
		return nil
	}
	if near := Nearest(name, RuleNames()); near != "" {
		return fmt.Errorf("unknown rule %q; did you mean %s?", name, near)
	}
	return fmt.Errorf("unknown rule %q; `tfpf-ls rule` lists them", name)
}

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
