package hover

import (
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// A Claim is one definite answer of the lifecycle's that a hover's words about the plan rest on.
type Claim struct {
	When      lifecycle.Situation
	Attribute *schemaindex.Attribute
	// One of these two is determined.
	Value  lifecycle.Value
	Forces schemaindex.Fact // what is planned for the attribute replaces the resource
}

// Claims returns what the hover of a resource's attribute says about the plan, for comparing with a real one.
func Claims(t *schemaindex.Type, a *schemaindex.Attribute, frameworkVersion string) []Claim {
	p := newPlan(t, a, frameworkVersion)
	p.items()
	return p.claims
}

// The situations that a hover starts from. It names separately the code that may plan something else.
var (
	settled  = lifecycle.Situation{WithoutCode: true}
	creating = lifecycle.Situation{WithoutCode: true, Creating: true}
	updating = lifecycle.Situation{WithoutCode: true, OtherChange: true}

	elementAdded   = lifecycle.Given{Config: lifecycle.Set, Stored: lifecycle.ElementAdded}
	elementRemoved = lifecycle.Given{Config: lifecycle.Set, Stored: lifecycle.ElementRemoved}
)

// A plan asks the lifecycle about one attribute, and keeps each definite answer as a claim.
type plan struct {
	*schemaindex.Attribute
	resource lifecycle.Resource
	claims   []Claim
}

func newPlan(t *schemaindex.Type, a *schemaindex.Attribute, frameworkVersion string) *plan {
	return &plan{Attribute: a, resource: lifecycle.Of(t, frameworkVersion)}
}

func (p *plan) value(s lifecycle.Situation) lifecycle.Value {
	v := p.resource.Plan(s).Value(p.Attribute)
	if v != lifecycle.Undetermined {
		p.claims = append(p.claims, Claim{When: s, Attribute: p.Attribute, Value: v})
	}
	return v
}

func (p *plan) configured(s lifecycle.Situation) lifecycle.Value {
	if !p.Configurable().IsTrue() {
		return lifecycle.Undetermined
	}
	return p.value(s.With(p.Attribute, lifecycle.Given{Config: lifecycle.Set}))
}

func (p *plan) unset(s lifecycle.Situation, stored lifecycle.Stored) lifecycle.Value {
	return p.value(s.With(p.Attribute, lifecycle.Given{Config: lifecycle.Unset, Stored: stored}))
}

func (p *plan) forces(s lifecycle.Situation, a *schemaindex.Attribute, g lifecycle.Given) schemaindex.Fact {
	s = s.With(a, g)
	forces := p.resource.Plan(s).Forces(a)
	if forces != schemaindex.Undetermined {
		p.claims = append(p.claims, Claim{When: s, Attribute: a, Forces: forces})
	}
	return forces
}

// firstArgument returns the first argument without children at or below an attribute, or nil.
func firstArgument(a *schemaindex.Attribute) *schemaindex.Attribute {
	if a.Nesting == schemaindex.NotNested && a.Configurable().IsTrue() && !a.WriteOnly.IsTrue() {
		return a
	}
	for _, child := range a.Children {
		if leaf := firstArgument(child); leaf != nil {
			return leaf
		}
	}
	return nil
}
