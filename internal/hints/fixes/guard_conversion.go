package fixes

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// GuardConversion keeps a call of As or ElementsAs from a value that its target cannot hold.
func GuardConversion(u flow.Unrepresentable) hints.Offer {
	title := "Convert it only when it is known"
	if u.Null {
		title = "Convert it only when it is set"
	}
	return unsafe(title, func() *edit.Change { return cureConversion(u, guardConversion(u)) })
}

func guardConversion(u flow.Unrepresentable) unknownGuard {
	g, rest := unknownGuard{input: u.Input, tested: u.Site, failure: u.Site}, edit.StatementsFrom(u.Site)
	value, target := variableIn(syntax.ReceiverOf(u.Site)), targetOf(u)
	if value == "" || target == "" || len(rest) == 0 || u.Input.Attribute != u.Converted().Attribute {
		return g
	}
	g.edits = new(edit.Change)
	g.tests = obstaclesTo(g.edits, u, value)
	mayClear := !u.Null && u.Method.Phase == flow.Updating
	switch changed := testOfChange(u, value); {
	case changed != nil && mayClear:
		// An unknown differs from any state. To take it for a change would send a zero, and clear what the API has.
		return g.instead(g.edits.Insert(u.Site.File, int(u.Site.File.Span(changed).Start), noneOf(g.tests)+" && "))
	case !evaluatedFirst(u.Site, value):
		return g.refuse("a guard would run before the test that protects the value")
	case u.IsPending() && u.Method.Phase > flow.Planning:
		return g.refuse("a provider that is not configured cannot refresh")
	case u.IsPending():
		return skipDependants(g, u, rest, target)
	case !onlyStores(rest[0]):
		return g.refuse("later code needs what the statement declares")
	case mayClear && methodCalled(u) == "ElementsAs":
		return g.refuse("Update would go on with no elements, which may clear those that the API has")
	}
	isRemoval := u.Null && u.Method.Phase == flow.Updating // which the zeros may well be meant to carry out
	if methodCalled(u) == "As" && !isRemoval {
		if whole, ok := leaveOut(u, rest, target); ok {
			return g.at(whole)
		}
	}
	// The argument is not configured, and the zero that the target keeps says just that.
	statement := edit.StatementAt(u.Site)
	return g.at(placement{first: statement, last: statement})
}

// testOfChange returns the condition `!value.Equal(x)` of the innermost branch that holds a conversion, or nil if that
// has another condition, or an `else`.
func testOfChange(u flow.Unrepresentable, value string) ast.Expr {
	file := u.Site.File
	for _, n := range file.Enclosing(u.Site) {
		branch, isIf := n.(*ast.IfStmt)
		if !isIf || !file.Span(branch.Body).Contains(u.Site) {
			continue
		}
		not, negates := branch.Cond.(*ast.UnaryExpr)
		if !negates || branch.Else != nil {
			return nil
		}
		receiver, method := syntax.MethodCall(not.X)
		if method != "Equal" || file.Span(receiver).Text() != value || !sameVariable(u.Site, file.Span(receiver), value) {
			return nil
		}
		return not
	}
	return nil
}

// targetOf returns the variable that As or ElementsAs fills, or "".
func targetOf(u flow.Unrepresentable) string {
	if !slices.Contains([]string{"As", "ElementsAs"}, methodCalled(u)) || len(syntax.CallAt(u.Site).Args) != 3 {
		return ""
	}
	return variableIn(u.Site.File.Span(syntax.CallAt(u.Site).Args[1]))
}

// obstaclesTo spells a test for each way in which a conversion fails on its own value or on an element of it.
func obstaclesTo(c *edit.Change, u flow.Unrepresentable, value string) (tests []string) {
	file, converted := u.Site.File, u.Converted()
	for _, other := range failingBeside(u, func(other flow.Unrepresentable) bool {
		return other.Site == u.Site && other.Input.Attribute == converted.Attribute
	}) {
		test := value + ".IsUnknown()"
		switch {
		case other.Null:
			test = value + ".IsNull()"
		case other.Input.Element == converted.Element:
		case converted.Attribute.Type == nil || converted.Attribute.Type.Kind == schemaindex.Map:
			c.Abandon()
		default:
			test = fmt.Sprintf("%s.ContainsFunc(%s.Elements(), %s.IsUnknown)", c.Import(file, "slices"), value, c.Framework(file, "attr", "Value"))
		}
		if !slices.Contains(tests, test) {
			tests = append(tests, test)
		}
	}
	return tests
}

// skipDependants passes over a conversion and all that relies on its result, until the value is known.
func skipDependants(g unknownGuard, u flow.Unrepresentable, rest []ast.Stmt, target string) unknownGuard {
	file, fn := u.Site.File, functionAround(u.Site)
	derived, end := map[string]bool{target: true}, 0
	for i, s := range rest {
		if i == 0 || mentionsAny(s, derived) {
			end = i
			for _, name := range assignedBy(s) {
				derived[name] = true
			}
		}
	}
	declaration, last := edit.DeclarationOf(u.Site, target), file.Span(rest[end])
	leave := func(jump string) unknownGuard { return g.at(placement{first: withTarget(u, declaration), jump: jump}) }
	isLocal := declaration.IsValid() && slices.Contains(edit.StatementsFrom(declaration), rest[0])
	standsAlone := isLocal && !setsForOthers(file, rest[:end+1], rest[end+1:])
	returns := slices.ContainsFunc(rest[:end+1], isReturn)
	switch isValidation := u.Method.Phase == flow.Validating; {
	case tooLateToPlan(u.Method, u.Input) != "":
		return g.refuse(tooLateToPlan(u.Method, u.Input))
	case fn.Signature.Results == nil && last == file.Span(fn.Body.List[len(fn.Body.List)-1]):
		return leave("return")
	case isValidation && standsAlone && jumpPast(last) != "":
		return leave(jumpPast(last))
	case isValidation && standsAlone && !returns:
		return g.at(placement{first: file.Span(rest[0]), last: last})
	case isValidation && isLocal && turnStandsAlone(file.Span(rest[0]), last):
		return leave("continue")
	case fn.Signature.Results == nil && (fn.isAround(u.Method.Span) || isValidation && isLocal):
		return leave("return") // today the method fails there, so nothing that works is put off
	case !isValidation:
		return g.refuse("the rest of the plan would be made without the value")
	}
	return g.refuse("later code needs what the conversion gives")
}

// withTarget returns the statement of a conversion, or the declaration of its target if that comes just before.
func withTarget(u flow.Unrepresentable, declaration workspace.Span) workspace.Span {
	statement := edit.StatementAt(u.Site)
	if before := statementsBefore(statement); len(before) > 0 {
		previous := before[len(before)-1]
		span := u.Site.File.Span(previous)
		if span.Contains(declaration) && onlyDeclares(previous) && sameVariable(u.Site, span, variableIn(syntax.ReceiverOf(u.Site))) {
			return span
		}
	}
	return statement
}

// onlyStores reports whether a statement is a call, or an assignment to variables that exist.
func onlyStores(s ast.Stmt) bool {
	assignment, assigns := s.(*ast.AssignStmt)
	_, calls := s.(*ast.ExprStmt)
	return calls || assigns && assignment.Tok == token.ASSIGN
}

// spareValid keeps a conversion whose diagnostics are about to be delivered from the valid values on which it fails.
// Its target stays as that failure leaves it today. It reports whether that can be done, or there is no need.
func spareValid(k Kit, c *edit.Change, call workspace.Span) bool {
	failing := failingWhileValid(k, call)
	if len(failing) == 0 {
		return true
	}
	value, rest := variableIn(syntax.ReceiverOf(call)), edit.StatementsFrom(call)
	if value == "" || len(rest) == 0 || !onlyStores(rest[0]) || !evaluatedFirst(call, value) || mayBeOwnInterface(call, value) {
		return false
	}
	var tests []string
	for _, u := range failing {
		test := value + ".IsUnknown()"
		if u.Null {
			test = value + ".IsNull()"
		}
		if targetOf(u) == "" || u.Input != u.Converted() {
			return false
		}
		if !slices.Contains(tests, test) {
			tests = append(tests, test)
		}
	}
	if null := nullTestAround(edit.StatementAt(call), value); null.IsValid() {
		c.Insert(call.File, int(null.End), " && "+noneOf(tests))
	} else {
		c.InsertBefore(call, "if "+noneOf(tests)+" {").InsertAfter(call, "}")
	}
	return true
}

// mayBeOwnInterface reports whether a variable is declared with a type that is not the framework's, and so may lack its methods.
func mayBeOwnInterface(at workspace.Span, variable string) bool {
	declared, _ := declarationParts(edit.DeclarationOf(at, variable), variable)
	pkg, _ := syntax.Imported(at.File, declared)
	return declared != nil && !strings.HasPrefix(pkg, workspace.FrameworkModule)
}
