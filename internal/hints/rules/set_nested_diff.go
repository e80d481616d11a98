package rules

import (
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
		Fix: `In the editor only, converts the set to a map keyed by one of its attributes, in the schema and the models, and
[starts a new schema version](../refactorings.md#a-new-schema-version) whose upgrader converts the stored sets. Users must rewrite their configurations.
Each Required string or number is offered as the key, and its validators move to the keys. Its description is dropped.

Code that was written for the set stays as it is: generated functions convert wherever it reads or writes the model's field, or an object
that holds the set. Choose a key that is unique: several elements with one key are an error. In a function that has no diagnostics
to report it with, the last of them stays.

Where it cannot convert, it says why, with the place: the set is a block, since there are no map blocks; it has at most one element; nothing can be the key;
a custom type, validator or modifier only fits a set; another type or a prior schema shares the attribute or its field;
the field is neither a types.Set nor a plain slice;
or code writes the set through a path, has a path into it, changes its elements in place, or needs a key that is a number.`,
	},
	Check: func(p *Pass) {
		for attr := range p.Type.Attributes() {
			if p.Type.Kind == schemaindex.Resource && attr.IsSetOfObjects() {
				p.Report(nameSpan(attr), attr, "%q is a set of objects, so a plan shows a change to one field as the whole element removed and added", attr.Path()).
					Offer(p.Fixes.SetToMap(attr))
			}
		}
	},
})
