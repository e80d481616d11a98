package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/agext/levenshtein"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var _ = register(Rule{
	Name:     "model-mismatch",
	Severity: hints.Error,
	Doc: Doc{
		Summary: "The tfsdk tags of a model and the attributes of its schema differ.",
		Error:   "Value Conversion Error",
		Why: `The framework converts between a struct and an object only if their names match one to one. Unexported fields and those tagged
´tfsdk:"-"´ are skipped, and a struct embedded by value lends its fields. One embedded by pointer does so only for writing, and
only if it is not nil. A model is matched with the schemas that it is converted to or from, whatever its name, so one that serves a resource and a data source is checked against both.`,
		Bad:  fmt.Sprintf(modelExample, "types.Int64 ´tfsdk:\"disksize\"´"),
		Good: fmt.Sprintf(modelExample, "types.Int64 ´tfsdk:\"disk_size\"´"),
		Fix: `Respells the tag, adds the field, or removes all that are surplus, unless code fills the model by position.
Where schemas share the model, those that lack the
attribute get it too: a data source or an ephemeral resource as Computed, and a ´PriorSchema´ as Optional. A resource gets none.
An option stays Optional in a schema that takes all the other options too, and has none of the arguments as a result.`,
	},
	Check: func(p *Pass) {
		for _, b := range p.Type.Bindings {
			checkModel(p, b)
		}
		for _, m := range p.Flow.Methods() {
			for _, e := range m.NilEmbeds() {
				reportNilEmbed(p, e)
			}
		}
	},
})

const modelExample = `
"disk_size": schema.Int64Attribute{Required: true},

type thingModel struct {
	DiskSize %s
}

func (r *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}`

func checkModel(p *Pass, b *schemaindex.Binding) {
	model, name := b.Model, cmp.Or(b.Model.Name, "the model")
	missing := slices.DeleteFunc(b.Missing(), func(attr *schemaindex.Attribute) bool { return !schemaindex.ValidName(attr.Name) })
	conversion := sync.OnceValues(func() (workspace.Span, flow.Verdict) { return p.Flow.Costliest(b.Object, nil, b.Sites...) })
	report := func(span workspace.Span, attribute, format string, args ...any) *hints.Finding {
		site, verdict := conversion()
		verdict = verdict.AssumingIf(recursive(p.Type, b), flow.PathIsReal)
		f := p.ReportIf(verdict, span, nil, format+", so converting it fails", args...).Relate(site.FirstLine(), "it is converted here")
		f.Attribute = strings.Trim(b.Object.Path()+"."+attribute, ".")
		return f
	}
	if isAnotherModel(b) {
		site, _ := conversion()
		f := report(site.FirstLine(), "", "%s has no tag in common with %s", name, describeObject(p, b.Object)).
			Relate(model.Decl, "the model").Relate(nameSpan(b.Object), "its attributes are here")
		for _, field := range model.Fields {
			f.Aliases = append(f.Aliases, field.TagSpan.Or(field.NameSpan))
		}
		for _, attr := range missing {
			f.Aliases = append(f.Aliases, nameSpan(attr))
		}
		return
	}
	if b.Read {
		for _, pointer := range model.Pointers {
			report(pointer.Span, "", "%s embeds %s by pointer, which the framework cannot read into", name, pointer.Name)
		}
	}
	var surplus []*schemaindex.ModelField // whole by the time that a fix is built
	for _, field := range model.Fields {
		span := field.TagSpan.Or(field.NameSpan)
		switch twin := slices.IndexFunc(missing, func(attr *schemaindex.Attribute) bool { return resembles(field, attr) }); {
		case field.Embedded:
			report(field.Span, "", "%s has a tfsdk tag on the embedded %s", name, field.Name)
		case field.Tag != "" && model.Field(field.Tag) != field:
			report(span, field.Tag, "two fields of %s have the tag %q", name, field.Tag).Relate(model.Field(field.Tag).TagSpan, "the other one")
		case b.Object.Child(field.Tag) != nil:
		case twin >= 0:
			attr := missing[twin]
			missing = slices.Delete(missing, twin, twin+1)
			report(span, attr.Name, "%s.%s has %s, but the attribute is %q", name, field.Name, describeTag(field), attr.Path()).
				Relate(attr.Key, "the attribute").Offer(p.Fixes.Retag(b, field, attr.Name))
		case field.Tag == "":
			report(span, "", "%s.%s has no tfsdk tag", name, field.Name).Offer(p.Fixes.Retag(b, field, "-"))
		case !b.Object.Open:
			surplus = append(surplus, field)
			remove := func(r *hints.Remedies) { p.Fixes.RemoveField(b, field, surplus)(r) }
			report(span, field.Tag, "%s.%s has the tag %q, but %s has no such attribute", name, field.Name, field.Tag, describeObject(p, b.Object)).
				Relate(nameSpan(b.Object), "its attributes are here").Offer(remove).OfferWide(fixes.AddSharedAttribute(p.Type, b, field))
		}
	}
	for _, attr := range missing {
		if i := slices.IndexFunc(model.Unexported, func(f *schemaindex.ModelField) bool { return f.Tag == attr.Name }); i >= 0 {
			field := model.Unexported[i]
			report(field.NameSpan, attr.Name, "%s.%s is not exported, which hides it from the framework and leaves %q without a field", name, field.Name, attr.Path()).
				Relate(attr.Key, "the attribute").Aliases = []workspace.Span{nameSpan(attr)}
			continue
		}
		f := report(nameSpan(attr), attr.Name, "%s has no field for %q", name, attr.Path()).Relate(model.Decl, "the model")
		f.Cause = model.Decl
		f.Offer(p.Fixes.AddField(b, attr)).OfferWide(fixes.AddSharedField(p.Type, b, attr))
	}
}

// isAnotherModel reports whether a struct of several fields was written for something else altogether.
func isAnotherModel(b *schemaindex.Binding) bool {
	belongs := func(field *schemaindex.ModelField) bool {
		return field.Tag == "" || slices.ContainsFunc(b.Object.Children, func(attr *schemaindex.Attribute) bool { return field.Tag == attr.Name || resembles(field, attr) })
	}
	return len(b.Model.Fields) > 1 && !b.Model.Open && !b.Object.Open && !slices.ContainsFunc(b.Model.Fields, belongs)
}

func reportNilEmbed(p *Pass, e flow.NilEmbed) {
	if slices.ContainsFunc(p.Findings, func(f *hints.Finding) bool { return f.Span == e.Field.Span }) {
		return
	}
	wheneverConverted := e.Method.Given(e.IsConverted, flow.Succeeds).Shows(e).IsProven()
	verdict := p.Flow.Failing(e.Method.Reaches(e, flow.Succeeds), e.Site).AssumingIf(!wheneverConverted, flow.NoCaseAssignsIt)
	p.ReportIf(verdict, e.Field.Span, nil, "%s embeds %s by pointer and %s leaves it nil, so converting it fails", e.Model, e.Field.Name, e.Method.Name).
		Relate(e.Site.FirstLine(), "it is converted here")
}

// recursive reports whether a model holds itself, so that its schema has to stop at some depth.
func recursive(t *schemaindex.Type, b *schemaindex.Binding) bool {
	return slices.ContainsFunc(t.Bindings, func(outer *schemaindex.Binding) bool {
		return outer.Model == b.Model && outer.Object != b.Object && b.Object.Within(outer.Object)
	})
}

// resembles reports whether a field whose tag matches nothing was probably meant for an attribute.
func resembles(field *schemaindex.ModelField, attr *schemaindex.Attribute) bool {
	tag, _, _ := strings.Cut(field.Tag, ",")
	return strings.EqualFold(field.Name, strings.ReplaceAll(attr.Name, "_", "")) || tag != "" && levenshtein.Distance(tag, attr.Name, nil) <= min(2, len(attr.Name)/4)
}

func describeTag(field *schemaindex.ModelField) string {
	if field.Tag == "" {
		return "no tfsdk tag"
	}
	return fmt.Sprintf("the tag %q", field.Tag)
}

// describeSchema names the schema that has an attribute.
func describeSchema(t *schemaindex.Type, attr *schemaindex.Attribute) string {
	adopter := t.AdopterOf(attr)
	switch {
	case adopter == nil && t.Identity != nil && attr.Within(t.Identity.Root):
		return "the identity of " + t.Address()
	case adopter == nil:
		return t.Address()
	case adopter.Kind == schemaindex.StateMover:
		return "the SourceSchema of " + t.Address()
	case adopter.Kind == schemaindex.IdentityUpgrader:
		return fmt.Sprintf("version %d of the identity of %s", adopter.Version, t.Address())
	}
	return fmt.Sprintf("version %d of %s", adopter.Version, t.Address())
}

func describeObject(p *Pass, object *schemaindex.Attribute) string {
	owner := describeSchema(p.Type, object)
	if object.IsRoot() {
		return owner
	}
	return fmt.Sprintf("%q of %s", object.Path(), owner)
}
