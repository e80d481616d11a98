package rules

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

var _ = register(Rule{
	Name:     "invalid-name",
	Severity: hints.Error,
	Doc: Doc{
		Summary: "An attribute's name is not snake_case, or two types have one name.",
		Error:   "Invalid Attribute/Block Name",
		Why: `A name may have only lower-case letters, digits and underscores, and may not begin with a digit. One that begins with an
underscore is legal in a schema but not in a ´tfsdk´ tag, so converting it to a struct fails. Two resources, or two data
sources, may not have the same type name. All but the underscore stop the whole provider from loading.`,
		Bad:  `"displayName": schema.StringAttribute{Optional: true},`,
		Good: `"display_name": schema.StringAttribute{Optional: true},`,
		Fix: `Renames the attribute to snake_case in the schema, the tags, the paths and the maps of types and values. It is refused where
a prior schema shares one of those, or the name is a constant that has other uses.`,
	},
	Check: func(p *Pass) {
		for _, schema := range []*schemaindex.Schema{p.Type.Schema, p.Type.Identity} {
			if schema != nil {
				for attr := range schema.Root.Descendants() {
					checkAttributeName(p, attr)
				}
			}
		}
	},
	CheckModule: checkTypeNames,
})

func checkAttributeName(p *Pass, attr *schemaindex.Attribute) {
	var f *hints.Finding
	switch {
	case !schemaindex.ValidName(attr.Name):
		f = p.Report(nameSpan(attr), attr, "%q is not a valid name, so the provider will not load: use a-z, 0-9 and _, with no digit first", attr.Name)
	case attr.Name[0] == '_' && len(p.Type.ModelFields(attr)) > 0:
		converts := p.Type.Bindings[slices.IndexFunc(p.Type.Bindings, func(b *schemaindex.Binding) bool { return b.Object == attr.Parent })].Site
		f = p.ReportIf(p.Flow.Reaching(converts, attr.Parent, nil), nameSpan(attr), attr, "%q begins with an underscore, which a tfsdk tag may not, so converting the model fails", attr.Name).
			Relate(p.Type.ModelFields(attr)[0].TagSpan, "the tag")
	default:
		return
	}
	f.Offer(p.Fixes.RenameToSnakeCase(attr))
}

func checkTypeNames(p *Pass) {
	type key struct {
		provider *schemaindex.Provider
		address  string
	}
	first := map[key]*schemaindex.Type{}
	for _, t := range p.Types {
		if t.Name == "" || t.Kind == schemaindex.ProviderBlock || !t.Registered.IsTrue() {
			continue
		}
		k := key{t.Provider, t.Address()}
		if other := first[k]; other != nil {
			p.Report(t.NameSpan.Or(t.Decl), nil, "another %s is also named %q, so the provider will not load", t.Kind, t.Name).
				Relate(other.NameSpan.Or(other.Decl), "the other one").Type = t.Address()
		} else {
			first[k] = t
		}
	}
}
