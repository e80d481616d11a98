package navigate

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A role is what the code around a spelling tells of its meaning.
type role struct {
	names    schemaindex.Fact    // whether it names an attribute at all
	kind     schemaindex.RefKind // if it does
	siblings []string            // the names that the same object must have
	whole    bool                // it is in a struct or a map that may list all the object's attributes
	topLevel bool
}

var noRole = role{names: schemaindex.False}

func (x *nameIndex) roleOf(at workspace.Span) role {
	direct := x.directRole(at)
	if direct.names.IsTrue() {
		return direct
	}
	if looped := x.loopedRole(at); !looped.names.IsFalse() {
		return looped
	}
	return direct
}

// directRole judges a spelling, or the mention of a variable, by the expression that it stands in.
func (x *nameIndex) directRole(at workspace.Span) role {
	f, nodes := at.File, syntax.Around(at)
	if len(nodes) < 3 {
		return noRole
	}
	around := scope{x, f, nodes[len(nodes)-1]}
	if _, tag := nodes[1].(*ast.Field); tag {
		if fields, ok := nodes[2].(*ast.FieldList); ok && isTag(at) {
			return role{names: schemaindex.True, kind: schemaindex.Tag, siblings: tagsOf(fields), whole: true}
		}
		return noRole
	}
	if unquoted(f.Span(nodes[0])) != at || inMessage(nodes[1:]) && !isNameArgument(f, nodes[1]) && !isIndex(nodes[1]) {
		return noRole
	}
	switch parent := nodes[1].(type) {
	case *ast.KeyValueExpr:
		if entries, ok := nodes[2].(*ast.CompositeLit); ok && parent.Key == nodes[0] {
			return role{names: around.holdsAttributes(entries), kind: schemaindex.MapKey, siblings: around.keysOf(entries), whole: true}
		}
	case *ast.IndexExpr:
		return role{names: around.holdsAttributes(parent.X), kind: schemaindex.MapKey, siblings: around.indexesOf(parent.X)}
	case *ast.BinaryExpr:
		return around.comparison(parent.X, parent.Y)
	case *ast.CaseClause:
		if statement, ok := nodes[3].(*ast.SwitchStmt); ok {
			return around.comparison(statement.Tag)
		}
	case *ast.CallExpr:
		if syntax.IsName(parent.Fun, "delete") {
			return role{names: around.holdsAttributes(parent.Args[0]), kind: schemaindex.MapKey}
		}
		if isNameArgument(f, parent) {
			return role{names: schemaindex.True, kind: schemaindex.PathName, topLevel: strings.HasSuffix(selected(parent.Fun), "Root")}
		}
	}
	if !x.mayBecomeName(at) {
		return noRole
	}
	return role{names: schemaindex.Undetermined, kind: schemaindex.PathName}
}

// mayBecomeName reports whether the code that a string is given to makes paths, or reads or builds objects.
func (x *nameIndex) mayBecomeName(at workspace.Span) bool {
	names, called := takers(at)
	if !called {
		isRow := slices.ContainsFunc(names, func(name goName) bool { return x.reach.packages[name.pkg] })
		return isRow || at.Decl().Kind != token.FUNC || x.reach.handlesNames(at.Decl())
	}
	callee := names[len(names)-1]
	if callee.pkg == "" {
		return true
	}
	if !x.reach.packages[callee.pkg] {
		p := x.report.Snapshot.Relevant(callee.pkg)
		return callee.pkg == "slices" || p != nil && !p.Local && !isTerraforms(callee.pkg)
	}
	if function := x.report.Snapshot.Package(callee.pkg).Lookup("", callee.name); function != nil {
		return x.reach.handlesNames(function)
	}
	return x.reach.handlesNames(at.Decl()) // append, or a conversion
}

const tagKey = `tfsdk:"`

func isTag(at workspace.Span) bool { return strings.HasSuffix(at.File.Text[:at.Start], tagKey) }

// isNameArgument reports whether a node is a call that makes a step of a path from a name.
func isNameArgument(f *workspace.File, n ast.Node) bool {
	call, ok := n.(*ast.CallExpr)
	if !ok {
		return false
	}
	pkg, name := syntax.Imported(f, call.Fun)
	return isTerraforms(pkg) && slices.Contains(stepFunctions, name) || slices.Contains(stepMethods, selected(call.Fun))
}

var (
	stepFunctions = []string{"Root", "MatchRoot", "AttributeName"}
	stepMethods   = []string{"AtName", "WithAttributeName"}
)

func isIndex(n ast.Node) bool {
	_, ok := n.(*ast.IndexExpr)
	return ok
}

// fits reports whether an attribute could be what a spelling with the role names.
func (r role) fits(t Target) bool {
	object := t.Attribute.Parent
	return (!r.topLevel || object.IsRoot()) && overlap(object, r.siblings) == len(r.siblings)
}

// spellsOut reports whether the role's struct or map has just the attribute and its siblings.
func (r role) spellsOut(t Target) bool {
	return r.whole && len(r.siblings) == len(t.Attribute.Parent.Children) && r.fits(t)
}

// resembles reports whether the role's names are mostly those of the attribute and its siblings.
func (r role) resembles(t Target) bool {
	return r.fits(t) || !r.topLevel && 2*overlap(t.Attribute.Parent, r.siblings) > len(r.siblings)
}

// overlap counts the names that are children of an object.
func overlap(object *schemaindex.Attribute, names []string) (n int) {
	for _, name := range names {
		n += rank(object.Child(name) != nil)
	}
	return n
}
