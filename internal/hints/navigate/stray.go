package navigate

import (
	"fmt"
	"go/ast"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/hints/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// checkStrays looks for the name in code that the analysis did not reach or understand. A rename would leave such a
// place behind, so one that may mean this symbol stops it.
func (s *symbol) checkStrays(r *analysis.Report) error {
	x := &straySearch{symbol: s, report: r, index: newNameIndex(r, s.name), types: map[*schemaindex.Type]bool{}, packages: map[string]bool{}}
	for _, ref := range s.refs {
		x.types[ref.owner], x.packages[ref.Span.File.PkgPath], x.packages[ref.owner.GoPackage] = true, true, true
	}
	if err := x.checkMembers(); err != nil {
		return err
	}
	for _, p := range r.Snapshot.Packages() {
		for _, f := range p.Files {
			if err := x.checkFile(f); err != nil {
				return err
			}
		}
	}
	return nil
}

type straySearch struct {
	*symbol
	report   *analysis.Report
	index    *nameIndex
	types    map[*schemaindex.Type]bool
	packages map[string]bool
}

// checkMembers finds a map of attribute types that also gives an ObjectAttribute its members, which have no refs.
func (x *straySearch) checkMembers() error {
	keys, types := map[workspace.Span]bool{}, map[*schemaindex.Type]bool{}
	for _, ref := range x.refs {
		if ref.Kind == schemaindex.MapKey && !keys[ref.Span] {
			keys[ref.Span] = true
			for _, t := range x.report.Involving(ref.Span.File) {
				types[t] = true
			}
		}
	}
	for t := range types {
		for other := range Targets(t) {
			if a := other.Attribute; a.Nesting == schemaindex.NotNested && x.hasKey(a.Type, keys) {
				return fmt.Errorf("it shares a map of attribute types with the object type of %s", other)
			}
		}
	}
	return nil
}

func (x *straySearch) hasKey(t *schemaindex.DataType, keys map[workspace.Span]bool) bool {
	if t == nil {
		return false
	}
	for _, member := range t.Attrs {
		if x.hasKey(member, keys) {
			return true
		}
	}
	return keys[t.Keys[x.name].Literal] || x.hasKey(t.Elem, keys)
}

func (x *straySearch) checkFile(f *workspace.File) error {
	involved := x.report.Involving(f)
	ours := slices.ContainsFunc(involved, func(t *schemaindex.Type) bool { return x.types[t] })
	if !ours && (len(involved) > 0 || !x.packages[f.PkgPath]) {
		return nil
	}
	for _, literal := range literalsOf(f, x.name) {
		decl := f.DeclAt(int(literal.Start))
		if decl == nil || x.explained(literal) || x.belongsElsewhere(decl) {
			continue
		}
		if decl.Syntax().Broken {
			return fmt.Errorf("the declaration at %s has a syntax error", where(x.report, decl.Span))
		}
		if x.mayMean(f.Enclosing(literal)) {
			return fmt.Errorf("%s may name it too, in code that could not be followed", where(x.report, literal))
		}
	}
	return nil
}

// literalsOf finds a name between quotes, which takes in tags and, harmlessly, comments.
func literalsOf(f *workspace.File, name string) (spans []workspace.Span) {
	for _, quoted := range []string{`"` + name + `"`, "`" + name + "`"} {
		for end := 0; ; {
			i := strings.Index(f.Text[end:], quoted)
			if i < 0 {
				break
			}
			end += i + len(quoted)
			spans = append(spans, f.Range(end-len(quoted), end))
		}
	}
	return spans
}

// explained reports whether the analysis knows which attribute a literal names.
func (x *straySearch) explained(literal workspace.Span) bool {
	return len(x.index.targetsAt(literal)) > 0 || len(x.index.targetsAt(unquoted(literal))) > 0
}

// belongsElsewhere reports whether a declaration serves other types, and none of the symbol's.
func (x *straySearch) belongsElsewhere(decl *workspace.Decl) bool {
	elsewhere := false
	for _, t := range x.report.Involving(decl.File()) {
		if (x.types[t] || !elsewhere) && owns(t, decl) {
			if x.types[t] {
				return false
			}
			elsewhere = true
		}
	}
	return elsewhere
}

// mayMean judges a string by where it stands, given the nodes around it.
func (x *straySearch) mayMean(nodes []ast.Node) bool {
	if len(nodes) < 3 {
		return false
	}
	literal, ok := nodes[0].(*ast.BasicLit)
	if !ok {
		return false
	}
	switch parent := nodes[1].(type) {
	case *ast.Field:
		fields, ok := nodes[2].(*ast.FieldList)
		return ok && tagOf(parent) == x.name && x.resembles(tagsOf(fields))
	case *ast.KeyValueExpr:
		entries, ok := nodes[2].(*ast.CompositeLit)
		return ok && parent.Key == literal && holdsAttributes(entries.Type) && x.resembles(keysOf(entries))
	case *ast.IndexExpr:
		return indexesAttributes(parent.X, nodes[len(nodes)-1])
	case *ast.CallExpr:
		switch selected(parent.Fun) {
		case "Root", "MatchRoot":
			return slices.ContainsFunc(x.targets, func(t Target) bool { return t.Attribute.Parent.IsRoot() })
		case "AtName", "AttributeName", "WithAttributeName":
			return true
		}
	}
	return false
}

// resembles reports whether the names in a struct or a map are mostly those of the attribute and its siblings.
func (x *straySearch) resembles(names []string) bool {
	return slices.ContainsFunc(x.targets, func(t Target) bool { return 2*overlap(t.Attribute.Parent, names) > len(names) })
}

// overlap counts the names that are children of an object.
func overlap(object *schemaindex.Attribute, names []string) (n int) {
	for _, name := range names {
		n += rank(object.Child(name) != nil)
	}
	return n
}

func stringOf(e ast.Expr) string {
	literal, ok := e.(*ast.BasicLit)
	if !ok || literal == nil {
		return ""
	}
	value, _ := strconv.Unquote(literal.Value) // anything but a string is no name
	return value
}

func tagOf(field *ast.Field) string { return reflect.StructTag(stringOf(field.Tag)).Get("tfsdk") }

func tagsOf(fields *ast.FieldList) (tags []string) {
	for _, field := range fields.List {
		if tag := tagOf(field); tag != "" && tag != "-" {
			tags = append(tags, tag)
		}
	}
	return tags
}

func keysOf(entries *ast.CompositeLit) (keys []string) {
	for _, e := range entries.Elts {
		if entry, ok := e.(*ast.KeyValueExpr); ok {
			keys = append(keys, stringOf(entry.Key))
		}
	}
	return keys
}

func selected(e ast.Expr) string {
	if selector, ok := e.(*ast.SelectorExpr); ok {
		return selector.Sel.Name
	}
	return ""
}

// holdsAttributes reports whether a type is a map of attr.Type, attr.Value or the like.
func holdsAttributes(typ ast.Expr) bool {
	m, ok := typ.(*ast.MapType)
	return ok && slices.Contains([]string{"Type", "Value", "Attribute", "Block"}, selected(m.Value))
}

// indexesAttributes reports whether an expression is, or is a variable that was given, a map of attributes.
func indexesAttributes(e ast.Expr, decl ast.Node) bool {
	variable, ok := e.(*ast.Ident)
	if !ok {
		return isAttributeMap(e)
	}
	named := func(n ast.Expr) bool { id, ok := n.(*ast.Ident); return ok && id.Name == variable.Name }
	declares := func(names []*ast.Ident) bool {
		return slices.ContainsFunc(names, func(id *ast.Ident) bool { return named(id) })
	}
	for n := range ast.Preorder(decl) {
		found := false
		switch n := n.(type) {
		case *ast.AssignStmt:
			found = slices.ContainsFunc(n.Lhs, named) && slices.ContainsFunc(n.Rhs, isAttributeMap)
		case *ast.ValueSpec:
			found = declares(n.Names) && (holdsAttributes(n.Type) || slices.ContainsFunc(n.Values, isAttributeMap))
		case *ast.Field:
			found = declares(n.Names) && holdsAttributes(n.Type)
		}
		if found {
			return true
		}
	}
	return false
}

func isAttributeMap(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.CompositeLit:
		return holdsAttributes(e.Type)
	case *ast.CallExpr:
		return isAttributeMap(e.Fun) || len(e.Args) > 0 && holdsAttributes(e.Args[0])
	}
	return slices.Contains([]string{"Attributes", "Blocks", "AttributeTypes", "AttrTypes"}, selected(e))
}
