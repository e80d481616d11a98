package wire

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file decides at which sites the attribute belongs.

// isWanted reports whether an attribute with these flags belongs at the site.
func (s *site) isWanted() bool {
	if s.servesOneSibling() {
		return false
	}
	switch s.purpose {
	case sends:
		return s.shouldSend()
	case reads:
		return s.shouldRead()
	case resets:
		return s.isGeneralReset()
	}
	isSent := slices.ContainsFunc(s.fn.all(sends), (*site).isDone)
	return isSent && changesInPlace(s.fn.attr) && !triggersWriteOnly(s.fn.attr)
}

func (s *site) shouldSend() bool {
	fn := s.fn
	if roleOf(fn.attr) == computed || triggersWriteOnly(fn.attr) {
		return false
	}
	onlyLooksUp := fn.object.typ.Kind == schemaindex.Resource && (fn.isMethod("Read") || fn.isMethod("Delete"))
	onlyRestores := !slices.ContainsFunc(s.passages, func(p *passage) bool { return !s.sendsPrior(p) })
	return !onlyLooksUp && !onlyRestores && !s.omitsLikest() && !s.repeatsRequest() && !s.sendsOnlyChanges()
}

func (s *site) shouldRead() bool {
	role := roleOf(s.fn.attr)
	if role == writeOnly || triggersWriteOnly(s.fn.attr) || s.omitsLikest() || s.readsPartForCallers() {
		return false
	}
	return role.needsReply() || !s.takesOnlyResults()
}

// readsPartForCallers reports whether a helper reads one sibling, and each of its callers reads several from the same struct.
func (s *site) readsPartForCallers() bool {
	if s.count(anySibling) > 1 {
		return false
	}
	holderOf := func(s *site) types.Type { return pointee(s.fn.typeOf(s.client(s.passages[0]).holder)) }
	isElsewhere := func(call workspace.Span) bool {
		return !slices.ContainsFunc(s.fn.all(reads), func(other *site) bool {
			isAround := other.fn.file.Span(other.block).Contains(call)
			return isAround && other.count(anySibling) > 1 && types.Identical(holderOf(other), holderOf(s))
		})
	}
	calls := s.fn.uses()
	return len(calls) > 0 && !slices.ContainsFunc(calls, isElsewhere)
}

// uses returns the places that name the function in the packages of the family.
func (fn *function) uses() (places []workspace.Span) {
	for _, file := range fn.files {
		for n := range ast.Preorder(file.Tree) {
			id, _ := n.(*ast.Ident)
			if callee, ok := file.Info.Uses[id].(*types.Func); ok && file.NameOf(callee) == fn.file.Span(fn.decl.Name) {
				places = append(places, file.Span(id))
			}
		}
	}
	return places
}

// takesOnlyResults reports whether a site leaves the arguments as they were planned, as many a Create does, or leaves
// them to another function.
func (s *site) takesOnlyResults() bool {
	fn := s.fn
	isArgument := func(a *schemaindex.Attribute) bool { return !roleOf(a).needsReply() }
	if s.count(isArgument) > 0 {
		return false
	}
	return fn.isMethod("Create") || fn.isMethod("Update") || slices.ContainsFunc(fn.all(reads), func(other *site) bool {
		return other.fn != fn && other.fn.object == fn.object && other.count(isArgument) > 0
	})
}

// omitsLikest reports whether the function passes over the attribute's nearest relatives, although the site's struct has
// them and other functions carry them. Those are the siblings that share its flags, its type and a word of its name.
func (s *site) omitsLikest() (omits bool) {
	fn := s.fn
	holder := fn.typeOf(s.client(s.passages[0]).holder)
	for _, sibling := range fn.object.Children {
		if sibling == fn.attr || likeness(sibling, fn.attr) < likeness(fn.attr, fn.attr) {
			continue
		}
		carries := func(other *site) bool { return other.purpose == s.purpose && other.passageOf(sibling) != nil }
		if slices.ContainsFunc(fn.mentions, func(m mention) bool { return m.attr == sibling && m.inClient && m.writes == (s.purpose == sends) }) {
			return false
		}
		hasField := memberFor(holder, sibling.Name, accessor{}, fn.file.Package) != nil
		omits = omits || hasField && slices.ContainsFunc(fn.all(s.purpose), carries)
	}
	return omits
}

// sendsOnlyChanges reports whether the attribute forces replacement, and the site lacks the siblings of that sort which
// another request has.
func (s *site) sendsOnlyChanges() bool {
	replaces := func(a *schemaindex.Attribute) bool { return roleOf(a) != computed && !changesInPlace(a) }
	isUpdate := s.fn.isMethod("Update") && s.fn.countSiblings(replaces) > 0
	return replaces(s.fn.attr) && s.count(replaces) == 0 && (isUpdate || slices.ContainsFunc(s.fn.all(sends), func(other *site) bool {
		return other.fn != s.fn && other.isDone() && other.count(replaces) > 0
	}))
}

// repeatsRequest reports whether the site makes a request for one change, and the attribute goes with another such.
func (s *site) repeatsRequest() bool {
	isForOneChange := func(s *site) bool {
		return slices.ContainsFunc(s.conditions(), func(c inspector.Cursor) bool { return len(s.fn.changeTests(c)) > 0 })
	}
	return isForOneChange(s) && slices.ContainsFunc(s.fn.sites, func(other *site) bool {
		return other.purpose == sends && other.isDone() && isForOneChange(other) && !holds(other.block, s.block) && !holds(s.block, other.block)
	})
}

// isGeneralReset reports whether a site treats most siblings of the attribute's sort alike, or resets the one whose
// reading the attribute's imitates.
func (s *site) isGeneralReset() bool {
	fn := s.fn
	isOfSort := func(a *schemaindex.Attribute) bool {
		return (roleOf(a) == computed) == (roleOf(fn.attr) == computed) && changesInPlace(a) == changesInPlace(fn.attr)
	}
	isAlike := func(p *passage) bool { return isOfSort(p.attr) && s.sharers(p) > 1 }
	if slices.ContainsFunc(s.passages, isAlike) && 2*s.count(isOfSort) > fn.countSiblings(isOfSort) {
		return true
	}
	return slices.ContainsFunc(fn.sites, func(other *site) bool {
		p := s.passageOf(other.modelledOn)
		return other.purpose == reads && p != nil && fn.isNull(p)
	})
}

func (fn *function) countSiblings(test func(*schemaindex.Attribute) bool) (n int) {
	for _, sibling := range fn.object.Children {
		if sibling != fn.attr && test(sibling) {
			n++
		}
	}
	return n
}

func anySibling(*schemaindex.Attribute) bool { return true }

// isMethod reports whether the function is one of the framework's methods of its type.
func (fn *function) isMethod(name string) bool {
	return fn.object.typ.Methods[name] == fn.file.Span(fn.decl.Name)
}

// isStep reports whether the function is a method that saves a state.
func (fn *function) isStep() bool {
	return fn.isMethod("Create") || fn.isMethod("Read") || fn.isMethod("Update")
}
