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
)

// SetToList turns a set into a list, unless code was written for the set.
func (k Kit) SetToList(set *schemaindex.Attribute) hints.Offer {
	return unsafe("Make "+set.Name+" a list", func() *edit.Change {
		change, uses := recastSet(k, set, schemaindex.List)
		if uses > 0 {
			change.Refuse("code was written for the set")
		}
		return change
	})
}

// MaxChoices is how many variants of one refactoring are offered.
const MaxChoices = 3

// SetToMap offers to turn a set into a map, once for each of the attributes likeliest to identify an element.
func (k Kit) SetToMap(set *schemaindex.Attribute) hints.Offer {
	return func(r *hints.Remedies) { offerMaps(r, k, set) }
}

func offerMaps(r *hints.Remedies, k Kit, set *schemaindex.Attribute) {
	t := k.Type
	for _, key := range likelyKeys(set) {
		change, uses := recastSet(k, set, schemaindex.Map)
		if !set.Literal.Contains(key.Key) {
			continue // the element's attributes may serve other schemas too
		}
		removeEntry(change, key.Key)
		claimFields(k, change, key)
		for _, field := range t.ModelFields(key) {
			change.RemoveStructField(field.Span)
		}
		note := "breaks configurations and needs a state upgrader if released"
		uses += countRefs(t, key, schemaindex.FieldUse, schemaindex.MapKey, schemaindex.PathName)
		if uses > 0 {
			note += fmt.Sprintf("; uses in Go to update by hand: %d", uses)
		}
		r.Add(fmt.Sprintf("Convert %s to a map keyed by %s (%s)", set.Name, key.Name, note), hints.EditorOnly, change)
	}
}

// likelyKeys returns the Required strings and numbers of a set's elements: first those named like a key, then as written.
func likelyKeys(set *schemaindex.Attribute) []*schemaindex.Attribute {
	keys := slices.DeleteFunc(slices.Clone(set.Children), func(a *schemaindex.Attribute) bool {
		return !a.Required.IsTrue() || a.Sensitive.IsTrue() || a.Type == nil || a.Type.Kind != schemaindex.String && !a.Type.Kind.IsNumber()
	})
	rank := func(a *schemaindex.Attribute) int { return slices.Index([]string{"id", "key", "name"}, a.Name) }
	slices.SortFunc(keys, func(a, b *schemaindex.Attribute) int { return cmp.Or(rank(b)-rank(a), a.Key.Compare(b.Key)) })
	return keys[:min(len(keys), MaxChoices)]
}

// recastSet turns a set into a list or a map, in the schema and in the models. The change is abandoned for a set
// with a default, a custom type, or validators or modifiers of the provider's own, which only fit a set.
//
// It also returns how many places in the type's code were written for the set, and need their author's attention.
func recastSet(k Kit, set *schemaindex.Attribute, to schemaindex.TypeKind) (c *edit.Change, uses int) {
	t := k.Type
	c = unlessShared(k, set, editOwnLiteral(set))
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
	if recastFields(k, c, set, to) {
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
	case call.Effect&schemaindex.UnknownIfChanged != 0 || IsPlanCheck(call):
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
func recastFields(k Kit, c *edit.Change, set *schemaindex.Attribute, to schemaindex.TypeKind) (changed bool) {
	for _, field := range k.Type.ModelFields(set) {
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
		claimFields(k, c, set)
	}
	return changed
}

// claimFields refuses a change unless it is free to alter every model field that holds an attribute.
func claimFields(k Kit, c *edit.Change, attr *schemaindex.Attribute) {
	for _, b := range k.Type.Bindings {
		if field := b.Model.Field(attr.Name); b.Object == attr.Parent && field != nil {
			c.Include(editModel(k, b, field.Span))
		}
	}
}

func countRefs(t *schemaindex.Type, attr *schemaindex.Attribute, kinds ...schemaindex.RefKind) (n int) {
	for _, ref := range t.Refs {
		if ref.Attribute == attr && slices.Contains(kinds, ref.Kind) {
			n++
		}
	}
	return n
}
