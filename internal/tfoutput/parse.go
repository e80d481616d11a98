package tfoutput

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// MaxSize is the most bytes of output that a front end takes.
const MaxSize = 16 << 20

// ErrTooLarge refuses more than that.
var ErrTooLarge = fmt.Errorf("the input is larger than %d MiB; give only the part that has the error", MaxSize>>20)

// Parse returns the errors in some output, in order, and then the changes of its plans. A plan that led to an error was wanted,
// and so is left out.
func Parse(text string) []Problem {
	text, plans := expandJSON(text)
	lines := cleanLines(text)
	var problems, fragments []Problem
	for _, s := range sections(lines) {
		body := lines[s.start:s.end]
		switch s.kind {
		case errorSection:
			problems = append(problems, readError(body)...)
		case panicSection:
			// Other programs in a CI job say "fatal error" too, but without a stack.
			if p := readPanic(body); len(p.Stack) > 0 || strings.HasPrefix(p.Title, "panic") {
				problems = append(problems, p)
			}
		case planSection:
			plans = append(plans, readPlan(lines[s.previous:s.start], body))
		case looseSection:
			for _, p := range readSentences(unwrap(body)) {
				if p.Type != "" {
					problems = append(problems, p)
				} else {
					fragments = append(fragments, p)
				}
			}
		}
	}
	// A debug log has a second copy of an error's words, without its address.
	if !slices.ContainsFunc(problems, isKnown) {
		problems = append(problems, fragments...)
	}
	problems = mergeCrashes(problems)
	return append(problems, unsettled(plans, problems)...)
}

func isKnown(p Problem) bool { return p.Kind != Other }

// A section is the lines from one heading to the next.
type section struct {
	kind                 sectionKind
	previous, start, end int // previous is the start of the section before
}

type sectionKind uint8

const (
	looseSection sectionKind = iota // it has no heading that matters, but may have an error that was copied without one
	errorSection
	panicSection
	planSection
)

func sections(lines []string) []section {
	all, hasStack := []section{{kind: looseSection}}, false
	for i, line := range lines {
		current := &all[len(all)-1]
		next := section{previous: current.start, start: i}
		isStack := goroutineHeading.MatchString(line)
		switch {
		case strings.HasPrefix(line, "Error: ") && isErrorHeading(lines, i):
			next.kind = errorSection
		case strings.HasPrefix(line, "Warning: ") && current.kind != planSection:
			next.kind = looseSection
		case planHeading.MatchString(line):
			next.kind = planSection
		case isStack && current.kind == panicSection:
			hasStack = true
			continue
		case isStack, panicHeading.MatchString(line) && (current.kind != panicSection || hasStack):
			next.kind, hasStack = panicSection, isStack
		default:
			continue
		}
		current.end = i
		all = append(all, next)
	}
	all[len(all)-1].end = len(lines)
	return all
}

// isErrorHeading tells the start of an error from the same word in a value, or in the framework's account of a cause.
func isErrorHeading(lines []string, i int) bool {
	if knownTitle.MatchString(lines[i]) {
		return true
	}
	const near = 3
	before, after := unwrap(lines[max(i-near, 0):i]), lines[i+1:]
	return !introducesCause.MatchString(before) && (len(after) == 0 || after[0] == "" || strings.HasPrefix(after[0], "with "))
}

var (
	knownTitle      = regexp.MustCompile(`^Error: (Provider (produced|returned) |` + conversionTitle + `|` + noResponseTitle + `)`)
	introducesCause = regexp.MustCompile(`(developer:|Path: \S*|by value\.|Value Conversion) $`)
)

func readError(lines []string) []Problem {
	text := unwrap(lines)
	if problems := readSentences(text); len(problems) > 0 {
		return problems
	}
	p := Problem{Title: brief(titleOf(lines[0]))}
	p.locateBySnippet(text)
	if call := unansweredCall.FindStringSubmatch(text); call != nil {
		p.Call = call[1]
	}
	return []Problem{p}
}

// titleOf leaves out the address, which is on the same line if the lines were run together.
func titleOf(heading string) string {
	title := strings.TrimPrefix(heading, "Error: ")
	if at := withAddress.FindStringIndex(title); at != nil {
		title = title[:at[0]]
	}
	return strings.TrimSpace(title)
}

// readSentences knows an error by its words, so that it does without the title.
func readSentences(text string) []Problem {
	if problems := readCoreErrors(text); len(problems) > 0 {
		return problems
	}
	return readConversion(text)
}

var (
	// withAddress does not match a person's "with v1.2.3, ": a resource's type has an underscore.
	withAddress  = regexp.MustCompile(`with ((?:module|provider|` + strings.Join(modes, "|") + `|[\w-]+_[\w-]+)[.\[](?:"(?:[^"\\]|\\.)*"|[^\s"])+), `)
	inBlock      = regexp.MustCompile(`, in (resource|provider|` + strings.Join(modes, "|") + `) "([\w-]+)"`)
	callFunction = regexp.MustCompile(`provider::[\w-]+::(\w+)(?:" failed|\()`)
)

const longestSnippet = 2 << 10

// locateBySnippet reads the lines that core puts at the top of an error that the provider reported.
func (p *Problem) locateBySnippet(text string) {
	text = text[:min(longestSnippet, len(text))]
	with, call, block := withAddress.FindStringSubmatch(text), callFunction.FindStringSubmatch(text), inBlock.FindStringSubmatch(text)
	switch {
	case with != nil:
		p.locate(with[1])
	case call != nil:
		p.Type = "function." + call[1]
	case block != nil:
		p.Type = strings.TrimPrefix(block[1]+"."+block[2], "resource.")
	}
}
