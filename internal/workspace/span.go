package workspace

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"strings"
)

// A Span is a range of bytes in one version of a file. The zero Span is nowhere.
type Span struct {
	File       *File
	Start, End int32
}

// posBase is the distance between a token.Pos and its byte offset. Every syntax tree of this package is
// parsed so that it holds, which spares callers a token.FileSet.
const posBase = len(declPrefix) + 2

// Offset returns the byte offset of a position in any syntax tree that this package parsed.
func Offset(pos token.Pos) int { return int(pos) - posBase }

// Pos is the inverse of [Offset].
func Pos(offset int) token.Pos { return token.Pos(offset + posBase) }

// Span returns the range of a node of the file's syntax.
func (f *File) Span(n ast.Node) Span { return f.Range(Offset(n.Pos()), Offset(n.End())) }

// Range returns the span between two byte offsets, clamped to the file.
func (f *File) Range(start, end int) Span {
	end = min(max(end, 0), len(f.Text))
	return Span{f, int32(min(max(start, 0), end)), int32(end)}
}

// IsValid reports whether the span is somewhere.
func (s Span) IsValid() bool { return s.File != nil }

// Text returns the source that the span covers.
func (s Span) Text() string {
	if !s.IsValid() {
		return ""
	}
	return s.File.Text[s.Start:s.End]
}

// Contains reports whether other lies within s, ends included.
func (s Span) Contains(other Span) bool {
	return s.IsValid() && s.File == other.File && s.Start <= other.Start && other.End <= s.End
}

// Or returns s, or the fallback when s is nowhere.
func (s Span) Or(fallback Span) Span {
	if s.IsValid() {
		return s
	}
	return fallback
}

// Find returns the first place in s where a word stands between a prefix and a suffix, or else the zero span.
func (s Span) Find(prefix, word, suffix string) Span {
	i := strings.Index(s.Text(), prefix+word+suffix)
	if i < 0 || !s.IsValid() {
		return Span{}
	}
	start := int(s.Start) + i + len(prefix)
	return s.File.Range(start, start+len(word))
}

// FirstLine cuts the span off at the end of the line where it starts.
func (s Span) FirstLine() Span {
	for _, ending := range [...]byte{'\n', '\r'} {
		if i := strings.IndexByte(s.Text(), ending); i >= 0 {
			s.End = s.Start + int32(i)
		}
	}
	return s
}

// Compare orders spans by file path and then by position.
func (s Span) Compare(other Span) int {
	return cmp.Or(cmp.Compare(s.path(), other.path()), cmp.Compare(s.Start, other.Start), cmp.Compare(s.End, other.End))
}

func (s Span) path() string {
	if !s.IsValid() {
		return ""
	}
	return s.File.Path
}

func (s Span) String() string {
	if !s.IsValid() {
		return "-"
	}
	line, column := s.File.Position(int(s.Start))
	return fmt.Sprintf("%s:%d:%d", s.File.Path, line, column)
}

// SameDecl reports whether two spans lie in one top-level declaration.
func (s Span) SameDecl(other Span) bool {
	return s.IsValid() && s.File == other.File && s.Decl() == other.Decl()
}

// Decl returns the top-level declaration in which the span starts, or nil. The zero Span is in none.
func (s Span) Decl() *Decl {
	if !s.IsValid() {
		return nil
	}
	return s.File.DeclAt(int(s.Start))
}
