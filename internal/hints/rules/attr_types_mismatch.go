package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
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
			if difference := lifecycle.DefaultDifference(attr); difference != nil {
				p.Report(attr.Default.Args[0].Span.FirstLine(), attr, "the Default of %q %s, so the provider will not load", attr.Path(), describeDifference(difference, "the attribute"))
			}
		}
	},
})

const attrTypesExample = `
"tags": schema.ListAttribute{Computed: true, ElementType: types.StringType},

func (r *thing) Create(ctx context.Context, _ resource.CreateRequest, resp *resource.CreateResponse) {
	resp.Diagnostics.Append(resp.State.Set(ctx, thingModel{Tags: types.ListNull(types.%s)})...)
}`

// describeDifference says how a type differs from another, which has the given name.
func describeDifference(d *schemaindex.Difference, other string) string {
	at := strings.Join(d.Path, ".")
	switch {
	case d.Lacks:
		return fmt.Sprintf("lacks %q, which %s has", at, other)
	case d.Want == nil:
		return fmt.Sprintf("has %q, which %s lacks", at, other)
	}
	have := string(d.Have.Kind)
	if d.Element {
		have += " elements"
	}
	if at != "" {
		have += fmt.Sprintf(" for %q", at)
	}
	return fmt.Sprintf("has %s where %s has %s", have, other, d.Want.Kind)
}

// checkBuilt compares a value's contents with the type that it was given.
func checkBuilt(p *Pass, b flow.Built) {
	if d := schemaindex.Differ(b.Contents, b.Declared, b.Exact); d != nil {
		f := p.ReportIf(b.Method.Reaches(b), b.Site.FirstLine(), nil, "this value %s, so making it fails", describeDifference(d, "its declared type")).
			Relate(b.Declared.Span.FirstLine(), "the type is written here")
		f.Attribute = strings.Join(d.Path, ".")
	}
}

// checkSavedTypes compares the types of what is saved with the schema's.
func checkSavedTypes(p *Pass, w flow.Write) {
	for v, d := range w.Mistyped {
		attr := v.Attribute
		f := p.ReportIf(w.Method.Reaches(v), d.Site.Or(v.Constructor()).FirstLine(), attr, "the value saved in %q %s, so converting it fails", attr.Path(), describeDifference(d, "the schema")).
			Relate(v.Constructor().FirstLine(), "the value is made here").Relate(w.Site.FirstLine(), "it is saved here").Relate(attr.Key, "the attribute")
		f.Attribute = strings.Join(slices.Insert(d.Path, 0, attr.Path()), ".")
		if v.Constructor().Contains(d.Site) {
			f.Offer(fixes.RetypeNull(v, v.SchemaType()))
		}
	}
}

func reportMemberMismatch(p *Pass, m flow.TypeMismatch) {
	attr := m.Attribute
	var problem string
	switch {
	case m.Have.Undetermined():
		problem = fmt.Sprintf("%s has no field for %q, which the object type of %q has", m.Struct, m.Member, attr.Path())
	case m.Want == nil:
		problem = fmt.Sprintf("%s has a field for %q, which the object type of %q lacks", m.Struct, m.Member, attr.Path())
	default:
		problem = describeMisfit(m, fmt.Sprintf("%q in the object type of %q", m.Member, attr.Path()))
	}
	site, verdict := p.Flow.Costliest(attr.Parent, attr, m.Sites...)
	f := p.ReportIf(verdict, nameSpan(attr), attr, "%s, so converting it fails", problem).Relate(site.FirstLine(), "it is converted here")
	f.Attribute += "." + m.Member
	if field := m.GoType.Field; field != nil {
		f.Relate(field.Span.FirstLine(), "the field")
	}
}
