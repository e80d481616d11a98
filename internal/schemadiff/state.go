package schemadiff

import (
	"fmt"
	"slices"

	"golang.org/x/mod/semver"

	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// A history is the versions of a resource's state, or of its identity.
type history struct {
	schema    *schemaindex.Schema
	upgraders []int64
	open      bool
}

func (c comparison) historyOf(t *schemaindex.Type) history {
	if c.identity {
		return history{t.Identity, t.IdentityUpgraders, t.IdentityUpgradersOpen}
	}
	return history{t.Schema, t.Upgraders, t.UpgradersOpen}
}

func (h history) hasUpgrader(version int64) schemaindex.Fact {
	has := slices.Contains(h.upgraders, version)
	if !has && h.open {
		return schemaindex.Undetermined
	}
	return schemaindex.FactOf(has)
}

// upgrades reports whether what the old version stored passes through an upgrader.
func (c comparison) upgrades() schemaindex.Fact {
	old, now := c.historyOf(c.old), c.historyOf(c.now)
	switch {
	case !old.schema.VersionKnown || !now.schema.VersionKnown:
		return schemaindex.Undetermined
	case now.schema.Version <= old.schema.Version:
		return schemaindex.False
	}
	return now.hasUpgrader(old.schema.Version)
}

func (c comparison) compareVersions() {
	before, after := c.historyOf(c.old), c.historyOf(c.now)
	old, now, upgrader := before.schema, after.schema, "state upgrader"
	if c.identity {
		upgrader = "identity upgrader"
	}
	report := func(status Status, format string, args ...any) {
		c.at(status, now.Root, fmt.Sprintf(format, args...), "Version")
	}
	switch upgrades := c.upgrades(); {
	case !old.VersionKnown || !now.VersionKnown:
		if len(old.Gaps)+len(now.Gaps) == 0 {
			report(Undetermined, "has a schema version that is undetermined")
		}
		return
	case now.Version == old.Version:
	case now.Version < old.Version:
		report(Breaking, "went back from schema version %d to %d, so existing state cannot be read", old.Version, now.Version)
	case upgrades.IsTrue():
		report(Compatible, "went from schema version %d to %d, with its %s", old.Version, now.Version, upgrader)
		c.comparePriorSchema()
	case upgrades.IsFalse():
		report(Breaking, "went from schema version %d to %d with no %s for %[1]d, so existing state cannot be read", old.Version, now.Version, upgrader)
	default:
		report(Undetermined, "went from schema version %d to %d, and its %ss are undetermined", old.Version, now.Version, upgrader)
	}
	for _, version := range before.upgraders {
		if version < min(old.Version, now.Version) && after.hasUpgrader(version).IsFalse() {
			report(Breaking, "lost its %s for schema version %d, so state of that age cannot be read", upgrader, version)
		}
	}
}

// comparePriorSchema checks the schema with which the upgrader reads the old state against the one that wrote it.
func (c comparison) comparePriorSchema() {
	prior := c.now.PriorSchemas[c.old.Schema.Version]
	if prior == nil || c.identity {
		return
	}
	for old := range c.old.Attributes() {
		parent := counterpart(prior.Root, old.Parent)
		if parent == nil || parent.Open || parent.Nesting != old.Parent.Nesting || old.Gap != nil {
			continue
		}
		switch read := parent.Child(old.Name); {
		case read == nil && counterpart(c.now.Schema.Root, old) != nil && !old.WriteOnly.IsTrue():
			c.add(Undetermined, old, parent.Literal, "is not in the state upgrader's PriorSchema, so its stored value may be lost")
		case read != nil && read.Gap == nil && !storedReadably(old, read):
			status := Breaking
			if isPrimitive(old.Type.Kind) && isPrimitive(read.Type.Kind) {
				status = Undetermined // a string that spells a number is read as one
			}
			c.add(status, old, read.Key, "was stored as %s, but the state upgrader's PriorSchema reads it as %s", old.Shape(), read.Shape())
		}
	}
}

// compareAdoption reports the loss of a way in which configurations bring an object under a resource.
func (c comparison) compareAdoption(method string, old, now schemaindex.Fact, words string) {
	switch {
	case old.IsTrue() && now.IsFalse():
		c.add(Breaking, nil, c.now.Decl, "can no longer be %s", words)
	case old.IsFalse() && now.IsTrue():
		c.add(Compatible, nil, c.now.Methods[method], "can now be %s", words)
	case old.IsTrue() && !now.IsTrue(), c.old.Methods[method].IsValid() && !c.now.Methods[method].IsValid() && !now.IsTrue():
		c.add(Undetermined, nil, c.now.Decl, "may no longer be %s", words)
	}
}

func (c comparison) compareIdentities() {
	switch old, now := c.old.Identity, c.now.Identity; {
	case old != nil && now != nil:
		c.identity = true
		c.compareRoots(old.Root, now.Root)
		c.compareVersions()
		if c.old.MutableIdentity.IsTrue() && c.now.MutableIdentity.IsFalse() {
			c.add(Undetermined, nil, c.now.Methods["Metadata"], "is no longer mutable, so a Read or Update that changes it fails")
		}
	case old != nil:
		c.add(Breaking, nil, c.now.Decl, "no longer has an identity to import it by")
	case now != nil && c.now.ReadIgnoresIdentity && semver.Compare(c.after.Framework, lifecycle.DemandsIdentitySince) >= 0:
		c.add(Breaking, nil, now.Root.Literal, "now has an identity that Read does not set, so existing objects cannot be refreshed")
	case now != nil:
		c.add(Compatible, nil, now.Root.Literal, "now has an identity to import it by")
	}
}

// addedToIdentity reports a new attribute of an identity. The framework refuses a Read that changes the stored one.
func (c comparison) addedToIdentity(a *schemaindex.Attribute) {
	switch {
	case a.RequiredForImport.IsTrue():
		c.at(Breaking, a, "is a new required argument")
	case c.upgrades().IsTrue() || c.now.MutableIdentity.IsTrue() || c.now.ReadIgnoresIdentity:
		c.at(Compatible, a, "is a new optional argument")
	default:
		c.at(Undetermined, a, "is new with no version bump and identity upgrader, so existing objects cannot be refreshed if Read sets it")
	}
}
