package trigger

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// Completed returns a type's trigger with what a search could not know, since that sees the type alone. A state file
// gets the provider's address. A provider block gets a type to serve, or Terraform would neither validate nor configure it.
func (t Trigger) Completed(typ *schemaindex.Type, all []*schemaindex.Type) *Trigger {
	if typ.Provider != nil && typ.Provider.Address != "" {
		t.State = strings.Replace(t.State, quotedProvider(providerName(typ)), quotedProvider(typ.Provider.Address), 1)
	}
	if typ.Kind != schemaindex.ProviderBlock {
		return &t
	}
	if user := plainest(typ.Provider, all); user != nil {
		use := writeStep(user, NewSearch(user).build(nil).Configs[After], Apply)
		t.Steps = slices.Clone(t.Steps)
		for i := range t.Steps {
			t.Steps[i] += "\n" + use
		}
	}
	return &t
}

// plainest returns the provider's type with the fewest arguments to make up, or nil. A data source comes before any
// resource, because it creates nothing.
func plainest(provider *schemaindex.Provider, all []*schemaindex.Type) *schemaindex.Type {
	usable := slices.DeleteFunc(slices.Clone(all), func(t *schemaindex.Type) bool {
		return t.Provider != provider || t.Name == "" || t.Registered.IsFalse() || t.Kind != schemaindex.DataSource && t.Kind != schemaindex.Resource
	})
	if len(usable) == 0 {
		return nil
	}
	return slices.MinFunc(usable, func(a, b *schemaindex.Type) int {
		return cmp.Or(cmp.Compare(count(a.Kind == schemaindex.Resource), count(b.Kind == schemaindex.Resource)), cmp.Compare(demandsOf(a), demandsOf(b)))
	})
}

// demandsOf counts the top-level arguments that a type requires, and its relations.
func demandsOf(t *schemaindex.Type) int {
	n := len(t.Constraints())
	for _, a := range t.Schema.Root.Children {
		n += count(a.MustBeSet() || slices.ContainsFunc(a.Constraints(), func(c schemaindex.Constraint) bool { return c.Kind.IsRelation() }))
	}
	return n
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
