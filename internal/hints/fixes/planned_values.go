package fixes

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file mends what the provider's own plan modifiers and ModifyPlan plan.

// ReturnBeforePlanning makes ModifyPlan return on a destroy, before it first writes to the plan.
func ReturnBeforePlanning(modify *flow.Method) hints.Offer {
	return unsafe("Return when the resource is being destroyed", func() *edit.Change {
		c, fn := new(edit.Change), functionAround(modify.Span)
		if fn.Body == nil {
			return nil
		}
		var guarded workspace.Span // the guard goes as early as what is said about a destroy allows
		for _, s := range slices.Backward(fn.Body.List) {
			statement := fn.File.Span(s)
			speaksOfDestroy := func(d flow.Diagnostic) bool {
				return d.Raised && statement.Contains(d.SiteIn(statement)) && modify.May(d, flow.Destroying) && !modify.May(d, flow.Not(flow.Destroying))
			}
			if slices.ContainsFunc(modify.Diagnostics(), speaksOfDestroy) {
				break
			}
			guarded = statement
		}
		isEarlier := func(w flow.Write) bool {
			return modify.May(w, flow.Destroying) && (!w.Site.SameDecl(guarded) || w.Site.Start < guarded.Start)
		}
		if guarded != fn.File.Span(fn.Body.List[0]) && slices.ContainsFunc(modify.Writes(), isEarlier) {
			return c.Refuse("a return would skip what ModifyPlan reports about a destroy")
		}
		return c.InsertBefore(guarded, fmt.Sprintf("if %s.Plan.Raw.IsNull() {\nreturn\n}", fn.param(c, "Request")))
	})
}

// LetProviderPlan makes an argument Computed, so that a method may plan a value for it.
func (k Kit) LetProviderPlan(m *flow.Method, attr *schemaindex.Attribute) hints.Offer {
	return unsafe("Make it Optional and Computed", func() *edit.Change {
		c := unlessShared(k, attr, editOwnLiteral(attr)).Include(setFlags(attr, "Optional", "Computed"))
		if attr.HoldsWriteOnly() {
			return c.Refuse("%q holds a write-only attribute", attr.Path())
		}
		leftToApply := func(v flow.Value) bool { return !v.IsOwn() && !v.From(flow.Config) || v.AlwaysUnknown() }
		if slices.ContainsFunc(m.Given(flow.Not(flow.Destroying), flow.Unset(attr)).Values(attr), leftToApply) && !k.assignsOnApply(attr) {
			return c.Refuse("%q would be unknown in some plans, and Create or Update would leave it so", attr.Path())
		}
		return c
	})
}

// assignsOnApply reports whether Create and Update always give an attribute a value of their own when it is not configured.
func (k Kit) assignsOnApply(attr *schemaindex.Attribute) bool {
	return k.Flow.Create != nil && !slices.ContainsFunc(flow.Present(k.Flow.Create, k.Flow.Update), func(m *flow.Method) bool {
		values := m.Given(flow.Reached(attr), flow.Unset(attr)).Values(attr)
		return m.Sent().Has(attr, flow.Plan) && attr.Configurable().IsFalse() ||
			slices.ContainsFunc(values, func(v flow.Value) bool { return !v.IsOwn() || v.Origin().Has(attr, flow.Plan) })
	})
}

// PlanOnlyIfUnset guards the assignment by which a modifier plans a value, so that a configured one stands.
func PlanOnlyIfUnset(v flow.Value) hints.Offer {
	return unsafe("Plan it only when it is not configured", func() *edit.Change {
		c := new(edit.Change)
		switch {
		case v.Method.Owner != v.Attribute || v.Attribute.Computed.IsFalse() || assignedValue(v) == nil:
			return nil
		case v.Origin().Has(v.Attribute) || !v.Method.May(v, flow.Unset(v.Attribute)):
			return c.Refuse("the modifier is there to change a configured value, which takes a custom type with semantic equality")
		}
		return c.Replace(v.Assigned, fmt.Sprintf("if %s.ConfigValue.IsNull() {\n%s\n}", functionAround(v.Assigned).param(c, "Request"), v.Assigned.Text()))
	})
}

// assignedValue returns the right side of the plain assignment statement that gives a value, or nil.
func assignedValue(v flow.Value) ast.Expr {
	if s, ok := edit.NodeAt(v.Assigned).(*ast.AssignStmt); ok && len(s.Lhs) == 1 && edit.StatementAt(v.Assigned) == v.Assigned {
		return s.Rhs[0]
	}
	return nil
}

// MakeAtApply takes a value that is new each time out of the plan.
func (k Kit) MakeAtApply(v flow.Value) hints.Offer {
	return func(r *hints.Remedies) {
		if !k.assignsOnApply(v.Attribute) {
			r.Add("Make the value in Create", hints.Unsafe, k.moveToCreate(v))
			return
		}
		c, made := new(edit.Change), v.Constructor()
		if syntax.CallAt(made) == nil || !isPlainScalar(v.Attribute) || !servesOnly(k, made) && !k.Type.WrittenFor(made) {
			return
		}
		r.Add("Plan it as unknown", hints.Unsafe, c.ReplaceExpression(made, unknownOf(c, made.File, v.Attribute)))
	}
}

// moveToCreate takes off a modifier that only fills in an unknown, and has Create fill that in with the same expression.
func (k Kit) moveToCreate(v flow.Value) *edit.Change {
	attr, create, expression := v.Attribute, k.Flow.Create, assignedValue(v)
	modifier := attr.Modifier(schemaindex.MayChangePlan)
	if create == nil || expression == nil || modifier == nil || k.Flow.Modifier(attr, modifier) != v.Method {
		return nil
	}
	c, file := unlessShared(k, attr, removeModifier(attr, modifier)), v.Assigned.File
	doesMore := func(other flow.Value) bool { return other.Assigned != v.Assigned && !other.From(flow.Plan) }
	onlyFills := v.Method.Given(v).Always(v.Method.Input(flow.Plan, attr).IsUnknown()) && !slices.ContainsFunc(v.Method.Values(attr), doesMore)
	if !onlyFills || len(v.Method.Errors()) > 0 || attr.Modifier(schemaindex.Keeping) == nil {
		return c.Refuse("an update needs the modifier too")
	}
	isLocal := func(n ast.Node) bool {
		id, ok := n.(*ast.Ident)
		return ok && edit.DeclarationOf(v.Assigned, id.Name).IsValid()
	}
	model, read := modelReadIn(create, create.Span)
	if model == "" || file != create.Span.File || syntax.Has(expression, isLocal) {
		return c.Refuse("Create cannot name what the value is made of")
	}
	steps, statements := read.Model.Route(attr), edit.StatementsFrom(read.Site)
	if len(steps) != 1 || steps[0].Pointer || !steps[0].IsValue || len(statements) == 0 {
		return c.Abandon()
	}
	field := model + "." + steps[0].Name
	return c.InsertAfter(file.Span(afterRead(statements)), fmt.Sprintf("if %s.IsUnknown() {\n%[1]s = %s\n}", field, file.Span(expression).Text()))
}

const markingModifyPlan = `

// ModifyPlan makes unknown what Update changes. The framework does not when a plan modifier alone starts the update.
func (%s) ModifyPlan(ctx %s.Context, req %s, resp *%s) {
if req.State.Raw.IsNull() || req.Plan.Raw.IsNull() || req.Plan.Raw.Equal(req.State.Raw) {
return
}
%s}`

// UnknownInEveryUpdate gives the resource a ModifyPlan that makes read-only attributes unknown whenever the plan has a change.
func (k Kit) UnknownInEveryUpdate(attrs []*schemaindex.Attribute) hints.Offer {
	return unsafe("Add a ModifyPlan that makes them unknown", func() *edit.Change {
		c, update := new(edit.Change), k.Flow.Update.Span
		nodes := syntax.Around(update)
		if len(nodes) == 0 || !k.Type.WrittenFor(update) {
			return nil
		}
		method, ok := nodes[len(nodes)-1].(*ast.FuncDecl)
		if !ok || method.Recv == nil || k.Type.Methods["ModifyPlan"].IsValid() {
			return c.Refuse("the resource has a ModifyPlan, which is the place for it")
		}
		file := update.File
		var marks strings.Builder
		for _, attr := range attrs {
			if !isPlainScalar(attr) {
				return c.Refuse("%q is not a plain string, number or bool", attr.Path())
			}
			fmt.Fprintf(&marks, "resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, %s, %s)...)\n", rootPath(c, file, attr), unknownOf(c, file, attr))
		}
		return c.Insert(file, workspace.Offset(method.End()), fmt.Sprintf(markingModifyPlan, file.Span(method.Recv.List[0]).Text(), c.Import(file, "context"),
			c.Framework(file, "resource", "ModifyPlanRequest"), c.Framework(file, "resource", "ModifyPlanResponse"), marks.String()))
	})
}

func isPlainScalar(attr *schemaindex.Attribute) bool {
	return attr.Type != nil && attr.Type.Custom == nil && !attr.Type.Kind.HasParts()
}

// unknownOf spells the unknown value of a plain scalar.
func unknownOf(c *edit.Change, file *workspace.File, attr *schemaindex.Attribute) string {
	return c.Framework(file, "types", string(attr.Type.Kind)+"Unknown") + "()"
}
