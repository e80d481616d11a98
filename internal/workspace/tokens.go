package workspace

import (
	"go/scanner"
	"go/token"
	"iter"
	"strings"
)

// A lexeme is one token of source, or a comment.
type lexeme struct {
	kind   token.Token
	text   string // of a name, literal or comment
	offset int
}

func lexemes(source string) iter.Seq[lexeme] {
	return func(yield func(lexeme) bool) {
		file := token.NewFileSet().AddFile("", -1, len(source))
		var s scanner.Scanner
		s.Init(file, []byte(source), nil, scanner.ScanComments)
		for {
			pos, kind, text := s.Scan()
			if kind == token.EOF || !yield(lexeme{kind, text, file.Offset(pos)}) {
				return
			}
		}
	}
}

// names reports whether an identifier occurs in the declaration, outside comments and strings.
func (d *Decl) names(name string) bool {
	if d.Span.End-d.Span.Start < slowToScan {
		return d.hasLexeme(name, func(l lexeme) bool { return l.kind == token.IDENT && l.text == name })
	}
	return strings.Contains(d.Span.Text(), name) && d.identifiers()[name]
}

// slowToScan is the size in bytes from which a declaration's identifiers are kept. A model is searched once for each field.
const slowToScan = 8 << 10

type identifiersKey struct{ *Decl }

func (d *Decl) identifiers() map[string]bool {
	if known, ok := d.File().Derived.Load(identifiersKey{d}); ok {
		return known.(map[string]bool)
	}
	names := map[string]bool{}
	for l := range lexemes(d.Span.Text()) {
		if l.kind == token.IDENT {
			names[l.text] = true
		}
	}
	d.File().Derived.Store(identifiersKey{d}, names)
	return names
}

// tagged reports whether the declaration has a tfsdk struct tag.
func (d *Decl) tagged() bool {
	const tag = `tfsdk:"`
	return d.hasLexeme(tag, func(l lexeme) bool { return l.kind == token.STRING && strings.Contains(l.text, tag) })
}

// hasLexeme tests the declaration's lexemes, unless its text lacks a word.
func (d *Decl) hasLexeme(word string, test func(lexeme) bool) bool {
	if !strings.Contains(d.Span.Text(), word) {
		return false
	}
	for l := range lexemes(d.Span.Text()) {
		if test(l) {
			return true
		}
	}
	return false
}

// withoutComments puts spaces in the place of comments, so that offsets stay the same.
func withoutComments(source string) string {
	if !strings.Contains(source, "/") {
		return source
	}
	blanked := []byte(source)
	for l := range lexemes(source) {
		if l.kind == token.COMMENT {
			copy(blanked[l.offset:], strings.Repeat(" ", len(l.text)))
		}
	}
	return string(blanked)
}
