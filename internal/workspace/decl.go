package workspace

import (
	"context"
	"go/ast"
	"go/token"
	"sync"
	"weak"
)

// declPrefix turns the text of one declaration into a file that the parser accepts.
const declPrefix = "package p;"

// A Decl is a top-level declaration: a function, a method, or a group of types, variables or constants.
type Decl struct {
	Kind  token.Token // FUNC, TYPE, VAR or CONST
	Names []string
	Recv  string // a method's receiver type, without star or type parameters
	Span  Span

	bodyStart int32

	mu        sync.Mutex
	parsed    weak.Pointer[Syntax]
	pinned    *Syntax
	signature weak.Pointer[ast.FuncDecl]
}

// Syntax is a parsed declaration, without comments, and without the contents of any table of constants that is larger than
// [MaxTableSize]. Such a composite literal is Incomplete, and such a string has an empty Value, without even quotes.
type Syntax struct {
	Node   ast.Decl // nil when nothing could be parsed
	Broken bool     // it has a syntax error, so Node is partial

	abridged bool
}

// File returns the file that holds the declaration.
func (d *Decl) File() *File { return d.Span.File }

// Syntax parses the declaration. The main module's syntax is kept only while somebody holds the result,
// because a large provider's would not fit in memory; that of dependencies is small and always needed.
// What is left of a table is kept too, since it is slow to make.
func (d *Decl) Syntax() *Syntax {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.pinned != nil {
		return d.pinned
	}
	s := d.parsed.Value()
	if s == nil {
		s = d.parse(d.Span.End)
		if d.File().Local && !s.abridged {
			d.parsed = weak.Make(s)
		} else {
			d.pinned = s
		}
	}
	return s
}

// slowToParse is the size in bytes from which parsing takes more than a few milliseconds.
const slowToParse = 256 << 10

// AwaitSyntax is like Syntax, but stops waiting for a large declaration when ctx is cancelled.
func (d *Decl) AwaitSyntax(ctx context.Context) (*Syntax, error) {
	if d.Span.End-d.Span.Start < slowToParse {
		return d.Syntax(), nil
	}
	return Await(ctx, d.Syntax)
}

// Header returns the text of a function before its body, with spaces in the place of comments.
func (d *Decl) Header() string { return withoutComments(d.File().Text[d.Span.Start:d.bodyStart]) }

// Signature parses a function without its body, and keeps the result while somebody holds it. It returns nil for any
// other or broken declaration.
func (d *Decl) Signature() *ast.FuncDecl {
	d.mu.Lock()
	defer d.mu.Unlock()
	if fn := d.signature.Value(); fn != nil {
		return fn
	}
	s := d.parse(d.bodyStart)
	if s.Broken {
		return nil
	}
	fn, _ := s.Node.(*ast.FuncDecl)
	d.signature = weak.Make(fn)
	return fn
}

func (d *Decl) parse(end int32) *Syntax {
	start := int(d.Span.Start)
	text := d.File().Text[start:end]
	src := append(append(make([]byte, 0, len(declPrefix)+len(text)), declPrefix...), text...)
	tables := findTables(text)
	for _, t := range tables {
		t.blank(src[len(declPrefix):])
	}
	tree, err := parseAt(start+posBase-len(declPrefix), "", src, 0)
	if len(tree.Decls) == 0 {
		return &Syntax{Broken: true}
	}
	markTables(tree.Decls[0], start, tables)
	return &Syntax{Node: tree.Decls[0], Broken: err != nil, abridged: len(tables) > 0}
}
