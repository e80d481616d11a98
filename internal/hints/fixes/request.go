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

// SendInCreate puts an argument in Create's request as Update puts it in its own, beside a sibling.
func (k Kit) SendInCreate(attr *schemaindex.Attribute) hints.Offer {
	return unsafe("Send it in Create", func() *edit.Change {
		c, create, models := new(edit.Change), k.Flow.Create, k.Flow.Update.SendingsOf(attr)
		if len(models) == 0 || !every(models, func(s flow.Sending) bool { return s.Site == models[0].Site }) {
			return nil
		}
		field, unwrap := unwrappedAt(models[0].Site)
		switch {
		case field == nil:
			return nil
		case create.May(create.Input(flow.Plan, attr).IsUnknown()), flow.IsConditional(models[0].Site) && !attr.MustBeSet():
			return c.Refuse("%q may have no value in Create, and its zero should not be sent", attr.Path())
		}
		for _, sibling := range slices.Backward(create.Sendings()) {
			beside, _ := unwrappedAt(sibling.Site)
			target, found := k.Flow.FieldLike(models[0].Field(), sibling.Field())
			if !found || beside == nil || sibling.Takes.Inputs()[0].Attribute.Parent != attr.Parent || flow.IsConditional(sibling.Site) {
				continue
			}
			value := fmt.Sprintf("%s.%s.%s()", sibling.Site.File.Span(beside.X).Text(), field.Sel.Name, unwrap)
			if assignment, ok := edit.NodeAt(sibling.Site).(*ast.AssignStmt); ok {
				return c.InsertAfter(sibling.Site, fmt.Sprintf("%s.%s = %s", holderIn(sibling.Site, assignment), target.Name, value))
			}
			return c.SetField(edit.ListOf(sibling.Site), target.Name, value)
		}
		return c.Refuse("Create's request is not known to have a field like %s", models[0].Field().Name)
	})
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
