package hover

import (
	"go/ast"
	"math"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/navigate"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// maxListed is how many of a validator's arguments its own hover shows.
const maxListed = 60

// A use is a validator or plan modifier on one attribute. One of a type's ConfigValidators is on its root.
type use struct {
	navigate.Target
	call       *schemaindex.Call
	list       schemaindex.Calls // the one that it is in
	within     *schemaindex.Call // the validator that has it as an argument, or nil
	isModifier bool
	ofElements bool // it belongs to a NestedObject
}

// usesAt returns the name of the function or struct at the cursor, and the validators or plan modifiers that are made there.
func usesAt(r *analysis.Report, cursor workspace.Span) (name workspace.Span, uses []use) {
	types := r.Involving(cursor.File)
	if len(types) == 0 {
		return name, nil
	}
	name, headed := headedBy(cursor)
	if !name.IsValid() {
		return name, nil
	}
	var visit func(u use, calls []*schemaindex.Call, listed bool)
	visit = func(u use, calls []*schemaindex.Call, listed bool) {
		for _, c := range calls {
			if c == nil || c.Package == "" {
				continue
			}
			u.call = c
			if listed || slices.Contains(headed, c.Span) || slices.Contains(headed, c.Entry) {
				uses = append(uses, u)
			}
			inner := u
			inner.within = c
			for _, arg := range c.Args {
				visit(inner, []*schemaindex.Call{arg.Call}, false)
			}
		}
	}
	for _, t := range types {
		visit(use{Target: navigate.Target{Type: t, Attribute: t.Schema.Root}}, t.ConfigValidators, false)
		for a := range t.Attributes() {
			on := navigate.Target{Type: t, Attribute: a}
			// A helper that returns a whole list stands for all that is in it.
			visit(use{Target: on}, a.Validators.List, slices.Contains(headed, a.Field("Validators").Value))
			visit(use{Target: on, list: a.Modifiers, isModifier: true}, a.Modifiers.List, slices.Contains(headed, a.Field("PlanModifiers").Value))
			visit(use{Target: on, ofElements: true}, a.ElementValidators.List, false)
			visit(use{Target: on, list: a.ElementModifiers, isModifier: true, ofElements: true}, a.ElementModifiers.List, false)
		}
	}
	return name, uses
}

// headedBy returns the identifier at the cursor, and the expressions that it gives their name: b has b, a.b and a.b(c).
func headedBy(cursor workspace.Span) (name workspace.Span, headed []workspace.Span) {
	nodes := cursor.File.Enclosing(cursor)
	if len(nodes) == 0 {
		return name, nil
	}
	if _, ok := nodes[0].(*ast.Ident); !ok {
		return name, nil
	}
	for i, n := range nodes {
		if i > 0 && headOf(n) != nodes[i-1] {
			break
		}
		headed = append(headed, cursor.File.Span(n))
	}
	return headed[0], headed
}

func headOf(n ast.Node) ast.Node {
	switch n := n.(type) {
	case *ast.SelectorExpr:
		return n.Sel
	case *ast.CallExpr:
		return n.Fun
	case *ast.IndexExpr:
		return n.X
	case *ast.IndexListExpr:
		return n.X
	case *ast.CompositeLit:
		return n.Type
	case *ast.UnaryExpr:
		return n.X
	}
	return nil
}

// usePage says what the calls do on the first attribute that has them. gopls has their signatures and comments.
func usePage(r *analysis.Report, uses []use) (p page) {
	targets := navigate.SortTargets(distinct(each(uses, func(u use) navigate.Target { return u.Target })))
	uses, _ = partition(uses, func(u use) bool { return u.Target == targets[0] })
	first, rejection := uses[0], rejectionItem(targets[0])
	p.add(first.title(len(uses) > 1))
	switch {
	case !first.isModifier:
		p.add(append([]string{rejection}, validatorItems(uses, rejection == "")...)...)
	case rejection != "":
		p.add(rejection)
	default:
		p.add(append(modifierItems(uses), planItems(first.Target, r.Snapshot.FrameworkVersion)...)...)
	}
	p.add(sharers(targets))
	return p
}

func (u use) title(several bool) string {
	what := "Validator"
	if u.isModifier {
		what = "Plan modifier"
	}
	title := "**" + what + when(several, "s") + "** of " + when(u.ofElements, "each element of ") + code(u.String())
	if u.within != nil {
		title += ", within " + reference(u.within)
	}
	return title
}

func callsOf(uses []use) schemaindex.Calls {
	return schemaindex.Calls{List: each(uses, func(u use) *schemaindex.Call { return u.call })}
}

func validatorItems(uses []use, loads bool) []string {
	u, calls := uses[0], callsOf(uses)
	a, constraints := u.Attribute, calls.Constraints()
	checks := each(constraints, func(c schemaindex.Constraint) check { return check{c, a, u.ofElements} })
	items := []string{item("Checks", describeAll(calls, validator))}
	switch only := u.call.Constraint(); {
	case len(uses) > 1:
	case only.Kind == schemaindex.Opaque:
		items = []string{argumentsItem(u.call)}
	case only.Kind == schemaindex.OneOf || only.Kind == schemaindex.NoneOf:
		unfolded := func(c *schemaindex.Call) []string { return argumentsWithin(c, maxListed, math.MaxInt) }
		items = []string{item("Checks", listed(only, unfolded))}
	}
	deferred := deferral(u.Type, checks)
	switch unset := (check{owner: a, ofElements: u.ofElements}).unsetParent(); {
	case a.IsRoot():
	case unset != nil:
		return append(items, item("Never runs", "a configuration cannot set "+code(unset.Path())))
	case allPassNull(constraints) && a.Configurable().IsFalse():
		return append(items, item("Nothing to check", "it sees only the configuration, which cannot set "+code(a.Name)))
	case constraints.Has(schemaindex.Opaque) && u.within == nil:
		items = append(items, item("Called with", configuredValues(u)))
	case allPassNull(constraints) && deferred == "":
		items = append(items, item("Not checked", unchecked(u)))
	}
	return append(items, item("Deferred", when(loads, deferred)))
}

// argumentsItem shows what the provider's own call is given, if any of that is determined.
func argumentsItem(c *schemaindex.Call) string {
	return item("Arguments", when(slices.ContainsFunc(c.Args, isDetermined), arguments(c, "and")))
}

// configuredValues says what the framework calls a validator with.
func configuredValues(u use) string {
	if u.ofElements {
		return "each configured element"
	}
	return "the configured value, even if it is null or unknown" + when(u.Attribute.HasDefault.IsTrue(), "; never the default")
}

// unchecked names the values that get past a stock validator.
func unchecked(u use) string {
	a := u.Attribute
	words := []string{"a value that is " + unknown + ", until then"}
	switch {
	case a.HasDefault.IsTrue():
		words = append(words, "the default")
	case a.Computed.IsTrue():
		words = append(words, "what the provider computes")
	case !a.MustBeSet() && !u.ofElements && u.within == nil:
		words = append(words, "null")
	}
	return strings.Join(words, "; ")
}

func modifierItems(uses []use) []string {
	u := uses[0]
	words := func(c *schemaindex.Call) string { return ownModifier(u.Attribute, c) }
	if u.ofElements {
		words = modifier
	}
	if len(uses) > 1 {
		return []string{item("In order", describeAll(callsOf(uses), words))}
	}
	if effect(u.call) == "" {
		return []string{item("Effect", reference(u.call)+" "+powers(u.call)), argumentsItem(u.call), item("Runs", u.order())}
	}
	return []string{item("Effect", words(u.call)), item("Runs", u.order())}
}

// powers says what a run of the provider's own modifier did not rule out.
func powers(c *schemaindex.Call) string {
	switch changes, replaces := c.Effect&schemaindex.MayChangePlan != 0, c.Effect&schemaindex.MayReplace != 0; {
	case changes && replaces:
		return "may change the planned value, and may force replacement"
	case changes:
		return "may change the planned value, but forces no replacement"
	}
	return "may force replacement, but changes no planned value"
}

// order places a modifier among those of its attribute, of which each sees what the last one planned.
func (u use) order() string {
	i := slices.Index(u.list.List, u.call)
	if i < 0 {
		return ""
	}
	before, after := each(u.list.List[:i], reference), each(u.list.List[i+1:], reference)
	return joinSome([]string{
		when(len(before) > 0, "after "+enumerate(before, "and", maxSharers)),
		when(len(after) > 0, "before "+enumerate(after, "and", maxSharers)),
	}, ", and ")
}
