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
)

// This file makes validation or planning return while an argument is unknown. Terraform calls the method again once it
// is known, so that puts the rest off and loses none of it. It is the last resort, since other checks wait too.

// WaitToCheck is for a check that no narrower guard can keep from an unknown value. Mistakes are all of the method's.
func (k Kit) WaitToCheck(first flow.Rejection, mistakes []flow.Rejection) hints.Offer {
	return func(r *hints.Remedies) {
		if len(r.Fixes) > 0 {
			return
		}
		if g := rejectionOf(first).leaveAtTest(); g.applicable() {
			title := "Return until it is known"
			if g.jump == "continue" {
				title = "Skip the element until it is known"
			}
			r.Add(title, hints.Unsafe, cureRejection(first, g, mistakes))
			return
		}
		var inputs []flow.Input
		for _, other := range mistakes {
			if !anyGuard(other, mistakes).applicable() {
				inputs = append(inputs, other.Use.Input)
			}
		}
		r.Add("Return until it is known", hints.Unsafe, k.returnAtStart(first.Use.Method, inputs))
	}
}

// leaveAtTest leaves just before the statement that tests the value. Where the error is about one element of a loop,
// it leaves only that turn.
func (x rejection) leaveAtTest() unknownGuard {
	g, fn, value, statement := x.guard(), functionAround(x.test), x.value(), edit.StatementAt(x.test)
	leave := placement{first: statement, jump: "return"}
	if turnStandsAlone(statement, g.failure) {
		leave.jump = "continue"
	}
	if value == "" || !fn.isAround(g.failure) || leave.jump == "return" && fn.Signature.Results != nil {
		return g
	}
	if branch, isIf := edit.NodeAt(statement).(*ast.IfStmt); isIf {
		if skip := onlyContinues(branch); skip != nil && fn.File.Span(branch.Cond).Text() == g.tests[0] && leave.jump == "return" {
			return g.instead(new(edit.Change).Replace(fn.File.Span(skip), "return"))
		}
		if answer := assertsTo(branch, value); answer != "" {
			leave.prelude = fmt.Sprintf("%s; %s && ", fn.File.Span(branch.Init).Text(), answer)
			return g.at(leave)
		}
	}
	if !evaluatedFirst(x.test, value) {
		return g
	}
	return g.at(leave)
}

// onlyContinues returns the continue statement that is all of a branch, or nil.
func onlyContinues(branch *ast.IfStmt) *ast.BranchStmt {
	if len(branch.Body.List) != 1 {
		return nil
	}
	if jump, ok := branch.Body.List[0].(*ast.BranchStmt); ok && jump.Tok == token.CONTINUE && jump.Label == nil {
		return jump
	}
	return nil
}

// assertsTo returns the ok of `if variable, ok := x.(T); ...`, or "" for any other statement.
func assertsTo(branch *ast.IfStmt, variable string) string {
	init, assigns := branch.Init.(*ast.AssignStmt)
	if !assigns || init.Tok != token.DEFINE || len(init.Lhs) != 2 || !syntax.IsName(init.Lhs[0], variable) || !is[*ast.TypeAssertExpr](init.Rhs[0]) {
		return ""
	}
	if answer, ok := init.Lhs[1].(*ast.Ident); ok && answer.Name != "_" {
		return answer.Name
	}
	return ""
}

// WaitToConvert is for a conversion in a helper, whose callers have no way to go on without the value.
func (k Kit) WaitToConvert(u flow.Unrepresentable) hints.Offer {
	return func(r *hints.Remedies) {
		m := u.Method
		if len(r.Fixes) > 0 || !u.IsPending() || m.Phase == flow.Planning && liesInCollection(u) {
			return
		}
		var inputs []flow.Input
		for _, other := range m.Unrepresentables() {
			isUnmended := other.IsPending() && !readsRequest(other) && !m.May(other, flow.Succeeds) && !guardConversion(other).applicable()
			if isUnmended && (m.Phase == flow.Validating || !liesInCollection(other)) {
				inputs = append(inputs, other.Input)
			}
		}
		if slices.Contains(inputs, u.Input) {
			r.Add(fmt.Sprintf("Return from %s until it is known", m.Name), hints.Unsafe, k.returnAtStart(m, inputs))
		}
	}
}

// returnAtStart makes the type's own ValidateConfig or ModifyPlan return before it reads its model.
func (k Kit) returnAtStart(m *flow.Method, inputs []flow.Input) *edit.Change {
	c, fn, reads := new(edit.Change), functionAround(m.Span), m.ModelReads()
	if m.Name != "ValidateConfig" && m != k.Flow.ModifyPlan || len(inputs) == 0 || len(reads) == 0 || !fn.isAround(reads[0].Site) || flow.IsConditional(reads[0].Site) {
		return nil
	}
	const comment = "// Terraform calls this again once the configuration is known.\n"
	switch {
	case !servesOnly(k, m.Span):
		return c.Refuse("other types share %s", m.Name)
	case tooLateToPlan(m, inputs...) != "":
		return c.Refuse("%s", tooLateToPlan(m, inputs...))
	}
	return c.InsertBefore(withDeclarations(reads[0].Site), comment+fn.returnIfAnyUnknown(c, fn.param(c, "Request")+".Config", inputs))
}

// tooLateToPlan says why a method's work cannot wait until some inputs are known, or returns "". Terraform rejects a final plan
// that turns an update into a replacement, or changes a value that the first had as known.
func tooLateToPlan(m *flow.Method, awaited ...flow.Input) string {
	if m.Phase != flow.Planning {
		return ""
	}
	if m.MayDemandReplacement() {
		return "a replacement that it demands would come too late, in the middle of the apply"
	}
	planned := slices.Clone(m.Left())
	for _, w := range m.Writes() {
		switch {
		case w.Target != "resp.Plan":
		case w.Attribute == nil:
			return "a value that it plans may come too late, in the middle of the apply"
		case w.Attribute.Holder((*schemaindex.Attribute).IsCollection) != nil: // Left does not tell one element from the others
			planned = append(planned, w.Values()...)
		}
	}
	for _, v := range planned {
		attr := v.Attribute
		if len(attr.Children) > 0 {
			continue
		}
		isAwaited := !slices.ContainsFunc(awaited, func(in flow.Input) bool { return in.Element || !attr.Within(in.Attribute) })
		if isAwaited && len(awaited) > 0 && !slices.ContainsFunc(awaited, isInCollection) {
			continue // the first plan has it as unknown
		}
		hidesChange := v.From(flow.State) && !isAwaited && replacesKnown(v)
		if hidesChange || v.IsOwn() && !isUnknownInUpdates(attr) && !v.Echoes(flow.Plan) && !v.Echoes(flow.Config) {
			return fmt.Sprintf("the value that it plans for %q would come too late, in the middle of the apply", attr.Path())
		}
	}
	return ""
}

// replacesKnown reports whether a value can take the place of one that is configured and known.
func replacesKnown(v flow.Value) bool {
	m := v.Method
	known := m.Given(v)
	for at := range v.Attribute.Lineage() {
		planned := m.Input(flow.Plan, at)
		known = known.Given(flow.Set(at), flow.Not(planned.IsUnknown()), flow.Not(planned.IsNull()))
	}
	return v.Attribute.Configurable().IsTrue() && known.May()
}

func isInCollection(in flow.Input) bool {
	return in.Element || in.Attribute.Holder((*schemaindex.Attribute).IsCollection) != nil
}

// outermostCollection returns the attribute nearest to one that a single path leads to.
func outermostCollection(attr *schemaindex.Attribute) *schemaindex.Attribute {
	for at := attr; !at.IsRoot(); at = at.Parent {
		if at.IsCollection() {
			attr = at
		}
	}
	return attr
}

// returnIfAnyUnknown spells statements that return if a configuration has an unknown value for one of some inputs.
// For one in a collection they wait for all of that, but not for the other arguments.
func (fn function) returnIfAnyUnknown(c *edit.Change, config string, inputs []flow.Input) string {
	var paths []string
	for _, in := range inputs {
		paths = append(paths, rootPath(c, fn.File, outermostCollection(in.Attribute)))
	}
	slices.Sort(paths) // which puts each object before what it holds
	paths = slices.Compact(paths)
	test := func(path, value string) string {
		ctx := fn.param(c, "Context")
		read := fmt.Sprintf("var %s %s\n", value, c.Framework(fn.File, "attr", "Value")) +
			fn.report(c, fmt.Sprintf("%s.GetAttribute(%s, %s, &%s)", config, ctx, path, value))
		if slices.ContainsFunc(inputs, isInCollection) {
			return fmt.Sprintf("%s\n%s\nif raw, err := %s.ToTerraformValue(%s); err != nil || !raw.IsFullyKnown() {\nreturn\n}", read, fn.returnOnError(c), value, ctx)
		}
		return fmt.Sprintf("%s\nif %s.HasError() || %s.IsUnknown() {\n%s\n}", read, fn.diagnostics(c), value, fn.bareReturn(c))
	}
	if len(paths) == 1 {
		return test(paths[0], fn.freshName("configured"+edit.FieldName(outermostCollection(inputs[0].Attribute).Name))) + "\n\n"
	}
	at := fn.freshName("at")
	return fmt.Sprintf("for _, %s := range []%s{\n%s,\n} {\n%s\n}\n\n",
		at, c.Framework(fn.File, "path", "Path"), strings.Join(paths, ",\n"), test(at, fn.freshName("value")))
}
