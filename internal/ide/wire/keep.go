package wire

import (
	"cmp"
	"go/ast"
	"go/types"
	"iter"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
)

// This file is about an argument that no reply has, whose value must come from the plan or the prior state.

// filledFrom returns the variable that req.Plan.Get or req.State.Get fills, and that statement. The variable may be nil.
func (fn *function) filledFrom(source string) (model *types.Var, statement inspector.Cursor) {
	for c := range fn.body.Preorder((*ast.CallExpr)(nil)) {
		call := c.Node().(*ast.CallExpr)
		receiver, method := syntax.MethodCall(call)
		if method != "Get" || len(call.Args) != 2 || !isFrom(fn.typeOf(receiver), frameworkPackage("tfsdk"), source) {
			continue
		}
		if address, ok := call.Args[1].(*ast.UnaryExpr); ok {
			return fn.local(address.X), statementAround(c)
		}
	}
	return nil, statement
}

// isNeverReturned reports whether the attribute is an argument for which no reply has a field.
func (c *carrier) isNeverReturned() bool {
	role := roleOf(c.attr)
	return !role.needsReply() && role != writeOnly && !slices.ContainsFunc(c.all(reads), func(s *site) bool {
		_, hasField := s.obstacle()
		return hasField || s.isDone()
	})
}

// makesModel reports whether a site fills a literal, in which the attribute starts as null.
func (s *site) makesModel() bool {
	return s.purpose == reads && slices.ContainsFunc(s.passages, func(p *passage) bool { return s.write(p).isKey() })
}

// priorModel returns the variable with a step's plan, or in Read with its state, and the statement that fills it.
// The variable is nil unless it has a field for the attribute.
func (fn *function) priorModel() (prior *types.Var, filling inspector.Cursor) {
	source := "Plan"
	if fn.isMethod("Read") {
		source = "State"
	}
	prior, filling = fn.filledFrom(source)
	if !fn.isStep() || prior == nil || !fn.isOwnModel(prior.Type()) {
		return nil, filling
	}
	return prior, filling
}

// remakings yields the statements that assign a new model of the prior one's type, each with the site that makes it.
func (fn *function) remakings(prior *types.Var) iter.Seq2[inspector.Cursor, *site] {
	return func(yield func(inspector.Cursor, *site) bool) {
		for c := range fn.body.Preorder((*ast.AssignStmt)(nil)) {
			assignment := c.Node().(*ast.AssignStmt)
			isModel := types.Identical(pointee(fn.typeOf(assignment.Lhs[0])), pointee(prior.Type()))
			if made := fn.siteMaking(assignment.Rhs[0]); made != nil && isModel && isStatement(c) && !yield(c, made) {
				return
			}
		}
	}
}

// keepValue sees that the planned value, or in Read the prior one, is the one that is saved.
func (fn *function) keepValue() {
	prior, filling := fn.priorModel()
	if prior == nil {
		return
	}
	if value := fn.defaultIn(fn.file.Source); value != "" && fn.isMethod("Read") {
		// A state that was imported, or saved before the attribute existed, lacks it.
		field := prior.Name() + "." + taggedField(prior.Type(), fn.attr.Name).Name()
		l := line{guards: []string{field + ".IsNull()"}}
		fn.try([]addition{fn.after(fn.withChecks(filling), l.guarded(field+" = "+value))})
	}
	assign := func(target, value string) string { return target + " = " + value }
	for statement, made := range fn.remakings(prior) {
		made.isKept = fn.copiesValue() || made.fn.copiesValue() || fn.try(fn.handOver(prior, statement, assign))
	}
}

// copiesValue reports whether the function hands the attribute from one model to another, as it does its siblings.
func (fn *function) copiesValue() bool {
	return slices.ContainsFunc(fn.sites, func(s *site) bool {
		p := s.passageOf(cmp.Or(s.modelledOn, fn.attr))
		return s.purpose == resets && p != nil && slices.ContainsFunc(p.mentions, readsModel)
	})
}

// handOver copies the attribute from the prior model to the one that a statement assigns, unless that may be nil.
func (fn *function) handOver(prior *types.Var, statement inspector.Cursor, assign func(target, value string) string) (additions []addition) {
	assignment, checked := statement.Node().(*ast.AssignStmt), fn.withChecks(statement)
	model := fn.local(syntax.RootOf(assignment.Lhs[0]))
	isTested := syntax.Has(fn.decl, func(n ast.Node) bool {
		comparison, ok := n.(*ast.BinaryExpr)
		return ok && fn.local(comparison.X) == model
	})
	if model == nil || isPointer(model.Type()) && (isTested || len(checked) < len(assignment.Lhs)) {
		return nil
	}
	field := "." + taggedField(prior.Type(), fn.attr.Name).Name()
	value := prior.Name() + field
	if model.Name() == prior.Name() {
		name := fn.newName(variableName("prior_" + fn.attr.Name))
		additions, value = []addition{{beforeStatement, assignment, name + " := " + value}}, name
	}
	return append(additions, fn.after(checked, assign(model.Name()+field, value)))
}

// siteMaking returns the site whose literal some code has, or gets from a function that it calls; or else nil.
func (fn *function) siteMaking(code ast.Node) *site {
	for _, s := range fn.all(reads) {
		maker := s.fn.file.Info.Defs[s.fn.decl.Name]
		isMade := func(n ast.Node) bool {
			call, isCall := n.(*ast.CallExpr)
			return n == s.write(s.passages[0]).holder || isCall && typeutil.Callee(fn.file.Info, call) == maker
		}
		if s.makesModel() && syntax.Has(code, isMade) {
			return s
		}
	}
	return nil
}
