package navigate

import (
	"go/ast"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A stray is a spelling that names an attribute where the analysis did not follow the code. What it means is read from
// its role, and from the types that may use its declaration.

// A meaning is the attributes that a spelling may name.
type meaning struct {
	targets []Target
	sure    bool // it names one of them
	shared  bool // it names them all, as a model does that serves several types
}

// straySymbolAt returns the symbol of a stray string or tag at a byte offset, or nil.
func straySymbolAt(r *analysis.Report, f *workspace.File, offset int) *symbol {
	word := wordAt(f, offset)
	if !inQuotes(word) || !schemaindex.ValidName(word.Text()) {
		return nil
	}
	index := newNameIndex(r, word.Text())
	m := index.meaningOf(word)
	if known := index.targetsAt(word); len(known) > 0 { // the member of an object type
		m = meaning{targets: known, sure: true, shared: true}
	}
	if !m.sure || !m.shared && len(m.targets) > 1 {
		return nil
	}
	s := newSymbol(index, word, m.targets)
	s.spellings[word] = true
	return s
}

// gatherStrays adds the strays that name the symbol, with the attributes that share them, and notes those that may.
func (s *symbol) gatherStrays() {
	all, meanings := s.allSpellings(), map[workspace.Span]meaning{}
	for size := 0; size < len(s.targets); {
		size = len(s.targets)
		for _, at := range all {
			m, judged := meanings[at]
			if !judged && (s.spellings[at] || len(s.targetsAt(at)) == 0 && s.mayUse(at) || s.mayShare(at)) {
				m = s.meaningOf(at)
				meanings[at] = m
			}
			if m.shared && (s.spellings[at] || slices.ContainsFunc(m.targets, s.has)) {
				s.spellings[at] = true
				s.join(slices.Concat(m.targets, s.targetsAt(at)))
			}
		}
	}
	for _, at := range all {
		switch m := meanings[at]; {
		case s.spellings[at] || len(s.targetsAt(at)) > 0:
		case m.sure && !slices.ContainsFunc(m.targets, func(t Target) bool { return !s.has(t) }):
			s.spellings[at] = true
		case slices.ContainsFunc(m.targets, s.has) || len(m.targets) == 0 && s.mayClaim(at):
			s.doubts = append(s.doubts, at)
		}
	}
}

func (s *symbol) mayUse(at workspace.Span) bool {
	return slices.ContainsFunc(s.types, func(t *schemaindex.Type) bool { return s.reach.uses(t, at) })
}

// mayShare reports whether a spelling that serves another attribute is in a struct or map that could serve the symbol too.
func (s *symbol) mayShare(at workspace.Span) bool {
	return s.mayUse(at) && slices.ContainsFunc(s.targets, s.roleOf(at).spellsOut)
}

// mayClaim reports whether a stray that fits no attribute of its users still looks like the symbol, and is near it.
func (s *symbol) mayClaim(at workspace.Span) bool {
	used := s.mayUse(at) || slices.ContainsFunc(s.types, func(t *schemaindex.Type) bool { return s.reach.adoptersUse(t, at) })
	if !used && !slices.ContainsFunc(s.types, func(t *schemaindex.Type) bool { return t.GoPackage == at.File.PkgPath }) {
		return false
	}
	role := s.roleOf(at)
	if role.names.IsFalse() || !used && !role.names.IsTrue() || !slices.ContainsFunc(s.targets, role.resembles) {
		return false
	}
	inFunction := slices.ContainsFunc(s.report.Functions, func(t *schemaindex.Type) bool { return s.reach.uses(t, at) })
	return used || !inFunction && len(s.meaningOf(at).targets) == 0
}

// meaningOf returns what a spelling may name besides the attributes that the analysis has seen it name.
func (x *nameIndex) meaningOf(at workspace.Span) meaning {
	if fed := x.fedBy(at); len(fed) > 0 {
		return meaning{targets: fed, sure: true, shared: true}
	}
	role, known := x.roleOf(at), x.targetsAt(at)
	if role.names.IsFalse() && !x.isRelayed(at) {
		return meaning{}
	}
	if tag := x.ownTag(at, role); tag.IsValid() && len(known) == 0 {
		m := x.meaningOf(tag)
		if targets := slices.Concat(x.targetsAt(tag), m.targets); len(targets) > 0 {
			return meaning{targets: targets, sure: true, shared: true}
		}
	}
	if whole := x.candidates(at, role.spellsOut); len(whole) > 0 && role.names.IsTrue() {
		// Of several objects with the same attributes, those that have no such struct or map yet need this one.
		lacking := slices.DeleteFunc(slices.Clone(whole), func(t Target) bool {
			return slices.ContainsFunc(x.refsTo(t), func(ref spelledRef) bool { return ref.Kind == role.kind })
		})
		if len(lacking) > 0 || len(known) > 0 {
			return meaning{targets: lacking, sure: len(lacking) > 0, shared: true}
		}
		return meaning{targets: whole, sure: true}
	}
	if len(known) > 0 {
		return meaning{}
	}
	if x.isRelayed(at) {
		role.names, role.siblings = schemaindex.True, nil
	}
	fitting := x.candidates(at, role.fits)
	if len(fitting) == 0 {
		fitting = x.candidates(at, role.resembles)
	}
	return meaning{targets: fitting, sure: len(fitting) > 0 && role.names.IsTrue()}
}

// candidates returns the attributes with the name that pass a test, in the types that may use a place.
func (x *nameIndex) candidates(at workspace.Span, test func(Target) bool) (found []Target) {
	for _, t := range x.report.Types {
		for _, target := range x.targetsIn(t) {
			if (target.IsCurrent() || target.InIdentity()) && test(target) && x.reach.uses(t, at) {
				found = append(found, target)
			}
		}
	}
	return found
}

// ownTag returns the tag with the name, for a map's key in a method of a model that has all the map's keys as tags.
func (x *nameIndex) ownTag(at workspace.Span, role role) workspace.Span {
	method := at.Decl()
	if role.kind != schemaindex.MapKey || len(role.siblings) == 0 || method == nil || method.Recv == "" {
		return workspace.Span{}
	}
	model := x.report.Snapshot.Package(at.File.PkgPath).Lookup("", method.Recv)
	if model == nil || model.Syntax().Node == nil {
		return workspace.Span{}
	}
	body, ok := declaredIn(model.Syntax().Node, method.Recv).(*ast.StructType)
	if !ok {
		return workspace.Span{}
	}
	tags := tagsOf(body.Fields)
	if slices.ContainsFunc(role.siblings, func(name string) bool { return !slices.Contains(tags, name) }) {
		return workspace.Span{}
	}
	for _, field := range body.Fields.List {
		if tagOf(field) == x.name {
			return model.File().Span(field.Tag).Find(tagKey, x.name, `"`)
		}
	}
	return workspace.Span{}
}

// brokenDecl returns a declaration with a syntax error that has the name and that the symbol's types may use, or nil.
func (s *symbol) brokenDecl() *workspace.Decl {
	for _, at := range s.allSpellings() {
		if d := at.Decl(); d != nil && s.mayUse(at) && d.Syntax().Broken {
			return d
		}
	}
	return nil
}
