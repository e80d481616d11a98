package hover

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/ide/navigate"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// A check is a constraint, with the attribute whose validator it is. That is nil for one of the type's ConfigValidators.
type check struct {
	schemaindex.Constraint
	owner      *schemaindex.Attribute
	ofElements bool // it is a validator of the owner's NestedObject
}

// relations returns the check itself if it is a relation, or else those within it.
func (c check) relations() (all []check) {
	if c.Kind.IsRelation() {
		return []check{c}
	}
	for _, inner := range c.Inner {
		all = append(all, check{inner, c.owner, c.ofElements}.relations()...)
	}
	return all
}

// unsetParent returns the attribute for want of which the framework never calls the validator, or nil.
func (c check) unsetParent() *schemaindex.Attribute {
	if c.owner == nil {
		return nil
	}
	parent := c.owner.Parent
	if c.ofElements {
		parent = c.owner
	}
	if !parent.Configurable().IsFalse() {
		return nil
	}
	return parent
}

// mayObject reports whether the check may fail for some configuration.
func (c check) mayObject() bool {
	return c.unsetParent() == nil && (!c.owner.Configurable().IsFalse() || !passesNull(c.Constraint))
}

// checksOn returns the target's own checks, and then the others that name it. It leaves out those that never object.
func checksOn(t navigate.Target) (all []check) {
	a := t.Attribute
	add := func(constraints schemaindex.Constraints, owner *schemaindex.Attribute, ofElements bool) {
		for _, c := range constraints {
			found := check{c, owner, ofElements}
			if (owner == a || c.Names(a) || takesPathTo(c.Call, a)) && found.mayObject() {
				all = append(all, found)
			}
		}
	}
	add(a.Validators.Constraints(), a, false)
	for other := range a.Root().Descendants() {
		if other != a {
			add(other.Validators.Constraints(), other, false)
			add(other.ElementValidators.Constraints(), other, true)
		}
	}
	if t.IsCurrent() {
		add(t.Type.Constraints(), nil, false)
	}
	return all
}

func takesPathTo(c *schemaindex.Call, a *schemaindex.Attribute) bool {
	return c != nil && slices.ContainsFunc(c.Args, func(arg schemaindex.Arg) bool { return targetOf(arg) == a })
}

// withoutRelations leaves out the validators that combinationItems describes.
func withoutRelations(calls schemaindex.Calls) schemaindex.Calls {
	rest := schemaindex.Calls{Open: calls.Open}
	for _, c := range (schemaindex.Calls{List: calls.List}).Constraints() {
		if c.Call == nil {
			rest.Open = true
		} else if !c.Kind.IsRelation() {
			rest.List = append(rest.List, c.Call)
		}
	}
	return rest
}

// combinationItems says with which others an attribute may be set, whichever of them has the validator.
func combinationItems(t navigate.Target, loads bool) []string {
	a, checks := t.Attribute, checksOn(t)
	relations, others := partition(checks, func(c check) bool { return c.Kind.IsRelation() && slices.Contains(c.members(), a) })
	var demands []demand
	alike := map[demand][]check{}
	for _, c := range relations {
		d, _ := c.demandOn(a)
		demands, alike[d] = append(demands, d), append(alike[d], c)
	}
	words := each(distinct(demands), func(d demand) string { return d.words(a, alike[d]) })
	return []string{
		item("Combination", clauses(words, "; ")),
		item("Also named by", mentions(a, others)),
		item("Deferred", when(loads && t.IsCurrent(), deferral(t.Type, checks))),
	}
}

// A demand is what a relation asks of one of its members. The relations with an equal one are said together.
type demand struct {
	format, conjunction string // as in listWords
	members, scope      string // where two lists do not add up to one
}

// demandOn returns a relation as one of its members sees it, with the names that go into the format.
func (c check) demandOn(a *schemaindex.Attribute) (demand, []string) {
	form := listWords[c.Kind]
	d := demand{format: form.format, conjunction: form.conjunction}
	switch {
	case c.Kind != schemaindex.ConflictsWith && c.Kind != schemaindex.AlsoRequires:
		names := append([]string{self}, c.others(a)...)
		d.members, d.scope = strings.Join(names, " "), c.scope(a)
		return d, names
	case c.owner == a:
		return d, c.others(a)
	case c.Kind == schemaindex.AlsoRequires:
		d.format, d.conjunction = "must be set if %s is", "or"
	}
	return d, []string{nameFrom(a, c.owner)}
}

// words states a demand, and points at the first of its relations unless the attribute declares one itself.
func (d demand) words(a *schemaindex.Attribute, relations []check) string {
	var names []string
	declared := false
	for _, c := range relations {
		_, more := c.demandOn(a)
		names, declared = append(names, more...), declared || c.owner == a
	}
	return fmt.Sprintf(d.format, cmp.Or(enumerate(distinct(names), d.conjunction, maxValues), "nothing")) + d.scope +
		when(!declared, " ("+place(relations[0].Call)+")")
}

// others names the members of a relation but one. They are sorted, so that a relation which several of them declare reads alike.
func (c check) others(a *schemaindex.Attribute) (names []string) {
	unresolved := *c.Call
	unresolved.Args = slices.DeleteFunc(slices.Clone(c.Paths), func(arg schemaindex.Arg) bool { return targetOf(arg) != nil })
	for _, member := range c.members() {
		if member != a {
			names = append(names, nameFrom(a, member))
		}
	}
	slices.Sort(names)
	return append(names, argumentWords(&unresolved)...)
}

// members returns those of a relation that are determined.
func (c check) members() []*schemaindex.Attribute {
	members := []*schemaindex.Attribute{c.owner}
	for _, arg := range c.Paths {
		members = append(members, targetOf(arg))
	}
	return slices.DeleteFunc(distinct(members), func(a *schemaindex.Attribute) bool { return a == nil })
}

// scope names the parent without which a validator does not run, unless a is in that parent too.
// The framework validates the children of a single block even when it is absent.
func (c check) scope(a *schemaindex.Attribute) string {
	if c.owner == nil {
		return ""
	}
	parent := c.owner.Holder(func(at *schemaindex.Attribute) bool {
		return at.IsCollection() || !at.Block && !at.MustBeSet()
	})
	if c.ofElements {
		parent = c.owner
	}
	if parent == nil || a.Within(parent) {
		return ""
	}
	return ", provided that " + code(parent.Path()) + " is set" + when(parent.IsCollection(), " and not empty")
}

// place names a validator, and says where it is.
func place(c *schemaindex.Call) string { return reference(c) + located(c.Entry.Or(c.Span)) }

// deferral says that the relations among checks wait for unknown values, and names the code that may check the plan in their place.
func deferral(t *schemaindex.Type, checks []check) string {
	relations := slices.Concat(each(checks, check.relations)...)
	switch {
	case len(relations) == 0:
		return ""
	case t.Kind != schemaindex.Resource && t.Kind != schemaindex.DataSource:
		return "an unknown value is not checked"
	}
	var guards []string
	for _, c := range relations {
		for _, member := range c.members() {
			for _, m := range member.Modifiers.List {
				if onlyChecks(m) {
					guards = append(guards, reference(m))
				}
			}
		}
	}
	if t.Methods["ModifyPlan"].IsValid() {
		guards = append(guards, "`ModifyPlan`")
	}
	return "a value that is " + unknown + " is not checked until then, so a wrong combination can pass the plan and fail during apply" +
		when(len(guards) > 0, ", unless "+enumerate(distinct(guards), "or", maxSharers)+" objects first")
}

// mentions lists the validators that name an attribute, and are neither its own nor relations of which it is a member.
func mentions(a *schemaindex.Attribute, checks []check) string {
	var words []string
	var custom []check
	for _, c := range checks {
		switch {
		case c.owner == a:
		case c.owner == nil:
			words = append(words, place(c.Call)+when(c.Kind != schemaindex.Opaque, " ("+constraint(c.Constraint)+")"))
		case c.Kind == schemaindex.Opaque:
			custom = append(custom, c)
		default:
			relations, _ := partition(c.relations(), func(inner check) bool { return inner.Call != c.Call && inner.Names(a) })
			inner := schemaindex.JoinedBy(distinct(each(relations, func(inner check) string { return reference(inner.Call) })), "and")
			words = append(words, when(inner != "", inner+" within ")+place(c.Call)+", on "+nameFrom(a, c.owner))
		}
	}
	if len(custom) > 0 {
		owners := distinct(each(custom, func(c check) string { return nameFrom(a, c.owner) }))
		words = append(words, when(len(custom) > 1, "validators such as ")+place(custom[0].Call)+", on "+enumerate(owners, "and", maxValues))
	}
	return clauses(words, "; ")
}
