package lifecycle

import (
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// A Resource is a resource's schema under one version of the framework.
type Resource struct {
	Root      *schemaindex.Attribute
	Framework string // such as "v1.15.0"; "" stands for the latest
}

// Of returns the Resource for a type's current schema.
func Of(t *schemaindex.Type, framework string) Resource { return Resource{t.Schema.Root, framework} }

// A Plan is what Terraform plans in one Situation. It works out only what it is asked, and is not safe for concurrent use.
type Plan struct {
	root  *schemaindex.Attribute
	facts *situationFacts
	model *Model
}

// Plan plans the resource in a situation.
func (r Resource) Plan(s Situation) *Plan {
	facts := newSituationFacts(s, r.Framework)
	return &Plan{r.Root, facts, facts.model}
}

// A Value says what a plan has for an attribute.
type Value uint8

// The kinds of Value.
const (
	Undetermined Value = iota // it depends on what the Situation leaves open, or on code that is not understood
	Null                      // it, or a parent, is null
	Unknown                   // it, or a parent, is known after apply
	Configured
	Default // its own, or its part of a parent's
	Prior   // the stored value, which may be null
)

func (v Value) String() string {
	return [...]string{"undetermined", "null", "unknown", "configured", "default", "prior"}[v]
}

// Value returns what the plan has for an attribute. If the plan is a replacement, it is then made again as a creation.
func (p *Plan) Value(a *schemaindex.Attribute) (v Value) {
	p.bounded(func() {
		c := p.seen(a)
		switch {
		case a.InLineage(func(at *schemaindex.Attribute) bool { return at.Gap != nil }):
		case c.Unknown == cond.True:
			v = Unknown
		case c.Null == cond.True:
			v = Null
		case c.fromConfig == cond.True:
			v = Configured
		case c.fromDefault == cond.True:
			v = Default
		case c.fromState == cond.True && c.Changed == cond.False:
			v = Prior
		}
	})
	return v
}

// IsNull reports whether the plan has null for an attribute or a parent.
func (p *Plan) IsNull(a *schemaindex.Attribute) schemaindex.Fact {
	return p.decide(func() cond.Cond { return p.seen(a).Null })
}

// IsUnknown reports whether the plan has an attribute or a parent as known after apply.
func (p *Plan) IsUnknown(a *schemaindex.Attribute) schemaindex.Fact {
	return p.decide(func() cond.Cond { return p.seen(a).Unknown })
}

// Differs reports whether the plan differs from the prior state, at or below an attribute.
func (p *Plan) Differs(a *schemaindex.Attribute) schemaindex.Fact {
	return p.anyWithin(a, func(at *schemaindex.Attribute) cond.Cond { return p.model.differs(p.model.node(at)) })
}

// Forces reports whether what is planned at or below an attribute replaces the resource.
func (p *Plan) Forces(a *schemaindex.Attribute) schemaindex.Fact {
	return p.anyWithin(a, func(at *schemaindex.Attribute) cond.Cond {
		if unguarded(at) {
			return cond.False
		}
		return p.model.logic.Or(p.model.Forces(at), p.model.mayAlsoForce(at))
	})
}

// Changes reports whether Terraform plans to do anything.
func (p *Plan) Changes() schemaindex.Fact {
	if p.facts.Creating || p.facts.OtherChange {
		return schemaindex.True
	}
	return p.Differs(p.root)
}

// Replaces reports whether Terraform plans to replace the resource.
func (p *Plan) Replaces() schemaindex.Fact { return p.Forces(p.root) }

// seen returns an attribute's value as a user sees it, for whom a child of a null or unknown parent is the same.
func (p *Plan) seen(a *schemaindex.Attribute) Conditions {
	m, v := p.model, p.model.Planned(a)
	for parent := range a.Parent.Lineage() {
		n := m.node(parent)
		v = m.choose(m.hasChildren(n).Not(), func() Conditions {
			return Conditions{Null: n.Unknown.Not(), Unknown: n.Unknown, fromState: n.fromState}
		}, v)
	}
	return v
}

// anyWithin reports whether something holds of an attribute, or of one below it that the framework gets to plan.
func (p *Plan) anyWithin(a *schemaindex.Attribute, test func(*schemaindex.Attribute) cond.Cond) schemaindex.Fact {
	m, fact := p.model, schemaindex.False
	if !a.IsRoot() {
		fact = p.decide(func() cond.Cond {
			c := test(a)
			if c == cond.False {
				return c
			}
			for parent := range a.Parent.Lineage() {
				c = m.logic.And(c, m.hasChildren(m.node(parent)))
			}
			return c
		})
	}
	if a.Open {
		fact = either(fact, schemaindex.Undetermined)
	}
	for _, child := range a.Children {
		if !fact.IsTrue() {
			fact = either(fact, p.anyWithin(child, test))
		}
	}
	return fact
}

func either(a, b schemaindex.Fact) schemaindex.Fact {
	switch {
	case a.IsTrue() || b.IsTrue():
		return schemaindex.True
	case a.IsFalse() && b.IsFalse():
		return schemaindex.False
	}
	return schemaindex.Undetermined
}

func (p *Plan) decide(condition func() cond.Cond) (fact schemaindex.Fact) {
	p.bounded(func() {
		if c := condition(); c == cond.True || c == cond.False {
			fact = schemaindex.FactOf(c == cond.True)
		}
	})
	return fact
}

// questionBudget bounds the steps of logic that one question takes.
const questionBudget = 200_000

// bounded calls ask, and abandons it if its conditions grow too complex.
func (p *Plan) bounded(ask func()) {
	defer func() {
		if r := recover(); r != nil && r != any(cond.ErrTooComplex) {
			panic(r)
		}
	}()
	p.model.logic.Budget = questionBudget
	ask()
}
