package navigate

import (
	"go/scanner"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A slot is a place where an attribute's name is being typed. It is read from the text, which need not parse.
type slot struct {
	name          workspace.Span // what has been typed of it, on both sides of the cursor
	before, after string         // the quotes that are missing
	tag           bool
	field         string               // the Go field that has the tag
	chain         *schemaindex.PathUse // the steps before this one; nil when the text does not tell
}

var (
	openTag    = regexp.MustCompile("^\\s*([\\pL_][\\pL\\pN_]*)?[^`]*`(?:[^`]* )?tfsdk:\"\\w*$")
	openPath   = regexp.MustCompile(`(?:Root|AtName)\((?:"\w*)?$`)
	restOfName = regexp.MustCompile(`^\w*`)
)

// slotAt returns the slot at a byte offset, or nil.
func slotAt(f *workspace.File, offset int) *slot {
	if offset < 0 || offset > len(f.Text) {
		return nil
	}
	lineStart := strings.LastIndexByte(f.Text[:offset], '\n') + 1
	typed := f.Text[lineStart:offset]
	start := lineStart + strings.LastIndexAny(typed, `"(`) + 1
	end := offset + len(restOfName.FindString(f.Text[offset:]))
	s, rest := &slot{name: f.Range(start, end)}, f.Range(end, len(f.Text)).FirstLine().Text()
	if !strings.HasPrefix(rest, `"`) {
		s.after = `"`
	}
	if m := openTag.FindStringSubmatch(typed); m != nil && !strings.HasPrefix(strings.TrimSpace(typed), "//") {
		s.tag, s.field = true, m[1]
		if !strings.Contains(rest, "`") && s.after != "" {
			s.after += "`"
		}
		return s
	}
	decl := f.DeclAt(lineStart)
	if decl == nil || !openPath.MatchString(typed) {
		return nil
	}
	paren := start - 2
	if f.Text[start-1] == '(' {
		if end > offset || s.after == "" {
			return nil // an argument is there already
		}
		paren, s.before = start-1, `"`
	}
	var ok bool
	s.chain, ok = readChain(scan(f.Text[decl.Span.Start:paren+1]), pathPackageName(f))
	if !ok {
		return nil
	}
	return s
}

func pathPackageName(f *workspace.File) string {
	for _, i := range f.Imports {
		if i.Path == workspace.FrameworkModule+"/path" {
			return i.Name
		}
	}
	return "path"
}

// scan returns the text of each token, without comments and implied semicolons. It ends with "" when the source ends
// within a comment or a string.
func scan(src string) (tokens []string) {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(src))
	s.Init(file, []byte(src), nil, scanner.ScanComments)
	for {
		pos, tok, text := s.Scan()
		switch {
		case tok == token.EOF:
			return tokens
		case tok == token.COMMENT && file.Offset(pos)+len(text) >= len(src):
			return append(tokens, "")
		case tok == token.COMMENT || text == "\n":
		case text == "":
			tokens = append(tokens, tok.String())
		default:
			tokens = append(tokens, text)
		}
	}
}

var stepKinds = map[string]schemaindex.StepKind{
	"Root": schemaindex.NameStep, "MatchRoot": schemaindex.NameStep, "AtName": schemaindex.NameStep,
	"AtListIndex": schemaindex.ListStep, "AtAnyListIndex": schemaindex.ListStep,
	"AtSetValue": schemaindex.SetStep, "AtAnySetValue": schemaindex.SetStep,
	"AtMapKey": schemaindex.MapStep, "AtAnyMapKey": schemaindex.MapStep,
	"AtParent": schemaindex.ParentStep, "ParentPath": schemaindex.ParentStep,
}

// readChain reads backwards from tokens that end in the open parenthesis of a call. It reports whether that call takes
// an attribute's name, and returns the steps before it if they lead back to the path package.
func readChain(tokens []string, pathPackage string) (chain *schemaindex.PathUse, ok bool) {
	n := len(tokens)
	if n < 4 || tokens[n-1] != "(" || tokens[n-3] != "." {
		return nil, false
	}
	chain = &schemaindex.PathUse{}
	if method := tokens[n-2]; method != "AtName" {
		return chain, (method == "Root" || method == "MatchRoot") && tokens[n-4] == pathPackage
	}
	for tokens = tokens[:n-3]; ; {
		open := openerOf(tokens)
		if open < 3 || tokens[open-2] != "." {
			return nil, true
		}
		method := tokens[open-1]
		if kind, isStep := stepKinds[method]; isStep {
			name, _ := strconv.Unquote(strings.Join(tokens[open+1:len(tokens)-1], " ")) // "" is undetermined
			chain.Steps = slices.Insert(chain.Steps, 0, schemaindex.Step{Kind: kind, Name: name})
		} else if method != "MatchRelative" && method != "Empty" {
			return nil, true
		}
		tokens = tokens[:open-2]
		if tokens[open-3] == pathPackage {
			chain.Relative = method == "MatchRelative"
			return chain, true
		}
	}
}

// openerOf returns the index of the parenthesis that the last token closes, or -1.
func openerOf(tokens []string) int {
	depth := 0
	for i, t := range slices.Backward(tokens) {
		depth += rank(t == ")") - rank(t == "(")
		if depth <= 0 {
			if t == "(" && depth == 0 {
				return i
			}
			break
		}
	}
	return -1
}
