package navigate

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// loopedRole returns the role of a string in a list, or of a key in a map, that a loop takes for an attribute's name.
func (x *nameIndex) loopedRole(at workspace.Span) role {
	nodes := syntax.Around(at)
	if len(nodes) < 3 {
		return noRole
	}
	entry, keyed := nodes[1].(*ast.KeyValueExpr)
	list, ok := nodes[1+rank(keyed)].(*ast.CompositeLit)
	if !ok || keyed && entry.Key != nodes[0] {
		return noRole
	}
	var uses []workspace.Span
	mentions := x.mentionsOfValue(at.File.Span(list))
	for _, mention := range mentions {
		uses = append(uses, loopUses(mention, keyed)...)
	}
	i := slices.IndexFunc(uses, func(use workspace.Span) bool { return x.directRole(use).names.IsTrue() })
	if i < 0 {
		return noRole
	}
	r := role{names: schemaindex.True, kind: schemaindex.PathName, topLevel: x.directRole(uses[i]).topLevel}
	if len(mentions) > 1 || slices.ContainsFunc(uses, x.carriesMore) {
		r.names = schemaindex.Undetermined
	}
	return r
}

// mentionsOfValue returns the mentions of the variable that an expression is the first value of, or else the expression.
func (x *nameIndex) mentionsOfValue(value workspace.Span) (mentions []workspace.Span) {
	if global := constantDefinedBy(value); global != (goName{}) {
		return x.mentionsOf(global)
	}
	nodes := syntax.Around(value)
	assignment, ok := nodes[1].(*ast.AssignStmt)
	if !ok || assignment.Tok != token.DEFINE || len(assignment.Lhs) != 1 {
		return []workspace.Span{value}
	}
	return localUses(value.File, nodes[len(nodes)-1], assignment, assignment.Lhs[0])
}

// loopUses returns the mentions of the key, or else the value, of the loop that ranges over an expression, if one does.
func loopUses(ranged workspace.Span, key bool) []workspace.Span {
	nodes := syntax.Around(ranged)
	loop, ok := nodes[1].(*ast.RangeStmt)
	if !ok || loop.X != nodes[0] {
		return nil
	}
	variable := loop.Value
	if key {
		variable = loop.Key
	}
	return localUses(ranged.File, nodes[len(nodes)-1], loop, variable)
}

// localUses returns the mentions of a variable that a statement of a function declares.
func localUses(f *workspace.File, function, statement ast.Node, variable ast.Expr) (uses []workspace.Span) {
	name, ok := variable.(*ast.Ident)
	if !ok {
		return nil
	}
	for n := range ast.Preorder(function) {
		if syntax.IsName(n, name.Name) && syntax.LocalDeclaration(function, name.Name, n.Pos()) == statement {
			uses = append(uses, f.Span(n))
		}
	}
	return uses
}
