package fixes

import (
	"go/ast"

	"fmt"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// RetypeNull gives a null that is written out in an assignment the type that it should have.
func RetypeNull(v flow.Value, want *schemaindex.DataType) hints.Offer {
	return unsafe("Use the attribute's type", func() *edit.Change {
		if !v.AlwaysNull() || v.IsCustom() || !v.Assigned.Contains(v.Constructor()) {
			return nil
		}
		return replaceWithNull(v.Constructor(), want)
	})
}

// NullForZeroDefault puts a typed null in the place of the zero value that an attribute has as its Default.
func NullForZeroDefault(attr *schemaindex.Attribute) hints.Offer {
	return offer("Use a typed null", hints.Safe, func() *edit.Change { return replaceWithNull(attr.Default.Args[0].Span, attr.Type) })
}

// NullForZero gives a zero value of an attribute a typed null.
func NullForZero(u flow.Untyped, attr *schemaindex.Attribute) hints.Offer {
	return offer("Use a typed null", hints.Safe, func() *edit.Change { return typedNull(u, attr) })
}

func replaceWithNull(expression workspace.Span, t *schemaindex.DataType) *edit.Change {
	c := new(edit.Change)
	return c.ReplaceExpression(expression, c.Null(expression.File, t))
}

func typedNull(u flow.Untyped, attr *schemaindex.Attribute) *edit.Change {
	c, site := new(edit.Change), u.Zeroed
	if attr.Type == nil || attr.Type.Kind != u.Kind || attr.Type.Custom != nil {
		return nil
	}
	null := c.Null(site.File, attr.Type)
	switch node := edit.NodeAt(site).(type) {
	case *ast.CompositeLit:
		if u.Assigned.Contains(site) && len(node.Elts) == 0 {
			return c.Replace(site, null)
		}
		if u.Field != nil && !u.Assigned.IsValid() && u.Direct {
			return c.SetField(site, u.Field.Name, null)
		}
	case *ast.Ident: // var model T
		if u.Field != nil && !u.Assigned.IsValid() {
			return c.InsertAfter(site, fmt.Sprintf("%s.%s = %s", node.Name, u.Field.Name, null))
		}
	}
	return nil
}
