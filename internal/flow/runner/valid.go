package runner

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// valid returns where the framework's validators, such as ExactlyOneOf, accept the combination of arguments that the
// configuration has, and that the prior state had. It leaves out the validators whose attributes the run never asked about.
func (r *Run) valid() cond.Cond {
	a, valid := r.a, cond.True
	if r.Phase == Validating || r.Phase == Planning {
		return valid
	}
	constrain := func(owner *schemaindex.Attribute, constraints schemaindex.Constraints) {
		for _, c := range constraints {
			members := membersOf(owner, c)
			for source, q := range [...]lifecycle.Question{Config: lifecycle.IsUnset, State: lifecycle.WasNull} {
				if Source(source) != Plan && r.asked(members, q) {
					valid = a.And(valid, r.combination(c.Kind, members, Source(source)))
				}
			}
		}
	}
	if r.Phase == Updating {
		valid = r.changesSomething()
	}
	constrain(nil, a.typ.Constraints())
	for attribute := range a.typ.Attributes() {
		constrain(attribute, attribute.Constraints())
	}
	return valid
}

// changesSomething returns where an update has a reason to be made, if the run has compared every certain one.
func (r *Run) changesSomething() cond.Cond {
	root, some := r.a.typ.Schema.Root, cond.False
	for _, attribute := range root.Children {
		if r.a.InPlace(attribute).IsTrue() {
			if _, compared := r.facts[fact{lifecycle.IsEdited, attribute, false}]; !compared {
				return cond.True
			}
			some = r.a.Or(some, r.Input(Plan, attribute).Changed())
		}
	}
	return r.a.Or(some, cond.Of(some == cond.False))
}

// membersOf returns the attributes that a validator combines, its owner first, if they are all children of one object.
func membersOf(owner *schemaindex.Attribute, c schemaindex.Constraint) []*schemaindex.Attribute {
	members := c.Members(owner)
	if slices.ContainsFunc(members, func(member *schemaindex.Attribute) bool { return member.Parent != members[0].Parent }) {
		return nil
	}
	return members
}

// asked reports whether the run has asked a question about more than one of the attributes.
func (r *Run) asked(attributes []*schemaindex.Attribute, q lifecycle.Question) bool {
	n := 0
	for _, attribute := range attributes {
		if q == lifecycle.WasNull && !attribute.Computed.IsFalse() {
			return false // the state may have it whatever the configuration had
		}
		if _, ok := r.facts[fact{q, attribute, false}]; ok {
			n++
		}
	}
	return n > 1
}

func (r *Run) combination(relation schemaindex.ConstraintKind, members []*schemaindex.Attribute, source Source) cond.Cond {
	set := make([]cond.Cond, len(members))
	for i, member := range members {
		set[i] = r.Input(source, member).Null().Not()
	}
	return relation.Holds(&r.a.Space, set)
}
