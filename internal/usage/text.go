package usage

import (
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A text is a string of which some pieces are known, each with its place in one file.
type text []piece

// A piece is a stretch of a text, or a hole in it: something that is filled in when the program runs.
type piece struct {
	literal string
	offset  int // where the file has the literal as it is, or nowhere

	isHole bool
	name   string   // of a hole: the package-level name that fills it, or whose result does
	given  []string // of a hole that a call fills: its arguments that are known words
}

const nowhere = -1

var hole = piece{isHole: true}

func (p piece) slice(start, end int) piece {
	p.literal = p.literal[start:end]
	if p.offset != nowhere {
		p.offset += start
	}
	return p
}

// replace puts something else in the place of each match of a pattern, which it gives to with as submatches.
// A text that lacks the clue has no match.
func (t text) replace(clue string, pattern *regexp.Regexp, with func(match []piece) text) (result text) {
	for _, p := range t {
		done := 0
		if strings.Contains(p.literal, clue) {
			for _, indexes := range pattern.FindAllStringSubmatchIndex(p.literal, -1) {
				var match []piece
				for bounds := range slices.Chunk(indexes, 2) {
					match = append(match, p.slice(max(bounds[0], 0), max(bounds[1], 0)))
				}
				result, done = append(append(result, p.slice(done, indexes[0])), with(match)...), indexes[1]
			}
		}
		result = append(result, p.slice(done, len(p.literal)))
	}
	return result
}

var verb = regexp.MustCompile(`%[-+#0]*\d*(?:\.\d*)?(?:\[(\d+)\])?([%a-zA-Z])`)

// formatted fills the verbs of package fmt with arguments. Those that have none become holes.
func (t text) formatted(args []text) text {
	next := 0
	return t.replace("%", verb, func(match []piece) text {
		if match[2].literal == "%" {
			return text{match[2]}
		}
		if n, err := strconv.Atoi(match[1].literal); err == nil {
			next = n - 1
		}
		arg := text{hole}
		if 0 <= next && next < len(args) {
			arg = args[next]
		}
		next++
		if match[2].literal != "q" {
			return arg
		}
		if _, isWord := arg.word(); !isWord {
			arg = text{hole} // it would need escapes
		}
		quote := text{{literal: `"`, offset: nowhere}}
		return slices.Concat(quote, arg, quote)
	})
}

var (
	// Two values side by side would not parse, so a second branch that is only a part of a line is left out.
	// So is a comma that all elements but the first get.
	inline  = regexp.MustCompile(`\{\{-?\s*(?:else\b[^\n=]*?|if\b[^}]*\}\},\s*)\{\{-?\s*end\s*-?\}\}`)
	control = regexp.MustCompile(`\{\{-?\s*(?:(?:if|else|end|range|with|define)\b|/\*|\$\w+\s*:?=).*?\}\}`)
	action  = regexp.MustCompile(`\{\{.*?\}\}`)
)

// withoutActions reads the text as one of package text/template, and takes every branch.
func (t text) withoutActions() text {
	nothing := func([]piece) text { return nil }
	return t.replace("{{", inline, nothing).replace("{{", control, nothing).replace("{{", action, func([]piece) text { return text{hole} })
}

var (
	// HCL's own ellipsis follows an expression directly.
	ellipsis = regexp.MustCompile(`(^|[\s{\[(#/*])\.{3,}`)
	blank    = regexp.MustCompile(`(=\s*)<[\w .-]+>`)
)

// withoutEllipses makes holes of what an author leaves for the reader to fill in: ... and <NAME>.
func (t text) withoutEllipses() text {
	keepLead := func(match []piece) text { return text{match[1], hole} }
	return t.replace("...", ellipsis, keepLead).replace("<", blank, keepLead)
}

// word returns the text if all of it is known, and it is a name or a path.
func (t text) word() (word string, ok bool) {
	for _, p := range t {
		if p.isHole || strings.ContainsFunc(p.literal, func(r rune) bool { return r != '.' && (r > 'z' || !isWordByte(byte(r))) }) {
			return "", false
		}
		word += p.literal
	}
	return word, true
}

// placeholder stands for a hole in a joined text. HCL takes it for a name.
const placeholder = "__hole__"

// A joined text is one string, whose parts can be traced to the file.
type joined struct {
	file   *workspace.File
	text   string
	pieces text
	starts []int // in step with pieces
}

func (t text) join(file *workspace.File) joined {
	j, parts, length := joined{file: file}, make([]string, 0, len(t)), 0
	for _, p := range t {
		if p.isHole {
			p = piece{literal: placeholder, offset: nowhere}
		}
		if p.literal != "" {
			j.pieces, j.starts, parts = append(j.pieces, p), append(j.starts, length), append(parts, p.literal)
			length += len(p.literal)
		}
	}
	j.text = strings.Join(parts, "")
	return j
}

// span returns where the file has a range of the text as it is, or else the zero Span.
func (j joined) span(start, end int) workspace.Span {
	i := sort.SearchInts(j.starts, start+1) - 1
	if i < 0 || j.pieces[i].offset == nowhere || end-j.starts[i] > len(j.pieces[i].literal) {
		return workspace.Span{}
	}
	shift := j.pieces[i].offset - j.starts[i]
	return j.file.Range(start+shift, end+shift)
}

// A name is a word that may be that of an attribute.
type name struct {
	text string         // "" when it is undetermined
	span workspace.Span // invalid when it is put together from several places

	doubtful bool // it follows a syntax error, so it may not belong where it seems to
}

// name returns the word in a range. It is undetermined if a hole is in it or ends it.
func (j joined) name(start, end int) name {
	if strings.Contains(j.text[start:min(end+len(placeholder), len(j.text))], placeholder) {
		return name{}
	}
	return name{text: j.text[start:end], span: j.span(start, end)}
}
