package rules

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var _ = register(Rule{
	Name:     "attr-types-mismatch",
	Severity: hints.Error,
	Doc: Doc{
		Summary: "A map of attribute types, or an element type, disagrees with the schema or with the values.",
		Error:   "Value Conversion Error",
		Why: `A list, set, map or object carries its own types, which are written apart from the schema. They must match the values that it is
made from, exactly, and the attribute that it is saved in, as Terraform sees it. That holds for a null too.`,
		Bad:  fmt.Sprintf(attrTypesExample, "Int64Type"),
		Good: fmt.Sprintf(attrTypesExample, "StringType"),
		Fix:  "Gives a null the attribute's type. Other cases need a value or a conversion that only you can write.",
	},
	Check: func(p *Pass) {
		for _, m := range p.Flow.Methods() {
			for _, built := range m.Built() {
				checkBuilt(p, built)
			}
			for _, w := range m.Writes() {
				checkSavedTypes(p, w)
			}
		}
		for _, m := range p.Flow.TypeMismatches() {
			if m.Member != "" {
				reportMemberMismatch(p, m)
			}
		}
		for attr := range p.Type.Attributes() {
			if d := attr.Default; d != nil && d.Is("StaticValue") && len(d.Args) == 1 && attr.Type != nil && attr.Type.Custom == nil {
				if difference := differ(d.Args[0].Type, attr.Type, true); difference != nil {
					p.Report(d.Args[0].Span.FirstLine(), attr, "the Default of %q %s, so the provider will not load", attr.Path(), difference.against("the attribute"))
				}
			}
		}
	},
})

const attrTypesExample = `
"tags": schema.ListAttribute{Computed: true, ElementType: types.StringType},

func (r *thing) Create(ctx context.Context, _ resource.CreateRequest, resp *resource.CreateResponse) {
	resp.Diagnostics.Append(resp.State.Set(ctx, thingModel{Tags: types.ListNull(types.%s)})...)
}`

// A difference is the first place where two types disagree.
type difference struct {
	path       []string
	have, want *schemaindex.DataType
	lacks      bool           // the member is missing; with neither this nor want, it is one too many
	site       workspace.Span // where have is written
}

func (d *difference) against(other string) string {
	at := strings.Join(d.path, ".")
	switch {
	case d.lacks:
		return fmt.Sprintf("lacks %q, which %s has", at, other)
	case d.want == nil:
		return fmt.Sprintf("has %q, which %s lacks", at, other)
	case at == "":
		return fmt.Sprintf("has %s where %s has %s", d.have.Kind, other, d.want.Kind)
	}
	return fmt.Sprintf("has %s for %q where %s has %s", d.have.Kind, at, other, d.want.Kind)
}

// differ returns nil unless the types certainly disagree. Unless exact, all numbers are one type.
func differ(have, want *schemaindex.DataType, exact bool) *difference {
	switch {
	case have == nil || want == nil || have == want || have.Missing || want.Missing || have.Kind == schemaindex.Dynamic || want.Kind == schemaindex.Dynamic:
		return nil
	case have.Kind.Wire() != want.Kind.Wire() || exact && have.Kind != want.Kind:
		return &difference{have: have, want: want}
	}
	if d := differ(have.Elem, want.Elem, exact); d != nil {
		d.site = d.site.Or(have.Span)
		return d
	}
	for _, name := range slices.Sorted(maps.Keys(want.Attrs)) {
		member, ok := have.Attrs[name]
		if !ok && !have.Open {
			return &difference{path: []string{name}, lacks: true, site: have.Span}
		}
		if d := differ(member, want.Attrs[name], exact); d != nil {
			d.path, d.site = slices.Insert(d.path, 0, name), d.site.Or(have.Keys[name].Value)
			return d
		}
	}
	for _, name := range slices.Sorted(maps.Keys(have.Attrs)) {
		if _, ok := want.Attrs[name]; !ok && !want.Open {
			return &difference{path: []string{name}, site: have.Keys[name].Use}
		}
	}
	return nil
}

// checkBuilt compares a value's contents with the type that it was given.
func checkBuilt(p *Pass, b flow.Built) {
	if d := differ(b.Contents, b.Declared, b.Exact); d != nil {
		f := p.Report(b.Site.FirstLine(), nil, "this value %s, so making it fails", d.against("its declared type")).
			Relate(b.Declared.Span.FirstLine(), "the type is written here")
		f.Attribute = strings.Join(d.path, ".")
	}
}

// checkSavedTypes compares the types of what is saved with the schema's.
func checkSavedTypes(p *Pass, w flow.Write) {
	if w.GoType().Undetermined() {
		return // code that picks a value by type may well pick the right one
	}
	var wrong []*schemaindex.Attribute
	for _, v := range w.Values() {
		attr, want := v.Attribute, v.Attribute.Type
		if v.Element && want != nil {
			want = want.Elem
		}
		if v.Type() == nil || !v.Kind().HasParts() || slices.ContainsFunc(wrong, attr.Within) {
			continue
		}
		d := differ(v.Type(), want, false)
		if d == nil || v.Kind() != want.Kind { // another kind altogether is a mistake in the model
			continue
		}
		wrong = append(wrong, attr)
		verdict := flow.Proven.AssumingIf(w.Method.Given(v.ParentIsThere()).Shows(v) != flow.Proven, flow.BranchIsTaken)
		f := p.ReportIf(verdict, d.site.Or(v.Constructor()).FirstLine(), attr, "the type of the value saved in %q %s, so converting it fails", attr.Path(), d.against("the schema")).
			Relate(v.Constructor().FirstLine(), "the value is made here").Relate(attr.Key, "the attribute")
		f.Attribute = strings.Join(slices.Insert(d.path, 0, attr.Path()), ".")
		if v.Constructor().Contains(d.site) {
			f.Offer(fixes.RetypeNull(v, want))
		}
	}
}

func reportMemberMismatch(p *Pass, m flow.TypeMismatch) {
	attr := m.Attribute
	f := p.Report(nameSpan(attr), attr, "the object type of %q and %s differ in %q, so converting it fails", attr.Path(), m.GoType, m.Member).
		Relate(m.Site.FirstLine(), "it is converted here")
	f.Attribute += "." + m.Member
	if field := m.GoType.Field; field != nil {
		f.Relate(field.Span.FirstLine(), "the field")
	}
}
