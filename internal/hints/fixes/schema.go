package fixes

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// editOwnLiteral starts a change to how an attribute behaves. It is abandoned unless the literal is written where
// the attribute is named: one that a function returns serves other attributes too, which must not change with it.
func editOwnLiteral(attr *schemaindex.Attribute) *edit.Change {
	c := new(edit.Change)
	if !attr.Key.SameDecl(attr.Literal) {
		c.Refuse("%q is declared by a helper, which may serve other attributes", attr.Path())
	}
	return c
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

// argumentList joins the arguments of a call, one to a line if there are many.
func argumentList(args []string) string {
	if len(args) > 3 {
		return "\n" + strings.Join(args, ",\n") + ",\n"
	}
	return strings.Join(args, ", ")
}

// SetFlags makes exactly the named ones of Required, Optional and Computed true.
func SetFlags(safety hints.Safety, attr *schemaindex.Attribute, flags ...string) hints.Offer {
	return offer("Make it "+strings.Join(flags, " and "), safety, func() *edit.Change { return setFlags(attr, flags...) })
}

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

// AddFlag makes one more field of an attribute true, such as WriteOnly.
func AddFlag(attr *schemaindex.Attribute, flag string) hints.Offer {
	return unsafe("Make it "+flag, func() *edit.Change {
		return editOwnLiteral(attr).SetField(attr.Literal, flag, "true", "Required", "Optional")
	})
}

// RemoveComputed leaves an attribute that only the configuration sets. It is withheld for one with a Default.
func RemoveComputed(title string, attr *schemaindex.Attribute) hints.Offer {
	return unsafe(title, func() *edit.Change {
		switch {
		case !attr.HasDefault.IsFalse():
			return nil
		case attr.Required.IsTrue():
			return setFlags(attr, "Required")
		}
		return setFlags(attr, "Optional")
	})
}

// RemoveDefault takes the Default off an attribute.
func RemoveDefault(attr *schemaindex.Attribute) hints.Offer {
	return unsafe("Remove the Default", func() *edit.Change { return editOwnLiteral(attr).RemoveField(attr.Literal, "Default") })
}
