package fixes

import (
	"slices"
	"strconv"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
)

// This file has the fixes for provider-defined functions.

// AddReturn gives a function the Return of the string, number or bool that it always sets.
func (k Kit) AddReturn() hints.Offer {
	return unsafe("Add the Return", func() *edit.Change {
		var kinds []schemaindex.TypeKind
		for _, m := range k.Flow.Methods() {
			for _, w := range m.Writes() {
				kinds = append(kinds, w.GoType().ScalarKind())
			}
		}
		kinds = slices.Compact(kinds)
		if len(kinds) != 1 || kinds[0] == "" {
			return nil
		}
		c, literal := new(edit.Change), k.Type.Function.Definition.Literal
		return c.SetField(literal, "Return", c.Framework(literal.File, "function", string(kinds[0])+"Return")+"{}")
	})
}

// NameParameter names the parameter at a position after the variable that Run reads it into.
func (k Kit) NameParameter(position int) hints.Offer {
	return unsafe("Name it after its target", func() *edit.Change {
		all := k.Type.Function.AllParameters()
		for _, m := range k.Flow.Methods() {
			name := snakeCased(variableIn(m.TargetOf(&all[position].Attribute)))
			if schemaindex.ValidName(name) && !slices.ContainsFunc(all, func(p *schemaindex.Parameter) bool { return p.Name == name }) {
				return new(edit.Change).SetField(all[position].Literal, "Name", strconv.Quote(name))
			}
		}
		return nil
	})
}

// RemoveTargets leaves a call of Arguments.Get with as many targets as there are parameters.
func RemoveTargets(get flow.Miscount, parameters int) hints.Offer {
	return unsafe("Remove the targets that have no parameter", func() *edit.Change {
		call := syntax.CallAt(get.Site)
		if get.Function != "Get" || call == nil || parameters == 0 || len(call.Args) <= parameters+1 {
			return nil
		}
		c := new(edit.Change)
		for _, target := range call.Args[parameters+1:] {
			c.RemoveElement(get.Site.File.Span(target))
		}
		return c
	})
}
