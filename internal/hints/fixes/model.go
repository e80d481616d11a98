package fixes

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// mentioned reports whether code that may concern this type may use a field.
func mentioned(k Kit, field workspace.Span) bool {
	return k.Flow.NamesField(field) || len(possibleUsers(k, field)) > 0
}

// possibleUsers returns the declarations that have a field's name and may concern this type.
// Tests and files behind build constraints are never run, so any of them may concern it.
func possibleUsers(k Kit, field workspace.Span) []*workspace.Decl {
	name, home := field.Text(), field.Decl()
	var users []*workspace.Decl
	for _, d := range k.View.Mentions(field.File.PkgPath, name) {
		if d != home && (k.Flow.Reaches(d) || d.File() == field.File || d.Recv == k.Type.GoName || slices.Contains(home.Names, d.Recv)) {
			users = append(users, d)
		}
	}
	users = append(users, k.View.MentionsOutsideBuild(field.File.PkgPath, name)...)
	return slices.DeleteFunc(users, func(d *workspace.Decl) bool { return !namesField(d, name) })
}

// namesField reports whether a declaration selects a name or has it as a key, or may do so behind a syntax error.
func namesField(d *workspace.Decl, name string) bool {
	parsed := d.Syntax()
	if parsed.Broken {
		return true
	}
	for n := range ast.Preorder(parsed.Node) {
		var field *ast.Ident
		switch n := n.(type) {
		case *ast.SelectorExpr:
			field = n.Sel
		case *ast.KeyValueExpr:
			field, _ = n.Key.(*ast.Ident)
		}
		if field != nil && field.Name == name {
			return true
		}
	}
	return false
}

// dependsOnLayout reports whether code fills a model by position or converts another struct to it, and so needs every field
// as it is without naming any.
func dependsOnLayout(k Kit, model *schemaindex.Model) bool {
	names := []workspace.Span{model.Body}
	if model.Name != "" {
		name := packageName{model.Body.File.PkgPath, model.Name}
		names = append(references(k, name), referencesIn(k.View.MentionsOutsideBuild(name.pkg, name.name), name)...)
	}
	return slices.ContainsFunc(names, func(name workspace.Span) bool {
		depth := 0 // of the slices and maps around the model, whose literals may leave its name out
		for _, n := range name.File.Enclosing(name) {
			switch n := n.(type) {
			case *ast.Ident, *ast.StructType, *ast.StarExpr, *ast.ParenExpr:
			case *ast.SelectorExpr:
				if name.File.Span(n.X).Contains(name) {
					return false // a method of the model, or a part of a variable that has its name
				}
			case *ast.ArrayType, *ast.MapType:
				depth++
			case *ast.CompositeLit:
				return n.Type != nil && name.File.Span(n.Type).Contains(name) && fillsByPosition(n, depth)
			case *ast.CallExpr:
				return depth == 0 && name.File.Span(n.Fun).Contains(name)
			default:
				return false
			}
		}
		return false
	})
}

// fillsByPosition reports whether a literal, or one at a depth within it, has elements without keys.
func fillsByPosition(literal *ast.CompositeLit, depth int) bool {
	return slices.ContainsFunc(literal.Elts, func(e ast.Expr) bool {
		pair, keyed := e.(*ast.KeyValueExpr)
		if depth == 0 {
			return !keyed
		}
		if keyed {
			e = pair.Value
		}
		inner, ok := e.(*ast.CompositeLit)
		return ok && fillsByPosition(inner, depth-1)
	})
}

const positional = "code fills the model by position, or converts another struct to it"

// RefuseIfPositional refuses a change to the fields of a model if code needs them all as they are.
func RefuseIfPositional(c *edit.Change, view *workspace.View, model *schemaindex.Model) {
	if dependsOnLayout(Kit{View: view}, model) {
		c.Refuse(positional)
	}
}

// editModel starts a change to the fields of a model, at a part of it.
func editModel(k Kit, b *schemaindex.Binding, part workspace.Span) *edit.Change {
	c := new(edit.Change)
	switch {
	case !ownsModel(k, b, part):
		c.Refuse(sharedModel)
	case remembered(k.layoutDependent, b.Model, func() bool { return dependsOnLayout(k, b.Model) }):
		c.Refuse(positional)
	}
	return c
}

// unlessUsed refuses a change if code may use a field, given by its name.
func unlessUsed(k Kit, name workspace.Span, c *edit.Change) *edit.Change {
	if c.Applicable() && mentioned(k, name) {
		c.Refuse("code uses the field")
	}
	return c
}

// RetypeField gives a model's field, which may be nil, its attribute's framework type.
func (k Kit) RetypeField(field *schemaindex.ModelField, attr *schemaindex.Attribute) hints.Offer {
	return unsafe("Change the type to "+attr.Type.ValueTypeName(), func() *edit.Change {
		if field == nil {
			return nil
		}
		if attr.Type.Kind.HasParts() && !attr.Field("CustomType").Span.IsValid() && hasOtherTags(field) {
			return new(edit.Change).Refuse("the field has tags for an encoder, which may need its Go type")
		}
		return unlessUsed(k, field.NameSpan, retypeField(k, field, attr))
	})
}

// hasOtherTags reports whether a field is tagged for more than the framework.
func hasOtherTags(field *schemaindex.ModelField) bool { return strings.Count(tagsOf(field), `:"`) > 1 }

// tagsOf returns all of a field's tags as they are written, or "".
func tagsOf(field *schemaindex.ModelField) string {
	for _, n := range syntax.Around(field.NameSpan) {
		if declared, ok := n.(*ast.Field); ok && declared.Tag != nil {
			return declared.Tag.Value
		}
	}
	return ""
}

func retypeField(k Kit, field *schemaindex.ModelField, attr *schemaindex.Attribute) *edit.Change {
	if attr.Type == nil || !declaredAlone(field.NameSpan) {
		return nil
	}
	if parent := attr.Holder(func(a *schemaindex.Attribute) bool { return a.Field("CustomType").Span.IsValid() }); parent != nil {
		return new(edit.Change).Refuse("the CustomType of %q decides how its children convert", parent.Path())
	}
	for _, b := range k.Type.Bindings {
		if own := b.Model.Field(attr.Name); b.Object == attr.Parent && own != nil && own.Span == field.Span {
			c := editModel(k, b, field.Span)
			return c.Replace(field.TypeSpan, c.ValueType(field.TypeSpan.File, attr.Type))
		}
	}
	return nil
}

// declaredAlone reports whether a field, given by its name, shares its type with no other.
func declaredAlone(name workspace.Span) bool {
	return name.IsValid() && slices.ContainsFunc(name.File.Enclosing(name), func(n ast.Node) bool {
		field, ok := n.(*ast.Field)
		return ok && len(field.Names) == 1 && name.File.Span(field.Names[0]) == name
	})
}
