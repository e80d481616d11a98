package wire

import (
	"cmp"
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file gives the attribute a null where nothing is read into it, and the framework would not take the lack of a value.

func (f *family) nullIn(file *workspace.File) string {
	return edit.Spelled(func(c *edit.Change) string { return c.Null(file, f.attr.Type) })
}

// defaultIn spells the attribute's default if that is a constant scalar, and else gives "".
func (f *family) defaultIn(file *workspace.File) string {
	scalar, t := f.attr.DefaultScalar(), f.attr.Type
	if scalar == nil || t.Custom != nil || goScalars[t.Kind] == nil {
		return ""
	}
	return fmt.Sprintf("%s(%#v)", new(edit.Change).Framework(file, "types", string(t.Kind)+"Value"), scalar)
}

// absent spells the value for a reply that has none. The plan has the default, so a null would not match it.
func (fn *function) absent() string {
	if roleOf(fn.attr) == defaulted {
		return cmp.Or(fn.defaultIn(fn.file.Source), fn.nullIn(fn.file.Source))
	}
	return fn.nullIn(fn.file.Source)
}

// isNull reports whether a passage only gives its sibling a null.
func (fn *function) isNull(p *passage) bool {
	var value ast.Expr
	switch n := p.units[0].Node().(type) {
	case *ast.AssignStmt:
		value = n.Rhs[0]
	case *ast.KeyValueExpr:
		value = n.Value
	}
	call, isCall := value.(*ast.CallExpr)
	if !isCall || len(p.units) > 1 {
		return false
	}
	pkg, name := "", ""
	if callee := typeutil.Callee(fn.file.Info, call); callee != nil && callee.Pkg() != nil {
		pkg, name = callee.Pkg().Path(), callee.Name()
	}
	return strings.HasPrefix(pkg, workspace.FrameworkModule) && strings.HasSuffix(name, "Null")
}

// addTypedNulls sees to the literals of a model, since the zero of a collection or an object has no type.
func (fn *function) addTypedNulls() {
	isFilled := func(s *site) bool { return (s.purpose == reads || s.purpose == resets) && s.isDone() }
	null := fn.nullIn(fn.file.Source)
	if !fn.attr.Type.Kind.HasParts() || null == "" || slices.ContainsFunc(fn.sites, isFilled) {
		return
	}
	var seen []ast.Expr
	for _, m := range fn.mentions {
		if m.inClient || !m.isKey() || m.member == nil || slices.Contains(seen, m.holder) {
			continue
		}
		seen = append(seen, m.holder)
		if field := fn.counterpart(m, accessor{}); field != nil {
			fn.try([]addition{{inLiteral, m.holder, field.Name() + ": " + null}})
		}
	}
}

// completeValueMaps sees to the maps from which objects are made, which must have every attribute.
func (c *carrier) completeValueMaps(change *edit.Change) {
	for _, m := range c.maps {
		isFilled := slices.ContainsFunc(c.functions, func(fn *function) bool {
			return slices.ContainsFunc(fn.added, func(a addition) bool { return a.where == inLiteral && fn.file.Span(a.node) == m.span })
		})
		if m.element != "Value" || m.hasAttr || isFilled {
			continue
		}
		c.addEntry(change, m, cmp.Or(c.defaultIn(m.span.File), c.nullIn(m.span.File)))
	}
}
