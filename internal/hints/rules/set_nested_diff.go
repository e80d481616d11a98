package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

var _ = register(Rule{
	Name:     "set-nested-diff",
	Severity: hints.Hint,
	Doc: Doc{
		Summary: "A set of objects makes plans hard to read.",
		Why: `An element of a set has no identity but its whole value. So a plan shows a change to one field as the whole element
removed and another added, and the reader has to compare them field by field. In a map the same change is one line,
´~ role = "viewer" -> "admin"´.`,
		Bad: `
"members": schema.SetNestedAttribute{
	Required: true,
	NestedObject: schema.NestedAttributeObject{
		Attributes: map[string]schema.Attribute{
			"login": schema.StringAttribute{Required: true},
			"role":  schema.StringAttribute{Required: true},
		},
	},
},`,
		Good: `
"members": schema.MapNestedAttribute{
	Description: "The members, by login.",
	Required:    true,
	NestedObject: schema.NestedAttributeObject{
		Attributes: map[string]schema.Attribute{
			"role": schema.StringAttribute{Required: true},
		},
	},
},`,
		Fix: `In the editor only, converts the set to a map keyed by one of its attributes, in the schema and the models. Code that
builds or reads the elements is left to you, and the title says how many such places there are. On a released resource the
change breaks configurations and needs a state upgrader. It is not offered for a block, since there are no map blocks, and is refused
where another type or a prior schema shares the attribute or a model.`,
	},
	Check: func(p *Pass) {
		for attr := range p.Type.Attributes() {
			if isSetOfObjects(p.Type, attr) {
				p.Report(nameSpan(attr), attr, "%q is a set of objects, so a plan shows a change to one field as the whole element removed and added", attr.Path()).
					Offer(func(r *hints.Remedies) { offerMaps(r, p, attr) })
			}
		}
	},
})

// isSetOfObjects reports whether attr is a set that a resource's configuration fills with objects of several fields.
func isSetOfObjects(t *schemaindex.Type, attr *schemaindex.Attribute) bool {
	return t.Kind == schemaindex.Resource && attr.Configurable().IsTrue() &&
		attr.Type != nil && attr.Type.Kind == schemaindex.Set && attr.Type.Elem != nil && len(attr.Type.Elem.Attrs) > 1
}

// offerMaps offers to turn a set into a map, once for each of the attributes likeliest to identify an element.
func offerMaps(r *hints.Remedies, p *Pass, set *schemaindex.Attribute) {
	t := p.Type
	for _, key := range likelyKeys(set) {
		change, uses := recastSet(p, set, schemaindex.Map)
		if !set.Literal.Contains(key.Key) {
			continue // the element's attributes may serve other schemas too
		}
		removeEntry(change, key.Key)
		claimFields(p, change, key)
		for _, field := range modelFieldsOf(t, key) {
			change.RemoveStructField(field.Span)
		}
		note := "breaks configurations and needs a state upgrader if released"
		if uses += countRefs(t, key, schemaindex.FieldUse, schemaindex.MapKey, schemaindex.PathName); uses > 0 {
			note += fmt.Sprintf("; uses in Go to update by hand: %d", uses)
		}
		r.Add(fmt.Sprintf("Convert %s to a map keyed by %s (%s)", set.Name, key.Name, note), hints.EditorOnly, change)
	}
}

// likelyKeys returns the Required strings and numbers of a set's elements: first those named like a key, then as written.
func likelyKeys(set *schemaindex.Attribute) []*schemaindex.Attribute {
	keys := slices.DeleteFunc(slices.Clone(set.Children), func(a *schemaindex.Attribute) bool {
		return !a.Required.IsTrue() || a.Sensitive.IsTrue() || a.Type == nil || a.Type.Kind != schemaindex.String && !a.Type.Kind.IsNumber()
	})
	rank := func(a *schemaindex.Attribute) int { return slices.Index([]string{"id", "key", "name"}, a.Name) }
	slices.SortFunc(keys, func(a, b *schemaindex.Attribute) int { return cmp.Or(rank(b)-rank(a), a.Key.Compare(b.Key)) })
	return keys[:min(len(keys), maxChoices)]
}
