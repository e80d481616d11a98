package fixes

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A restoreTest spells a condition on a prior value and on the one that would be saved. An empty one always holds.
type restoreTest func(c *edit.Change, v flow.Value, old, saved string) string

// restoreAtSaves puts the prior value back into the model just before each save of the values, where a test holds.
func restoreAtSaves(k Kit, values []flow.Value, test restoreTest) *edit.Change {
	return atEachSave(values, func(c *edit.Change, v flow.Value) { restoreAtSave(k, c, v, test) })
}

// atEachSave makes one change out of an edit for each save of the values.
func atEachSave(values []flow.Value, mend func(*edit.Change, flow.Value)) *edit.Change {
	c := new(edit.Change)
	var done []workspace.Span
	for _, v := range values {
		if slices.Contains(done, v.Save) {
			continue
		}
		if slices.ContainsFunc(done, func(other workspace.Span) bool { return inSameBlock(v.Save, other) }) {
			return c.Refuse("%s saves the model several times", v.Method.Name)
		}
		done = append(done, v.Save)
		mend(c, v)
	}
	return c
}

func inSameBlock(a, b workspace.Span) bool {
	first, second := edit.StatementsFrom(a), edit.StatementsFrom(b)
	return a.File == b.File && len(first) > 0 && len(second) > 0 && first[len(first)-1].Pos() == second[len(second)-1].Pos()
}

func restoreAtSave(k Kit, c *edit.Change, v flow.Value, test restoreTest) {
	attr, fn := v.Attribute, functionAround(v.Save)
	model, steps := savedModel(k, v.Method, v.Save, attr)
	switch {
	case attr.HoldingCollection() != nil:
		c.Refuse("the elements of %q cannot be matched with the prior ones", attr.HoldingCollection().Path())
		return
	case len(steps) == 0 || !steps[len(steps)-1].IsValue || !takesRequest(v.Method, fn) || !evaluatedFirst(v.Save, model):
		c.Refuse("%s does not save a model that has %q as a framework value", v.Method.Name, attr.Path())
		return
	}
	saved, wrap := reach(model, steps)
	old, fetch := priorField(c, v, model), ""
	if old == "" {
		old, fetch = fetchPrior(c, v, steps)
	}
	restore := saved + " = " + old
	if condition := test(c, v, old, saved); condition != "" {
		restore = fmt.Sprintf("if %s {\n%s\n}", condition, restore)
	}
	c.InsertBefore(v.Save, wrap(fetch+restore))
}

// savedModel returns the variable that a save is given, and the fields that lead from it to an attribute.
func savedModel(k Kit, m *flow.Method, save workspace.Span, attr *schemaindex.Attribute) (model string, steps []flow.Step) {
	for _, w := range m.Writes() {
		model = variableIn(w.Argument)
		if w.Site == save && w.Function == "Set" && model != "" && (fieldsInReach(save, model, w.GoType()) || comesFromFunction(k, save, model, w.GoType())) {
			return model, w.GoType().Route(attr)
		}
	}
	return "", nil
}

// comesFromFunction reports whether a variable is declared as the result of a function whose signature names its type.
func comesFromFunction(k Kit, at workspace.Span, variable string, model flow.GoType) bool {
	declaration, ok := edit.NodeAt(edit.DeclarationOf(at, variable)).(*ast.AssignStmt)
	if !ok || len(declaration.Rhs) != 1 {
		return false
	}
	call, ok := declaration.Rhs[0].(*ast.CallExpr)
	if !ok {
		return false
	}
	var function *workspace.Decl
	if pkg, name := syntax.Imported(at.File, call.Fun); pkg != "" {
		function = k.View.Lookup(pkg, "", name)
	} else if _, method := syntax.MethodCall(call); method != "" {
		function = k.View.Lookup(k.Type.GoPackage, k.Type.GoName, method)
	} else {
		function = k.View.Lookup(at.File.PkgPath, "", at.File.Span(call.Fun).Text())
	}
	if function == nil {
		return false
	}
	header, ok := function.Syntax().Node.(*ast.FuncDecl)
	return ok && header.Type.Results != nil && syntax.Has(header.Type.Results, func(n ast.Node) bool { return syntax.IsName(n, model.StructName()) })
}

// priorField spells a top-level attribute's prior value at a save, in the Go type of the saved model's field: a field of
// the model that the method read, or a copy that is taken before that changes. It returns "" if there is neither.
func priorField(c *edit.Change, v flow.Value, saved string) string {
	m := v.Method
	model, read := modelReadIn(m, v.Save)
	if model == "" || !sameVariable(read.Site, v.Save, model) {
		return ""
	}
	sameType := func(w flow.Write) bool { return w.Site == v.Save && w.GoType().StructName() == read.Model.StructName() }
	route := read.Model.Route(v.Attribute)
	if len(route) != 1 || route[0].Pointer || !slices.ContainsFunc(m.Writes(), sameType) {
		return ""
	}
	field := model + "." + route[0].Name
	mayChange := isAssigned(functionAround(v.Save), model) || !m.LeavesPriorAlone(v.Attribute)
	if route[0].Slice { // a run notes only the framework values that are replaced
		mayChange = mayChange || isAssigned(functionAround(v.Save), field) || isHandedOn(functionAround(v.Save), model, read.Site)
	}
	if model != saved && !mayChange {
		return field
	}
	check := checkOfRead(read.Site, v.Save)
	if !check.IsValid() || !fieldsInReach(read.Site, model, read.Model) {
		return ""
	}
	variable := functionAround(v.Save).freshName("prior" + route[0].Name)
	c.InsertAfter(check, variable+" := "+field)
	return variable
}

// checkOfRead returns the if statement that returns straight after a failed read, in a block that goes on to a save.
func checkOfRead(read, save workspace.Span) workspace.Span {
	statements := edit.StatementsFrom(read)
	for _, statement := range statements[:min(len(statements), 3)] { // the read, the report of its diagnostics, and their test
		check, ok := statement.(*ast.IfStmt)
		if !ok {
			continue
		}
		span, last := read.File.Span(check), read.File.Span(statements[len(statements)-1])
		if _, method := syntax.MethodCall(check.Cond); method == "HasError" && span.End <= save.Start && save.End <= last.End {
			return span
		}
	}
	return workspace.Span{}
}

// fetchPrior spells a new variable, and the statements that read an attribute's prior value into it at a save.
func fetchPrior(c *edit.Change, v flow.Value, steps []flow.Step) (variable, fetch string) {
	fields := ""
	for _, step := range steps {
		fields += step.Name
	}
	variable = functionAround(v.Save).freshName("prior" + fields)
	return variable, fmt.Sprintf("var %s %s\n%s\n", variable, c.ValueType(v.Save.File, v.Attribute.Type), getPrior(c, v, variable))
}

// getPrior spells the statement that reads an attribute's prior value into a target at a save.
func getPrior(c *edit.Change, v flow.Value, target string) string {
	fn, source := functionAround(v.Save), "Plan"
	if v.Method.Phase == flow.Reading {
		source = "State"
	}
	request, path := fn.param(c, v.Method.Name+"Request"), rootPath(c, v.Save.File, v.Attribute)
	return fn.report(c, fmt.Sprintf("%s.%s.GetAttribute(%s, %s, &%s)", request, source, fn.param(c, "Context"), path, target))
}

// isHandedOn reports whether other code may get to change a model after it is read: the function takes its address,
// calls a method of it, or passes on what may be a pointer.
func isHandedOn(fn function, model string, read workspace.Span) bool {
	mayBePointer := strings.ContainsAny(edit.DeclarationOf(read, model).Text(), "*&(")
	isModel := func(e ast.Expr) bool { return syntax.IsName(e, model) && fn.File.Span(e).Start >= read.End }
	return syntax.Has(fn.Body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.UnaryExpr:
			return isModel(n.X)
		case *ast.AssignStmt:
			return mayBePointer && slices.ContainsFunc(n.Rhs, isModel)
		case *ast.CallExpr:
			receiver, _ := syntax.MethodCall(n)
			return isModel(receiver) || mayBePointer && slices.ContainsFunc(n.Args, isModel)
		}
		return false
	})
}

// isAssigned reports whether a function gives a variable a new value as a whole.
func isAssigned(fn function, variable string) bool {
	return syntax.Has(fn.Body, func(n ast.Node) bool {
		s, ok := n.(*ast.AssignStmt)
		return ok && s.Tok == token.ASSIGN && slices.ContainsFunc(s.Lhs, func(target ast.Expr) bool {
			return strings.TrimPrefix(fn.File.Span(target).Text(), "*") == variable
		})
	})
}
