package trigger

import (
	"cmp"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// InUse returns a trigger of a provider block with one of the provider's types added to each step, since Terraform
// neither validates nor configures a provider that nothing uses. It takes the type with the fewest arguments to make
// up, and a data source before any resource, because that creates nothing.
func (t Trigger) InUse(provider *schemaindex.Provider, types []*schemaindex.Type) *Trigger {
	users := slices.DeleteFunc(slices.Clone(types), func(user *schemaindex.Type) bool {
		return user.Provider != provider || user.Name == "" || user.Registered.IsFalse() ||
			user.Kind != schemaindex.DataSource && user.Kind != schemaindex.Resource
	})
	if len(users) == 0 {
		return &t
	}
	user := slices.MinFunc(users, func(a, b *schemaindex.Type) int {
		return cmp.Or(cmp.Compare(count(a.Kind == schemaindex.Resource), count(b.Kind == schemaindex.Resource)), cmp.Compare(demandsOf(a), demandsOf(b)))
	})
	use := writeStep(user, NewSearch(user).build(nil).Configs[After], Apply)
	t.Steps = slices.Clone(t.Steps)
	for i := range t.Steps {
		t.Steps[i] += "\n" + use
	}
	return &t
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
