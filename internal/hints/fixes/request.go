package fixes

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file has the fixes for what a method puts in the fields of its requests.

// SendInCreate puts an argument in Create's request as Update puts it in its own.
func (k Kit) SendInCreate(attr *schemaindex.Attribute) hints.Offer {
	return unsafe("Send it in Create", func() *edit.Change { return k.sendLike(k.Flow.Update, k.Flow.Create, attr) })
}

// SendOrReplace cures arguments that Update ignores. Replacing destroys the object, so it is not offered where the API
// can change one of them, for a secret, which people rotate, or for what the API does not seem to keep.
func (k Kit) SendOrReplace(attrs []*schemaindex.Attribute) hints.Offer {
	return func(r *hints.Remedies) {
		switch {
		case slices.ContainsFunc(attrs, k.hasFieldInUpdate):
			if len(attrs) == 1 && !k.Flow.Update.Considers(attrs[0], flow.State) {
				r.Add("Send it in Update", hints.Unsafe, k.sendLike(k.Flow.Create, k.Flow.Update, attrs[0]))
			}
		case slices.ContainsFunc(attrs, func(attr *schemaindex.Attribute) bool { return attr.Sensitive.IsTrue() }):
			r.Add("Add RequiresReplace", hints.Unsafe, new(edit.Change).Refuse("rotating a secret would then destroy the resource"))
		case slices.ContainsFunc(attrs, flow.SeemsFreeText):
			r.Add("Add RequiresReplace", hints.Unsafe, new(edit.Change).Refuse("rewording a description would then destroy the resource"))
		case slices.ContainsFunc(attrs, k.staysNullAfterImport):
			r.Add("Add RequiresReplace", hints.Unsafe, new(edit.Change).Refuse("an import leaves it null, so the next apply would destroy the imported object"))
		default:
			k.ReplaceOnChange(attrs...)(r)
		}
	}
}

func (k Kit) staysNullAfterImport(attr *schemaindex.Attribute) bool {
	if k.Flow.ReadAfterImport == nil {
		return false
	}
	values := k.Flow.ReadAfterImport.Values(attr)
	return len(values) > 0 && every(values, flow.Value.AlwaysNull)
}

// hasFieldInUpdate reports whether a struct that Update sends, and Create does not, has a field for an argument.
func (k Kit) hasFieldInUpdate(attr *schemaindex.Attribute) bool {
	fields := k.Flow.Create.SentIn(attr)
	return len(fields) == 1 && fields[0].IsNamedAfter(attr) && slices.ContainsFunc(k.Flow.Update.Sendings(), func(s flow.Sending) bool {
		if !sendsSibling(s, attr) || s.Field().IsBeside(fields[0]) {
			return false
		}
		_, found := k.Flow.FieldLike(fields[0], s.Field())
		return found
	})
}

// sendsSibling reports whether a field has the wanted value of an argument of the same object.
func sendsSibling(s flow.Sending, attr *schemaindex.Attribute) bool {
	return every(s.Takes.Inputs(), func(in flow.Input) bool { return in.Attribute.Parent == attr.Parent && in.Source <= flow.Plan })
}

// sendLike puts an argument in one method's request, beside a sibling, as another method puts it in its own.
func (k Kit) sendLike(example, m *flow.Method, attr *schemaindex.Attribute) *edit.Change {
	c, models := new(edit.Change), example.SendingsOf(attr)
	if len(models) == 0 || !every(models, func(s flow.Sending) bool { return s.Site == models[0].Site }) {
		return nil
	}
	field, unwrap := unwrappedAt(models[0].Site)
	switch {
	case field == nil:
		return nil
	case m.May(m.Input(flow.Plan, attr).IsUnknown()), flow.IsConditional(models[0].Site) && !attr.MustBeSet():
		return c.Refuse("%q may have no value in %s, and its zero should not be sent", attr.Path(), m.Name)
	}
	for _, sibling := range slices.Backward(m.Sendings()) {
		beside, _ := unwrappedAt(sibling.Site)
		target, found := k.Flow.FieldLike(models[0].Field(), sibling.Field())
		if !found || beside == nil || !sendsSibling(sibling, attr) || flow.IsConditional(sibling.Site) {
			continue
		}
		value := fmt.Sprintf("%s.%s.%s()", sibling.Site.File.Span(beside.X).Text(), field.Sel.Name, unwrap)
		if assignment, ok := edit.NodeAt(sibling.Site).(*ast.AssignStmt); ok {
			return c.InsertAfter(sibling.Site, fmt.Sprintf("%s.%s = %s", holderIn(sibling.Site, assignment), target.Name, value))
		}
		return c.SetField(edit.ListOf(sibling.Site), target.Name, value)
	}
	return c.Refuse("%s's request is not known to have a field like %s", m.Name, models[0].Field().Name)
}

// unwrappedAt takes apart an assignment whose whole value is model.Field.Method().
func unwrappedAt(site workspace.Span) (field *ast.SelectorExpr, method string) {
	_, value := assignedParts(site)
	call, ok := value.(*ast.CallExpr)
	if !ok || len(call.Args) > 0 {
		return nil, ""
	}
	receiver, method := syntax.MethodCall(call)
	field, _ = receiver.(*ast.SelectorExpr)
	return field, method
}

// holderIn returns the x of `x.Field = value`.
func holderIn(site workspace.Span, assignment *ast.AssignStmt) string {
	return site.File.Span(assignment.Lhs[0].(*ast.SelectorExpr).X).Text()
}

// SendOnlyIfKnown leaves nil in each field of a request that would point at the zero of an unknown argument.
func (k Kit) SendOnlyIfKnown(attr *schemaindex.Attribute) hints.Offer {
	return unsafe("Send it only when it is known", func() *edit.Change {
		c, done := new(edit.Change), map[workspace.Span]bool{}
		for _, m := range flow.Present(k.Flow.Create, k.Flow.Update) {
			for _, s := range m.SendingsOf(attr) {
				if s.IsIndirect() && !done[s.Site] && m.May(s, m.Input(flow.Plan, attr).IsUnknown()) {
					done[s.Site] = true
					guardSending(c, s.Site)
				}
			}
		}
		return c
	})
}

func guardSending(c *edit.Change, site workspace.Span) {
	field, _ := unwrappedAt(site)
	if field == nil {
		c.Abandon()
		return
	}
	guarded := func(assignment string) string {
		return fmt.Sprintf("if !%s.IsUnknown() {\n%s\n}", site.File.Span(field).Text(), assignment)
	}
	if test := nullTestAround(site, site.File.Span(field).Text()); test.IsValid() {
		c.Replace(test, fmt.Sprintf("%s && !%s.IsUnknown()", test.Text(), site.File.Span(field).Text()))
		return
	}
	if _, isStatement := edit.NodeAt(site).(*ast.AssignStmt); isStatement {
		c.Replace(site, guarded(site.Text()))
		return
	}
	name, value := assignedParts(site)
	request := variableOfLiteral(edit.ListOf(site))
	if request == "" {
		c.Refuse("the request is not assigned to a variable, whose field could be set afterwards")
		return
	}
	c.RemoveElement(site).InsertAfter(site, guarded(fmt.Sprintf("%s.%s = %s", request, name, site.File.Span(value).Text())))
}

// nullTestAround returns the condition of an `if !field.IsNull()` that holds one statement alone, or the zero Span.
func nullTestAround(statement workspace.Span, field string) workspace.Span {
	file := statement.File
	for _, n := range syntax.Around(statement) {
		branch, ok := n.(*ast.IfStmt)
		if ok && branch.Else == nil && len(branch.Body.List) == 1 && file.Span(branch.Body.List[0]) == statement &&
			file.Span(branch.Cond).Text() == "!"+field+".IsNull()" {
			return file.Span(branch.Cond)
		}
	}
	return workspace.Span{}
}

// variableOfLiteral returns the x of a statement `x := T{...}` or `x := &T{...}`, or "".
func variableOfLiteral(literal workspace.Span) string {
	assignment, ok := edit.NodeAt(edit.StatementAt(literal)).(*ast.AssignStmt)
	if !ok || len(assignment.Lhs) != 1 {
		return ""
	}
	value := assignment.Rhs[0]
	if address, ok := value.(*ast.UnaryExpr); ok {
		value = address.X
	}
	if variable, ok := assignment.Lhs[0].(*ast.Ident); ok && assignment.Tok == token.DEFINE && literal.File.Span(value) == literal {
		return variable.Name
	}
	return ""
}
