package hover

import (
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

const replacing = schemaindex.Replaces | schemaindex.ReplacesIfConfigured

func (p *plan) replacement() string {
	switch forces, everyUpdate := p.editForces(), p.everyUpdate(); {
	case forces.IsTrue():
		return "a change **forces replacement**" + p.through() + p.removals() + when(everyUpdate != "", "; so does "+everyUpdate)
	case everyUpdate != "":
		return "it **forces replacement**" + p.through() + when(p.through() != "", ",") + " in " + everyUpdate
	case forces.IsFalse():
		return when(p.WriteOnly.IsTrue() && p.Modifiers.With(replacing) != nil, "**never**, since its plan and its state are both null")
	}
	return p.conditionalReplacement()
}

// editForces reports whether changing a configured value replaces the resource.
func (p *plan) editForces() schemaindex.Fact {
	if p.Nesting == schemaindex.NotNested && p.Configurable().IsTrue() {
		return p.forces(settled, p.Attribute, lifecycle.Edit)
	}
	if leaf := firstArgument(p.Attribute); leaf != nil && lifecycle.ForcesReplacement(p.Attribute).IsTrue() {
		return p.forces(settled, leaf, lifecycle.Edit)
	}
	return lifecycle.ForcesReplacement(p.Attribute)
}

// through names the parent whose modifier replaces the resource, unless the attribute has one of its own.
func (p *plan) through() string {
	for at := range p.Lineage() {
		if at.Modifiers.With(replacing) != nil || at.ElementModifiers.With(replacing) != nil {
			return when(at != p.Attribute, ", through "+code(at.Path()))
		}
	}
	return ""
}

// removals names what can be taken out of the configuration without a replacement.
func (p *plan) removals() string {
	var spared []string
	for at := range p.Lineage() {
		name := code(at.Path())
		if at == p.Attribute {
			name = "it"
		}
		if !at.MustBeSet() && p.forces(settled, at, lifecycle.Removal).IsFalse() {
			spared = append(spared, name)
		}
		if at.IsCollection() && p.forces(settled, at, elementRemoved).IsFalse() {
			spared = append(spared, "the last element of "+name)
		}
	}
	return when(len(spared) > 0, ", but removing "+enumerate(spared, "or", maxValues)+" does not")
}

// everyUpdate warns that an unknown differs from any prior value.
func (p *plan) everyUpdate() string {
	switch {
	case p.Computed.IsTrue() && p.forces(updating, p.Attribute, lifecycle.Given{Config: lifecycle.Unset, Stored: lifecycle.StoredSame}).IsTrue():
		return "**any update**" + when(p.Configurable().IsTrue(), " while it is unset") + ", since it is then unknown"
	case p.Nesting != schemaindex.NotNested && p.Configurable().IsTrue() && p.forces(updating, p.Attribute, lifecycle.Given{Config: lifecycle.Set}).IsTrue():
		return "**any update**, since a computed attribute in it is then unknown"
	}
	return ""
}

// conditionalReplacement names the code that decides.
func (p *plan) conditionalReplacement() string {
	for at := range p.Lineage() {
		for _, calls := range []schemaindex.Calls{at.Modifiers, at.ElementModifiers} {
			if c := calls.With(schemaindex.MayReplace); c != nil {
				return "a change may force replacement" + when(at != p.Attribute, ", through "+code(at.Path())) + ", as " + reference(c) + " decides"
			}
		}
		if at.MayReplace.IsValid() {
			return "a change may force replacement, as `ModifyPlan` decides" + located(at.MayReplace)
		}
	}
	return ""
}
