package rules

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// recastSet turns a set into a list or a map, in the schema and in the models. The change is abandoned for a set
// with a default, a custom type, or validators or modifiers of the provider's own, which only fit a set.
//
// It also returns how many places in the type's code were written for the set, and need their author's attention.
func recastSet(p *Pass, set *schemaindex.Attribute, to schemaindex.TypeKind) (c *edit.Change, uses int) {
	t := p.Type
	c = unlessShared(p, set, editOwnLiteral(set))
	for _, prior := range t.PriorSchemas {
		if prior != nil && mountedTwice(prior, set) {
			c.Refuse(sharedPrior)
		}
	}
	if !set.HasDefault.IsFalse() || set.Type == nil || set.Type.Custom != nil || set.Block && to == schemaindex.Map {
		return c.Abandon(), 0
	}
	file, suffix := set.Literal.File, "Attribute"
	if set.Block {
		suffix = "Block"
	}
	c.ReplaceHead(set.Literal, c.Framework(file, "resource/schema", string(to)+strings.TrimPrefix(set.Class, "Set")+suffix))
	for _, list := range []struct {
		field, pkg string
		calls      schemaindex.Calls
	}{{"PlanModifiers", "resource/schema/planmodifier", set.Modifiers}, {"Validators", "schema/validator", set.Validators}} {
		value := set.Field(list.field).Value
		if !value.IsValid() {
			continue
		}
		if !set.Literal.Contains(value) || !edit.IsLiteral(value) {
			return c.Abandon(), 0
		}
		c.ReplaceHead(value, "[]"+c.Framework(file, list.pkg, string(to)))
		for _, call := range list.calls.List {
			recastCall(c, set, call, to)
		}
	}
	uses = countRefs(t, set, schemaindex.MapKey)
	if recastFields(p, c, set, to) {
		uses += countRefs(t, set, schemaindex.FieldUse)
	}
	for _, use := range t.Paths {
		if i := slices.IndexFunc(use.Steps, func(s schemaindex.Step) bool { return s.Attribute == set }); i >= 0 && i+1 < len(use.Steps) || use.Target == set && use.Owner == nil {
			uses++
		}
	}
	return c, uses
}

// recastCall takes a validator or modifier from the framework's package for another kind of collection.
func recastCall(c *edit.Change, set *schemaindex.Attribute, call *schemaindex.Call, to schemaindex.TypeKind) {
	prefix, role, forSets := strings.Cut(call.Package, "/set")
	switch {
	case call.Effect&schemaindex.UnknownIfChanged != 0 || isPlanCheck(call):
		return
	case !call.IsFramework() || !forSets || !set.Literal.Contains(call.Span) || call.Is("RequiresReplaceIf"):
		c.Abandon()
		return
	}
	c.ReplaceHead(call.Span, c.Import(call.Span.File, prefix+"/"+strings.ToLower(string(to))+role)+"."+call.Name)
	if call.Is("Any", "All", "AnyWithAllWarnings") {
		for _, arg := range call.Args {
			if arg.Call == nil {
				c.Abandon()
				return
			}
			recastCall(c, set, arg.Call, to)
		}
	}
}

// recastFields changes the type of each model field that holds the set, and reports whether any needed it.
func recastFields(p *Pass, c *edit.Change, set *schemaindex.Attribute, to schemaindex.TypeKind) (changed bool) {
	for _, field := range modelFieldsOf(p.Type, set) {
		slice, isSlice := edit.NodeAt(field.TypeSpan).(*ast.ArrayType)
		switch file := field.TypeSpan.File; {
		case isSlice && to == schemaindex.List:
			continue
		case isSlice:
			c.Replace(field.TypeSpan, "map[string]"+file.Span(slice.Elt).Text())
		default:
			c.Replace(field.TypeSpan, c.Framework(file, "types", string(to)))
		}
		changed = true
	}
	if changed {
		claimFields(p, c, set)
	}
	return changed
}

// claimFields refuses a change unless it is free to alter every model field that holds an attribute.
func claimFields(p *Pass, c *edit.Change, attr *schemaindex.Attribute) {
	for _, b := range p.Type.Bindings {
		if field := b.Model.Field(attr.Name); b.Object == attr.Parent && field != nil {
			c.Include(editModel(p, b, field.Span))
		}
	}
}

// modelFieldsOf returns the fields that hold an attribute.
func modelFieldsOf(t *schemaindex.Type, attr *schemaindex.Attribute) (fields []*schemaindex.ModelField) {
	for _, b := range t.Bindings {
		if field := b.Model.Field(attr.Name); b.Object == attr.Parent && field != nil {
			fields = append(fields, field)
		}
	}
	return fields
}

func countRefs(t *schemaindex.Type, attr *schemaindex.Attribute, kinds ...schemaindex.RefKind) (n int) {
	for _, ref := range t.Refs {
		if ref.Attribute == attr && slices.Contains(kinds, ref.Kind) {
			n++
		}
	}
	return n
}
