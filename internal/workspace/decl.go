package workspace

import (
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

	mu     sync.Mutex
	parsed weak.Pointer[Syntax]
	pinned *Syntax
}

// Syntax is a parsed declaration, without comments.
type Syntax struct {
	Node   ast.Decl // nil when nothing could be parsed
	Broken bool     // it has a syntax error, so Node is partial
}

// File returns the file that holds the declaration.
func (d *Decl) File() *File { return d.Span.File }

// Syntax parses the declaration. The main module's syntax is kept only while somebody holds the result,
// because a large provider's would not fit in memory; that of dependencies is small and always needed.
func (d *Decl) Syntax() *Syntax {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.pinned != nil {
		return d.pinned
	}
	s := d.parsed.Value()
	if s == nil {
		s = d.parse(d.Span.End)
		if d.File().Local {
			d.parsed = weak.Make(s)
		} else {
			d.pinned = s
		}
	}
	return s
}

// Header returns the text of a function before its body.
func (d *Decl) Header() string { return d.File().Text[d.Span.Start:d.bodyStart] }

// Signature parses a function without its body. It returns nil for any other or broken declaration.
func (d *Decl) Signature() *ast.FuncDecl {
	s := d.parse(d.bodyStart)
	if s.Broken {
		return nil
	}
	fn, _ := s.Node.(*ast.FuncDecl)
	return fn
}

func (d *Decl) parse(end int32) *Syntax {
	start := int(d.Span.Start)
	tree, err := parseAt(start+posBase-len(declPrefix), "", declPrefix+d.File().Text[start:end], 0)
	if len(tree.Decls) == 0 {
		return &Syntax{Broken: true}
	}
	return &Syntax{Node: tree.Decls[0], Broken: err != nil}
}
