package rules

import (
	"go/ast"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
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
	case attr.Name[0] == '_' && len(modelFieldsOf(p.Type, attr)) > 0:
		f = p.Report(nameSpan(attr), attr, "%q begins with an underscore, which a tfsdk tag may not, so converting the model fails", attr.Name).
			Relate(modelFieldsOf(p.Type, attr)[0].TagSpan, "the tag")
	default:
		return
	}
	name := snakeCased(attr.Name)
	reserved := attr.Parent.IsRoot() && schemaindex.ReservedName(p.Type.Kind, attr.Block, name)
	if schemaindex.ValidName(name) && !reserved && !slices.ContainsFunc(attr.Parent.Children, func(other *schemaindex.Attribute) bool {
		return other != attr && snakeCased(other.Name) == name
	}) {
		f.Fix("Rename it to "+name, hints.Unsafe, func() *edit.Change { return renameAttribute(p, attr, name) })
	}
}

var (
	acronymEnd = regexp.MustCompile(`([A-Z]+)([A-Z][a-z]{2})`)
	humpStart  = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	separators = regexp.MustCompile(`[^\pL\pN]+`)
)

func snakeCased(name string) string {
	name = humpStart.ReplaceAllString(acronymEnd.ReplaceAllString(name, "${1}_$2"), "${1}_$2")
	return strings.Trim(separators.ReplaceAllString(strings.ToLower(name), "_"), "_")
}

// renameAttribute respells every string that names an attribute. Each must name nothing that has to keep the old name.
func renameAttribute(p *Pass, attr *schemaindex.Attribute, name string) *edit.Change {
	c := new(edit.Change)
	if sharedWithPrior(p.Type, attr) {
		return c.Refuse(sharedPrior)
	}
	for _, ref := range p.Type.Refs {
		if ref.Attribute != attr || ref.Kind == schemaindex.FieldName || ref.Kind == schemaindex.FieldUse {
			continue
		}
		switch old, _ := strconv.Unquote(ref.Span.Text()); {
		case ref.Kind == schemaindex.Tag:
			c.Replace(ref.Span, name)
		case old != attr.Name:
			c.Refuse("its name is computed")
		case hasOtherUses(p, ref):
			c.Refuse("%s has other uses", ref.Use.Text())
		default:
			c.Replace(ref.Span, strconv.Quote(name))
		}
	}
	return c
}

// hasOtherUses reports whether a ref's string is the value of a constant or a package's variable that is also used
// where it does not name the attribute, such as in a request to the API.
func hasOtherUses(p *Pass, ref schemaindex.Ref) bool {
	nodes := ref.Span.File.Enclosing(ref.Span)
	if len(nodes) != 3 {
		return false
	}
	spec, ok := nodes[1].(*ast.ValueSpec)
	if !ok {
		return false
	}
	for _, id := range spec.Names {
		for _, use := range references(p, packageName{ref.Span.File.PkgPath, id.Name}) {
			namesIt := func(other schemaindex.Ref) bool { return other.Attribute == ref.Attribute && other.Use.Contains(use) }
			if use != ref.Span.File.Span(id) && !slices.ContainsFunc(p.Type.Refs, namesIt) {
				return true
			}
		}
	}
	return false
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
