package navigate

import (
	"go/ast"
	"go/token"
	"iter"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A spelling is a place where Go code writes a name: between the quotes of a string or a tag, or as the mention of a
// constant. A package's variable that starts out as a string counts as a constant.

// spellingsOf returns what must be edited for a ref to have another name.
func (x *nameIndex) spellingsOf(ref schemaindex.Ref) (spellings []workspace.Span) {
	literal := ref.Span
	if !literal.IsValid() && isQuoted(ref.Use.Text()) { // a tag that the provider reads by reflection
		literal = ref.Use
	}
	if unquoted(literal).Text() == x.name && constantDefinedBy(literal) == (goName{}) {
		spellings = append(spellings, unquoted(literal))
	}
	if _, value := x.constantAt(ref.Use); value.IsValid() {
		spellings = append(spellings, ref.Use)
	}
	return spellings
}

// constantAt returns the constant that a span mentions, if any, and the expression that gives its value.
func (x *nameIndex) constantAt(mention workspace.Span) (name goName, value workspace.Span) {
	if isName(mention.Text()) && !inQuotes(mention) {
		if nodes := syntax.Around(mention); len(nodes) > 0 {
			name = globalName(mention.File, nodes[0])
		}
	}
	if name.pkg == "" {
		return goName{}, workspace.Span{}
	}
	if d := x.report.Snapshot.Package(name.pkg).Lookup("", name.name); d != nil && d.Kind != token.FUNC && d.Syntax().Node != nil {
		if e := valueOf(name.name, d.Syntax().Node); e != nil {
			return name, d.File().Span(e)
		}
	}
	return goName{}, workspace.Span{}
}

func valueOf(name string, decl ast.Decl) ast.Expr {
	group, ok := decl.(*ast.GenDecl)
	if !ok {
		return nil
	}
	for _, spec := range group.Specs {
		if spec, ok := spec.(*ast.ValueSpec); ok {
			if i := slices.IndexFunc(spec.Names, func(id *ast.Ident) bool { return id.Name == name }); i >= 0 && i < len(spec.Values) {
				return spec.Values[i]
			}
		}
	}
	return nil
}

// constantDefinedBy returns the constant that has an expression as its whole value, or else the zero name.
func constantDefinedBy(value workspace.Span) goName {
	if d := value.Decl(); d == nil || d.Kind != token.CONST && d.Kind != token.VAR {
		return goName{}
	}
	nodes := syntax.Around(value)
	if len(nodes) != 3 {
		return goName{}
	}
	if spec, ok := nodes[1].(*ast.ValueSpec); ok {
		if i := slices.IndexFunc(spec.Values, func(e ast.Expr) bool { return e == nodes[0] }); i >= 0 && i < len(spec.Names) {
			return goName{value.File.PkgPath, spec.Names[i].Name}
		}
	}
	return goName{}
}

// allSpellings searches the module's build for the name, whatever it may mean there.
func (x *nameIndex) allSpellings() (spellings []workspace.Span) {
	var queue []workspace.Span
	for _, p := range x.report.Snapshot.Packages() {
		for _, f := range p.Files {
			queue = append(queue, quotedIn(f, x.name)...)
		}
	}
	for followed := map[goName]bool{}; len(queue) > 0; queue = queue[1:] {
		switch constant := constantDefinedBy(queue[0]); {
		case constant == goName{}:
			spellings = append(spellings, unquoted(queue[0]))
		case !followed[constant]:
			followed[constant], queue = true, append(queue, x.mentionsOf(constant)...)
		}
	}
	return spellings
}

// quotedIn finds a name between quotes, which takes in tags and, harmlessly, comments.
func quotedIn(f *workspace.File, name string) (spans []workspace.Span) {
	for word := range occurrences(f, name) {
		if inQuotes(word) {
			spans = append(spans, widened(word))
		}
	}
	return spans
}

// occurrences yields the places where a file's text has a word, also as a part of a longer one.
func occurrences(f *workspace.File, word string) iter.Seq[workspace.Span] {
	return func(yield func(workspace.Span) bool) {
		for end := 0; word != ""; {
			i := strings.Index(f.Text[end:], word)
			end += i + len(word)
			if i < 0 || !yield(f.Range(end-len(word), end)) {
				return
			}
		}
	}
}

// mentionsOf returns the places in the module's build that mention a package-level name, with their qualifiers.
func (x *nameIndex) mentionsOf(name goName) []workspace.Span {
	return mentionsIn(x.report.Snapshot.NewView().Mentions(name.pkg, name.name), name)
}

func mentionsIn(decls []*workspace.Decl, name goName) (spans []workspace.Span) {
	for _, d := range decls {
		f, root := d.File(), d.Syntax().Node
		if root == nil {
			continue
		}
		ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
			id, ok := n.(*ast.Ident)
			if !ok || id.Name != name.name || declares(stack[len(stack)-1], id) {
				return true
			}
			if selector, ok := stack[len(stack)-1].(*ast.SelectorExpr); ok && selector.Sel == id {
				n = selector
			}
			if globalName(f, n) == name {
				spans = append(spans, f.Span(n))
			}
			return true
		})
	}
	return spans
}

// widened returns a span with one more byte on each side.
func widened(s workspace.Span) workspace.Span { return s.File.Range(int(s.Start)-1, int(s.End)+1) }

func inQuotes(word workspace.Span) bool { return isQuoted(widened(word).Text()) }

// wordAt returns the letters, digits and underscores around a byte offset.
func wordAt(f *workspace.File, offset int) workspace.Span {
	word := f.Range(offset, offset)
	for word.Start > 0 && isWordByte(f.Text[word.Start-1]) {
		word.Start--
	}
	for int(word.End) < len(f.Text) && isWordByte(f.Text[word.End]) {
		word.End++
	}
	return word
}

func isWordByte(b byte) bool {
	return b == '_' || '0' <= b && b <= '9' || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z'
}
