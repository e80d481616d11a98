package wire

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
)

// This file finds the client's field where that has the attribute's words but not its name. A wrong field is worse than
// none, so every word by which the two names differ must be accounted for.

var (
	// fillers add no meaning to a name.
	fillers = strings.Fields("is has in of the enable enabled list")
	// units say how a value is given. Only one of two names may have such a word to itself.
	units = strings.Fields("id name ms millisecond second minute hour day byte kb mb gb mib gib percent")
	// revisions mark the successor of a field.
	revisions = strings.Fields("v2 v3")

	abbreviations = map[string]string{
		"addr": "address", "auth": "authentication", "cert": "certificate", "config": "configuration", "db": "database",
		"desc": "description", "dest": "destination", "dir": "directory", "env": "environment", "max": "maximum",
		"min": "minimum", "msg": "message", "num": "number", "org": "organization", "param": "parameter",
		"repo": "repository", "sec": "second", "src": "source", "var": "variable",
	}

	acronymEnd = regexp.MustCompile(`([A-Z])([A-Z][a-z]{2})`)
)

// clientMember returns the field or the accessor that a type of the client has for the attribute, or nil.
func (fn *function) clientMember(holder types.Type, by accessor) types.Object {
	member := memberFor(holder, fn.attr.Name, by, fn.file.Package)
	if member != nil {
		return member
	}
	if alias := fn.aliasIn(holder); alias != nil {
		return memberFor(holder, alias.Name(), by, fn.file.Package)
	}
	return nil
}

// aliasIn returns a struct's only spare field that has the attribute's type and its words, or nil.
func (fn *function) aliasIn(holder types.Type) *types.Var {
	var found []*types.Var
	for _, f := range fieldsOf(holder) {
		if fn.fits(f.Type()) && (fn.isCalled(f.Name()) || fn.isCalled(f.jsonName())) && fn.isSpare(f) {
			found = append(found, f.Var)
		}
	}
	if len(found) != 1 || isModel(holder) || fn.clientHasName() {
		return nil
	}
	return found[0]
}

// fits reports whether the usual lines can convert between the attribute and a type of the client.
func (fn *function) fits(t types.Type) bool {
	return fitOf(t, fn.attr.Type).holds || holdsScalars(t, fn.attr.Type)
}

// clientHasName reports whether any struct that a sibling travels in, or a part of one, has the attribute's very name.
func (fn *function) clientHasName() bool {
	return slices.ContainsFunc(fn.functions, func(other *function) bool {
		return slices.ContainsFunc(other.mentions, func(m mention) bool {
			holder := other.typeOf(m.holder)
			hasField := memberFor(holder, fn.attr.Name, accessor{}, other.file.Package) != nil
			return m.inClient && !isModel(holder) && (hasField || len(other.originsAround(m.holder)) > 0)
		})
	})
}

// isSpare reports whether no attribute is named after a field, and no code for the siblings uses it or one of its name.
func (fn *function) isSpare(f field) bool {
	for attr := range fn.object.typ.Attributes() {
		if plain(attr.Name) == plain(f.Name()) || plain(attr.Name) == plain(f.jsonName()) {
			return false
		}
	}
	return !slices.ContainsFunc(fn.functions, func(other *function) bool {
		return syntax.Has(other.decl, func(n ast.Node) bool {
			id, _ := n.(*ast.Ident)
			switch member := other.file.Info.Uses[id].(type) {
			case *types.Var:
				return member.IsField() && member.Name() == f.Name()
			case *types.Func:
				names, _ := namesOf(types.Typ[types.Invalid], member)
				return slices.Contains(names, f.Name())
			}
			return false
		})
	})
}

// isCalled reports whether a name of the client's says what the attribute's does.
func (fn *function) isCalled(name string) bool {
	own, theirs := wordsOf(fn.attr.Name), wordsOf(name)
	onlyOwn, onlyTheirs := without(own, theirs), without(theirs, own)
	shared := without(own, onlyOwn)
	if len(shared) == 0 || hasAny(onlyOwn, units) && hasAny(onlyTheirs, units) {
		return false
	}
	// A name may repeat what the attribute belongs to, as PoolSize does for the size of a node pool.
	owner := wordsOf(fn.object.typ.Address() + "_" + fn.object.Path())
	if hasAny(onlyOwn, owner) && hasAny(onlyTheirs, owner) {
		return false // they belong to different things
	}
	differing := without(slices.Concat(onlyOwn, onlyTheirs), fillers)
	switch distinctive := without(shared, slices.Concat(fillers, units)); {
	case len(distinctive) > 1:
		return len(without(differing, slices.Concat(owner, units, revisions))) == 0
	case len(distinctive) == 1:
		differing = without(differing, units)
	}
	// With so little in common, only the nearest owner counts: ClusterSize is not the size of a cluster's pool.
	return len(differing) <= len(owner) && slices.Equal(differing, owner[len(owner)-len(differing):])
}

// wordsOf splits a name of any style into words, each in the singular and spelled out.
func wordsOf(name string) []string {
	name = acronymEnd.ReplaceAllString(wordStart.ReplaceAllString(name, "${1}_$2"), "${1}_$2")
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("_-.", r) })
	for i, word := range words {
		// A short word may only look like a plural, and so does https.
		if word == "ids" || word == "ips" || len(word) > 3 && !strings.HasSuffix(word, "ss") && strings.ContainsAny(word, "aeiouy") {
			word = strings.TrimSuffix(word, "s")
		}
		words[i] = cmp.Or(abbreviations[word], word)
	}
	return words
}

func without(words, others []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(others, word) })
}

func hasAny(words, others []string) bool { return len(without(words, others)) < len(words) }

// noteAliases asks the author to confirm the fields that were taken for their words.
func (c *carrier) noteAliases(change *edit.Change) {
	var names []string
	for _, s := range slices.Concat(c.all(sends), c.all(reads)) {
		if s.modelledOn == nil {
			continue
		}
		holder := s.fn.typeOf(s.client(s.passageOf(s.modelledOn)).holder)
		if alias := s.fn.aliasIn(holder); alias != nil && !slices.Contains(names, alias.Name()) {
			names = append(names, alias.Name())
		}
	}
	if len(names) > 0 {
		c.noteAtKey(change, fmt.Sprintf("// TODO: check that %q is the client's %s, which has a like name.", c.attr.Name, strings.Join(names, " and ")))
	}
}
