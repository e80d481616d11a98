package lifecycle

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// planOf plans one change to one attribute. Whether that change itself replaces is the same in every framework.
// Other changes may go with it, so the rest of the schema needs no look.
func planOf(a *schemaindex.Attribute, change Given) *Plan {
	return Resource{Root: a.Root()}.Plan(Situation{OtherChange: true}.With(a, change))
}

// ForcesReplacement reports whether changing a configured value to another replaces the resource, by a modifier of the
// attribute or of a parent. For a nested attribute, the change is to any of its children. Removing a value may not: see [InPlace].
func ForcesReplacement(a *schemaindex.Attribute) schemaindex.Fact {
	if a.IsRoot() || a.Configurable().IsFalse() || unguarded(a) {
		return schemaindex.False
	}
	p := planOf(a, Edit)
	if a.WriteOnly.IsTrue() {
		return p.Forces(a)
	}
	p.facts.remember(CodeSuppresses, a, func() cond.Cond { return cond.False }) // that would be no change
	return p.decide(func() cond.Cond { return p.model.node(a).childGuard })
}

// ReplacesOn reports whether one change to an attribute replaces the resource, by what is planned at or below it.
func ReplacesOn(a *schemaindex.Attribute, change Given) schemaindex.Fact {
	return planOf(a, change).Forces(a)
}

// InPlace reports whether some change to the configuration, at or below an attribute, plans a difference there that
// does not force replacement. It leaves aside what that change does to other attributes: see [Resource.Updates].
func InPlace(a *schemaindex.Attribute) schemaindex.Fact {
	if a.Configurable().IsFalse() || a.WriteOnly.IsTrue() {
		return schemaindex.False
	}
	replaces, fact := ForcesReplacement(a), schemaindex.False
	switch {
	case a.Nesting == schemaindex.NotNested && !a.IsRoot() && replaces.IsFalse() && a.Configurable().IsTrue():
		return schemaindex.True
	case replaces.IsTrue():
	case a.Open || a.Nesting == schemaindex.NotNested && !a.IsRoot():
		fact = schemaindex.Undetermined
	default:
		for _, child := range a.Children {
			fact = either(fact, InPlace(child))
			if fact.IsTrue() {
				return fact
			}
		}
	}
	if a.IsRoot() {
		return fact
	}
	if !a.MustBeSet() {
		fact = either(fact, shrinksInPlace(a, Removal))
	}
	if a.IsCollection() {
		fact = either(fact, shrinksInPlace(a, Given{Set, ElementRemoved}))
	}
	if fact.IsFalse() && a.Nesting != schemaindex.NotNested && !a.Computed.IsFalse() && !ReplacesOn(a, Addition).IsTrue() {
		return schemaindex.Undetermined // the provider may have stored null
	}
	return fact
}

// shrinksInPlace reports whether taking a value or an element away is a change in place.
func shrinksInPlace(a *schemaindex.Attribute, change Given) schemaindex.Fact {
	p := planOf(a, change)
	inPlace := p.decide(func() cond.Cond {
		return p.model.logic.All(p.model.Planned(a).Changed, p.model.Forces(a).Not(), p.model.mayAlsoForce(a).Not())
	})
	if inPlace.IsTrue() && (mayRefuseLess(a) || !a.Configurable().IsTrue()) {
		return schemaindex.Undetermined
	}
	return inPlace
}

// mayRefuseLess reports whether the validators of an attribute or a sibling may not let its value or an element go alone.
func mayRefuseLess(a *schemaindex.Attribute) bool {
	relates := func(c schemaindex.Constraint) bool { return c.Kind.IsRelation() && c.Kind != schemaindex.ConflictsWith }
	names := func(sibling *schemaindex.Attribute) bool {
		return slices.ContainsFunc(sibling.Constraints(), func(c schemaindex.Constraint) bool { return relates(c) && (sibling == a || c.Names(a)) })
	}
	return a.Nesting != schemaindex.NotNested && len(a.Validators.List) > 0 || slices.ContainsFunc(a.Parent.Children, names)
}

// Updates reports whether Terraform ever calls Update: some argument changes in place, and no attribute turns
// every such change into a replacement.
func (r Resource) Updates() schemaindex.Fact {
	inPlace, update := InPlace(r.Root), Situation{OtherChange: true}
	if inPlace.IsFalse() || !r.Plan(update).Replaces().IsTrue() {
		return inPlace
	}
	for a := range r.Root.Descendants() { // no modifier runs below a value that UnknownIfChanged has made unknown
		for _, watched := range a.Watched() {
			if !r.Plan(update.With(watched, Edit)).Replaces().IsTrue() {
				return inPlace
			}
		}
	}
	return schemaindex.False
}

// ReplacesAlong reports whether an attribute that is not configured replaces the resource when another one is edited.
func ReplacesAlong(a, edited *schemaindex.Attribute) schemaindex.Fact {
	update := Situation{OtherChange: true}.With(a, Given{Unset, StoredSame}).With(edited, Edit)
	return Resource{Root: a.Root()}.Plan(update).Forces(a)
}
