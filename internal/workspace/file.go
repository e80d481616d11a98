package workspace

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/tools/go/ast/astutil"
)

// A File is one version of a Go source file, or of a companion. Two snapshots share the *File of a file that did not change.
type File struct {
	Path    string // absolute
	Text    string
	PkgPath string // import path of its package
	PkgName string
	Imports []Import
	Decls   []*Decl

	Local     bool // it belongs to the main module
	Generated bool // it has Go's standard "Code generated" header
	Tagged    bool // it has tfsdk struct tags
	Skimmed   bool // it is of an opaque package, and was read for a [View.SmallFunction]
	Damaged   bool // it is half typed, and some of its declarations may not have been recognised

	// Derived lets the layers above keep what they have worked out from the file, for as long as it lives.
	Derived sync.Map

	linesOnce sync.Once
	lines     []int32
}

// An Import is one line of an import declaration.
type Import struct {
	Path    string
	Name    string // the alias, or else the name that such a path usually has
	Aliased bool
}

// NewFile outlines source text as a file of the package pkgPath.
func NewFile(filename, pkgPath, text string) *File {
	f := &File{Path: filename, PkgPath: pkgPath, Text: text}
	if f.IsGo() {
		f.outline()
	}
	f.Tagged = slices.ContainsFunc(f.Decls, (*Decl).tagged)
	return f
}

// Editable reports whether a fix may change the file.
func (f *File) Editable() bool { return f != nil && f.Local && !f.Generated }

// HasImport reports whether the file imports a package.
func (f *File) HasImport(importPath string) bool {
	return slices.ContainsFunc(f.Imports, func(i Import) bool { return i.Path == importPath })
}

// readHeader takes the package clause and the imports from the text before the first other declaration.
func (f *File) readHeader(end int) {
	header, err := parser.ParseFile(token.NewFileSet(), "", f.Text[:end], parser.ParseComments|parser.SkipObjectResolution)
	f.Damaged = f.Damaged || err != nil
	f.PkgName = header.Name.Name
	f.Generated = ast.IsGenerated(header)
	for _, spec := range header.Imports {
		importPath, err := strconv.Unquote(spec.Path.Value)
		switch {
		case err != nil:
		case spec.Name != nil:
			f.Imports = append(f.Imports, Import{importPath, spec.Name.Name, true})
		default:
			f.Imports = append(f.Imports, Import{importPath, AssumedName(importPath), false})
		}
	}
}

// AssumedName returns the name that the package at an import path has by convention.
func AssumedName(importPath string) string {
	name := path.Base(importPath)
	if _, err := strconv.Atoi(strings.TrimPrefix(name, "v")); err == nil && name != importPath {
		name = path.Base(path.Dir(importPath))
	}
	name = strings.TrimPrefix(name, "go-")
	if i := strings.IndexFunc(name, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }); i >= 0 {
		name = name[:i]
	}
	return name
}

// Parse returns the syntax of the whole file, with comments. After an error the tree is partial.
// The result is not kept: use [File.Enclosing] or [Decl.Syntax] where one declaration will do.
func (f *File) Parse() (*ast.File, error) {
	return parseAt(posBase, f.Path, []byte(f.Text), parser.ParseComments)
}

// parseAt parses src so that its first byte has the position base.
func parseAt(base int, filename string, src []byte, mode parser.Mode) (*ast.File, error) {
	fset := token.NewFileSet()
	fset.AddFile("", -1, base-2)
	return parser.ParseFile(fset, filename, src, mode|parser.SkipObjectResolution)
}

// DeclAt returns the top-level declaration that holds a byte offset, or nil.
func (f *File) DeclAt(offset int) *Decl {
	i, _ := slices.BinarySearchFunc(f.Decls, offset+1, func(d *Decl, offset int) int { return int(d.Span.Start) - offset })
	if i == 0 || offset > int(f.Decls[i-1].Span.End) {
		return nil
	}
	return f.Decls[i-1]
}

// Enclosing returns the nodes that hold a span, from the innermost to the top-level declaration.
func (f *File) Enclosing(s Span) []ast.Node {
	decl := f.DeclAt(int(s.Start))
	if decl == nil || decl.Syntax().Node == nil {
		return nil
	}
	syntax := decl.Syntax()
	if nodes := pathToNode(syntax, s); nodes != nil {
		return nodes
	}
	root := &ast.File{Name: &ast.Ident{}, Decls: []ast.Decl{syntax.Node}}
	nodes, _ := astutil.PathEnclosingInterval(root, Pos(int(s.Start)), Pos(int(s.End)))
	return nodes[:len(nodes)-1]
}

// pathToNode is Enclosing for a span that is exactly a node, as most are, and returns nil for any other.
// That needs no account of the tokens and the space between nodes, which is costly.
func pathToNode(syntax *Syntax, s Span) (nodes []ast.Node) {
	if syntax.Broken || s.Start == s.End {
		return nil
	}
	start, end := Pos(int(s.Start)), Pos(int(s.End))
	ast.PreorderStack(syntax.Node, make([]ast.Node, 0, 16), func(n ast.Node, stack []ast.Node) bool {
		if n.Pos() > start || n.End() < end {
			return false
		}
		fn, _ := syntax.Node.(*ast.FuncDecl)
		isHeader := fn != nil && n == fn.Type // it overlaps the function's name, and so ends no path
		if n.Pos() == start && n.End() == end && !isHeader {
			nodes = append(append(nodes[:0], stack...), n)
		}
		return true
	})
	slices.Reverse(nodes)
	return nodes
}

// Position returns the line and the byte column of an offset, both counted from 1.
func (f *File) Position(offset int) (line, column int) {
	starts := f.lineStarts()
	line, _ = slices.BinarySearch(starts, int32(offset)+1)
	return line, offset - int(starts[line-1]) + 1
}

// Line returns the span of a line, counted from 1, without its line ending.
func (f *File) Line(line int) Span {
	starts := f.lineStarts()
	if line < 1 || line > len(starts) {
		return f.Range(len(f.Text), len(f.Text))
	}
	return f.Range(int(starts[line-1]), len(f.Text)).FirstLine()
}

func (f *File) lineStarts() []int32 {
	f.linesOnce.Do(func() {
		f.lines = make([]int32, 0, strings.Count(f.Text, "\n")+1)
		offset := 0
		for line := range strings.SplitAfterSeq(f.Text, "\n") {
			f.lines = append(f.lines, int32(offset))
			offset += len(line)
		}
	})
	return f.lines
}
