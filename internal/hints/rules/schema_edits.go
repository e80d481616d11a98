package rules

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// sameDecl reports whether two spans lie in one top-level declaration.
func sameDecl(a, b workspace.Span) bool {
	return a.IsValid() && a.File == b.File && a.File.DeclAt(int(a.Start)) == b.File.DeclAt(int(b.Start))
}

// editOwnLiteral starts a change to how an attribute behaves. It is abandoned unless the literal is written where
// the attribute is named: one that a function returns serves other attributes too, which must not change with it.
func editOwnLiteral(attr *schemaindex.Attribute) *edit.Change {
	c := new(edit.Change)
	if !sameDecl(attr.Key, attr.Literal) {
		c.Refuse("%q is declared by a helper, which may serve other attributes", attr.Path())
	}
	return c
}

// setFlags makes exactly the named ones of Required, Optional and Computed true.
func setFlags(attr *schemaindex.Attribute, flags ...string) *edit.Change {
	c := new(edit.Change)
	all := []string{"Required", "Optional", "Computed"}
	var missing []string
	var surplus []schemaindex.Field
	for _, name := range all {
		field, wanted := attr.Field(name), slices.Contains(flags, name)
		switch value := field.Value.Text(); {
		case !field.Span.IsValid():
			if wanted {
				missing = append(missing, name)
			}
		case !attr.Literal.Contains(field.Span) || value != "true" && value != "false":
			return c.Abandon() // the flag depends on who asks
		case wanted && value == "false":
			c.Replace(field.Value, "true")
		case !wanted && value == "true":
			surplus = append(surplus, field)
		}
	}
	for i, name := range missing {
		if i < len(surplus) {
			c.Replace(surplus[i].Span, name+": true")
		} else {
			c.SetField(attr.Literal, name, "true", all...)
		}
	}
	for _, field := range surplus[min(len(missing), len(surplus)):] {
		c.RemoveElement(field.Span)
	}
	return c
}

// modifierKind returns the name of the attribute's interface in package planmodifier, such as "String".
func modifierKind(attr *schemaindex.Attribute) string {
	if attr.Nesting == schemaindex.SingleNested {
		return "Object"
	}
	return strings.TrimSuffix(attr.Class, "Nested")
}

// frameworkModifier spells a call of one of the framework's modifiers for the attribute's type.
func frameworkModifier(c *edit.Change, attr *schemaindex.Attribute, name string) string {
	return c.Framework(attr.Literal.File, "resource/schema/"+strings.ToLower(modifierKind(attr))+"planmodifier", name) + "()"
}

// addModifier gives an attribute one of the framework's modifiers, such as "RequiresReplace", in its right place:
// what keeps the state goes before what replaces, and UnknownIfChanged stays last.
func addModifier(attr *schemaindex.Attribute, name string) *edit.Change {
	c := editOwnLiteral(attr)
	follows := schemaindex.UnknownIfChanged
	if !strings.HasPrefix(name, "RequiresReplace") {
		follows |= replacing
	}
	if next := attr.Modifier(follows); next != nil && attr.Literal.Contains(next.Entry) {
		return c.InsertElementBefore(next.Entry, frameworkModifier(c, attr, name))
	}
	return appendModifier(c, attr, frameworkModifier(c, attr, name))
}

const (
	replacing = schemaindex.Replaces | schemaindex.ReplacesIfConfigured | schemaindex.MayReplace
	keeping   = schemaindex.KeepsState | schemaindex.KeepsNonNullState
)

// appendModifier adds a modifier to the end of an attribute's list.
func appendModifier(c *edit.Change, attr *schemaindex.Attribute, modifier string) *edit.Change {
	field := attr.Field("PlanModifiers")
	switch {
	case field.Span.IsValid() && !attr.Literal.Contains(field.Span):
		// Other code sets the list later, and would undo the change.
	case !field.Span.IsValid() || field.Value.Text() == "nil":
		list := "[]" + c.Framework(attr.Literal.File, "resource/schema/planmodifier", modifierKind(attr))
		if attr.Literal == attr.Literal.FirstLine() {
			return c.SetField(attr.Literal, "PlanModifiers", list+"{"+modifier+"}")
		}
		return c.SetField(attr.Literal, "PlanModifiers", list+"{\n"+modifier+",\n}")
	case edit.IsLiteral(field.Value):
		return c.AppendElement(field.Value, modifier)
	}
	return c.Abandon()
}

// replaceModifier puts another modifier in the place of one that the attribute's literal lists.
func replaceModifier(c *edit.Change, attr *schemaindex.Attribute, call *schemaindex.Call, modifier string) *edit.Change {
	if !listsModifier(attr, call) {
		return c.Abandon()
	}
	return c.ReplaceElement(call.Entry, modifier)
}

// removeModifier takes a modifier off an attribute, and the list too if that leaves it empty.
func removeModifier(attr *schemaindex.Attribute, call *schemaindex.Call) *edit.Change {
	c := editOwnLiteral(attr)
	if !listsModifier(attr, call) {
		return c.Abandon()
	}
	field := attr.Field("PlanModifiers")
	rest := strings.Replace(field.Value.Text(), call.Entry.Text(), "", 1)
	if len(attr.Modifiers.List) == 1 && !attr.Modifiers.Open && !strings.Contains(rest, "/") { // a comment stays
		return c.RemoveElement(field.Span)
	}
	return c.RemoveElement(call.Entry)
}

func listsModifier(attr *schemaindex.Attribute, call *schemaindex.Call) bool {
	list := attr.Field("PlanModifiers").Value
	return call != nil && attr.Literal.Contains(list) && edit.IsLiteral(list) && edit.ListOf(call.Entry) == list
}

// removeEntry takes the `key: value` pair that has a span as its key out of its literal.
func removeEntry(c *edit.Change, key workspace.Span) *edit.Change {
	if key.IsValid() {
		for _, n := range key.File.Enclosing(key) {
			if pair, ok := n.(*ast.KeyValueExpr); ok && key.File.Span(pair.Key) == key {
				return c.RemoveElement(key.File.Span(pair))
			}
		}
	}
	return c.Abandon()
}

// holder returns the nearest of the attributes above attr that passes a test, or nil.
func holder(attr *schemaindex.Attribute, test func(*schemaindex.Attribute) bool) *schemaindex.Attribute {
	for parent := range attr.Parent.Lineage() {
		if test(parent) {
			return parent
		}
	}
	return nil
}

func isNestedSet(attr *schemaindex.Attribute) bool { return attr.Nesting == schemaindex.SetNested }

// nameSpan returns the best place to report on an attribute as a whole.
func nameSpan(attr *schemaindex.Attribute) workspace.Span {
	return attr.Key.Or(attr.Literal.FirstLine())
}

// fieldSpan returns where a field of an attribute's literal is set, or else where the attribute is named.
func fieldSpan(attr *schemaindex.Attribute, name string) workspace.Span {
	return attr.Field(name).Span.FirstLine().Or(nameSpan(attr))
}

// argumentList joins the arguments of a call, one to a line if there are many.
func argumentList(args []string) string {
	if len(args) > 3 {
		return "\n" + strings.Join(args, ",\n") + ",\n"
	}
	return strings.Join(args, ", ")
}
