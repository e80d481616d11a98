package runner

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// IsPresence reports whether an atom only asks if an attribute is there, known or changed.
func IsPresence(atom cond.Atom) bool {
	about, ok := atom.About.(fact)
	return ok && about.question != lifecycle.IsEmpty && about.question != lifecycle.WasEmpty
}

// Owns is like Concerns, but leaves out the atoms that concern other attributes too.
func (a *Analysis) Owns(attribute *schemaindex.Attribute) func(cond.Atom) bool {
	concerns := a.Concerns(attribute)
	return func(atom cond.Atom) bool {
		u, ok := atom.About.(*interp.Undetermined)
		return concerns(atom) && (!ok || !slices.ContainsFunc(a.Inputs(u.Taint), func(in *Input) bool { return !in.Attribute.Within(attribute) }))
	}
}

// Concerns returns a test for the atoms that are about an attribute: its presence, its value or what it holds.
func (a *Analysis) Concerns(attribute *schemaindex.Attribute) func(cond.Atom) bool {
	return func(atom cond.Atom) bool {
		switch about := atom.About.(type) {
		case fact:
			return about.attribute.Within(attribute)
		case *interp.Undetermined:
			return slices.ContainsFunc(a.Inputs(about.Taint), func(in *Input) bool { return in.Attribute.Within(attribute) })
		}
		return false
	}
}

// DependsOn reports whether a condition has anything to do with an attribute.
func (a *Analysis) DependsOn(c cond.Cond, attribute *schemaindex.Attribute) bool {
	subjects, known := a.subjects[c]
	if !known {
		subjects = a.subjectsOf(c)
		a.subjects[c] = subjects
	}
	return subjects[attribute]
}

// subjectsOf returns the attributes that the atoms of a condition are about, and all that hold them.
func (a *Analysis) subjectsOf(c cond.Cond) map[*schemaindex.Attribute]bool {
	subjects := map[*schemaindex.Attribute]bool{}
	add := func(attribute *schemaindex.Attribute) {
		for ; attribute != nil && !subjects[attribute]; attribute = attribute.Parent {
			subjects[attribute] = true
		}
	}
	var tested interp.Taint
	for atom := range a.Atoms(c) {
		switch about := atom.About.(type) {
		case fact:
			add(about.attribute)
		case *interp.Undetermined:
			tested = tested.Union(about.Taint)
		}
	}
	for _, in := range a.Inputs(tested) {
		add(in.Attribute)
	}
	return subjects
}
