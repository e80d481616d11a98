package wire

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
)

// This file sees that an attribute which only the API can tell is read by each method that saves a state, even one that
// reads no sibling by its name.

// readResult reads the attribute from the only reply that the method has at hand, just before it last saves its model.
func (fn *function) readResult() {
	keepsState := fn.attr.Modifier(schemaindex.KeepsState|schemaindex.KeepsNonNullState) != nil
	if !fn.isStep() || !roleOf(fn.attr).needsReply() || fn.isMethod("Update") && keepsState || fn.reachesReading() {
		return
	}
	model, saving := fn.savedModel()
	if model == nil || !fn.isOwnModel(model.Type()) {
		return
	}
	replies := fn.repliesBefore(saving.Node())
	if len(replies) != 1 {
		return
	}
	// The line is composed beside one that would stand just before the saving.
	last, _ := saving.PrevSibling()
	holder := fn.useOf(model, saving)
	write := mention{name: holder, holder: holder.Node().(ast.Expr), writes: true, member: taggedField(model.Type(), fn.attr.Name)}
	additions := fn.composeReading(&passage{units: []inspector.Cursor{saving}}, write, replies[0])
	for i := range additions {
		additions[i].node = last.Node()
	}
	fn.readsAlone = fn.try(additions)
}

// reachesReading reports whether the function reads the attribute, or gets its model back from a helper that may.
func (fn *function) reachesReading() bool {
	isModel := func(e ast.Expr) bool { return e != nil && fn.isOwnModel(fn.typeOf(e)) }
	return fn.carries(reads) || syntax.Has(fn.decl.Body, func(n ast.Node) bool {
		call, isCall := n.(*ast.CallExpr)
		if !isCall {
			return false
		}
		callee := typeutil.Callee(fn.file.Info, call)
		i := slices.IndexFunc(fn.functions, func(other *function) bool { return other.file.Info.Defs[other.decl.Name] == callee })
		if i >= 0 && (fn.functions[i].carries(reads) || fn.functions[i].hasSiteWithin(fn.functions[i].decl.Body)) {
			return fn.functions[i].carries(reads) // or else it makes a request
		}
		receiver, _ := syntax.MethodCall(call)
		return (callee == nil || !fn.isGeneral(callee)) && (isModel(receiver) || isModel(call) || slices.ContainsFunc(call.Args, isModel))
	})
}

// savedModel returns the variable that the function's last resp.State.Set saves whenever it runs, and that statement.
func (fn *function) savedModel() (model *types.Var, statement inspector.Cursor) {
	for c := range fn.body.Preorder((*ast.CallExpr)(nil)) {
		call := c.Node().(*ast.CallExpr)
		receiver, method := syntax.MethodCall(call)
		if method == "Set" && len(call.Args) == 2 && isFrom(fn.typeOf(receiver), frameworkPackage("tfsdk"), "State") && statementAround(c).Parent() == fn.body {
			saved := call.Args[1]
			if address, ok := saved.(*ast.UnaryExpr); ok {
				saved = address.X
			}
			model, statement = fn.local(saved), statementAround(c)
		}
	}
	return model, statement
}

func (fn *function) useOf(v *types.Var, within inspector.Cursor) (use inspector.Cursor) {
	for use = range within.Preorder((*ast.Ident)(nil)) {
		if fn.local(use.Node()) == v {
			break
		}
	}
	return use
}

// repliesBefore returns the attribute's fields in what the API has returned by a statement of the function's body. A
// struct counts only if an earlier statement always takes a field of it, which shows that it is not nil.
func (fn *function) repliesBefore(end ast.Node) (found []origin) {
	var replies []*types.Var
	for _, statement := range fn.decl.Body.List {
		assignment, isAssignment := statement.(*ast.AssignStmt)
		if !isAssignment || statement.Pos() >= end.Pos() {
			continue
		}
		if fn.callsAPI(assignment) {
			replies = append(replies, fn.local(assignment.Lhs[0]))
		}
		for n := range ast.Preorder(assignment) {
			selector, isSelector := n.(*ast.SelectorExpr)
			if !isSelector || !fn.describesResource(assignment, selector) {
				continue
			}
			reply := fn.local(syntax.RootOf(selector.X))
			member := memberFor(fn.typeOf(selector.X), fn.attr.Name, accessor{}, fn.file.Package)
			isWhole := fn.local(selector.X) != nil || fn.hasTellingName() // a part may have a name or a status of its own
			if reply != nil && slices.Contains(replies, reply) && member != nil && !fn.isGeneral(member) && isWhole {
				found = append(found, originOf(fn.text(selector.X), member))
			}
		}
	}
	return slices.CompactFunc(found, func(a, b origin) bool { return a.text == b.text })
}

func (fn *function) callsAPI(s ast.Stmt) bool {
	return syntax.Has(s, func(n ast.Node) bool { call, isCall := n.(*ast.CallExpr); return isCall && fn.reachesAPI(call) })
}

// describesResource reports whether a statement that takes a field of a reply shows the reply to be about the resource itself.
// It must fill a sibling, and neither side may refer to another thing, as project_id does, or the TargetID of a job.
func (fn *function) describesResource(assignment *ast.AssignStmt, taken *ast.SelectorExpr) bool {
	own := append(wordsOf(fn.object.typ.Address()), "id")
	theirs := wordsOf(taken.Sel.Name)
	hasID := memberFor(fn.typeOf(taken.X), "id", accessor{}, fn.file.Package) != nil
	if hasID && slices.Contains(theirs, "id") && len(without(theirs, append(own, "get"))) > 0 {
		return false
	}
	return slices.ContainsFunc(fn.mentionsIn(assignment.Lhs[0]), func(m mention) bool {
		return !m.inClient && len(without(wordsOf(m.attr.Name), slices.Concat(own, theirs))) == 0
	})
}
