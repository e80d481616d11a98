package wire

import (
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// This file decides at which sites the attribute belongs, and which lines it gets there.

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

// isWanted reports whether an attribute with these flags belongs at the site.
func (s *site) isWanted() bool {
	fn, role := s.fn, roleOf(s.fn.attr)
	switch {
	case s.servesOneSibling():
		return false
	case s.purpose == compares:
		return changesInPlace(fn.attr) && !triggersWriteOnly(fn.attr) && slices.ContainsFunc(fn.all(sends), (*site).isDone)
	case s.purpose == resets:
		return s.isGeneralReset()
	case triggersWriteOnly(fn.attr), s.omitsLikest():
		return false
	case s.purpose == sends:
		onlyLooksUp := fn.object.typ.Kind == schemaindex.Resource && (fn.isMethod("Read") || fn.isMethod("Delete"))
		onlyRestores := !slices.ContainsFunc(s.passages, func(p *passage) bool { return !s.sendsPrior(p) })
		return role != computed && !onlyLooksUp && !onlyRestores && !s.repeatsRequest() && !s.sendsOnlyChanges()
	case role == writeOnly:
		return false
	case role.needsReply():
		return true
	}
	// Many a Create takes only the results from the reply, and leaves the arguments as they were planned.
	isArgument := func(a *schemaindex.Attribute) bool { return !roleOf(a).needsReply() }
	return s.count(isArgument) > 0 || !fn.isMethod("Create") && !fn.isMethod("Update") && !slices.ContainsFunc(fn.all(reads), func(other *site) bool {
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

// fill writes the first of these that type-checks: the passage of a sibling with the same needs and types; that of one
// with other types; the usual lines for the attribute's type; and a harmless passage of a sibling with other needs.
func (s *site) fill() {
	if s.mayBeWithheld() {
		return
	}
	fn, ranked := s.fn, s.ranked()
	imitating := func(test func(*imitation) bool) func(*passage) []addition {
		return func(p *passage) []addition {
			isCommon := s.purpose == sends || s.purpose == reads || s.sharers(p) > 1
			if im := fn.imitationOf(p); im != nil && isCommon && test(im) && !s.harms(p) && !s.isPeculiar(p) {
				return im.additions()
			}
			return nil
		}
	}
	for _, write := range []func(*passage) []addition{
		imitating(func(im *imitation) bool { return im.isExact && s.suits(im.passage) }),
		imitating(func(im *imitation) bool { return !im.isExact && s.suits(im.passage) }),
		s.compose,
		imitating(func(im *imitation) bool { return s.purpose != compares && !s.suits(im.passage) }),
	} {
		for _, p := range ranked {
			if fn.try(write(p)) {
				s.modelledOn = p.attr
				return
			}
		}
	}
}
