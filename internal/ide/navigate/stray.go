package navigate

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// checkStrays looks for the name in code that the analysis did not reach or understand. A rename would leave such a
// place behind, so one that may mean this symbol stops it.
func (s *symbol) checkStrays(r *analysis.Report) error {
	x := &straySearch{
		symbol: s, report: r, index: newNameIndex(r, s.name),
		types: map[*schemaindex.Type]bool{}, packages: map[string]bool{}, relays: map[string]bool{},
	}
	for _, ref := range s.refs {
		x.types[ref.owner], x.packages[ref.Span.File.PkgPath], x.packages[ref.owner.GoPackage] = true, true, true
	}
	for t := range x.types {
		for _, ref := range t.Refs {
			if helper := relayOf(ref); helper != "" {
				x.relays[helper] = true
			}
		}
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
	relays   map[string]bool // the helpers that these types give names to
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
		if x.relays[calleeOf(literal)] || x.mayMean(literal) {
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

// mayMean judges a string by where it stands.
func (x *straySearch) mayMean(at workspace.Span) bool {
	f, nodes := at.File, at.File.Enclosing(at)
	if len(nodes) < 3 {
		return false
	}
	literal, ok := nodes[0].(*ast.BasicLit)
	if !ok {
		return false
	}
	around := scope{x.report.Snapshot.Package(f.PkgPath), f, nodes[len(nodes)-1]}
	switch parent := nodes[1].(type) {
	case *ast.Field:
		fields, ok := nodes[2].(*ast.FieldList)
		return ok && strings.HasSuffix(f.Text[:at.Start], "tfsdk:") && x.resembles(tagsOf(fields))
	case *ast.KeyValueExpr:
		entries, ok := nodes[2].(*ast.CompositeLit)
		return ok && parent.Key == literal && !isPlainMap(entries.Type) && !isPlainValue(parent.Value) && x.resembles(keysOf(entries))
	case *ast.IndexExpr:
		return around.mayHoldAttributes(parent.X)
	case *ast.BinaryExpr:
		return around.mayBeName(parent.X) || around.mayBeName(parent.Y)
	case *ast.CaseClause:
		statement, ok := nodes[3].(*ast.SwitchStmt)
		return ok && around.mayBeName(statement.Tag)
	case *ast.CallExpr:
		if isIdent(parent.Fun, "delete") {
			return around.mayHoldAttributes(parent.Args[0])
		}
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
