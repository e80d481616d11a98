package wire

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// This file looks for the attribute in the client's types, where no sibling leads to its field.

// hasTellingName reports whether a name is enough to tell the attribute's field in a struct that no sibling travels in.
// Any struct may have a name or a status of its own.
func (fn *function) hasTellingName() bool { return strings.Contains(fn.attr.Name, "_") }

// carries reports whether the function has a line for the attribute.
func (fn *function) carries(purpose purpose) bool {
	return purpose == sends && fn.sendsAlone || purpose == reads && fn.readsAlone ||
		slices.ContainsFunc(fn.sites, func(s *site) bool { return s.purpose == purpose && s.isDone() })
}

// searchRequests puts the attribute into the function's only other request that has a field for it.
func (fn *function) searchRequests() {
	role := roleOf(fn.attr)
	isSent := role != computed && role != writeOnly && !triggersWriteOnly(fn.attr) && fn.object.typ.Kind == schemaindex.Resource
	isDue := fn.isMethod("Create") || fn.isMethod("Update") && changesInPlace(fn.attr)
	if !isSent || !isDue || fn.carries(sends) || fn.sendsWithin(fn.decl.Body) {
		return
	}
	requests := slices.DeleteFunc(slices.Collect(fn.body.Preorder((*ast.CompositeLit)(nil))), func(c inspector.Cursor) bool { return !fn.isOpenRequest(c) })
	plan, _ := fn.filledFrom("Plan")
	if len(requests) != 1 || plan == nil || !fn.isOwnModel(plan.Type()) {
		return
	}
	literal := requests[0].Node().(*ast.CompositeLit)
	firstKey, _ := requests[0].Child(literal.Elts[0]).FirstChild()
	write := mention{name: firstKey, holder: literal, inClient: true, writes: true}
	source := plan.Name() + "." + taggedField(plan.Type(), fn.attr.Name).Name()
	member, name := fn.counterpart(write, accessor{}), fn.newName(variableName(fn.attr.Name))
	if l, ok := fn.unwrapping(source, valueOf(member), name, write); ok {
		fn.sendsAlone = fn.try(fn.composeElement(l, write, member.Name(), name, "var "+name+" "+fn.spell(valueOf(member))))
	}
}

// isOpenRequest reports whether a literal of the client's is made whenever the function runs, has a field for the
// attribute, and is neither a site nor the value of a sibling.
func (fn *function) isOpenRequest(c inspector.Cursor) bool {
	literal := c.Node().(*ast.CompositeLit)
	member := memberFor(fn.typeOf(literal), fn.attr.Name, accessor{}, fn.file.Package)
	if member == nil || fn.isGeneral(member) || isModel(fn.typeOf(literal)) || len(literal.Elts) == 0 {
		return false
	}
	_, isKeyed := literal.Elts[0].(*ast.KeyValueExpr)
	isTaken := slices.ContainsFunc(fn.sites, func(s *site) bool {
		return slices.ContainsFunc(s.passages, func(p *passage) bool {
			_, isWithin := p.unitHolding(literal)
			return isWithin || s.write(p).holder == literal
		})
	})
	hasSibling := slices.ContainsFunc(fn.mentions, func(m mention) bool { return m.holder == literal && m.within == "" })
	return isKeyed && !isTaken && statementAround(c).Parent() == fn.body && (hasSibling || fn.hasTellingName())
}

// searchReplies reads the attribute from another part of a reply than its siblings come from, unless it is read already.
func (c *carrier) searchReplies() {
	if slices.ContainsFunc(c.all(reads), (*site).isDone) {
		return
	}
	for _, s := range c.mainReads() {
		fn := s.fn
		if s.isCovered() || !s.isWanted() || s.mayBeWithheld() {
			continue
		}
		for _, p := range s.ranked() {
			found := fn.originsAround(s.client(p).holder)
			isMissing := fn.memberLike(s.client(p), getter) == nil
			if isMissing && len(found) == 1 && s.hasRoomBeside(p) && fn.try(fn.composeReading(p, s.write(p), found[0])) {
				s.modelledOn = p.attr
				break
			}
		}
	}
}

// mainReads returns the sites where most siblings are read, and not those of a helper for a few.
func (c *carrier) mainReads() []*site {
	sites, most := c.all(reads), 0
	for _, s := range sites {
		most = max(most, s.count(anySibling))
	}
	return slices.DeleteFunc(sites, func(s *site) bool { return 2*s.count(anySibling) <= most && !s.fn.isStep() })
}

// originsAround returns the fields for the attribute in the parts of a struct and, unless the attribute is nested, in the
// structs that this one is a part of.
func (fn *function) originsAround(holder ast.Expr) (found []origin) {
	if isModel(fn.typeOf(holder)) || !fn.hasTellingName() {
		return nil
	}
	for _, part := range fieldsOf(fn.typeOf(holder)) {
		if part.Embedded() || fn.isGeneral(part.Var) || fn.byPlainName[plain(part.Name())] != nil {
			continue
		}
		// Owner.Email is owner_email.
		member := memberFor(part.Type(), strings.TrimPrefix(plain(fn.attr.Name), plain(part.Name())), accessor{}, fn.file.Package)
		if member == nil {
			continue
		}
		path := fn.text(holder) + "." + part.Name()
		o := originOf(path, member)
		if isPointer(part.Type()) {
			o.guard = path + " != nil"
		}
		found = append(found, o)
	}
	whole, isPart := holder.(*ast.SelectorExpr)
	if !isPart || !fn.object.IsRoot() {
		return found
	}
	if member := memberFor(fn.typeOf(whole.X), fn.attr.Name, accessor{}, fn.file.Package); member != nil {
		found = append(found, originOf(fn.text(whole.X), member))
	}
	return append(found, fn.originsAround(whole.X)...)
}

// isOwnModel reports whether a type is a model of the whole resource, and the attribute is one of its own.
func (fn *function) isOwnModel(t types.Type) bool {
	return fn.object.IsRoot() && taggedField(t, fn.attr.Name) != nil
}
