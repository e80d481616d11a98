// Package schemadiff compares two versions of a provider, and says which changes break its users.
// It never calls something removed or breaking that it could not determine on both sides.
package schemadiff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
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
			c.compareTypes()
		}
	}
	for address, t := range after.types {
		if before.types[address] == nil {
			comparison{now: t, changes: &changes}.addedType(before, after)
		}
	}
	changes = append(changes, openLists(before, after)...)
	slices.SortStableFunc(changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(a.Status, b.Status), cmp.Compare(a.Type, b.Type), cmp.Compare(a.Attribute, b.Attribute))
	})
	return slices.Compact(changes)
}

// A comparison gathers the changes of one type. One side is nil when the type came or went.
type comparison struct {
	old, now *schemaindex.Type
	identity bool // it is the identity schemas that are compared
	changes  *[]Change
}

// add records a change to an attribute, or to the type when a is nil or a root.
func (c comparison) add(status Status, a *schemaindex.Attribute, at workspace.Span, format string, args ...any) {
	t, message := cmp.Or(c.now, c.old), fmt.Sprintf(format, args...)
	if c.identity {
		message += " (in the identity)"
	}
	at = at.Or(t.Methods["Schema"]).Or(t.Decl)
	*c.changes = append(*c.changes, Change{status, t.Address(), a.Path(), message, at})
}

// at records a change at the first of some fields that an attribute of the new version sets, or else at its key.
func (c comparison) at(status Status, a *schemaindex.Attribute, message string, fields ...string) {
	var span workspace.Span
	for _, name := range fields {
		span = span.Or(a.Field(name).Span)
	}
	c.add(status, a, span.Or(a.Key).Or(a.Literal), "%s", message)
}
