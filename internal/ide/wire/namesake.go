package wire

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// This file finds the data source that shows a resource's attributes, but with a schema and a model of its own.

// namesake returns the object that has all of a resource attribute's siblings and lacks the attribute, in the data source
// with the resource's name.
func (k Key) namesake(r *analysis.Report) (o object, found bool) {
	i := slices.IndexFunc(r.Types, func(t *schemaindex.Type) bool { return t.Kind == schemaindex.DataSource && t.Name == k.Type.Name })
	if i < 0 || k.Type.Kind != schemaindex.Resource || k.Type.Name == "" || isSecret(k.Attribute) {
		return o, false
	}
	twin := twinUnder(r.Types[i].Schema.Root, k.Attribute.Parent)
	return object{r.Types[i], twin}, twin != nil && k.isMissedIn(twin)
}

// twinUnder returns the attribute that has another's path below a root, or nil.
func twinUnder(root, attr *schemaindex.Attribute) *schemaindex.Attribute {
	if attr.IsRoot() {
		return root
	}
	if parent := twinUnder(root, attr.Parent); parent != nil {
		return parent.Child(attr.Name)
	}
	return nil
}

// isMissedIn reports whether the attribute is the only one that an object lacks, of those that a data source could show.
func (k Key) isMissedIn(twin *schemaindex.Attribute) bool {
	siblings := slices.DeleteFunc(slices.Clone(k.Attribute.Parent.Children), func(a *schemaindex.Attribute) bool {
		return a == k.Attribute || isSecret(a) || isTimeouts(a) || triggersWriteOnly(a)
	})
	isLacking := func(a *schemaindex.Attribute) bool { return twin.Child(a.Name) == nil }
	return len(siblings) > 1 && !twin.Open && isLacking(k.Attribute) && !slices.ContainsFunc(siblings, isLacking)
}

// isMissedByModel reports whether a model lacks the attribute, as when a third type takes in the map that got a twin.
func (k Key) isMissedByModel(r *analysis.Report) bool {
	isTwin := func(a *schemaindex.Attribute) bool { return a.Name == k.Attribute.Name }
	return slices.ContainsFunc(r.Types, func(t *schemaindex.Type) bool {
		return slices.ContainsFunc(t.Bindings, func(b *schemaindex.Binding) bool { return slices.ContainsFunc(b.Missing(), isTwin) })
	})
}
