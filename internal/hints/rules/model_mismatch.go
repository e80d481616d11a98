package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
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
´tfsdk:"-"´ are skipped, and a struct embedded by value lends its fields. A model is matched with the schemas that it is converted to or
from, whatever its name, so one that serves a resource and a data source is checked against both.`,
		Bad:  fmt.Sprintf(modelExample, "types.Int64 ´tfsdk:\"disksize\"´"),
		Good: fmt.Sprintf(modelExample, "types.Int64 ´tfsdk:\"disk_size\"´"),
		Fix:  "Respells the tag, or adds or removes the field. It does not add or remove one in a model that other code shares, or fills by position.",
	},
	Check: func(p *Pass) {
		for _, b := range p.Type.Bindings {
			if !b.Unreachable && !retried(b.Site) {
				checkModel(p, b)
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
	var missing []*schemaindex.Attribute
	for _, attr := range b.Object.Children {
		if model.Field(attr.Name) == nil && !model.Open && attr.Gap == nil && schemaindex.ValidName(attr.Name) {
			missing = append(missing, attr)
		}
	}
	report := func(span workspace.Span, attribute, format string, args ...any) *hints.Finding {
		f := p.Report(span, nil, format+", so converting it fails", args...).Relate(b.Site.FirstLine(), "it is converted here")
		if recursive(p.Type, b) {
			f.AtMost(hints.Hint)
		} else if p.Flow.Ignores(b.Site) {
			f.AtMost(hints.Warning)
		}
		f.Attribute = strings.TrimPrefix(b.Object.Path()+"."+attribute, ".")
		return f
	}
	for _, field := range model.Fields {
		span := field.TagSpan.Or(field.NameSpan)
		switch twin := slices.IndexFunc(missing, func(attr *schemaindex.Attribute) bool { return resembles(field, attr) }); {
		case field.Embedded:
			report(field.Span, "", "%s embeds %s by pointer or with a tag", name, field.Name)
		case field.Tag != "" && model.Field(field.Tag) != field:
			report(span, field.Tag, "two fields of %s have the tag %q", name, field.Tag).Relate(model.Field(field.Tag).TagSpan, "the other one")
		case b.Object.Child(field.Tag) != nil:
		case twin >= 0:
			attr := missing[twin]
			missing = slices.Delete(missing, twin, twin+1)
			report(span, attr.Name, "%s.%s has %s, but the attribute is %q", name, field.Name, describeTag(field), attr.Path()).
				Relate(attr.Key, "the attribute").Fix(fmt.Sprintf("Tag it %q", attr.Name), hints.Unsafe, func() *edit.Change { return retag(p, b, field, attr.Name) })
		case field.Tag == "":
			report(span, "", "%s.%s has no tfsdk tag", name, field.Name).Fix(`Tag it "-"`, hints.Unsafe, func() *edit.Change { return retag(p, b, field, "-") })
		case !b.Object.Open:
			report(span, field.Tag, "%s.%s has the tag %q, but %s has no such attribute", name, field.Name, field.Tag, describeObject(p, b.Object)).
				Relate(nameSpan(b.Object), "its attributes are here").Fix("Remove the field", hints.Unsafe, func() *edit.Change { return removeModelField(p, b, field) })
		}
	}
	for _, attr := range missing {
		report(nameSpan(attr), attr.Name, "%s has no field for %q", name, attr.Path()).
			Relate(model.Decl, "the model").Fix("Add the field to "+name, hints.Unsafe, func() *edit.Change { return addModelField(p, b, attr) })
	}
}

// retried reports whether the code tries another struct when a conversion fails.
func retried(call workspace.Span) bool {
	value, statement := receiverOf(call).Text(), edit.StatementAt(call)
	if value == "" || !statement.IsValid() {
		return false
	}
	start := len(call.File.Text) - len(strings.TrimLeft(call.File.Text[statement.End:], " \t\r\n"))
	next := edit.StatementAt(call.File.Range(start, start+1)).Text()
	return strings.HasPrefix(next, "if ") && strings.Contains(next, value+".") && strings.Contains(next, "As(")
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

func describeObject(p *Pass, object *schemaindex.Attribute) string {
	owner := p.Type.Address()
	for version, prior := range p.Type.PriorSchemas {
		if object.Within(prior.Root) {
			owner = fmt.Sprintf("version %d of %s", version, owner)
		}
	}
	if object.IsRoot() {
		return owner
	}
	return fmt.Sprintf("%q of %s", object.Path(), owner)
}

func retag(p *Pass, b *schemaindex.Binding, field *schemaindex.ModelField, tag string) *edit.Change {
	c := new(edit.Change)
	switch {
	case field.TagSpan.IsValid() && (field.Tag == "" || ownsModel(p, b, field.Span)):
		return c.Replace(field.TagSpan, tag)
	case field.TagSpan.IsValid():
		return c.Refuse(sharedModel)
	case field.Span.End == field.TypeSpan.End && field.Span.Start == field.NameSpan.Start && !strings.Contains(field.Span.Text(), ","):
		return c.Insert(field.Span.File, int(field.Span.End), fmt.Sprintf(" `tfsdk:%q`", tag))
	}
	return c.Abandon()
}

func removeModelField(p *Pass, b *schemaindex.Binding, field *schemaindex.ModelField) *edit.Change {
	return editUnusedField(p, b, field.Span, field.NameSpan).RemoveStructField(field.Span)
}

// addModelField is withheld where the new field would go wrong by being left alone.
func addModelField(p *Pass, b *schemaindex.Binding, attr *schemaindex.Attribute) *edit.Change {
	name := edit.FieldName(attr.Name)
	taken := slices.ContainsFunc(b.Model.Fields, func(f *schemaindex.ModelField) bool { return f.Name == name })
	staysUnknown := p.Type.Kind == schemaindex.Resource && !attr.Computed.IsFalse() && !attr.HasDefault.IsTrue()
	if taken || staysUnknown || attr.Type == nil || needsType(attr.Type.Kind) && !b.Read {
		return nil
	}
	c := editModel(p, b, b.Model.Body)
	return c.AddStructField(b.Model.Body, fmt.Sprintf("%s %s `tfsdk:%q`", name, c.ValueType(b.Model.Body.File, attr.Type), attr.Name))
}

func needsType(kind schemaindex.TypeKind) bool {
	return kind.IsCollection() || kind == schemaindex.Object
}
