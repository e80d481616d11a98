package main

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A figure from the providers that the rules were tuned on overstates what a user gets.
func TestTheREADMEQuotesAccuracyOnUnseenProviders(t *testing.T) {
	t.Parallel()
	read := func(name string) string {
		text, err := os.ReadFile("../../" + name)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	claim := regexp.MustCompile(`(?m)^- (.*\n  )*.*\(docs/accuracy\.md\)`).FindString(read("README.md"))
	page := read("docs/accuracy.md")
	for name, text := range map[string]string{"README.md": claim, "docs/accuracy.md": page} {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), "were not tuned on") {
			t.Errorf("%s does not say that its figures are from providers that the rules were not tuned on", name)
		}
	}
	number := regexp.MustCompile(`\d+(,\d+)*`)
	measured := number.FindAllString(page, -1)
	for _, figure := range number.FindAllString(claim, -1) {
		if !slices.Contains(measured, figure) {
			t.Errorf("README.md has the figure %s, and docs/accuracy.md does not", figure)
		}
	}
}
