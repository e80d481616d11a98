package flow

import (
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Loss has the methods of a custom type that turn a null, or an unknown, into a known value. Either may be invalid.
type Loss struct {
	FromTerraform workspace.Span // which decodes every value
	FromBase      workspace.Span // such as ValueFromString, which the framework itself calls after plan modifiers
}

// CustomFlaws is what is wrong with one of the provider's custom strings, numbers or bools.
type CustomFlaws struct {
	Null, Unknown Loss
	// LooseEqual is the Equal of its values, if that accepts what only their semantic equality should.
	LooseEqual workspace.Span
	Respelled  string // a value that it takes for another, or ""
}

// CustomFlaws calls the methods of an attribute's custom type as the framework does.
func (a *Analysis) CustomFlaws(attr *schemaindex.Attribute) (flaws CustomFlaws) {
	loss := func(null bool) (l Loss) {
		a.runs.Probe(attr, func(p framework.Probe) { l.FromTerraform = p.Loses("ValueFromTerraform", null) })
		a.runs.Probe(attr, func(p framework.Probe) { l.FromBase = p.Loses("ValueFrom"+string(attr.Type.Kind), null) })
		return l
	}
	flaws.Null, flaws.Unknown = loss(true), loss(false)
	a.runs.Probe(attr, func(p framework.Probe) { flaws.LooseEqual, flaws.Respelled = p.LooseEqual() })
	return flaws
}

// BaseField returns the name of the field in which the values of an attribute's custom type embed their base value, or "".
func (a *Analysis) BaseField(attr *schemaindex.Attribute) string {
	value := attr.Type.Custom.Value
	if value.Name == "" {
		return ""
	}
	if names, _ := a.runs.BaseField(a.runs.Type(value.Package, value.Name)); len(names) == 1 {
		return names[0]
	}
	return ""
}
