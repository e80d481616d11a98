package fixes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// watchFix makes attr unknown whenever one of watched changes. It adds the missing paths to its UnknownIfChanged
// if it has one. Otherwise that takes the place of UseStateForUnknown, or follows it where another modifier relies
// on seeing the kept value.
func watchFix(k Kit, attr *schemaindex.Attribute, watched []*schemaindex.Attribute) (title string, change *edit.Change) {
	c := editOwnLiteral(attr)
	existing := attr.Modifier(schemaindex.UnknownIfChanged)
	var names, paths []string
	for _, w := range watched {
		if !watches(existing, w) && !slices.Contains(names, w.Path()) {
			names, paths = append(names, w.Path()), append(paths, pathExpression(c, attr, w))
		}
	}
	if len(paths) == 0 {
		c.Abandon()
	}
	for _, w := range watched {
		if w.InLineage(func(a *schemaindex.Attribute) bool { return a.ModifyPlan.IsValid() }) {
			c.Refuse("ModifyPlan may undo a change to %q, which no plan modifier can see; compare it with the state there", w.Path())
		}
	}
	if slices.ContainsFunc(watched, mayBeSuppressed) {
		k.updateHelper(c, unknownIfChangedHelper)
	}
	list := strings.Join(names, ", ")
	if existing != nil {
		if !attr.Literal.Contains(existing.Span) {
			c.Abandon()
		}
		return fmt.Sprintf("Add %s to UnknownIfChanged", list), c.AppendElement(existing.Span, strings.Join(paths, ", "))
	}
	call := k.useHelper(c, unknownIfChangedHelper, "UnknownIfChanged", attr) + "(" + argumentList(paths) + ")"
	keeper := attr.Modifier(schemaindex.KeepsState)
	if keeper != nil && attr.Modifier(schemaindex.Replacing|schemaindex.MayChangePlan) == nil {
		return fmt.Sprintf("Replace UseStateForUnknown with UnknownIfChanged(%s)", list), replaceModifier(c, attr, keeper, call)
	}
	if len(attr.Modifiers.List) == 0 {
		return fmt.Sprintf("Add UnknownIfChanged(%s)", list), appendModifier(c, attr, call)
	}
	return fmt.Sprintf("Add UnknownIfChanged(%s) as the last plan modifier", list), appendModifier(c, attr, call)
}

// mayBeSuppressed reports whether a plan modifier of the provider's own may undo a change to an attribute.
func mayBeSuppressed(watched *schemaindex.Attribute) bool {
	modifies := func(a *schemaindex.Attribute) bool {
		return a.Modifier(schemaindex.MayChangePlan) != nil || a.ElementModifiers.With(schemaindex.MayChangePlan) != nil
	}
	return watched.InLineage(modifies) || slices.ContainsFunc(watched.Children, mayBeSuppressed)
}

// watches reports whether a call of UnknownIfChanged, which may be nil, sees every change to an attribute.
func watches(call *schemaindex.Call, attr *schemaindex.Attribute) bool {
	return call != nil && slices.ContainsFunc(call.Args, func(arg schemaindex.Arg) bool {
		return arg.Path != nil && arg.Path.Target != nil && attr.Within(arg.Path.Target)
	})
}

// pathExpression spells the path.Expression by which a modifier of from names to. Within one element of a collection
// it names that element's attribute, and from outside, that of every element.
//
// Where from is declared apart from its schema, it may be mounted in other schemas and at other depths. The path is
// then relative, and the change is abandoned unless to is declared with it.
func pathExpression(c *edit.Change, from, to *schemaindex.Attribute) string {
	common, up := from.Parent, ".AtParent()"
	for ; !to.Within(common); common = common.Parent {
		up += ".AtParent()"
		if common.IsCollection() {
			up += ".AtParent()"
		}
	}
	down := ""
	for at := to; at != common; at = at.Parent {
		down = fmt.Sprintf(".AtName(%q)", at.Name) + down
		if at.Parent != common {
			down = anyElement[at.Parent.Nesting] + down
		}
	}
	root := common
	for !root.IsRoot() {
		root = root.Parent
	}
	inSchema := from.Literal.SameDecl(root.Literal)
	if !inSchema && !from.Literal.SameDecl(to.Key) {
		c.Abandon()
	}
	if common == root && inSchema {
		return c.Framework(from.Literal.File, "path", "MatchRoot") + strings.TrimPrefix(down, ".AtName")
	}
	return c.Framework(from.Literal.File, "path", "MatchRelative") + "()" + up + down
}

var anyElement = map[schemaindex.Nesting]string{
	schemaindex.ListNested: ".AtAnyListIndex()",
	schemaindex.SetNested:  ".AtAnySetValue()",
	schemaindex.MapNested:  ".AtAnyMapKey()",
}

// PlanAsUnknown stops a plan from keeping an attribute's prior value: once any of the arguments changes, or ever if
// none is given.
func (k Kit) PlanAsUnknown(attr *schemaindex.Attribute, arguments []*schemaindex.Attribute) hints.Offer {
	return func(r *hints.Remedies) {
		switch keeper := attr.Modifier(schemaindex.Keeping | schemaindex.UnknownIfChanged); {
		case !copesWithUnknown(k.Flow.Update, attr, arguments) || k.Flow.ModifyPlan.CopiesState(attr):
		case len(arguments) > 0:
			title, change := watchFix(k, attr, arguments)
			r.Add(title, hints.Unsafe, unlessShared(k, attr, change))
		case keeper != nil && !k.Flow.CopiesState(attr):
			r.Add("Remove "+keeper.Name, hints.Unsafe, unlessShared(k, attr, removeModifier(attr, keeper)))
		}
	}
}

// WatchOneOf offers a fix for each argument that an attribute may follow.
func (k Kit) WatchOneOf(attr *schemaindex.Attribute, arguments []*schemaindex.Attribute) hints.Offer {
	return func(r *hints.Remedies) {
		for i := range arguments {
			k.PlanAsUnknown(attr, arguments[i:i+1])(r)
		}
	}
}

// KeepFirst stops UseStateForUnknown from undoing an earlier modifier. UnknownIfChanged keeps the value without it.
func KeepFirst(attr *schemaindex.Attribute, earlier *schemaindex.Call) hints.Offer {
	keeper := attr.Modifier(schemaindex.Keeping)
	if earlier.Effect&schemaindex.UnknownIfChanged != 0 {
		return unsafe("Remove "+keeper.Name, func() *edit.Change { return removeModifier(attr, keeper) })
	}
	return unsafe("List "+keeper.Name+" first", func() *edit.Change {
		if !listsModifier(attr, earlier) {
			return nil
		}
		return removeModifier(attr, keeper).InsertElementBefore(earlier.Entry, keeper.Entry.Text())
	})
}

// Watch makes an attribute unknown whenever an argument changes, which only its author can know to be right.
func (k Kit) Watch(attr, argument *schemaindex.Attribute) hints.Offer {
	return func(r *hints.Remedies) {
		title, change := watchFix(k, attr, []*schemaindex.Attribute{argument})
		r.Add(title, hints.EditorOnly, change)
	}
}

// copesWithUnknown reports whether Update neither sends an attribute's planned value nor leaves it in the state, once
// any of the arguments changes, or ever if none is given.
func copesWithUnknown(update *flow.Method, attr *schemaindex.Attribute, arguments []*schemaindex.Attribute) bool {
	return !leavesPlanned(update, attr, arguments) && !update.Sent().Has(attr, flow.Plan)
}

func leavesPlanned(update *flow.Method, attr *schemaindex.Attribute, arguments []*schemaindex.Attribute) bool {
	unknown := update.Given(flow.Unset(attr))
	if len(arguments) > 0 {
		unknown = unknown.Given(flow.Changed(arguments...))
	}
	unassigned := func(v flow.Value) bool { return v.Attribute == attr && v.From(flow.Plan) && unknown.May(v) }
	return slices.ContainsFunc(update.Left(), unassigned)
}
