package trigger

import (
	"cmp"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// This file chooses how an update changes an attribute. It prefers the changes that are made in place.

// edits reports whether the draft already has a change at or below an attribute.
func (d draft) edits(a *schemaindex.Attribute) bool {
	for f, holds := range d.facts {
		other, pinned := d.facts[Fact{Kind: f.Kind, Step: 1 - f.Step, Attribute: f.Attribute}]
		removed := f.Kind == IsSet && holds == (f.Step == Before)
		differs := f.Kind <= IsEmpty && pinned && other != holds && (!removed || !keepsItsValue(f.Attribute))
		if (differs || holds && (f.Kind == IsAdded || f.Kind >= changesValue)) && f.Attribute.Within(a) {
			return true
		}
	}
	return false
}

// edit adds some change at or below an attribute to the draft, and reports whether it found one.
func (d draft) edit(a *schemaindex.Attribute) bool {
	switch {
	case a.InLineage(d.isUnchanged) || a.WriteOnly.IsTrue() || !a.Configurable().IsTrue():
		return false
	case a.IsRoot():
		return d.editChild(a)
	}
	// What a change does through the attribute's other children is left to the replay.
	inPlace := func(change lifecycle.Given) bool { return !lifecycle.ReplacesOn(a, change).IsTrue() }
	return !lifecycle.ForcesReplacement(a).IsTrue() && (d.editValue(a) || d.editChild(a)) ||
		inPlace(lifecycle.Addition) && d.setOrUnset(a, After) ||
		inPlace(lifecycle.Removal) && d.remove(a) ||
		inPlace(lifecycle.Given{Config: lifecycle.Set, Stored: lifecycle.ElementRemoved}) && d.removeElement(a) ||
		d.editValue(a) || d.setOrUnset(a, After) || d.remove(a)
}

func (d draft) isUnchanged(a *schemaindex.Attribute) bool {
	edited, pinned := d.facts[Fact{Kind: IsEdited, Attribute: a}]
	return pinned && !edited
}

func (d draft) editValue(a *schemaindex.Attribute) bool {
	if a.Nesting != schemaindex.NotNested || len(d.samplesOf(a)) < 2 || d.isPinned(a) {
		return false
	}
	return d.adopt(inBothSteps(a, changesValue))
}

// isPinned reports whether the draft has an attribute equal to one constant in both steps.
func (d draft) isPinned(a *schemaindex.Attribute) bool {
	for f, holds := range d.facts {
		inOtherStep := f
		inOtherStep.Step = 1 - f.Step
		if holds && f.Kind == Compares && f.Attribute == a && f.Op == "==" && d.facts[inOtherStep] {
			return true
		}
	}
	return false
}

// editChild changes the plainest child that changes in place.
func (d draft) editChild(a *schemaindex.Attribute) bool {
	children := slices.Clone(a.Children)
	slices.SortStableFunc(children, func(x, y *schemaindex.Attribute) int { return cmp.Compare(d.fuss(x), d.fuss(y)) })
	return slices.ContainsFunc(children, func(child *schemaindex.Attribute) bool { return lifecycle.InPlace(child).IsTrue() && d.edit(child) }) ||
		slices.ContainsFunc(children, func(child *schemaindex.Attribute) bool { return !lifecycle.InPlace(child).IsFalse() && d.edit(child) })
}

// fuss is how much an edit to an attribute adds to a trigger. One that may change nothing counts for most.
func (d draft) fuss(a *schemaindex.Attribute) int {
	return count(!d.chooses(IsSet, After, a)) + count(a.Nesting != schemaindex.NotNested) + count(a.Deprecation.Value != "") + 3*count(mayBeStoredAlready(a))
}

// mayBeStoredAlready reports whether setting a nested attribute may only spell out what the provider has put there.
func mayBeStoredAlready(a *schemaindex.Attribute) bool {
	isEditable := func(child *schemaindex.Attribute) bool { return child.MustBeSet() || lifecycle.InPlace(child).IsTrue() }
	return a.Nesting != schemaindex.NotNested && a.Computed.IsTrue() && !slices.ContainsFunc(a.Children, isEditable)
}

// add makes an object, or one more element, appear.
func (d draft) add(a *schemaindex.Attribute) bool {
	wasEmpty := d.facts[Fact{Kind: IsEmpty, Step: Before, Attribute: a}]
	return wasEmpty && d.adopt(presence(a, After)) || d.resize(a, IsAdded) || d.setOrUnset(a, After)
}

func (d draft) removeElement(a *schemaindex.Attribute) bool { return d.resize(a, losesElement) }

// resize gives a collection one more element in one of the steps.
func (d draft) resize(a *schemaindex.Attribute, how Kind) bool {
	return isCollection(a) && hasRoom(a) && d.adopt(inBothSteps(a, how))
}

func (d draft) remove(a *schemaindex.Attribute) bool {
	return !keepsItsValue(a) && d.setOrUnset(a, Before)
}

// setOrUnset sets an attribute in one step, and leaves it out of the other.
func (d draft) setOrUnset(a *schemaindex.Attribute, setIn Step) bool {
	facts := presence(a, Before, After)
	facts[Fact{Kind: IsSet, Step: 1 - setIn, Attribute: a}] = false
	return d.adopt(facts)
}

// inBothSteps returns the facts that an attribute has a value in both steps, and changes in some way.
func inBothSteps(a *schemaindex.Attribute, how Kind) map[Fact]bool {
	facts := presence(a, Before, After)
	facts[Fact{Kind: IsEmpty, Step: Before, Attribute: a}], facts[Fact{Kind: IsEmpty, Step: After, Attribute: a}] = false, false
	facts[Fact{Kind: how, Attribute: a}] = true
	return facts
}
