package schemadiff

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// presenceBudget bounds the steps of logic for one type.
const presenceBudget = 2_000_000

// mandatory reports whether a configuration that has an attribute's parent must have it too.
func mandatory(a *schemaindex.Attribute) bool { return a.MustBeSet() || a.Demanded }

// demandsChild reports whether a is a single block that has to be there, because the framework validates the
// children of one that is absent.
func demandsChild(a *schemaindex.Attribute) bool {
	return isSingleBlock(a) && slices.ContainsFunc(a.Children, (*schemaindex.Attribute).MustBeSet)
}

func isSingleBlock(a *schemaindex.Attribute) bool {
	return a.Block && a.Nesting == schemaindex.SingleNested
}

// A relation is a validator that says which attributes may be set together, in the place where it is written.
type relation struct {
	schemaindex.Constraint
	owner      *schemaindex.Attribute // nil for a type's
	ofElements bool
}

func relationsOf(t *schemaindex.Type) (list []relation) {
	add := func(constraints schemaindex.Constraints, owner *schemaindex.Attribute, ofElements bool) {
		for _, c := range constraints {
			if isRelation(c) {
				list = append(list, relation{c, owner, ofElements})
			}
		}
	}
	add(t.Constraints(), nil, false)
	for a := range t.Attributes() {
		add(a.Validators.Constraints(), a, false)
		add(a.ElementValidators.Constraints(), a, true)
	}
	return list
}

// isRelation reports whether a constraint depends only on which of some determined attributes are set.
func isRelation(c schemaindex.Constraint) bool {
	if c.Kind == schemaindex.Any || c.Kind == schemaindex.All {
		return len(c.Inner) > 0 && !slices.ContainsFunc(c.Inner, func(inner schemaindex.Constraint) bool { return !isRelation(inner) })
	}
	return c.Kind.IsRelation() && !c.Open && !slices.ContainsFunc(c.Paths, func(arg schemaindex.Arg) bool { return !namesAttribute(arg.Path) })
}

// namesAttribute reports whether a path ends at an attribute, and not inside its value.
func namesAttribute(p *schemaindex.PathUse) bool {
	return p != nil && p.Target != nil && !p.Target.IsRoot() && (len(p.Steps) == 0 || p.Steps[len(p.Steps)-1].Attribute == p.Target)
}

// A presence is the logic of which attributes the old version's configurations set. One element stands for all
// those of a collection.
type presence struct {
	logic cond.Space
	old   *schemaindex.Type
	set   map[*schemaindex.Attribute]cond.Cond // by the old version's attribute
	valid cond.Cond                            // False until it is needed
}

func newPresence(old *schemaindex.Type) *presence {
	return &presence{logic: cond.Space{Budget: presenceBudget}, old: old, set: map[*schemaindex.Attribute]cond.Cond{}}
}

// allowed reports whether the old version accepted some configuration in which a condition holds.
func (p *presence) allowed(condition func() cond.Cond) (fact schemaindex.Fact) {
	defer func() {
		if r := recover(); r != nil && r != any(cond.ErrTooComplex) {
			panic(r)
		}
	}()
	if p.valid == cond.False {
		valid := cond.True
		for _, r := range relationsOf(p.old) {
			valid = p.logic.And(valid, p.broken(r).Not())
		}
		p.valid = valid
	}
	return schemaindex.FactOf(p.logic.Meet(p.valid, condition()))
}

// counterpart returns the attribute below root with the same path as a, or nil.
func counterpart(root, a *schemaindex.Attribute) *schemaindex.Attribute {
	if a.IsRoot() {
		return root
	}
	if parent := counterpart(root, a.Parent); parent != nil {
		return parent.Child(a.Name)
	}
	return nil
}

// isSet returns where an old configuration sets an attribute of either version.
func (p *presence) isSet(a *schemaindex.Attribute) cond.Cond {
	old := counterpart(p.old.Schema.Root, a)
	if old == nil || old.IsRoot() || old.Configurable().IsFalse() {
		return cond.Of(old != nil && old.IsRoot())
	}
	set, ok := p.set[old]
	if !ok {
		set = p.isSet(old.Parent)
		if !mandatory(old) {
			set = p.logic.And(set, p.logic.NewAtom(cond.Atom{Class: cond.Input}))
		}
		p.set[old] = set
	}
	return set
}

// validated returns where the framework validates an attribute.
func (p *presence) validated(a *schemaindex.Attribute) cond.Cond {
	if isSingleBlock(a.Parent) {
		return p.validated(a.Parent)
	}
	return p.isSet(a.Parent)
}

// mayOmit reports whether an old configuration could leave out an attribute where it is validated.
func (p *presence) mayOmit(a *schemaindex.Attribute) schemaindex.Fact {
	return p.allowed(func() cond.Cond { return p.logic.And(p.validated(a), p.isSet(a).Not()) })
}

// broken returns where a relation refuses an old configuration.
func (p *presence) broken(r relation) cond.Cond {
	runs := cond.True
	if r.ofElements {
		runs = p.isSet(r.owner)
	} else if r.owner != nil {
		runs = p.validated(r.owner)
	}
	return p.logic.And(runs, p.holds(r.Constraint, r.owner).Not())
}

func (p *presence) holds(c schemaindex.Constraint, owner *schemaindex.Attribute) cond.Cond {
	l := &p.logic
	if c.Kind.IsRelation() {
		var set []cond.Cond
		for _, member := range c.Members(owner) {
			set = append(set, p.isSet(member))
		}
		return c.Kind.Holds(l, set)
	}
	all, some := cond.True, cond.False
	for _, inner := range c.Inner {
		holds := p.holds(inner, owner)
		all, some = l.And(all, holds), l.Or(some, holds)
	}
	if c.Kind == schemaindex.Any {
		return some
	}
	return all
}

// compareRelations reports each relation that refuses a combination of arguments which the old version accepted.
func (c comparison) compareRelations() {
	for _, r := range relationsOf(c.now) {
		refuses := c.presence.allowed(func() cond.Cond { return c.presence.broken(r) })
		if refuses.IsFalse() {
			continue
		}
		at, message := placeOf(r.Constraint), describeRelation(r)
		switch doubt := c.mayHaveEnforced(r); {
		case !refuses.IsTrue():
			c.add(Undetermined, r.owner, at, "%s, which is too complex to compare with the old version", message)
		case doubt != "":
			c.add(Undetermined, r.owner, at, "%s, which the old version may have enforced through %s", message, doubt)
		default:
			c.add(Breaking, r.owner, at, "%s", message)
		}
	}
}

// mayHaveEnforced names something of the old version that is not understood and may have done a relation's work, or returns "".
func (c comparison) mayHaveEnforced(r relation) string {
	if c.old.Methods["ValidateConfig"].IsValid() {
		return "ValidateConfig"
	}
	if len(c.old.Schema.Gaps) > 0 {
		return "attributes that are undetermined"
	}
	suspects := onValue(c.old.Constraints())
	for a := range c.old.Attributes() {
		if now := counterpart(c.now.Schema.Root, a); now != nil && (now == r.owner || r.Names(now)) {
			suspects = append(suspects, missing(onValue(a.Constraints()), now.Constraints())...)
		}
	}
	for _, suspect := range suspects {
		if suspect.Kind == schemaindex.Opaque || suspect.Kind == schemaindex.Any || suspect.Kind.IsRelation() {
			return nameOf(suspect)
		}
	}
	return ""
}

func describeRelation(r relation) string {
	var names []string
	for _, member := range r.Members(r.owner) {
		names = append(names, member.Path())
	}
	switch r.Kind {
	case schemaindex.ConflictsWith:
		return "now conflicts with " + listed(names[1:])
	case schemaindex.AlsoRequires:
		return "now also requires " + listed(names[1:])
	case schemaindex.ExactlyOneOf:
		return "now needs exactly one of " + listed(names)
	case schemaindex.AtLeastOneOf:
		return "now needs at least one of " + listed(names)
	case schemaindex.AtMostOneOf:
		return "now accepts at most one of " + listed(names)
	case schemaindex.AllOrNoneOf:
		return "now needs all or none of " + listed(names)
	}
	return "now refuses a combination of arguments, through " + nameOf(r.Constraint)
}
