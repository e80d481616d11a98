package fixes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// Retag gives a model's field another tfsdk tag.
func (k Kit) Retag(b *schemaindex.Binding, field *schemaindex.ModelField, tag string) hints.Offer {
	return unsafe(fmt.Sprintf("Tag it %q", tag), func() *edit.Change { return retag(k, b, field, tag) })
}

// RemoveField takes a field that no code uses out of its model. The conversion fails while any of the surplus is
// left, so those go too if they can.
func (k Kit) RemoveField(b *schemaindex.Binding, field *schemaindex.ModelField, surplus []*schemaindex.ModelField) hints.Offer {
	remove := func(field *schemaindex.ModelField) *edit.Change {
		return unlessUsed(k, field.NameSpan, editModel(k, b, field.Span).RemoveStructField(field.Span))
	}
	return func(r *hints.Remedies) {
		title, c := "Remove the field", remove(field)
		for _, other := range surplus {
			if other == field || !c.Applicable() {
				continue
			}
			if more := remove(other); more.Applicable() {
				title = "Remove the fields that have no attribute"
				c.Include(more)
			}
		}
		r.Add(title, hints.Unsafe, c)
	}
}

// AddField gives a model a field for an attribute.
func (k Kit) AddField(b *schemaindex.Binding, attr *schemaindex.Attribute) hints.Offer {
	return unsafe("Add the field to "+cmp.Or(b.Model.Name, "the model"), func() *edit.Change { return addModelField(k, b, attr) })
}

func retag(k Kit, b *schemaindex.Binding, field *schemaindex.ModelField, tag string) *edit.Change {
	c := new(edit.Change)
	switch {
	case field.TagSpan.IsValid() && (field.Tag == "" || ownsModel(k, b, field.Span)):
		return c.Replace(field.TagSpan, tag)
	case field.TagSpan.IsValid():
		return c.Refuse(sharedModel)
	case field.Span.End == field.TypeSpan.End && field.Span.Start == field.NameSpan.Start && !strings.Contains(field.Span.Text(), ","):
		return c.Insert(field.Span.File, int(field.Span.End), fmt.Sprintf(" `tfsdk:%q`", tag))
	}
	return c.Abandon()
}

func addModelField(k Kit, b *schemaindex.Binding, attr *schemaindex.Attribute) *edit.Change {
	if !canBeLeftAlone(k.Type, b, attr) {
		return nil
	}
	return declareField(editModel(k, b, b.Model.Body), b.Model, attr)
}

// canBeLeftAlone reports whether a new field for an attribute would work although no code assigns it.
func canBeLeftAlone(t *schemaindex.Type, b *schemaindex.Binding, attr *schemaindex.Attribute) bool {
	taken := slices.ContainsFunc(b.Model.Fields, func(f *schemaindex.ModelField) bool { return f.Name == edit.FieldName(attr.Name) })
	staysUnknown := t.Kind == schemaindex.Resource && !attr.Computed.IsFalse() && !attr.HasDefault.IsTrue()
	return !taken && !staysUnknown && attr.Type != nil && (b.Read || !attr.Type.Kind.HasParts())
}

func declareField(c *edit.Change, model *schemaindex.Model, attr *schemaindex.Attribute) *edit.Change {
	return c.AddStructField(model.Body, fmt.Sprintf("%s %s %s", edit.FieldName(attr.Name), c.ValueType(model.Body.File, attr.Type), TagsFor(model, attr)))
}

// TagsFor spells the tags of a new field. Where a like attribute's field repeats its name for an encoder, the new one
// does so too, or no reply would fill it.
func TagsFor(model *schemaindex.Model, attr *schemaindex.Attribute) string {
	for _, sibling := range attr.Parent.Children {
		field := model.Field(sibling.Name)
		if field == nil || sibling.Type == nil || sibling.Type.ValueTypeName() != attr.Type.ValueTypeName() ||
			sibling.Computed.IsTrue() != attr.Computed.IsTrue() || sibling.Configurable() != attr.Configurable() || sibling.Required.IsTrue() != attr.Required.IsTrue() {
			continue
		}
		tags := tagsOf(field)
		named := strings.Count(tags, `:"`+sibling.Name+`"`) + strings.Count(tags, `:"`+sibling.Name+`,`)
		if named > 1 && named == strings.Count(tags, `:"`) {
			return strings.ReplaceAll(tags, `:"`+sibling.Name, `:"`+attr.Name)
		}
	}
	return fmt.Sprintf("`tfsdk:%q`", attr.Name)
}
