package wire

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A table is a slice or a map whose elements are alike but for the sibling that each names: as a string, in a path, or as the key
// of a set.
type table struct {
	span           workspace.Span
	listed         []*schemaindex.Attribute
	prefix, suffix string // of an element, around the name
}

// extendTables adds the attribute to each table in a file that lists just the siblings of its sort. One that lists its
// likest siblings gets a TODO, since only the author knows what those have in common.
func (c *carrier) extendTables(change *edit.Change, file *workspace.TypedFile) {
	for n := range ast.Preorder(file.Tree) {
		literal, isLiteral := n.(*ast.CompositeLit)
		if !isLiteral {
			continue
		}
		t, isTable := c.tableOf(file, literal)
		if !isTable || slices.Contains(t.listed, c.attr) || !c.owns(t.span) {
			continue
		}
		listsSort := c.listsSort(t)
		likest := slices.MaxFunc(t.listed, func(a, b *schemaindex.Attribute) int { return likeness(a, c.attr) - likeness(b, c.attr) })
		if listsSort && c.canJoin(t) {
			change.AppendElement(t.span, t.prefix+c.keyIn(file.Source)+t.suffix)
		} else if listsSort || c.listsAllLike(t, likest) {
			noteAbove(change, t.span, fmt.Sprintf("// TODO: list %q here too, if it is to be treated like %q.", c.attr.Name, likest.Name))
		}
	}
}

// noteAbove puts a comment above the line where some code starts, unless it is there already or would be within a string.
func noteAbove(change *edit.Change, code workspace.Span, comment string) {
	file := code.File
	number, _ := file.Position(int(code.Start))
	start := int(file.Line(number).Start)
	isInString := around[*ast.BasicLit](file.Range(start, start)).IsValid()
	if !isInString && !strings.Contains(file.Line(number-1).Text(), comment) {
		change.Insert(file, start, comment+"\n")
	}
}

func (c *carrier) tableOf(file *workspace.TypedFile, literal *ast.CompositeLit) (t table, ok bool) {
	if !canGrow(file.Info.TypeOf(literal)) {
		return t, false
	}
	t.span = file.Span(literal)
	for i, element := range literal.Elts {
		name := nameIn(file, element)
		value := file.Info.Types[name].Value
		// A string of a named type is one of an enumeration, to which no value can be added here.
		if value == nil || !types.Identical(file.Info.TypeOf(name), types.Typ[types.String]) {
			return t, false
		}
		sibling := c.attr.Parent.Child(constant.StringVal(value))
		prefix, suffix, _ := strings.Cut(file.Span(element).Text(), file.Span(name).Text())
		suffix = strings.Join(strings.Fields(suffix), " ")
		if sibling == nil || i > 0 && (prefix != t.prefix || suffix != t.suffix) {
			return t, false
		}
		t.listed, t.prefix, t.suffix = append(t.listed, sibling), prefix, suffix
	}
	return t, len(t.listed) > 0
}

// canGrow reports whether a literal of a type takes any number of elements, unlike an array or a struct.
func canGrow(t types.Type) bool {
	if t == nil {
		return false
	}
	switch t.Underlying().(type) {
	case *types.Slice, *types.Map:
		return true
	}
	return false
}

// nameIn returns the part of an element that may name an attribute: the last step of a path, the key of a set, or all of it.
func nameIn(file *workspace.TypedFile, element ast.Expr) ast.Expr {
	switch e := element.(type) {
	case *ast.KeyValueExpr:
		if slices.Contains([]string{"true", "nil", "{}", "struct{}{}"}, file.Span(e.Value).Text()) {
			return e.Key
		}
	case *ast.CallExpr:
		callee := typeutil.Callee(file.Info, e)
		if callee != nil && callee.Pkg() != nil && callee.Pkg().Path() == frameworkPackage("path") && len(e.Args) == 1 {
			return e.Args[0]
		}
	}
	return element
}

// owns reports whether a table is about the attribute's type, and not a constraint on one sibling or part of a request.
func (c *carrier) owns(table workspace.Span) bool {
	own := c.objects[0].typ
	isOtherResource := func(t *schemaindex.Type) bool {
		return t.GoPackage == table.File.PkgPath && t.Kind == schemaindex.Resource && t != own
	}
	isAlone := own.GoPackage == table.File.PkgPath && !slices.ContainsFunc(c.report.Types, isOtherResource)
	isInSibling := slices.ContainsFunc(c.attr.Parent.Children, func(a *schemaindex.Attribute) bool { return a.Literal.Contains(table) })
	isInPassage := slices.ContainsFunc(c.functions, func(fn *function) bool {
		return slices.ContainsFunc(fn.sites, func(s *site) bool {
			return slices.ContainsFunc(s.passages, func(p *passage) bool {
				return p.has(func(n ast.Node) bool { return table.Contains(fn.file.Span(n)) })
			})
		})
	})
	return (isAlone || own.WrittenFor(table)) && !isInSibling && !isInPassage
}

// listsSort reports whether a table has several siblings, and those are exactly the ones that share a trait with the
// attribute. Those that are required or force replacement may be the parts of an ID, and a validator's are the author's choice.
func (c *carrier) listsSort(t table) bool {
	const several = 3
	role := roleOf(c.attr)
	if len(t.listed) < several || strings.Contains(t.prefix, "Match") {
		return false
	}
	return slices.ContainsFunc([]func(*schemaindex.Attribute) bool{
		anySibling,
		changesInPlace,
		func(a *schemaindex.Attribute) bool { return roleOf(a) != computed },
		func(a *schemaindex.Attribute) bool {
			return roleOf(a) == role && role != required && (role == computed || changesInPlace(c.attr))
		},
	}, func(trait func(*schemaindex.Attribute) bool) bool {
		return trait(c.attr) && !slices.ContainsFunc(c.attr.Parent.Children, func(a *schemaindex.Attribute) bool {
			return a != c.attr && trait(a) != slices.Contains(t.listed, a)
		})
	})
}

// canJoin reports whether the code that goes through a table is fit for the attribute. It may count on the one type that
// all of the listed siblings have, and may show their values if none is a secret.
func (c *carrier) canJoin(t table) bool {
	hasOtherType := func(a *schemaindex.Attribute) bool { return !sameType(a, t.listed[0]) }
	takesType := !hasOtherType(c.attr) || slices.ContainsFunc(t.listed, hasOtherType)
	return takesType && (!isSecret(c.attr) || slices.ContainsFunc(t.listed, isSecret))
}

// listsAllLike reports whether a listed sibling has the attribute's flags and its type, and none that is as like it is left out.
func (c *carrier) listsAllLike(t table, likest *schemaindex.Attribute) bool {
	isAsLike := func(a *schemaindex.Attribute) bool {
		return a != c.attr && !slices.Contains(t.listed, a) && likeness(a, c.attr) >= likeness(likest, c.attr)
	}
	return roleOf(likest) == roleOf(c.attr) && sameType(likest, c.attr) && !slices.ContainsFunc(c.attr.Parent.Children, isAsLike)
}
