package navigate

import (
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// TypeName returns an attribute's type as Terraform writes it, without the members of objects: "list(object)".
func TypeName(a *schemaindex.Attribute) string {
	switch a.Nesting {
	case schemaindex.SingleNested:
		return "object"
	case schemaindex.ListNested:
		return "list(object)"
	case schemaindex.SetNested:
		return "set(object)"
	case schemaindex.MapNested:
		return "map(object)"
	}
	return shortType(a.Type)
}

func shortType(t *schemaindex.DataType) string {
	switch {
	case t == nil:
		return "?"
	case t.Kind.IsCollection():
		return t.Kind.Wire() + "(" + shortType(t.Elem) + ")"
	}
	return t.Kind.Wire()
}

// Flags sums up how an attribute behaves, such as "optional, computed, forces replacement".
// What matters most comes first, since editors cut a long hint short.
func Flags(a *schemaindex.Attribute) string {
	var words []string
	for _, flag := range []struct {
		holds bool
		word  string
	}{
		{a.Block, "block"},
		{a.Required.IsTrue(), "required"},
		{a.Optional.IsTrue(), "optional"},
		{a.Computed.IsTrue(), "computed"},
		{a.Configurable().IsTrue() && lifecycle.ForcesReplacement(a).IsTrue(), "forces replacement"},
		{a.RequiredForImport.IsTrue(), "required for import"},
		{a.OptionalForImport.IsTrue(), "optional for import"},
		{a.Sensitive.IsTrue(), "sensitive"},
		{a.WriteOnly.IsTrue(), "write-only"},
		{a.HasDefault.IsTrue(), "has a default"},
		{a.Deprecation.Value != "", "deprecated"},
		{a.Gap != nil, "undetermined"},
	} {
		if flag.holds {
			words = append(words, flag.word)
		}
	}
	if len(words) == 0 {
		return "no flags"
	}
	return strings.Join(words, ", ")
}

// Description returns what the schema says about an attribute, or about the type for a root.
func Description(a *schemaindex.Attribute) string {
	if a.Description.Value != "" {
		return a.Description.Value
	}
	return a.MarkdownDescription.Value
}

func detail(a *schemaindex.Attribute) string { return TypeName(a) + ", " + Flags(a) }
