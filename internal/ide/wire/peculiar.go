package wire

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file tells which passages are their sibling's alone, although they would compile for another attribute.

// isPeculiar reports whether a passage knows something about its sibling that need not hold for another attribute.
func (s *site) isPeculiar(p *passage) bool {
	if s.purpose == resets && s.fn.takesOtherValue(p) {
		return true
	}
	isHabit := s.sharers(p) > 1
	for _, unit := range p.units {
		for c := range unit.Preorder() {
			if s.fn.reachesBeyond(p, c) || !isHabit && s.fn.isSpecialCase(p, c) {
				return true
			}
		}
	}
	return false
}

// takesOtherValue reports whether a passage assigns from a variable or a field that is not named after its sibling, as
// `ID: reply.Key` does. A copy of it would give the attribute the sibling's value.
func (fn *function) takesOtherValue(p *passage) bool {
	isOther := func(n ast.Node) bool {
		id, _ := n.(*ast.Ident)
		v, isVariable := fn.file.Info.Uses[id].(*types.Var)
		if !isVariable || v.Kind() == types.PackageVar || fn.isGeneral(v) || fn.isReport(id) || isFrom(v.Type(), "context", "Context") {
			return false
		}
		isMention := slices.ContainsFunc(p.mentions, func(m mention) bool { return !m.isKey() && holds(m.whole().Node(), id) })
		return !isMention && !slices.Contains(p.locals, v)
	}
	return p.has(func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.AssignStmt:
			return syntax.Has(n.Rhs[0], isOther)
		case *ast.KeyValueExpr:
			return syntax.Has(n.Value, isOther)
		}
		return false
	})
}

// reachesBeyond reports whether a node of a passage changes, skips or depends on what is not the passage's own.
func (fn *function) reachesBeyond(p *passage, c inspector.Cursor) bool {
	unit, _ := p.unitHolding(c.Node())
	switch n := c.Node().(type) {
	case *ast.ReturnStmt, *ast.BranchStmt:
		return !fn.staysWithin(unit, c)
	case *ast.CallExpr:
		isOwnMethod := slices.ContainsFunc(p.mentions, func(m mention) bool { return m.whole().Node() == n.Fun })
		return fn.reachesAPI(n) && !isOwnMethod
	case *ast.AssignStmt:
		isInner := n.Tok == token.DEFINE && c != unit
		return !isInner && !fn.raisesFlag(n) && slices.ContainsFunc(n.Lhs, func(target ast.Expr) bool {
			isMention := slices.ContainsFunc(p.mentions, func(m mention) bool { return holds(target, m.name.Node()) })
			return !isMention && !fn.passesOn(p, target) && !syntax.IsName(target, "_") && !slices.Contains(p.locals, fn.local(syntax.RootOf(target)))
		})
	case *ast.Ident:
		// A variable that several siblings use in turn would still have the value of this one.
		v := fn.local(n)
		isHolder := slices.ContainsFunc(p.mentions, func(m mention) bool { return !m.isKey() && holds(m.holder, n) })
		return v != nil && !isHolder && !slices.Contains(p.locals, v) && slices.ContainsFunc(fn.mentions, func(m mention) bool {
			return m.attr == p.attr && slices.Contains(fn.assignedIn(fn.unitAround(m.name)), v)
		})
	}
	return false
}

// reachesAPI reports whether a call hands a context to anything but a helper that works on the framework's values.
func (fn *function) reachesAPI(call *ast.CallExpr) bool {
	isContext := func(e ast.Expr) bool { return isFrom(fn.typeOf(e), "context", "Context") }
	callee := typeutil.Callee(fn.file.Info, call)
	if !slices.ContainsFunc(call.Args, isContext) || callee != nil && fn.isGeneral(callee) {
		return false
	}
	isFramework := func(p *types.Package) bool { return strings.HasPrefix(p.Path(), workspace.FrameworkModule) }
	return callee == nil || !slices.ContainsFunc(callee.Pkg().Imports(), isFramework)
}

// passesOn reports whether a passage does something with the error or the diagnostics that it assigns to a target.
func (fn *function) passesOn(p *passage, target ast.Expr) bool {
	return fn.isReport(target) && p.has(func(n ast.Node) bool {
		use, ok := n.(ast.Expr)
		return ok && use.Pos() > target.Pos() && syntax.Alike(use, target)
	})
}

// staysWithin reports whether a jump leaves a unit only after an error.
func (fn *function) staysWithin(unit, jump inspector.Cursor) bool {
	_, isReturn := jump.Node().(*ast.ReturnStmt)
	for c := jump; c != unit.Parent(); c = c.Parent() {
		switch n := c.Node().(type) {
		case *ast.FuncLit:
			return true
		case *ast.ForStmt, *ast.RangeStmt:
			if !isReturn {
				return true
			}
		case *ast.BlockStmt:
			if syntax.Has(n, fn.isReport) {
				return true
			}
		case *ast.IfStmt:
			if syntax.Has(n.Cond, fn.isReport) {
				return true
			}
		}
	}
	return false
}

// isSpecialCase reports whether a node is a constant, a rewriting or a helper that only its sibling may need.
func (fn *function) isSpecialCase(p *passage, c inspector.Cursor) bool {
	switch n := c.Node().(type) {
	case *ast.BasicLit:
		text, value := fn.constantString(n), fn.file.Info.Types[n].Value
		isZero := text == "" && (n.Kind == token.STRING || value == nil || constant.Sign(value) == 0)
		return !isZero && !namesIn(text, p.attr.Name) && !strings.Contains(text, " ")
	case *ast.StarExpr:
		return !p.branches() && slices.ContainsFunc(fn.mentionsIn(n), readsClient)
	case *ast.Ident:
		switch object := fn.file.Info.Uses[n].(type) {
		case *types.Const:
			return !fn.isGeneral(object) && object.Val().ExactString() != `"`+p.attr.Name+`"`
		case *types.Func:
			isMention := slices.ContainsFunc(p.mentions, func(m mention) bool { return m.name == c })
			return !isMention && (rewritesScalar(object) || !fn.isGeneral(object) && hasWords(object.Name(), p.attr.Name) && !fn.onlyConverts(object))
		}
	}
	return false
}

// onlyConverts reports whether a helper of the provider's takes no struct of the client's and has no constant, so that it
// knows nothing of its values but their types, whatever its name.
func (fn *function) onlyConverts(helper *types.Func) bool {
	name := fn.file.NameOf(helper)
	for v := range helper.Signature().Params().Variables() {
		if named, ok := pointee(v.Type()).(*types.Named); ok && !fn.isGeneral(named.Obj()) {
			return false
		}
	}
	nodes := syntax.Around(name)
	return len(nodes) > 0 && helper.Signature().Recv() == nil && !syntax.Has(nodes[len(nodes)-1], func(n ast.Node) bool {
		literal, isLiteral := n.(*ast.BasicLit)
		pkg, _ := syntax.Imported(name.File, n)
		return isLiteral && literal.Value != "0" || pkg != "" && pkg != "context" && !strings.HasPrefix(pkg, workspace.FrameworkModule)
	})
}

// namesIn reports whether a string is an attribute's name in some spelling, or a path that ends with it.
func namesIn(text, attribute string) bool {
	return plain(text[strings.LastIndexAny(text, "./")+1:]) == plain(attribute)
}

// rewritesScalar reports whether a function is like strings.ToLower.
func rewritesScalar(f *types.Func) bool {
	params, results := f.Signature().Params(), f.Signature().Results()
	if params.Len() == 0 || results.Len() == 0 {
		return false
	}
	_, isScalar := results.At(0).Type().(*types.Basic)
	return isScalar && types.Identical(params.At(0).Type(), results.At(0).Type()) && !f.Signature().Variadic()
}

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)

// hasWords reports whether a Go name has the words of an attribute's, as expandTags has "tags".
func hasWords(goName, attribute string) bool {
	return strings.Contains("_"+strings.ToLower(wordStart.ReplaceAllString(goName, "${1}_$2"))+"_", "_"+attribute+"_")
}
