package schemadiff

import (
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// This file asks package lifecycle which of the changes that a user may make next have become replacements.

// A step is a change to the configuration of one attribute.
type step struct {
	lifecycle.Given
	words string
}

// stepsFor returns the changes that could be made to an attribute of the old version. For a nested one, they leave out
// the changes to its children.
func stepsFor(old *schemaindex.Attribute) (steps []step) {
	if !isNested(old) {
		steps = append(steps, step{lifecycle.Edit, ""})
	}
	if !mandatory(old) {
		steps = append(steps, step{lifecycle.Addition, " when it is added to the configuration"}, step{lifecycle.Removal, " when it is removed from the configuration"})
	}
	if old.IsCollection() && !old.AtMostOneElement() {
		steps = append(steps,
			step{lifecycle.Given{Config: lifecycle.Set, Stored: lifecycle.ElementAdded}, " when an element is added"},
			step{lifecycle.Given{Config: lifecycle.Set, Stored: lifecycle.ElementRemoved}, " when an element is removed"})
	}
	return steps
}

// forces reports whether a step replaces the resource, when nothing below the attribute is set that need not be.
func (s step) forces(r lifecycle.Resource, a *schemaindex.Attribute) schemaindex.Fact {
	situation := lifecycle.Situation{}.With(a, s.Given)
	var leaveOut func(parent *schemaindex.Attribute)
	leaveOut = func(parent *schemaindex.Attribute) {
		for _, child := range parent.Children {
			if child.MustBeSet() {
				leaveOut(child)
			} else {
				situation.Given[child] = lifecycle.Given{Config: lifecycle.Unset}
			}
		}
	}
	if s.Config == lifecycle.Set {
		leaveOut(a)
	}
	if s.Given == lifecycle.Edit {
		return lifecycle.ForcesReplacement(a)
	}
	return r.Plan(situation).Forces(a)
}

// culprit returns the outermost of an attribute and its parents whose modifiers have changed, or else the attribute.
// A change is reported where it is written, not again at each child that inherits it.
func (c comparison) culprit(now *schemaindex.Attribute) (old, culprit *schemaindex.Attribute) {
	const replacing = schemaindex.Replaces | schemaindex.ReplacesIfConfigured | schemaindex.MayReplace
	culprit = now
	for at := range now.Lineage() {
		before := counterpart(c.old.Schema.Root, at)
		replaces := func(a *schemaindex.Attribute) bool {
			return a.Modifier(replacing) != nil || a.ElementModifiers.With(replacing) != nil || len(codeWith(a, schemaindex.MayReplace)) > 0
		}
		if before != nil && modifiersOf(before) != modifiersOf(at) && (replaces(before) || replaces(at)) {
			culprit = at
		}
	}
	return counterpart(c.old.Schema.Root, culprit), culprit
}

// compareReplacement reports the first step that has become a replacement, or else one that no longer is.
func (c comparison) compareReplacement(old, now *schemaindex.Attribute) {
	oldCulprit, culprit := c.culprit(now)
	report := func(status Status, message string) {
		if worst, reported := c.replacing[culprit]; !reported || status < worst {
			c.replacing[culprit] = status
			c.at(status, culprit, message, "PlanModifiers")
		}
	}
	fresh, eased := codeOnlyIn(culprit, oldCulprit, schemaindex.MayReplace), false
	for _, s := range stepsFor(old) {
		before, after := s.forces(c.before, old), s.forces(c.after, now)
		if culprit != now && s.words != "" {
			s.words = " when its children are added or removed"
		}
		switch {
		case before.IsFalse() && after.IsTrue():
			report(Breaking, "now forces replacement"+s.words)
		case !before.IsTrue() && after.IsTrue():
			report(Undetermined, "now forces replacement"+s.words+", and may have done so before")
		case !before.IsTrue() && !after.IsFalse() && fresh != "":
			report(Undetermined, "may now force replacement, through "+fresh)
		default:
			eased = eased || s.Given == lifecycle.Edit && before.IsTrue() && after.IsFalse()
			continue
		}
		return
	}
	if eased {
		report(Compatible, "no longer forces replacement")
	}
}

// compareOtherUpdates reports an attribute that now turns an update of others into a replacement, as one does that is
// unknown in the plan and forces replacement. Old is nil for a new attribute.
func (c comparison) compareOtherUpdates(old, now *schemaindex.Attribute) {
	forces := func(r lifecycle.Resource, a *schemaindex.Attribute) schemaindex.Fact {
		if a == nil {
			return schemaindex.False
		}
		s := c.leftOut(old, a)
		s.OtherChange = true
		return r.Plan(s).Forces(a)
	}
	if now.Computed.IsFalse() || old != nil && !mayBeLeftOut(old) || !forces(c.after, now).IsTrue() {
		return
	}
	const message = "is unknown in every update that does not configure it, which turns the update into a replacement"
	switch before, updates := forces(c.before, old), c.before.Updates(); {
	case before.IsTrue() || updates.IsFalse():
	case before.IsFalse() && updates.IsTrue():
		c.at(Breaking, now, message, "PlanModifiers")
	default:
		c.at(Undetermined, now, message+", as it may have been before", "PlanModifiers")
	}
}
