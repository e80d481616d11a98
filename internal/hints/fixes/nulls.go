package fixes

import (
	"go/ast"

	"fmt"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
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
func (k Kit) NullForZero(u flow.Untyped, attr *schemaindex.Attribute) hints.Offer {
	return offer("Use a typed null", hints.Safe, func() *edit.Change { return typedNull(k, u, attr) })
}

// KeepGiven fills a field that a fresh model leaves out from the model of the plan or the state, since an optional
// argument may not become null.
func KeepGiven(u flow.Untyped, attr *schemaindex.Attribute) hints.Offer {
	return unsafe("Keep the value that it was given", func() *edit.Change {
		model, read := modelReadIn(u.Method, u.Zeroed)
		if model == "" || u.Field == nil || !u.Direct || u.Assigned.IsValid() || !attr.Optional.IsTrue() || !attr.Computed.IsFalse() {
			return nil
		}
		route := read.Model.Route(attr)
		if len(route) != 1 || route[0].Name != u.Field.Name || read.Site.End > u.Zeroed.Start || !sameVariable(read.Site, u.Zeroed, model) {
			return nil
		}
		return new(edit.Change).SetField(u.Zeroed, u.Field.Name, model+"."+u.Field.Name)
	})
}

func replaceWithNull(expression workspace.Span, t *schemaindex.DataType) *edit.Change {
	c := new(edit.Change)
	return c.ReplaceExpression(expression, c.Null(expression.File, t))
}

func typedNull(k Kit, u flow.Untyped, attr *schemaindex.Attribute) *edit.Change {
	c, site := new(edit.Change), u.Zeroed
	if attr.Type == nil || attr.Type.Kind != u.Kind {
		return nil
	}
	null := spellNull(k, c, site.File, attr)
	switch node := edit.NodeAt(site).(type) {
	case *ast.CompositeLit:
		if u.Assigned.Contains(site) && len(node.Elts) == 0 {
			return c.Replace(site, null)
		}
		if u.Field != nil && !u.Assigned.IsValid() && u.Direct && (node.Type == nil || hasField(k, site.File, node.Type, u)) {
			return c.SetField(site, u.Field.Name, null)
		}
	case *ast.Ident: // var model T
		spec, declares := parentOf(site).(*ast.ValueSpec)
		if u.Field != nil && !u.Assigned.IsValid() && declares && hasField(k, site.File, spec.Type, u) {
			return c.InsertAfter(site, fmt.Sprintf("%s.%s = %s", node.Name, u.Field.Name, null))
		}
	}
	return nil
}

// hasField reports whether a type is written as the model that has the field with a zero value. A zero model can also
// come about as a part of another struct, or as the value of a type parameter.
func hasField(k Kit, file *workspace.File, t ast.Expr, u flow.Untyped) bool {
	if t == nil || file.Span(t).Contains(u.Field.Span) {
		return t != nil
	}
	pkg, name := syntax.Imported(file, t)
	if id, isName := t.(*ast.Ident); isName {
		pkg, name = file.PkgPath, id.Name
	}
	if local := edit.DeclarationOf(file.Span(t), name); is[*ast.TypeSpec](edit.NodeAt(local)) {
		return local.Contains(u.Field.Span) || !u.Direct
	}
	declaration := k.View.Lookup(pkg, "", name)
	return declaration != nil && (declaration.Span.Contains(u.Field.Span) || !u.Direct)
}

// spellNull is like [edit.Change.Null], and also spells that of a custom value which embeds its base value directly.
func spellNull(k Kit, c *edit.Change, file *workspace.File, attr *schemaindex.Attribute) string {
	if attr.Type.Custom == nil {
		return c.Null(file, attr.Type)
	}
	base, field := *attr.Type, k.Flow.BaseField(attr)
	base.Custom = nil
	if field == "" {
		c.Abandon()
	}
	return fmt.Sprintf("%s{%s: %s}", c.GoType(file, attr.Type.Custom.Value), field, c.Null(file, &base))
}
