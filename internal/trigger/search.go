package trigger

import (
	"iter"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// A Search finds the cases that a condition on facts allows, and that the framework's validators accept. It is not
// safe for concurrent use, and like its Space it panics when that runs out of budget.
type Search struct {
	cond.Space

	typ       *schemaindex.Type
	atoms     map[Fact]cond.Cond
	relations []cond.Cond
	inPlace   []cond.Cond
	samples   map[*schemaindex.Attribute][]any
	parsedAs  map[*schemaindex.Attribute]format
	built     map[cond.Cond]*Case // by the conjunction of their facts
	written   map[writtenKey]*Trigger
}

// NewSearch returns a search among the configurations of a type.
func NewSearch(t *schemaindex.Type) *Search {
	return &Search{
		typ: configured(t), atoms: map[Fact]cond.Cond{}, samples: map[*schemaindex.Attribute][]any{},
		parsedAs: map[*schemaindex.Attribute]format{}, built: map[cond.Cond]*Case{}, written: map[writtenKey]*Trigger{},
	}
}

// Where returns the condition that a fact holds. What it says of a child is for where its parent is there.
func (s *Search) Where(f Fact) cond.Cond {
	c, ok := s.atoms[f]
	if !ok {
		settled := f.settled()
		c = cond.Of(settled.IsTrue())
		if settled == schemaindex.Undetermined {
			c = s.NewAtom(cond.Atom{Class: cond.Input, About: f})
		}
		s.atoms[f] = c
	}
	return c
}

// Reaches returns where a step has the object that would hold an attribute.
func (s *Search) Reaches(step Step, a *schemaindex.Attribute) cond.Cond {
	there := cond.True
	for parent := range a.Parent.Lineage() {
		there = s.All(there, s.Where(Fact{Kind: IsSet, Step: step, Attribute: parent}), s.Where(Fact{Kind: IsEmpty, Step: step, Attribute: parent}).Not())
	}
	return there
}

// stockRelations returns what validators such as ExactlyOneOf demand of each step.
func (s *Search) stockRelations() []cond.Cond {
	if s.relations != nil {
		return s.relations
	}
	relations := []cond.Cond{}
	add := func(owner, runsAt *schemaindex.Attribute, constraints schemaindex.Constraints) {
		for _, c := range constraints {
			if after := s.accepts(After, c, owner, runsAt); after != cond.True {
				relations = append(relations, after, s.Or(s.Where(Fact{Kind: Updates}).Not(), s.accepts(Before, c, owner, runsAt)))
			}
		}
	}
	add(nil, nil, s.typ.Constraints())
	for a := range s.typ.Attributes() {
		add(a, a, a.Validators.Constraints())
		if len(a.Children) > 0 {
			add(a, a.Children[0], a.ElementValidators.Constraints())
		}
	}
	s.relations = relations
	return relations
}

// accepts returns where the relations in a validator accept a step. Whatever else it demands is taken to be met.
func (s *Search) accepts(step Step, c schemaindex.Constraint, owner, runsAt *schemaindex.Attribute) cond.Cond {
	if members := c.Members(owner); len(members) > 0 {
		return s.relation(step, c.Kind, members, runsAt)
	}
	if c.Kind != schemaindex.All && c.Kind != schemaindex.Any || len(c.Inner) == 0 {
		return cond.True
	}
	all, some := cond.True, cond.False
	for _, inner := range c.Inner {
		accepted := s.accepts(step, inner, owner, runsAt)
		all, some = s.And(all, accepted), s.Or(some, accepted)
	}
	if c.Kind == schemaindex.Any {
		return some
	}
	return all
}

// relation returns where a relation accepts a step. It is only checked where that reaches runsAt, unless that is nil.
func (s *Search) relation(step Step, kind schemaindex.ConstraintKind, members []*schemaindex.Attribute, runsAt *schemaindex.Attribute) cond.Cond {
	set := make([]cond.Cond, len(members))
	for i, member := range members {
		set[i] = s.And(s.Reaches(step, member), s.Where(Fact{Kind: IsSet, Step: step, Attribute: member}))
	}
	holds := kind.Holds(&s.Space, set)
	if runsAt == nil {
		return holds
	}
	return s.Or(s.Reaches(step, runsAt).Not(), holds)
}

// InPlace returns what an update must configure, because leaving it out plans an unknown that forces replacement.
func (s *Search) InPlace() []cond.Cond {
	if s.inPlace != nil {
		return s.inPlace
	}
	replaces := func(a *schemaindex.Attribute) bool {
		return a.Modifier(schemaindex.Replacing) != nil || a.ElementModifiers.With(schemaindex.Replacing) != nil
	}
	mayReplace := func(a *schemaindex.Attribute) bool { // a child is marked unknown even inside a default
		return a.InLineage(replaces) || a.HasDefault.IsTrue() && slices.ContainsFunc(slices.Collect(a.Descendants()), replaces)
	}
	configured, leftOut := cond.True, lifecycle.Given{Config: lifecycle.Unset, Stored: lifecycle.StoredSame}
	for a := range s.typ.Attributes() {
		if !a.Optional.IsTrue() || !a.Computed.IsTrue() || !mayReplace(a) {
			continue
		}
		needed := cond.Of(lifecycle.ReplacesOn(a, leftOut).IsTrue())
		for _, watched := range a.Watched() {
			if lifecycle.ReplacesAlong(a, watched).IsTrue() {
				needed = s.Or(needed, s.Where(Fact{Kind: IsEdited, Attribute: watched}))
			}
		}
		if needed != cond.False {
			configured = s.And(configured, s.Or(s.And(needed, s.Reaches(After, a)).Not(), s.Where(Fact{Kind: IsSet, Attribute: a})))
		}
	}
	s.inPlace = []cond.Cond{configured}
	return s.inPlace
}

// maxDrafts bounds how many cases one search builds. Most are turned down for a demand that it had yet to heed.
const maxDrafts = 200

// Cases yields cases in which a goal and all the demands hold, the simplest first. Each one differs from those before
// it in something that they needed. A demand joins the goal only once a case has broken it, which keeps the formula small.
func (s *Search) Cases(goal cond.Cond, demands []cond.Cond) iter.Seq[*Case] {
	return func(yield func(*Case) bool) {
		demands = slices.Concat(s.stockRelations(), demands)
		for drafts := 0; goal != cond.False; drafts++ {
			if drafts == maxDrafts {
				panic(cond.ErrTooComplex)
			}
			needed := s.Cheapest(goal, cost)
			c := s.build(needed)
			isBroken := func(demand cond.Cond) bool { return !s.Evaluate(demand, c.decides) }
			if clash := c.clash(needed); clash != nil {
				goal = s.And(goal, s.Conjunction(clash).Not())
			} else if i := slices.IndexFunc(demands, isBroken); i >= 0 {
				goal = s.And(goal, demands[i])
			} else if yield(c) {
				goal = s.And(goal, s.Conjunction(needed).Not())
			} else {
				return
			}
		}
	}
}

func factOf(atom cond.Atom) Fact {
	f, _ := atom.About.(Fact)
	return f
}

func cost(atom cond.Atom, holds bool) int {
	if !holds {
		return 0
	}
	return costs[factOf(atom).Kind]
}

func (c *Case) decides(atom cond.Atom) bool { return c.Holds(factOf(atom)) }

// clash returns the facts that could not all be made true of a case, or nil.
func (c *Case) clash(needed []cond.Literal) []cond.Literal {
	i := slices.IndexFunc(needed, func(l cond.Literal) bool {
		a := factOf(l.Atom).Attribute
		return c.decides(l.Atom) != l.Holds || a != nil && c.collapsed != nil && a != c.collapsed && a.Within(c.collapsed)
	})
	if i < 0 {
		return nil
	}
	a := factOf(needed[i].Atom).Attribute
	return slices.DeleteFunc(slices.Clone(needed), func(l cond.Literal) bool {
		other := factOf(l.Atom).Attribute
		return a != nil && other != nil && !a.Within(other) && !other.Within(a)
	})
}
