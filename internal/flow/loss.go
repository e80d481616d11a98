package flow

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// This file tells how much it matters that an import or a refresh leaves an attribute null.

// FindsObjectBy reports whether Read sends an attribute to the API, or lets it decide that the object is there.
// One that it only compares with the reply, to choose that attribute's own value, does neither.
func (a *Analysis) FindsObjectBy(attr *schemaindex.Attribute) bool {
	m := a.Read // after an import the attribute is a constant, on which nothing is seen to depend
	if m == nil || a.ReadAfterImport.Sent().Has(attr, Imported) || m.Given(Succeeds).DependsOn(attr) {
		return true
	}
	decidesOther := func(v Value) bool { return !v.Attribute.Within(attr) && m.Given(v).DependsOn(attr) }
	return slices.ContainsFunc(m.Left(), decidesOther)
}

// OnlyForgets reports whether the type has a Delete that succeeds without a word to the API, or to anything else.
func (a *Analysis) OnlyForgets() bool {
	m := a.Delete
	return m != nil && !m.Approximate && len(m.Calls()) == 0 && len(m.Observed().Inputs()) == 0 && m.May(Succeeds)
}

// What the loss of a value may assume, besides what any verdict does.
var (
	CreatingAgainHarms = perhaps("it does harm to create an object again that Delete has left alone")
	ValueIsMissed      = perhaps("something needs a time that the provider has stamped itself")
)
