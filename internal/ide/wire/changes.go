package wire

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
)

// This file is about change tests, which compare one attribute in two models: !plan.Name.Equal(state.Name).

// changeTests returns those among the operands of a chain of || or &&, or the expression itself if it is one.
func (fn *function) changeTests(c inspector.Cursor) (tests []*passage) {
	if chain, ok := c.Node().(*ast.BinaryExpr); ok && isLogical(chain) {
		for operand := range c.Children() {
			if inner, ok := operand.Node().(*ast.BinaryExpr); !ok || !isLogical(inner) || inner.Op == chain.Op {
				tests = append(tests, fn.changeTests(operand)...)
			}
		}
		return tests
	}
	compared := fn.mentionsIn(c.Node())
	if len(compared) == 2 && compared[0].attr == compared[1].attr && readsModel(compared[0]) && readsModel(compared[1]) &&
		!syntax.Alike(compared[0].holder, compared[1].holder) {
		return []*passage{{attr: compared[0].attr, units: []inspector.Cursor{c}, mentions: compared}}
	}
	return nil
}

func isLogical(e *ast.BinaryExpr) bool { return e.Op == token.LOR || e.Op == token.LAND }

// source returns the mention of the model from which a passage sends its sibling. Another is only there to compare with.
func (fn *function) source(p *passage) (source mention) {
	for _, m := range p.mentions {
		if readsModel(m) && (source.attr == nil || !fn.isCompared(m)) {
			source = m
		}
	}
	return source
}

// hasPriorValue reports whether a mention reads a model that req.State.Get has filled, and nothing has overwritten.
func (fn *function) hasPriorValue(m mention) bool {
	model := fn.local(syntax.RootOf(m.holder))
	isFilledFrom := func(source string) bool {
		return syntax.Has(fn.decl, func(n ast.Node) bool {
			receiver, method := syntax.MethodCall(n)
			return method == "Get" && isFrom(fn.typeOf(receiver), frameworkPackage("tfsdk"), source) &&
				syntax.Has(n, func(argument ast.Node) bool { return fn.local(argument) == model })
		})
	}
	isAssigned := slices.ContainsFunc(fn.mentions, func(earlier mention) bool {
		return earlier.writes && earlier.attr == m.attr && earlier.name.Index() < m.name.Index() && syntax.Alike(earlier.holder, m.holder)
	})
	return model != nil && isFilledFrom("State") && !isFilledFrom("Plan") && !isAssigned
}

// notesChange reports whether a passage only compares its sibling in two models, and then raises a flag or hands on its name.
func (fn *function) notesChange(p *passage) bool {
	isOtherModel := func(m mention) bool { return !syntax.Alike(m.holder, p.mentions[0].holder) }
	isName := func(n ast.Node) bool {
		e, ok := n.(ast.Expr)
		return ok && namesIn(fn.constantString(e), p.attr.Name)
	}
	onlyReadsModels := !slices.ContainsFunc(p.mentions, func(m mention) bool { return !readsModel(m) })
	return onlyReadsModels && slices.ContainsFunc(p.mentions, isOtherModel) && !p.has(fn.isReport) && (p.has(fn.raisesFlag) || p.has(isName))
}

// isCompared reports whether a mention is in the condition of an if statement.
func (fn *function) isCompared(m mention) bool {
	branch, ok := statementAround(m.name).Node().(*ast.IfStmt)
	return ok && holds(branch.Cond, m.name.Node())
}

// changeTestIn returns the attribute's version of the change test that guards a passage, and of the flags that it raises.
func (fn *function) changeTestIn(p *passage) (test string, flags []string) {
	for _, unit := range p.units {
		for c := range unit.Preorder((*ast.IfStmt)(nil)) {
			branch := c.Node().(*ast.IfStmt)
			if tests := fn.changeTests(c.Child(branch.Cond)); len(tests) == 1 {
				test = fn.changeTestLike(tests[0])
			}
		}
		for c := range unit.Preorder((*ast.AssignStmt)(nil)) {
			if fn.raisesFlag(c.Node()) {
				flags = append(flags, (&imitation{fn: fn, passage: p}).rewrite(c))
			}
		}
	}
	return test, slices.Compact(flags)
}

// changeTestLike rewrites a sibling's change test for the attribute, or gives "".
func (fn *function) changeTestLike(test *passage) string {
	im := &imitation{fn: fn, passage: test, names: map[ast.Node]string{}}
	for _, m := range test.mentions {
		field := fn.counterpart(m, accessor{})
		if field == nil || test.attr.Type == nil {
			return ""
		}
		im.names[m.name.Node()] = field.Name()
	}
	return im.rewrite(test.units[0])
}

// extendChangeTests adds the attribute to each chain of change tests that decides whether it is sent.
func (fn *function) extendChangeTests() {
	fn.body.Inspect(nil, func(c inspector.Cursor) bool {
		branch, isIf := c.Parent().Node().(*ast.IfStmt)
		isCondition := isIf && branch.Cond == c.Node()
		chain, isChain := c.Node().(*ast.BinaryExpr)
		isChain = isChain && isLogical(chain)
		if !isChain && !isCondition {
			return true
		}
		tests := fn.changeTests(c)
		if len(tests) == 0 || slices.ContainsFunc(tests, func(p *passage) bool { return p.attr == fn.attr }) {
			return len(tests) == 0
		}
		isList := len(tests) > 1 && 2*len(tests) > fn.countSiblings(changesInPlace)
		switch {
		case isCondition && fn.sendsWithin(branch.Body) && isNegated(tests[0]) && (!isChain || chain.Op == token.LOR):
			fn.extend(tests, token.LOR)
		case isList && (!isCondition || !fn.hasSiteWithin(branch.Body)):
			fn.extend(tests, chain.Op)
		}
		return false
	})
}

// isNegated reports whether a change test holds when the values differ.
func isNegated(test *passage) bool {
	switch n := test.units[0].Node().(type) {
	case *ast.UnaryExpr:
		return n.Op == token.NOT
	case *ast.BinaryExpr:
		return n.Op == token.NEQ
	}
	return false
}

func (fn *function) extend(tests []*passage, operator token.Token) {
	last, separator := tests[len(tests)-1].units[0].Node(), " "
	if strings.Contains(fn.between(tests[0].units[0].Node().Pos(), last.Pos()), "\n") {
		separator = "\n"
	}
	slices.SortStableFunc(tests, func(a, b *passage) int { return cmp.Compare(likeness(b.attr, fn.attr), likeness(a.attr, fn.attr)) })
	for _, test := range tests {
		text := fn.changeTestLike(test)
		if text != "" && fn.try([]addition{{afterExpression, last, " " + operator.String() + separator + text}}) {
			return
		}
	}
}

func (fn *function) hasSiteWithin(block ast.Node) bool {
	return slices.ContainsFunc(fn.sites, func(s *site) bool { return s.purpose == sends && holds(block, s.block) })
}

// sendsWithin reports whether a block, or a function that it calls, has been given a line that sends the attribute.
func (fn *function) sendsWithin(block ast.Node) bool {
	return slices.ContainsFunc(fn.all(sends), func(s *site) bool {
		callee := s.fn.file.Info.Defs[s.fn.decl.Name]
		return s.modelledOn != nil && (s.fn == fn && holds(block, s.block) || syntax.Has(block, func(n ast.Node) bool {
			id, _ := n.(*ast.Ident)
			called, _ := fn.file.Info.Uses[id].(*types.Func)
			return called != nil && called.Origin() == callee
		}))
	})
}
