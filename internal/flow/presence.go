package flow

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Test is a call of IsNull or IsUnknown on an input, with what all methods that get there have in common.
type Test struct {
	Use              // the first
	OnlyOfState bool // every method makes it on a value from the state
	// NullAfterImport says that the value is null there in the Read that follows an import.
	NullAfterImport bool

	uses []Use // in all methods
}

// Tests returns the tests in all the type's code, each once.
func (a *Analysis) Tests() (tests []*Test) {
	at := map[workspace.Span]*Test{}
	for _, m := range a.methods {
		for _, use := range m.Uses() {
			if !use.IsTest() || use.Input.Attribute == nil {
				continue
			}
			t := at[use.Site]
			if t == nil {
				t = &Test{Use: use, OnlyOfState: true}
				at[use.Site], tests = t, append(tests, t)
			}
			t.OnlyOfState = t.OnlyOfState && use.Input.Source >= State
			t.NullAfterImport = t.NullAfterImport || m == a.ReadAfterImport && m.Always(use.Input.IsNull())
			t.uses = append(t.uses, use)
		}
	}
	return tests
}

// MeetsNull reports whether the value can be null where some method tests it.
func (t *Test) MeetsNull() bool {
	return slices.ContainsFunc(t.uses, func(u Use) bool { return u.Method.May(u, u.Input.IsNull()) })
}

// Reached tells whether Terraform gets to the test: with a null or an unknown value if it can, since those show the most.
func (t *Test) Reached() Verdict {
	var absent, present []Verdict
	for _, u := range t.uses {
		absent = append(absent, u.Method.Reaches(u, AnyOf(u.Input.IsNull(), u.Input.IsUnknown())))
		present = append(present, u.Method.Reaches(u))
	}
	return Surest(append(absent, present...)...)
}

// MeetsUnknown reports whether the value can be unknown where some method tests it.
func (t *Test) MeetsUnknown() bool {
	return slices.ContainsFunc(t.uses, func(u Use) bool { return u.Method.May(u, u.Input.IsUnknown()) })
}

// LetsNullBecomeZero reports whether a null gets past the test in some method, which then takes a zero out of it.
func (t *Test) LetsNullBecomeZero() bool {
	return slices.ContainsFunc(t.uses, func(test Use) bool {
		return slices.ContainsFunc(test.Method.Uses(), func(u Use) bool {
			return u.Input == test.Input && u.Unwraps() && !u.SeesNull() && test.Before(u.Event) && u.Method.May(test, u, u.Input.IsNull())
		})
	})
}

// Guards reports whether the use is in the condition of an if statement.
func (u Use) Guards() bool {
	return slices.ContainsFunc(syntax.Around(u.Site), func(n ast.Node) bool {
		branch, ok := n.(*ast.IfStmt)
		return ok && u.Site.File.Span(branch.Cond).Contains(u.Site)
	})
}

// InFunctionWithRequest reports whether the use's function takes the request. Any other may be given values from anywhere.
func (u Use) InFunctionWithRequest() bool {
	return syntax.FunctionAround(u.Site).Parameter("Request") != ""
}

// FunctionAlsoCalls reports whether the use's function calls a method on the same value: under any name on a path
// that is taken, or written alike on one that is not.
func (u Use) FunctionAlsoCalls(method string) bool {
	taken := func(other Use) bool {
		return other.Name == method && other.Input == u.Input && other.Site.SameDecl(u.Site)
	}
	value, _ := syntax.MethodCall(syntax.CallAt(u.Site))
	written := func(n ast.Node) bool {
		receiver, name := syntax.MethodCall(n)
		return name == method && syntax.Same(u.Site.File, receiver, value)
	}
	body := syntax.FunctionAround(u.Site).Body
	return slices.ContainsFunc(u.Method.Uses(), taken) || body != nil && syntax.Has(body, written)
}

// A Presence is what a value's IsNull and IsUnknown say.
type Presence struct{ null, unknown bool }

// A value has one of the first three.
var (
	NotNullAndKnown = Presence{}
	Null            = Presence{null: true}
	Unknown         = Presence{unknown: true}
	NullAndUnknown  = Presence{true, true}
)

// A Condition is an expression of && or || that holds a use.
type Condition struct {
	Span     workspace.Span
	Value    workspace.Span // what the use is made on
	Operator workspace.Span // invalid when there are more than two operands

	expr, value ast.Expr
}

// Conditions returns those that hold the use, the innermost first.
func (u Use) Conditions() (conditions []Condition) {
	file := u.Site.File
	value, _ := syntax.MethodCall(syntax.CallAt(u.Site))
	for _, n := range syntax.Around(u.Site) {
		e, ok := n.(*ast.BinaryExpr)
		if !ok || value == nil || e.Op != token.LAND && e.Op != token.LOR {
			continue
		}
		c := Condition{Span: file.Span(e), Value: file.Span(value), expr: e, value: value}
		if !isChain(e.X) && !isChain(e.Y) {
			c.Operator = file.Range(workspace.Offset(e.OpPos), workspace.Offset(e.OpPos)+len(e.Op.String()))
		}
		conditions = append(conditions, c)
	}
	return conditions
}

func isChain(e ast.Expr) bool {
	_, ok := ast.Unparen(e).(*ast.BinaryExpr)
	return ok
}

// OnlyAdmits reports whether the condition is all that an if statement tests, and no other code is meant to run in
// place of its body: there is no else, and the body does not leave.
func (c Condition) OnlyAdmits() bool {
	leaves := func(n ast.Stmt) bool {
		_, returns := n.(*ast.ReturnStmt)
		_, jumps := n.(*ast.BranchStmt)
		return returns || jumps
	}
	return slices.ContainsFunc(syntax.Around(c.Span), func(n ast.Node) bool {
		branch, ok := n.(*ast.IfStmt)
		return ok && ast.Unparen(branch.Cond) == c.expr && branch.Else == nil && !slices.ContainsFunc(branch.Body.List, leaves)
	})
}

// CommonAnswer returns what the condition gives for a value that has any of the presences, if that is always the same.
func (c Condition) CommonAnswer(presences ...Presence) schemaindex.Fact {
	answers := slices.Compact(each(presences, func(p Presence) schemaindex.Fact { return c.answer(c.expr, p) }))
	if len(answers) != 1 {
		return schemaindex.Undetermined
	}
	return answers[0]
}

func (c Condition) answer(e ast.Expr, p Presence) schemaindex.Fact {
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		if inner := c.answer(e.X, p); e.Op == token.NOT && inner != schemaindex.Undetermined {
			return schemaindex.FactOf(inner.IsFalse())
		}
	case *ast.BinaryExpr:
		if e.Op != token.LAND && e.Op != token.LOR {
			break
		}
		x, y, decisive := c.answer(e.X, p), c.answer(e.Y, p), schemaindex.FactOf(e.Op == token.LOR)
		if x == decisive || y == decisive {
			return decisive
		}
		if x == y {
			return x
		}
	case *ast.CallExpr:
		switch receiver, method := syntax.MethodCall(e); {
		case method == "IsNull" && syntax.Alike(receiver, c.value):
			return schemaindex.FactOf(p.null)
		case method == "IsUnknown" && syntax.Alike(receiver, c.value):
			return schemaindex.FactOf(p.unknown)
		}
	}
	return schemaindex.Undetermined
}
