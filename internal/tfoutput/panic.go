package tfoutput

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const noResponseTitle = "Plugin did not respond"

var (
	panicHeading     = regexp.MustCompile(`^(?:panic|fatal error): `)
	goroutineHeading = regexp.MustCompile(`^goroutine \d+ (?:\w+=\S+ )*\[`)
	// A frame is a function with its arguments, and then its file.
	frame = regexp.MustCompile(`(\S+)\([^()]*\) ([^()]+?\.go):(\d+)`)
	// crashTitle matches the errors with which core reports that a provider's process is gone.
	crashTitle     = regexp.MustCompile(`^(?:` + noResponseTitle + `|Request cancelled|Plugin error|The \S+ plugin crashed!)`)
	unansweredCall = regexp.MustCompile(`failed to respond to the \S+\.(\w+) call`)
)

func readPanic(lines []string) Problem {
	p := Problem{Kind: Panic, Title: "panic"}
	if heading := panicHeading.FindString(lines[0]); heading != "" {
		message, _, _ := strings.Cut(lines[0][len(heading):], " [signal ")
		message, _, _ = strings.Cut(message, " [recovered")
		p.Says = brief(message)
		p.Title = heading + p.Says
	}
	first := slices.IndexFunc(lines, goroutineHeading.MatchString)
	stack := lines[max(first, 0):]
	if next := slices.IndexFunc(stack[1:], goroutineHeading.MatchString); next >= 0 {
		stack = stack[:next+1]
	}
	for _, match := range frame.FindAllStringSubmatch(unwrap(stack), -1) {
		f := Frame{File: strings.ReplaceAll(match[2], `\`, "/")}
		f.Package, f.Function = splitFunction(match[1])
		f.Line, _ = strconv.Atoi(match[3])
		p.Stack = append(p.Stack, f)
	}
	return p
}

// splitFunction relies on the linker, which escapes any dot in the last element of an import path.
func splitFunction(name string) (importPath, function string) {
	folder := name[:strings.LastIndex(name, "/")+1]
	last, function, found := strings.Cut(name[len(folder):], ".")
	if !found {
		return "", name
	}
	return folder + strings.ReplaceAll(last, "%2e", "."), function
}

// mergeCrashes makes one problem of a panic and the errors that report it. Every call that was under way fails with the provider,
// so those errors name the type and the call only if they agree.
func mergeCrashes(problems []Problem) []Problem {
	var rest, reports []Problem
	for _, p := range problems {
		if p.Kind == Other && crashTitle.MatchString(p.Title) {
			reports = append(reports, p)
		} else {
			rest = append(rest, p)
		}
	}
	if !slices.ContainsFunc(rest, func(p Problem) bool { return p.Kind == Panic }) {
		if !slices.ContainsFunc(reports, func(p Problem) bool { return strings.HasPrefix(p.Title, noResponseTitle) }) {
			return problems // a request is cancelled by an interrupt too
		}
		rest = append(rest, Problem{Kind: Panic, Title: noResponseTitle, Says: "the output has no stack trace, which a run with TF_LOG=error prints"})
	}
	typed, called := agreed(reports, func(p Problem) string { return p.Type }), agreed(reports, func(p Problem) string { return p.Call })
	for i := range rest {
		if rest[i].Kind == Panic {
			rest[i].Address, rest[i].Type, rest[i].Call = typed.Address, typed.Type, called.Call
		}
	}
	return rest
}

// agreed returns the first problem that has some text, or the zero Problem if another has a different one.
func agreed(problems []Problem, text func(Problem) string) Problem {
	var first Problem
	for _, p := range problems {
		switch {
		case text(first) == "":
			first = p
		case text(p) != "" && text(p) != text(first):
			return Problem{}
		}
	}
	return first
}
