package suppress

import (
	"go/scanner"
	"go/token"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode"
	"weak"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

const (
	marker     = "tfpf:ignore"
	fileSuffix = "-file"
	// placeholder is what the editor writes in the place of a reason.
	placeholder = "TODO: say why"
)

// A directive is one suppression comment. It holds offsets and not spans, so that the cache does not keep files alive.
type directive struct {
	start, end int // the comment
	rulesStart int // the list of rules within it
	rulesEnd   int
	rules      []string
	hasReason  bool
	wholeFile  bool
	line       int // the line of code that it applies to
}

// parseComment reads the text of a comment, up to the end of its line. Offsets in the result count from its start.
func parseComment(comment, opener string) (d directive, ok bool) {
	comment = strings.TrimRightFunc(comment, unicode.IsSpace)
	rest, ok := strings.CutPrefix(strings.TrimLeft(strings.TrimPrefix(comment, opener), " \t"), marker)
	if !ok {
		return d, false
	}
	rest, d.wholeFile = strings.CutPrefix(rest, fileSuffix)
	if rest != "" && rest[0] != ' ' && rest[0] != '\t' {
		return d, false
	}
	d.end = len(comment)
	rest = strings.TrimLeft(rest, " \t")
	d.rulesStart = d.end - len(rest)
	d.rulesEnd = d.rulesStart
	for more := true; more; {
		length := strings.IndexFunc(rest+" ", func(r rune) bool { return r != '-' && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		if length == 0 || rest[0] == '-' {
			break
		}
		d.rules = append(d.rules, rest[:length])
		d.rulesEnd = d.end - len(rest) + length
		rest, more = strings.CutPrefix(strings.TrimLeft(rest[length:], " \t"), ",")
		rest = strings.TrimLeft(rest, " \t")
	}
	d.hasReason = isReason(rest)
	return d, true
}

// isReason reports whether a text says something: it has words, and not just the placeholder or its beginning.
func isReason(text string) bool {
	said, blank := words(text), words(placeholder)
	return len(said) > len(blank) || !slices.Equal(said, blank[:len(said)])
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// at returns the directive of a comment that starts at an offset.
func (d directive) at(start int) directive {
	d.start, d.end, d.rulesStart, d.rulesEnd = start, start+d.end, start+d.rulesStart, start+d.rulesEnd
	return d
}

// parse finds the directives of a file. One that follows code applies to its own line, and one that stands alone
// to the next line of code.
func parse(file *workspace.File) []directive {
	switch {
	case !strings.Contains(file.Text, marker):
		return nil
	case file.IsGo():
		return parseGo(file.Text, workspace.IsTest(file.Path))
	}
	return parseTerraform(file.Text, 1, 0)
}

// parseGo may also look into raw strings, where a test has its Terraform code.
func parseGo(text string, inStrings bool) []directive {
	file := token.NewFileSet().AddFile("", -1, len(text))
	var s scanner.Scanner
	s.Init(file, []byte(text), nil, scanner.ScanComments)
	var directives, inner []directive
	placed, codeLine := 0, 0
	for {
		pos, tok, literal := s.Scan()
		line := file.PositionFor(pos, false).Line
		switch {
		case tok == token.EOF:
			return append(directives, inner...)
		case tok == token.COMMENT:
			start := file.Offset(pos)
			comment, _, _ := strings.Cut(text[start:], "\n")
			if d, ok := parseComment(comment, "//"); ok {
				directives = append(directives, d.at(start))
			}
		case inStrings && tok == token.STRING && literal[0] == '`':
			start := file.Offset(pos) + 1
			code, _, _ := strings.Cut(text[start:], "`")
			codeLine, inner = line, append(inner, parseTerraform(code, line, start)...)
		case tok != token.SEMICOLON || literal != "\n":
			codeLine = line
		}
		for ; codeLine == line && placed < len(directives); placed++ {
			directives[placed].line = line
		}
	}
}

var cache sync.Map // weak.Pointer[workspace.File] to []directive

// Prepare finds the comments of some files before [Apply] needs them.
func Prepare(files []*workspace.File) {
	for _, file := range files {
		directivesOf(file)
	}
}

func directivesOf(file *workspace.File) []directive {
	key := weak.Make(file)
	if cached, ok := cache.Load(key); ok {
		return cached.([]directive)
	}
	directives := parse(file)
	for i := range directives {
		for j, rule := range directives[i].rules {
			directives[i].rules[j] = strings.Clone(rule)
		}
	}
	if _, raced := cache.LoadOrStore(key, directives); !raced {
		runtime.AddCleanup(file, func(key weak.Pointer[workspace.File]) { cache.Delete(key) }, key)
	}
	return directives
}

// covers reports whether the directive applies to findings of a rule on a line. Without rules, one for a whole
// file applies to all but [Rule].
func (d directive) covers(rule string, line int) bool {
	return d.wholeFile && len(d.rules) == 0 && rule != Rule || (d.wholeFile || d.line == line) && slices.Contains(d.rules, rule)
}
