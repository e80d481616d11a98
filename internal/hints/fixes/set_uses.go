package fixes

import (
	"cmp"
	"fmt"
	"go/ast"
	"iter"
	"regexp"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file finds the code that uses a set, also where the runs of the type's methods have not been.

// usesOfFields returns the identifiers that name the model fields of an attribute: those that the type's methods reach,
// and then those in other code, such as tests. It refuses the change where it cannot tell whose field is meant.
func usesOfFields(k Kit, c *edit.Change, attr *schemaindex.Attribute) []workspace.Span {
	uses := refsTo(k.Type, attr, schemaindex.FieldUse)
	for _, field := range k.Type.ModelFields(attr) {
		model := ownerOf(field.NameSpan)
		mentions := append(references(k, model), referencesIn(k.View.MentionsOutsideBuild(model.pkg, model.name), model)...)
		for _, d := range slices.Concat(k.View.Mentions(model.pkg, field.Name), k.View.MentionsOutsideBuild(model.pkg, field.Name)) {
			if d.Syntax().Broken {
				c.Refuse("the code at %s has a syntax error", placeOf(d.Span))
				continue
			}
			isReached := slices.ContainsFunc(k.Type.Refs, func(ref schemaindex.Ref) bool { return ref.Kind == schemaindex.FieldUse && d.Span.Contains(ref.Span) })
			for name, holder := range fieldsNamed(d, field.Name) {
				switch {
				case slices.Contains(uses, name):
				case hasType(holder, mentions):
					uses = append(uses, name)
				case !isReached && !hasOtherType(k, holder, mentions) && mayGetValueOf(d, mentions):
					c.Refuse("the code at %s may use the field %s, and no method of the resource leads there", placeOf(name), field.Name)
				}
			}
		}
	}
	return uses
}

// fieldsNamed yields the selectors and the keys of literals that have a name, each with the value whose field it is.
func fieldsNamed(d *workspace.Decl, name string) iter.Seq2[workspace.Span, workspace.Span] {
	return func(yield func(name, holder workspace.Span) bool) {
		file := d.File()
		for n := range ast.Preorder(d.Syntax().Node) {
			if !syntax.IsName(n, name) {
				continue
			}
			var holder ast.Node
			switch around := syntax.Around(file.Span(n)); parent := around[1].(type) {
			case *ast.SelectorExpr:
				if parent.Sel == n {
					holder = parent.X
				}
			case *ast.KeyValueExpr:
				if parent.Key == n {
					holder = around[2]
				}
			}
			if holder != nil && !yield(file.Span(n), file.Span(holder)) {
				return
			}
		}
	}
}

// hasOtherType reports whether an expression certainly is not a value of a type, given by its mentions.
func hasOtherType(k Kit, expression workspace.Span, mentions []workspace.Span) bool {
	file := expression.File
	switch e := edit.NodeAt(expression).(type) {
	case *ast.CompositeLit:
		return e.Type != nil && !hasType(expression, mentions)
	case *ast.Ident:
		t, value := declarationParts(edit.DeclarationOf(expression, e.Name), e.Name)
		return t != nil && !hasType(expression, mentions) || value != nil && hasOtherType(k, file.Span(value), mentions)
	case *ast.CallExpr:
		candidates := callees(k, file, e)
		return len(candidates) > 0 && !slices.ContainsFunc(candidates, func(d *workspace.Decl) bool {
			results := d.Syntax().Node.(*ast.FuncDecl).Type.Results
			if results == nil {
				return false
			}
			result := results.List[0].Type
			if pointer, ok := result.(*ast.StarExpr); ok {
				result = pointer.X
			}
			_, isLocal := result.(*ast.Ident) // it may embed the type, or be a type parameter
			return isLocal || slices.ContainsFunc(mentions, d.File().Span(result).Contains)
		})
	}
	return false
}

// callees returns the module's functions and methods that a call may mean.
func callees(k Kit, file *workspace.File, call *ast.CallExpr) (found []*workspace.Decl) {
	name := file.Span(call.Fun).Text()
	if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
		name = selector.Sel.Name
	}
	home, _ := syntax.Imported(file, call.Fun)
	for _, f := range k.View.Files(cmp.Or(home, file.PkgPath)) {
		for _, d := range f.Decls {
			if !f.Local || !slices.Contains(d.Names, name) {
				continue
			}
			if _, ok := d.Syntax().Node.(*ast.FuncDecl); ok {
				found = append(found, d)
			}
		}
	}
	return found
}

// mayGetValueOf reports whether a declaration names a type, given by its mentions, or anything else that does.
func mayGetValueOf(d *workspace.Decl, mentions []workspace.Span) bool {
	return slices.ContainsFunc(mentions, func(mention workspace.Span) bool {
		other := mention.Decl()
		return other == d || other.File().PkgPath == d.File().PkgPath && other.Recv == "" && syntax.Has(d.Syntax().Node, func(n ast.Node) bool {
			return slices.ContainsFunc(other.Names, func(name string) bool { return syntax.IsName(n, name) })
		})
	})
}

// unlessUsedUnseen refuses a change if the type's own code seems to take the set out of an object in a place that no
// run has tied to an attribute. That would compile, and fail when it runs.
func unlessUsedUnseen(k Kit, c *edit.Change, set *schemaindex.Attribute) {
	patterns := []string{fmt.Sprintf("[%q].(", set.Name)}
	if len(k.Type.ModelFields(set)) == 0 {
		patterns = append(patterns, fmt.Sprintf("tfsdk:%q", set.Name))
	}
	for _, file := range k.View.Files(k.Type.GoPackage) {
		for _, pattern := range patterns {
			for _, match := range regexp.MustCompile(regexp.QuoteMeta(pattern)).FindAllStringIndex(file.Text, -1) {
				place := file.Range(match[0], match[1])
				isSeen := slices.ContainsFunc(k.Type.Refs, func(ref schemaindex.Ref) bool { return place.Contains(ref.Span) })
				if !isSeen && servesOnly(k, place) {
					c.Refuse("the code at %s may need a set, and could not be followed", placeOf(place))
				}
			}
		}
	}
}
