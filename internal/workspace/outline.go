package workspace

import (
	"go/ast"
	"go/token"
	"strings"
	"unicode"
)

var declKeywords = [...]token.Token{token.FUNC, token.TYPE, token.VAR, token.CONST}

// outline finds the file's declarations without parsing them, which is many times faster than parsing and
// confines a syntax error to the declaration that has it.
func (f *File) outline() {
	decls, balanced := f.splitByBrackets()
	if !balanced {
		f.Damaged = true
		decls = f.splitByMargin()
	}
	f.Decls = decls
	f.readHeader(f.headerEnd())
	for _, d := range decls {
		d.readNames()
		f.Damaged = f.Damaged || len(d.Names) == 0 && d.Syntax().Broken
	}
}

// headerEnd returns the offset at which the first declaration after the imports starts.
func (f *File) headerEnd() int {
	if len(f.Decls) == 0 {
		return len(f.Text)
	}
	return int(f.Decls[0].Span.Start)
}

// isDelimiter has the brackets, and the bytes that may start a literal or a comment.
var isDelimiter = [256]bool{'(': true, ')': true, '[': true, ']': true, '{': true, '}': true, '/': true, '"': true, '\'': true, '`': true}

// splitByBrackets starts a declaration at each keyword that begins a statement outside all brackets.
// It reports whether every bracket, quote and comment was closed.
func (f *File) splitByBrackets() (decls []*Decl, balanced bool) {
	text := f.Text
	current := &Decl{}
	depth, last := 0, byte(';') // last is the last byte of code, or ';' where a statement has ended
	for i := 0; i < len(text); i++ {
		for depth > 0 && i < len(text)-1 && !isDelimiter[text[i]] {
			i++ // most of a file is within brackets, where nothing else matters
		}
		c := text[i]
		switch c {
		case ' ', '\t', '\r':
			continue
		case '\n':
			if last != '=' && last != ',' {
				last = ';'
			}
			continue
		case ';':
			last = c
			continue
		case '/', '"', '\'', '`':
			end, comment := skipLiteral(text, i)
			if end < 0 {
				return nil, false
			}
			i = end - 1
			if comment {
				continue
			}
		case '{':
			if depth == 0 {
				current.bodyStart = int32(i) // the last one: an earlier brace belongs to a result type
			}
			depth++
		case '(', '[':
			depth++
		case ')', ']', '}':
			depth--
			if depth < 0 {
				return nil, false
			}
		default:
			if depth == 0 && last == ';' {
				if kind, ok := keywordAt(text[i:]); ok {
					current = &Decl{Kind: kind, Span: f.Range(i, i)}
					decls = append(decls, current)
				}
			}
		}
		last, current.Span.End = c, int32(i+1)
	}
	return decls, depth == 0
}

// skipLiteral returns the end of the comment, string or rune that starts at i, or -1 if it is never closed.
func skipLiteral(text string, i int) (end int, comment bool) {
	after := func(from int, closer string) int {
		if n := strings.Index(text[from:], closer); n >= 0 {
			return from + n + len(closer)
		}
		return -1
	}
	switch rest := text[i:]; {
	case strings.HasPrefix(rest, "//"):
		if end := after(i, "\n"); end >= 0 {
			return end - 1, true
		}
		return len(text), true
	case strings.HasPrefix(rest, "/*"):
		return after(i+2, "*/"), true
	case rest[0] == '/':
		return i + 1, false
	case rest[0] == '`':
		return after(i+1, "`"), false
	}
	for j := i + 1; j < len(text) && text[j] != '\n'; j++ {
		switch text[j] {
		case '\\':
			j++
		case text[i]:
			return j + 1, false
		}
	}
	return -1, false
}

// splitByMargin starts a declaration at each keyword in the first column, as gofmt leaves them.
// It serves half-typed files, whose brackets cannot be trusted.
func (f *File) splitByMargin() []*Decl {
	var decls []*Decl
	offset := 0
	for line := range strings.Lines(f.Text) {
		if kind, ok := keywordAt(line); ok {
			decls = append(decls, &Decl{Kind: kind, Span: f.Range(offset, offset)})
		}
		if n := len(decls); n > 0 {
			d := decls[n-1]
			d.Span.End = int32(offset + len(line))
			if code := strings.TrimSpace(line); d.bodyStart == 0 && strings.HasSuffix(code, "{") {
				d.bodyStart = int32(offset + strings.LastIndexByte(line, '{'))
			}
		}
		offset += len(line)
	}
	return decls
}

func keywordAt(text string) (token.Token, bool) {
	for _, kind := range declKeywords {
		if rest, ok := strings.CutPrefix(text, kind.String()); ok && rest != "" && strings.IndexByte(" \t(", rest[0]) >= 0 {
			return kind, true
		}
	}
	return token.ILLEGAL, false
}

// cutName returns the identifier that a text starts with and what follows it, both without leading space.
func cutName(text string) (name, rest string) {
	text = strings.TrimLeft(text, space)
	rest = strings.TrimLeftFunc(text, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
	return text[:len(text)-len(rest)], strings.TrimLeft(rest, space)
}

const space = " \t\r\n"

// namesOfFunction reads what follows the keyword func. The name is "" unless parameters follow it.
func namesOfFunction(header string) (recv, name string) {
	if method, ok := strings.CutPrefix(strings.TrimLeft(header, space), "("); ok {
		recv, header, _ = strings.Cut(method, ")")
		recv, _, _ = strings.Cut(recv, "[")
		recv = strings.TrimRight(recv, space)
		recv = recv[strings.LastIndexAny(recv, space+"*")+1:]
		if word, rest := cutName(recv); word == "" || rest != "" {
			return "", ""
		}
	}
	name, rest := cutName(header)
	if !strings.HasPrefix(rest, "(") && !strings.HasPrefix(rest, "[") {
		return "", ""
	}
	return recv, name
}

// firstWords is how many bytes are searched for the name of a type, a variable or a constant.
const firstWords = 256

// readNames reads the declared names from the first few words, and parses only where those do not tell.
func (d *Decl) readNames() {
	if d.bodyStart == 0 {
		d.bodyStart = d.Span.End
	}
	header := d.File().Text[d.Span.Start:d.bodyStart]
	if d.Kind != token.FUNC {
		header = header[:min(len(header), firstWords)] // the rest may be a table of many megabytes
	}
	header = strings.TrimPrefix(withoutComments(header), d.Kind.String())
	if d.Kind == token.FUNC {
		if recv, name := namesOfFunction(header); name != "" {
			d.Recv, d.Names = recv, []string{name}
		}
		return
	}
	if name, rest := cutName(header); name != "" && rest != "" && rest[0] != ',' {
		d.Names = []string{name}
		return
	}
	group, ok := d.parse(d.Span.End).Node.(*ast.GenDecl)
	if !ok {
		return
	}
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			d.Names = append(d.Names, spec.Name.Name)
		case *ast.ValueSpec:
			for _, name := range spec.Names {
				d.Names = append(d.Names, name.Name)
			}
		}
	}
}
