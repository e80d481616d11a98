package wire

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
)

// A mention is a place where a function names one of the object's attributes, in a model or in a type of the client.
type mention struct {
	attr     *schemaindex.Attribute
	name     inspector.Cursor // the identifier of a member, or the key of a map
	holder   ast.Expr         // what has the member: the x of x.Name, or a literal
	inClient bool
	writes   bool

	member types.Object // nil in a map
	by     accessor
	within string // the first words of the attribute's name, if the holder has them: "owner" for owner_id in Owner.ID
}

// whole returns the selector, the index expression or the element of a literal that the name is part of.
func (m mention) whole() inspector.Cursor { return m.name.Parent() }

func (m mention) isKey() bool {
	_, ok := m.whole().Node().(*ast.KeyValueExpr)
	return ok
}

func (fn *function) findMentions() (mentions []mention) {
	for c := range fn.body.Preorder((*ast.SelectorExpr)(nil), (*ast.KeyValueExpr)(nil), (*ast.IndexExpr)(nil)) {
		var name, holder ast.Expr
		switch n := c.Node().(type) {
		case *ast.SelectorExpr:
			name, holder = n.Sel, n.X
		case *ast.KeyValueExpr:
			name, holder = n.Key, c.Parent().Node().(ast.Expr)
		case *ast.IndexExpr:
			name, holder = n.Index, n.X
		}
		m := mention{name: c.Child(name), holder: holder}
		if fn.identify(&m) {
			m.writes = m.isKey() || isWritten(c) || m.inClient && isSetter(m)
			mentions = append(mentions, m)
		}
	}
	for i, m := range mentions {
		mentions[i].writes = m.writes && !isLentToFillModel(m, mentions)
	}
	// In reply.Spec.Size, Spec is only the way to Size, even if an attribute has its name.
	return slices.DeleteFunc(slices.Clone(mentions), func(m mention) bool {
		return m.inClient && slices.ContainsFunc(mentions, func(other mention) bool {
			return other.inClient && !other.isKey() && holds(other.holder, m.name.Node())
		})
	})
}

// identify works out which attribute a name stands for, if any.
func (fn *function) identify(m *mention) bool {
	name, holder := m.name.Node().(ast.Expr), fn.typeOf(m.holder)
	if _, isMap := holder.Underlying().(*types.Map); isMap {
		key := fn.constantString(name)
		m.attr, m.inClient = fn.object.Child(key), !fn.isValueMap(m)
		return m.attr != nil && (!m.inClient || !isFrameworkMap(holder) && !fn.isLogField(*m))
	}
	id, _ := name.(*ast.Ident)
	m.member = fn.file.Info.Uses[id]
	switch member := m.member.(type) {
	case *types.Var:
		if tag, isOurs := fn.tags[fn.file.NameOf(member)]; isOurs {
			m.attr = fn.object.Child(tag)
			return m.attr != nil
		}
		if !member.IsField() {
			return false
		}
	case *types.Func:
		if member.Signature().Recv() == nil {
			return false
		}
	default:
		return false
	}
	if fn.isGeneral(m.member) {
		return false
	}
	names, by := namesOf(holder, m.member)
	for _, within := range []string{holderName(*m), ""} {
		for _, name := range names {
			if attr := fn.byPlainName[plain(within+name)]; attr != nil {
				m.attr, m.inClient, m.by, m.within = attr, true, by, plain(within)
				return true
			}
		}
	}
	return false
}

// isValueMap reports whether a key is of a map that one of the family's objects is made from, or taken apart into.
func (fn *function) isValueMap(m *mention) bool {
	element := fn.typeOf(m.holder).Underlying().(*types.Map).Elem()
	if !isFrom(element, frameworkPackage("attr"), "Value") {
		return false
	}
	if m.isKey() {
		isOurs := func(known attrMap) bool { return known.span == fn.file.Span(m.holder) }
		return fn.mapKeys[fn.file.Span(m.name.Node())] || slices.ContainsFunc(fn.maps, isOurs)
	}
	// A run need not have seen this very key in use.
	return syntax.Has(fn.decl, func(n ast.Node) bool {
		entry, ok := n.(*ast.IndexExpr)
		return ok && fn.mapKeys[fn.file.Span(entry.Index)] && syntax.Alike(entry.X, m.holder)
	})
}

// isFrameworkMap reports whether a map holds the framework's types, values or schema attributes.
func isFrameworkMap(t types.Type) bool {
	named, ok := types.Unalias(t.Underlying().(*types.Map).Elem()).(*types.Named)
	return ok && named.Obj().Pkg() != nil && strings.HasPrefix(named.Obj().Pkg().Path(), frameworkPackage(""))
}

// holderName returns the name of the field that holds a member's struct, or "".
func holderName(m mention) string {
	switch holder := m.holder.(type) {
	case *ast.SelectorExpr:
		return holder.Sel.Name
	case *ast.CallExpr:
		if method, ok := holder.Fun.(*ast.SelectorExpr); ok {
			return strings.TrimPrefix(method.Sel.Name, getter.prefix)
		}
	case *ast.CompositeLit:
		if pair, ok := withAddress(m.whole().Parent()).Parent().Node().(*ast.KeyValueExpr); ok {
			return types.ExprString(pair.Key)
		}
	}
	return ""
}

// withAddress returns the &x around an x, or else x.
func withAddress(c inspector.Cursor) inspector.Cursor {
	if address, ok := c.Parent().Node().(*ast.UnaryExpr); ok && address.Op == token.AND {
		return c.Parent()
	}
	return c
}

// isWritten reports whether an expression, or one of its elements, is declared, assigned or handed to a call by its address.
func isWritten(c inspector.Cursor) bool {
	switch parent := c.Parent().Node().(type) {
	case *ast.AssignStmt:
		return c.Node().Pos() < parent.TokPos
	case *ast.ValueSpec:
		return c.Node().Pos() <= parent.Names[len(parent.Names)-1].Pos()
	case *ast.RangeStmt:
		return c.Node() == parent.Key || c.Node() == parent.Value
	case *ast.IndexExpr:
		return c.Node() == parent.X && isWritten(c.Parent())
	case *ast.UnaryExpr:
		_, isArgument := c.Parent().Parent().Node().(*ast.CallExpr)
		return parent.Op == token.AND && isArgument
	}
	return false
}

// isLentToFillModel reports whether a mention is the reply.Name of model.Name = convert(&reply.Name), which only reads it.
func isLentToFillModel(m mention, all []mention) bool {
	assignment, isAssignment := statementAround(m.name).Node().(*ast.AssignStmt)
	return m.inClient && withAddress(m.whole()) != m.whole() && isAssignment && slices.ContainsFunc(all, func(other mention) bool {
		return !other.inClient && other.attr == m.attr && other.whole().Parent().Node() == assignment && other.writes
	})
}

// isSetter reports whether a mention is the Name of x.SetName(v), x.Name(v) or x.Name.Set(v).
func isSetter(m mention) bool {
	callee := m.whole()
	if selector, ok := callee.Parent().Node().(*ast.SelectorExpr); ok && !m.by.isMethod && strings.HasPrefix(selector.Sel.Name, setter.prefix) {
		callee = callee.Parent()
	}
	call, isCall := callee.Parent().Node().(*ast.CallExpr)
	return isCall && call.Fun == callee.Node() && len(call.Args) > 0 && m.by.prefix != getter.prefix
}

// counterpart returns the member that a mention's holder has for the new attribute, or nil.
func (fn *function) counterpart(m mention, by accessor) types.Object {
	holder := fn.typeOf(m.holder)
	if !m.inClient {
		if field := taggedField(holder, fn.attr.Name); field != nil {
			return field
		}
		return nil
	}
	property, isWithin := strings.CutPrefix(plain(fn.attr.Name), m.within)
	if !isWithin && !fn.isPartOfBundle(m.holder) {
		return nil // beside owner_id in Owner.ID, Owner.Email is owner_email and not email
	}
	if m.within == "" {
		return fn.clientMember(holder, by)
	}
	if member := memberFor(holder, fn.attr.Name, by, fn.file.Package); member != nil {
		return member
	}
	return memberFor(holder, property, by, fn.file.Package)
}

// isPartOfBundle reports whether a holder is a field of a struct that has no attribute itself. Such a struct only bundles
// parts, so the resource's own properties are to be found in those.
func (fn *function) isPartOfBundle(holder ast.Expr) bool {
	part, isField := holder.(*ast.SelectorExpr)
	return isField && !slices.ContainsFunc(fn.object.Children, func(a *schemaindex.Attribute) bool {
		return memberFor(fn.typeOf(part.X), a.Name, accessor{}, fn.file.Package) != nil
	})
}

func (fn *function) constantString(e ast.Expr) string {
	if value := fn.file.Info.Types[e].Value; value != nil && value.Kind() == constant.String {
		return constant.StringVal(value)
	}
	return ""
}

func holds(outer, inner ast.Node) bool {
	return outer.Pos() <= inner.Pos() && inner.End() <= outer.End()
}
