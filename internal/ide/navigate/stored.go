package navigate

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// What a rename does to stored states: the framework drops a stored attribute that the schema lacks, and reads one that
// the state lacks as null. It does so for a prior schema as for the current one. So a prior schema that shares a key or
// a model can take the new name too, and the older states then lose just what the current ones do.

// isStored reports whether the attribute is in a schema by which an upgrader or a mover reads what was stored.
func (t Target) isStored() bool { return !t.IsCurrent() && !t.InIdentity() }

// renamesHeirOf reports whether the symbol has the attribute that takes over a stored one's value.
func (s *symbol) renamesHeirOf(stored Target) bool {
	adopter := stored.Type.AdopterOf(stored.Attribute)
	return adopter != nil && slices.ContainsFunc(s.targets, func(t Target) bool {
		if adopter.Kind == schemaindex.StateMover && t.IsCurrent() && t.Attribute.Key == stored.Attribute.Key {
			return true // the source is a type of this provider, as when a resource has two names
		}
		return t.Type == stored.Type && t.isWrittenBy(adopter) && t.Attribute.Path() == stored.Attribute.Path()
	})
}

func (t Target) isWrittenBy(adopter *schemaindex.Adopter) bool {
	schema := t.Type.Target(adopter.Kind)
	return schema != nil && t.Attribute.Within(schema.Root)
}

// storedObstacle says why a stored attribute cannot be renamed without its heir, which would lose its value.
func (s *symbol) storedObstacle(stored Target) error {
	for _, ref := range s.refsTo(stored) {
		for _, at := range ref.spellings {
			if slices.ContainsFunc(s.targetsAt(at), Target.IsCurrent) {
				return fmt.Errorf("a prior schema has it as %s, whose stored value would be lost: first give that schema its own copy of %s",
					stored, where(s.report, at))
			}
		}
	}
	return errors.New("it is in a prior schema, which must go on describing the states that users have stored")
}

// noteLosses lists the upgraders and movers whose own schema gets the new name.
func (x *renamer) noteLosses() {
	for _, t := range x.targets {
		adopter := t.Type.AdopterOf(t.Attribute)
		if adopter == nil {
			continue
		}
		at := adopter.Key
		if !at.IsValid() || !at.File.Local {
			at = t.Attribute.Key
		}
		x.notes = append(x.notes, Note{Span: at.FirstLine(), Loss: true, Message: fmt.Sprintf(
			"stored states lose this value: the schema that %s reads has the new name too, so it gets null; "+
				"to keep the value, give it a schema and a model of its own with the old name", adopter)})
	}
}

// noteUpgraders lists the upgraders and movers that do not get the new name from the model: those that handle raw
// state, and those that may copy a whole object.
func (x *renamer) noteUpgraders(t Target) {
	for _, adopter := range t.Type.Adopters {
		if t.isWrittenBy(adopter) && (adopter.Schema == nil || x.mayCopyOldName(adopter, t)) {
			x.note(adopter.Key, "%s may read the old name: check that it writes the new one", adopter)
		}
	}
}

// mayCopyOldName reports whether an adopter may hand on, as a whole, an object of its schema that has the old name.
func (x *renamer) mayCopyOldName(adopter *schemaindex.Adopter, t Target) bool {
	for a := range adopter.Schema.Root.Descendants() {
		_, isMember := members(a.Type)[x.name]
		if !isMember && a.Name != x.name {
			continue
		}
		bothNested := !t.Attribute.Parent.IsRoot() && (isMember || !a.Parent.IsRoot())
		if bothNested || x.reach.selects(adopter.Function.Or(adopter.Key).Decl(), "Raw", "RawState") {
			return true
		}
	}
	return false
}
