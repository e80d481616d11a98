// Package schemadiff compares two versions of a provider, and says which changes break its users.
// A change is breaking if an old configuration, on the old state, no longer validates or plans a change, if what
// refers to it no longer works, or if a change that the user makes next has become a replacement.
// It never calls something removed or breaking that it could not determine on both sides.
package schemadiff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Status says what a change does to the provider's users.
type Status uint8

// The statuses, in the order in which they deserve attention.
const (
	Breaking Status = iota
	Undetermined
	Compatible
)

func (s Status) String() string { return [...]string{"breaking", "undetermined", "compatible"}[s] }

// A Change is one difference between the versions.
type Change struct {
	Status    Status
	Type      string // as Terraform addresses it
	Attribute string // a dotted path, or ""
	Message   string // what happened to it, such as "is now required"

	// Span is in the new version: for what was removed, it is the place that used to hold it. Only when the whole
	// provider is gone is it in the old one.
	Span workspace.Span
}

// Compare lists the changes between two reports, by status, then type, then attribute.
func Compare(old, now *analysis.Report) []Change {
	before, after := newVersion(old), newVersion(now)
	var changes []Change
	for address, t := range before.types {
		c := comparison{old: t, now: after.types[address], changes: &changes}
		if c.now == nil {
			c.removedType(before, after)
		} else {
			c.before, c.after = lifecycle.Of(c.old, before.framework), lifecycle.Of(c.now, after.framework)
			c.compareTypes()
		}
	}
	for address, t := range after.types {
		if before.types[address] == nil {
			comparison{now: t, changes: &changes}.addedType(before, after)
		}
	}
	compareFunctions(before, after, &changes)
	changes = append(changes, openLists(before, after)...)
	slices.SortStableFunc(changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(a.Status, b.Status), cmp.Compare(a.Type, b.Type), cmp.Compare(a.Attribute, b.Attribute))
	})
	seen := map[Change]bool{}
	return slices.DeleteFunc(changes, func(c Change) bool {
		repeated := seen[c]
		seen[c] = true
		return repeated
	})
}

// A comparison gathers the changes of one type or function. One side is nil when the type came or went.
type comparison struct {
	old, now      *schemaindex.Type
	before, after lifecycle.Resource
	presence      *presence
	replacing     map[*schemaindex.Attribute]Status // the worst that has been said of each about replacement
	function      *schemaindex.Function             // in the place of all those

	identity     bool // it is the identity schemas that are compared
	plannedAlike bool // the attribute at hand and all around it are declared as they were, so no plan needs to be made
	changes      *[]Change
}

// plans reports whether what is compared has a state and a plan.
func (c comparison) plans() bool {
	return c.now != nil && c.now.Kind == schemaindex.Resource && !c.identity
}

// inputOnly reports whether nothing can refer to the values of what is compared.
func (c comparison) inputOnly() bool {
	return c.function != nil || c.now.Kind == schemaindex.ProviderBlock || c.now.Kind == schemaindex.Action || c.now.Kind == schemaindex.ListResource
}

// add records a change to an attribute, or to the type when a is nil or a root.
func (c comparison) add(status Status, a *schemaindex.Attribute, at workspace.Span, format string, args ...any) {
	change := Change{Status: status, Attribute: a.Path(), Message: fmt.Sprintf(format, args...)}
	if c.identity {
		change.Message += " (in the identity)"
	}
	if t := cmp.Or(c.now, c.old); t != nil {
		change.Type, change.Span = t.Address(), at.Or(t.Methods["Schema"]).Or(t.Decl)
	} else {
		change.Type, change.Span = c.function.Address(), at.Or(c.function.Definition.Literal)
	}
	*c.changes = append(*c.changes, change)
}

// mark returns the point from which reportedSince looks.
func (c comparison) mark() int { return len(*c.changes) }

func (c comparison) reportedSince(mark int, statuses ...Status) bool {
	return slices.ContainsFunc((*c.changes)[mark:], func(change Change) bool { return slices.Contains(statuses, change.Status) })
}

// at records a change at the first of some fields that an attribute of the new version sets, or else at its key.
func (c comparison) at(status Status, a *schemaindex.Attribute, message string, fields ...string) {
	var span workspace.Span
	for _, name := range fields {
		span = span.Or(a.Field(name).Span)
	}
	c.add(status, a, span.Or(a.Key).Or(a.Literal), "%s", message)
}
