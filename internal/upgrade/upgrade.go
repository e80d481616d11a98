// Package upgrade writes the code that takes a resource's state from one version of its schema to the next: the prior
// schema, its model, the upgrader, and its place in UpgradeState.
//
// What it writes uses nothing of the provider's own, so later changes to the models leave it as it is, and the next
// version can be put on top of it.
package upgrade

import (
	"cmp"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Source is a resource, and the code that it was read from.
type Source struct {
	View *workspace.View
	Type *schemaindex.Type
}

// A Result tells what was written.
type Result struct {
	Version   int64            // the new one
	Decisions []string         // what is left to the author. Each is also a TODO comment in the code.
	Settled   []workspace.Span // the older upgraders' code that needs no attention, since they now write the prior version
	Detached  []int64          // the older versions that were read with today's schema, and are now read with the prior one
}

// A step leads from one version to the next.
type step struct {
	prior, now Source
	target     *schemaindex.Attribute    // the root of the new schema
	key        *schemaindex.Attribute    // the attribute that the author has chosen for the keys of a map, or nil
	differs    func(workspace.Span) bool // whether some of today's code is not the same in both versions
}

// From adds a new version to a change, for the states that an earlier revision of the resource stored.
func From(c *edit.Change, prior, now Source) Result {
	differs := func(code workspace.Span) bool { return changedSince(prior.View, code) }
	return step{prior: prior, now: now, target: now.Type.Schema.Root, differs: differs}.write(c)
}

// SetToMap adds a new version to a change that turns a set into a map, whose keys take the place of an attribute.
func SetToMap(c *edit.Change, now Source, key *schemaindex.Attribute) Result {
	if borrower := now.borrower(); borrower != "" {
		c.Refuse("%s builds its schema on this one, and would change without an upgrader", borrower)
		return Result{}
	}
	touched := new(edit.Change).Include(c)
	return step{prior: now, now: now, target: keyedBy(key), key: key, differs: touched.Touches}.write(c)
}

// keyedBy returns a copy of the schema in which the set that holds an attribute is a map without it.
func keyedBy(key *schemaindex.Attribute) *schemaindex.Attribute {
	changed := new(*key.Parent)
	changed.Nesting, changed.Type = schemaindex.MapNested, &schemaindex.DataType{Kind: schemaindex.Map}
	changed.Children = slices.DeleteFunc(slices.Clone(changed.Children), func(a *schemaindex.Attribute) bool { return a == key })
	for original := key.Parent; !original.IsRoot(); original = original.Parent {
		parent := new(*original.Parent)
		parent.Children = slices.Clone(parent.Children)
		parent.Children[slices.Index(parent.Children, original)] = changed
		changed = parent
	}
	return changed
}

// LikelyKeys returns the Required strings and numbers of a collection's elements: first those named like a key, then as written.
func LikelyKeys(collection *schemaindex.Attribute) []*schemaindex.Attribute {
	keys := slices.DeleteFunc(slices.Clone(collection.Children), func(a *schemaindex.Attribute) bool {
		return !a.Required.IsTrue() || a.Sensitive.IsTrue() || !canBeKey(a.Type)
	})
	rank := func(a *schemaindex.Attribute) int { return slices.Index([]string{"id", "key", "name"}, a.Name) }
	slices.SortFunc(keys, func(a, b *schemaindex.Attribute) int { return cmp.Or(rank(b)-rank(a), a.Key.Compare(b.Key)) })
	return keys
}

func canBeKey(t *schemaindex.DataType) bool {
	return t != nil && (t.Kind == schemaindex.String || t.Kind.IsNumber())
}

func (s step) write(c *edit.Change) Result {
	t, stored := s.now.Type, s.prior.Type.Schema.Version
	if reason := cmp.Or(s.now.obstacle(), undetermined(s.prior.Type.Schema.Root), undetermined(s.target), s.versionObstacle()); reason != "" {
		c.Refuse("%s", reason)
		return Result{}
	}
	w := newWriter(c, s, s.now.home())
	w.Version = max(t.Schema.Version, stored+1)
	if w.Version != t.Schema.Version {
		s.now.setVersion(c, w.Version)
	}
	w.declarePriorSchema()
	w.declareUpgrader()
	w.list(w.keepOlderUpgraders())
	w.flush()
	return w.Result
}
