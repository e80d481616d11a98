package fixes

import (
	"cmp"
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file brings the schemas that share a model into line with one another.

// A modelUser is an object of some type that is converted to or from a model.
type modelUser struct {
	*schemaindex.Binding
	typ *schemaindex.Type
}

// usersOf returns the objects whose models have a part of one, alone or embedded.
func usersOf(part workspace.Span, types []*schemaindex.Type) (users []modelUser) {
	for _, t := range types {
		for _, b := range t.Bindings {
			if b.Model.Body == part || slices.ContainsFunc(b.Model.Fields, func(f *schemaindex.ModelField) bool { return part.Contains(f.Span) }) {
				users = append(users, modelUser{b, t})
			}
		}
	}
	return users
}

// AddSharedField gives a model a field for an attribute, and that attribute to the other objects that use the model.
func AddSharedField(t *schemaindex.Type, b *schemaindex.Binding, attr *schemaindex.Attribute) hints.WideOffer {
	return func(r *hints.Remedies, view *workspace.View, types []*schemaindex.Type) {
		users := usersOf(b.Model.Body, types)
		isWritten := func(user modelUser) bool { return !user.Read }
		if len(r.Fixes) > 0 || len(users) < 2 || !canBeLeftAlone(t, b, attr) || attr.Type.Kind.HasParts() && slices.ContainsFunc(users, isWritten) {
			return
		}
		c, title := new(edit.Change), "Add the field to "+cmp.Or(b.Model.Name, "the model")
		RefuseIfPositional(c, view, b.Model)
		lacking := 0
		for _, user := range users {
			switch own := user.Object.Child(attr.Name); {
			case user.Model.Field(attr.Name) != nil:
				c.Refuse("%s has a field of its own for it", user.Model.Name)
			case own == nil:
				lacking++
				user.addAttribute(c, attr)
			case own.Type == nil || own.Type.ValueTypeName() != attr.Type.ValueTypeName():
				c.Refuse("%s has it with another type", user.typ.Address())
			}
		}
		if lacking > 0 {
			title += ", and the attribute to the other schemas that use it"
		}
		r.Refusals = slices.DeleteFunc(slices.Clone(r.Refusals), func(refusal hints.Refusal) bool { return refusal.Reason == sharedModel })
		r.Add(title, hints.Unsafe, declareField(c, b.Model, attr))
	}
}

// AddSharedAttribute gives an object the attribute that another user of its model has for a field.
func AddSharedAttribute(t *schemaindex.Type, b *schemaindex.Binding, field *schemaindex.ModelField) hints.WideOffer {
	return func(r *hints.Remedies, _ *workspace.View, types []*schemaindex.Type) {
		if len(b.Missing()) > 0 {
			return // the field may stand for one of those, under another name
		}
		for _, user := range usersOf(field.Span, types) {
			if attr := user.Object.Child(field.Tag); attr != nil && !attr.Within(b.Object) {
				c := new(edit.Change)
				modelUser{b, t}.addAttribute(c, attr)
				r.Add(fmt.Sprintf("Add %q to the schema, as %s has it", field.Tag, user.typ.Address()), hints.Unsafe, c)
				return
			}
		}
	}
}

func (user modelUser) addAttribute(c *edit.Change, like *schemaindex.Attribute) {
	AddTwin(c, user.typ, user.Object, attributesLiteral(user.Object), like)
}

// TwinFlag returns the flag of an attribute that an object gets only because it shares a model, or "" if it may get none.
// That is harmless only where nobody configures or plans it: as a result of a data source or an ephemeral resource, or as
// a null in an older state.
func TwinFlag(t *schemaindex.Type, object *schemaindex.Attribute) string {
	switch adopter := t.AdopterOf(object); {
	case adopter != nil && adopter.Kind != schemaindex.IdentityUpgrader:
		return "Optional"
	case t.Kind == schemaindex.DataSource, t.Kind == schemaindex.Ephemeral:
		return "Computed"
	}
	return ""
}

// AddTwin gives an object an attribute like another, at the end of the map literal entries.
func AddTwin(c *edit.Change, t *schemaindex.Type, object *schemaindex.Attribute, entries workspace.Span, like *schemaindex.Attribute) {
	w := attributeWriter{c: c, file: entries.File, pkg: "datasource/schema", flag: TwinFlag(t, object), describes: true}
	switch {
	case w.flag == "":
		c.Refuse("%s uses the model too, and only its author can say how it treats %q", t.Address(), like.Name)
		return
	case w.flag == "Optional":
		w.pkg, w.describes = "resource/schema", false
	case t.Kind == schemaindex.Ephemeral:
		w.pkg = "ephemeral/schema"
	}
	if takesSameOptions(object, like) {
		w.flag = "Optional"
	}
	if like.HoldsWriteOnly() {
		c.Refuse("%q is write-only", like.Name)
	}
	if !entries.IsValid() {
		c.Refuse("the attributes of %s are not listed where its schema is", t.Address())
	}
	c.AppendElement(entries, w.entry(like))
}

// takesSameOptions reports whether an attribute is an option without children, and an object has all its sibling options,
// of which there are several, as options too, and none of the arguments as a result. Such an object does the same work
// as the resource, and does not look it up.
func takesSameOptions(object, like *schemaindex.Attribute) bool {
	isOption := func(a *schemaindex.Attribute) bool { return a != nil && a.Optional.IsTrue() && a.Computed.IsFalse() }
	options := slices.DeleteFunc(slices.Clone(like.Parent.Children), func(a *schemaindex.Attribute) bool { return a == like || !isOption(a) })
	differs := func(a *schemaindex.Attribute) bool { return !isOption(object.Child(a.Name)) }
	looksUp := slices.ContainsFunc(like.Parent.Children, func(a *schemaindex.Attribute) bool {
		twin := object.Child(a.Name)
		return a.Configurable().IsTrue() && twin != nil && twin.Configurable().IsFalse()
	})
	return isOption(like) && len(like.Children) == 0 && len(options) > 1 && !slices.ContainsFunc(options, differs) && !looksUp
}

// attributesLiteral returns the map of attributes that is written within an object's own literal, or the zero Span.
func attributesLiteral(object *schemaindex.Attribute) workspace.Span {
	for _, child := range object.Children {
		if child.Block || !object.Literal.Contains(child.Key) {
			continue
		}
		for _, n := range syntax.Around(child.Key) {
			if pair, ok := n.(*ast.KeyValueExpr); ok && child.Key.File.Span(pair.Key) == child.Key {
				return edit.ListOf(child.Key.File.Span(pair))
			}
		}
	}
	return workspace.Span{}
}

// An attributeWriter spells attributes that have only a type, a description and one flag.
type attributeWriter struct {
	c         *edit.Change
	file      *workspace.File
	pkg, flag string
	describes bool
}

func (w attributeWriter) entry(attr *schemaindex.Attribute) string {
	if !attr.Type.Complete() || attr.Gap != nil || attr.Open {
		w.c.Abandon()
		return ""
	}
	fields := []string{w.flag + ": true"}
	if attr.Sensitive.IsTrue() {
		fields = append(fields, "Sensitive: true")
	}
	if text := attr.Description.Value; text != "" && w.describes {
		fields = append(fields, fmt.Sprintf("Description: %q", text))
	}
	if text := attr.MarkdownDescription.Value; text != "" && w.describes {
		fields = append(fields, fmt.Sprintf("MarkdownDescription: %q", text))
	}
	if contents := w.contents(attr); contents != "" {
		fields = append(fields, contents)
	}
	return fmt.Sprintf("%q: %s{\n%s,\n}", attr.Name, w.c.Framework(w.file, w.pkg, attr.Class+"Attribute"), strings.Join(fields, ",\n"))
}

// contents spells the field that says what an attribute holds, if it needs one.
func (w attributeWriter) contents(attr *schemaindex.Attribute) string {
	switch t := attr.Type; {
	case t.Custom != nil:
		return "CustomType: " + w.c.AttrType(w.file, t)
	case attr.IsCollection() && t.Elem.Custom != nil:
		w.c.Abandon()
	case attr.IsCollection():
		return fmt.Sprintf("NestedObject: %s{\n%s,\n}", w.c.Framework(w.file, w.pkg, "NestedAttributeObject"), w.children(attr))
	case attr.Nesting == schemaindex.SingleNested:
		return w.children(attr)
	case t.Kind.IsCollection():
		return "ElementType: " + w.c.AttrType(w.file, t.Elem)
	case t.Kind == schemaindex.Object:
		return "AttributeTypes: " + w.c.AttrTypes(w.file, t)
	}
	return ""
}

func (w attributeWriter) children(object *schemaindex.Attribute) string {
	var entries strings.Builder
	for _, child := range object.Children {
		entries.WriteString(w.entry(child) + ",\n")
	}
	return fmt.Sprintf("Attributes: map[string]%s{\n%s}", w.c.Framework(w.file, w.pkg, "Attribute"), &entries)
}
