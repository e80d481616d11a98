package fixes

import (
	"cmp"
	"fmt"
	"go/ast"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// SetToList turns a set into a list, unless code was written for the set.
func (k Kit) SetToList(set *schemaindex.Attribute) hints.Offer {
	return unsafe("Make "+set.Name+" a list", func() *edit.Change {
		change, uses := recastSet(k, set, schemaindex.List)
		unlessInPrior(k, set, change, nil)
		if len(uses) > 0 {
			change.Refuse("code was written for the set")
		}
		return change
	})
}

// MaxChoices is how many variants of one refactoring are offered.
const MaxChoices = 3

// unlessInPrior refuses a change to an attribute whose declaration a prior schema shares, but for those of some versions.
func unlessInPrior(k Kit, attr *schemaindex.Attribute, c *edit.Change, except []int64) {
	for version, prior := range k.Type.PriorSchemas {
		if prior != nil && !slices.Contains(except, version) && (mountedTwice(prior, attr) || listedTwice(prior, attr)) {
			c.Refuse(sharedPrior)
		}
	}
}

// listedTwice reports whether a schema has another attribute that comes from the same entry of a map.
func listedTwice(schema *schemaindex.Schema, attr *schemaindex.Attribute) bool {
	return slices.ContainsFunc(slices.Collect(schema.Root.Descendants()), func(other *schemaindex.Attribute) bool { return other != attr && other.Key == attr.Key })
}

// recastSet turns a set into a list or a map, in the schema and in the models.
//
// It also returns the places in the type's code that were written for the set, and need their author's attention.
func recastSet(k Kit, set *schemaindex.Attribute, to schemaindex.TypeKind) (c *edit.Change, uses []workspace.Span) {
	t := k.Type
	if reason := onlyFitsSet(set, to); reason != "" {
		return new(edit.Change).Refuse("%s", reason), nil
	}
	c = new(edit.Change)
	if mountedTwice(t.Schema, set) || !servesOnly(k, set.Literal) {
		c.Refuse("other attributes or types share its declaration at %s: give it a copy of its own first", placeOf(set.Literal))
	}
	if !hasOwnHelper(k, set) {
		c.Include(editOwnLiteral(set))
	}
	file, suffix := set.Literal.File, "Attribute"
	if set.Block {
		suffix = "Block"
	}
	recastHead(c, set, c.Framework(file, "resource/schema", string(to)+strings.TrimPrefix(set.Class, "Set")+suffix))
	for _, list := range []struct {
		field, pkg string
		calls      schemaindex.Calls
	}{{"PlanModifiers", "resource/schema/planmodifier", set.Modifiers}, {"Validators", "schema/validator", set.Validators}} {
		value := set.Field(list.field).Value
		if !value.IsValid() {
			continue
		}
		if !set.Literal.Contains(value) || !edit.IsLiteral(value) {
			return c.Refuse("its %s are listed elsewhere, and only fit a set", list.field), nil
		}
		c.ReplaceHead(value, "[]"+c.Framework(file, list.pkg, string(to)))
		for _, call := range list.calls.List {
			recastCall(c, set, call, to)
		}
	}
	uses = refsTo(t, set, schemaindex.MapKey)
	if recastFields(k, c, set, to) {
		uses = append(uses, refsTo(t, set, schemaindex.FieldUse)...)
	}
	for _, use := range t.Paths {
		if i := slices.IndexFunc(use.Steps, func(s schemaindex.Step) bool { return s.Attribute == set }); i >= 0 && i+1 < len(use.Steps) || use.Target == set && use.Owner == nil {
			uses = append(uses, use.Span)
		}
	}
	return c, uses
}

// onlyFitsSet says what about an attribute's declaration rules another kind of collection out, or returns "".
func onlyFitsSet(set *schemaindex.Attribute, to schemaindex.TypeKind) string {
	switch {
	case to == schemaindex.Map && set.AtMostOneElement():
		return "it has at most one element, so a single object fits it better than a map"
	case set.Block && to == schemaindex.Map:
		return "there are no map blocks: make it a MapNestedAttribute by hand, and then start a new schema version"
	case set.Nesting == schemaindex.NotNested && to == schemaindex.Map:
		return "its elements have an object type, and no attributes to tell which member is a key: make it a SetNestedAttribute first"
	case !set.Literal.IsValid():
		return "its declaration cannot be determined"
	case !set.Literal.File.Local:
		return "it is built by " + set.Literal.File.PkgPath + ", in another module"
	case !set.Literal.File.Editable():
		return "it is declared in generated code, at " + placeOf(set.Literal) + ": change what that is generated from"
	case set.Type == nil:
		return "its type cannot be determined"
	case set.Type.Custom != nil:
		return "it has a custom type, which only fits a set"
	case set.Type.Elem != nil && set.Type.Elem.Custom != nil && to == schemaindex.Map:
		return "its elements have a custom type, which needs the attribute that would be the key"
	case !set.HasDefault.IsFalse() && (to != schemaindex.Map || !hasStaticDefault(set)):
		return "it has a default, which only fits a set"
	}
	return ""
}

func hasStaticDefault(attr *schemaindex.Attribute) bool {
	d := attr.Default
	return d != nil && d.IsFramework() && d.Is("StaticValue") && attr.Literal.Contains(d.Span)
}

// recastHead changes the type of an attribute's literal, and the result of a helper that returns it as that type.
func recastHead(c *edit.Change, attr *schemaindex.Attribute, goType string) {
	c.ReplaceHead(attr.Literal, goType)
	literal, ok := edit.NodeAt(attr.Literal).(*ast.CompositeLit)
	results := functionAround(attr.Literal).Signature.Results
	if ok && !attr.Key.SameDecl(attr.Literal) && results != nil && syntax.Alike(results.List[0].Type, literal.Type) {
		c.Replace(attr.Literal.File.Span(results.List[0].Type), goType)
	}
}

// recastCall takes a validator or modifier from the framework's package for another kind of collection.
func recastCall(c *edit.Change, set *schemaindex.Attribute, call *schemaindex.Call, to schemaindex.TypeKind) {
	prefix, role, forSets := strings.Cut(call.Package, "/set")
	switch {
	case call.Effect&schemaindex.UnknownIfChanged != 0 || IsPlanCheck(call):
		return
	case !call.IsFramework() || !forSets || !set.Literal.Contains(call.Span) || call.Is("RequiresReplaceIf"):
		c.Refuse("its validator or plan modifier at %s was written for a set", placeOf(call.Entry))
		return
	}
	c.ReplaceHead(call.Span, c.Import(call.Span.File, prefix+"/"+strings.ToLower(string(to))+role)+"."+call.Name)
	if call.Is("Any", "All", "AnyWithAllWarnings") {
		for _, arg := range call.Args {
			recastCall(c, set, cmp.Or(arg.Call, &schemaindex.Call{Entry: arg.Span}), to)
		}
	}
}

// placeOf spells a place for a reason, as in "team.go:12".
func placeOf(span workspace.Span) string {
	if !span.IsValid() {
		return "an undetermined place"
	}
	line, _ := span.File.Position(int(span.Start))
	return fmt.Sprintf("%s:%d", filepath.Base(span.File.Path), line)
}

// recastFields changes the type of each model field that holds the set, and reports whether any needed it.
func recastFields(k Kit, c *edit.Change, set *schemaindex.Attribute, to schemaindex.TypeKind) (changed bool) {
	for _, field := range k.Type.ModelFields(set) {
		slice, isSlice := edit.NodeAt(field.TypeSpan).(*ast.ArrayType)
		switch file := field.TypeSpan.File; {
		case isSlice && to == schemaindex.List:
			continue
		case isSlice:
			c.Replace(file.Range(int(field.TypeSpan.Start), int(file.Span(slice.Elt).Start)), "map[string]")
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
			if reason := editModel(k, b, field.Span).Refusal(); reason != "" {
				c.Refuse("the field at %s has to change, and %s", placeOf(field.Span), reason)
			}
		}
	}
}

func refsTo(t *schemaindex.Type, attr *schemaindex.Attribute, kinds ...schemaindex.RefKind) (uses []workspace.Span) {
	for _, ref := range t.Refs {
		if ref.Attribute == attr && slices.Contains(kinds, ref.Kind) {
			uses = append(uses, ref.Use.Or(ref.Span))
		}
	}
	return uses
}
