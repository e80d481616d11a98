package schemadiff

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A version is one side of the comparison.
type version struct {
	providers []*schemaindex.Provider
	types     map[string]*schemaindex.Type // those that may be registered, by address
	blind     string                       // why any type may have been missed, or ""
	sdk       *sdkHalf
}

func newVersion(r *analysis.Report) *version {
	v := &version{providers: r.Providers, types: map[string]*schemaindex.Type{}, sdk: newSDKHalf(r.Snapshot)}
	if len(r.Problems) > 0 {
		v.blind = "some code could not be examined"
	} else if len(r.Providers) == 0 && r.Snapshot != nil && r.Snapshot.UsesFramework() {
		v.blind = "the provider itself was not found"
	}
	for _, t := range r.Types {
		if first := v.types[t.Address()]; !t.Registered.IsFalse() && (first == nil || !first.Registered.IsTrue()) {
			v.types[t.Address()] = t
		}
	}
	return v
}

// mayHide says why the version may have a type of the other's though none was found, or returns "".
func (v *version) mayHide(t *schemaindex.Type, other *version) string {
	if t.Name == "" {
		return "its name is undetermined"
	}
	if v.blind != "" {
		return v.blind
	}
	for _, p := range v.providers {
		if gap, open := p.Open[t.Kind]; open {
			return fmt.Sprintf("the list of %ss is undetermined: %s", t.Kind, gap.Reason)
		}
	}
	for address, candidate := range v.types {
		if candidate.Kind == t.Kind && candidate.Name == "" && other.types[address] == nil {
			return fmt.Sprintf("the name of another %s is undetermined", t.Kind)
		}
	}
	return ""
}

// registration returns where types of a kind are listed.
func (v *version) registration(kind schemaindex.Kind) (span workspace.Span) {
	for _, p := range v.providers {
		span = span.Or(p.Registers[kind])
	}
	for _, address := range slices.Sorted(maps.Keys(v.types)) {
		if t := v.types[address]; !span.IsValid() && t.Kind == schemaindex.ProviderBlock {
			return t.Decl
		}
	}
	return span
}

// renamed returns the one type of the version that has t's Go type and an address which the other lacks, or nil.
func (v *version) renamed(t *schemaindex.Type, other *version) *schemaindex.Type {
	twins := func(in *version) (list []*schemaindex.Type) {
		for _, candidate := range in.types {
			if candidate.Kind == t.Kind && candidate.GoPackage == t.GoPackage && candidate.GoName == t.GoName {
				list = append(list, candidate)
			}
		}
		return list
	}
	if found := twins(v); len(found) == 1 && len(twins(other)) == 1 && other.types[found[0].Address()] == nil {
		return found[0]
	}
	return nil
}

func (c comparison) removedType(before, after *version) {
	at := after.registration(c.old.Kind)
	switch doubt, successor := after.mayHide(c.old, before), after.renamed(c.old, before); {
	case after.sdk.mayHave(c.old):
		c.add(Undetermined, nil, at, "is no longer a framework type, and may have moved to SDKv2")
	case doubt != "":
		c.add(Undetermined, nil, at, "was not found in the new version, where %s", doubt)
	case !c.old.Registered.IsTrue():
		c.add(Undetermined, nil, at, "is gone, but may never have been registered")
	case successor != nil:
		c.add(Breaking, nil, successor.NameSpan.Or(at), "was renamed to %s", successor.Address())
	default:
		c.add(Breaking, nil, at, "was removed")
	}
}

func (c comparison) addedType(before, after *version) {
	switch doubt := before.mayHide(c.now, after); {
	case before.sdk.mayHave(c.now) && !before.sdk.keeps(c.now, after.sdk):
		c.add(Undetermined, nil, c.now.NameSpan, "is new as a framework type, and may have moved from SDKv2")
	case doubt != "":
		c.add(Undetermined, nil, c.now.NameSpan, "was not found in the old version, where %s", doubt)
	default:
		c.add(Compatible, nil, c.now.NameSpan, "is a new %s", c.now.Kind)
	}
}

// openLists says where types may have come and gone unseen.
func openLists(before, after *version) (changes []Change) {
	for kind := range schemaindex.ProviderBlock {
		for _, p := range slices.Concat(after.providers, before.providers) {
			if gap, open := p.Open[kind]; open {
				changes = append(changes, Change{
					Status: Undetermined, Type: schemaindex.ProviderBlock.Prefix() + p.Name, Span: after.registration(kind).Or(gap.Span),
					Message: fmt.Sprintf("may have %ss that were not compared: %s", kind, gap.Reason),
				})
				break
			}
		}
	}
	return changes
}

func (c comparison) compareTypes() {
	if c.old.Registered.IsTrue() && !c.now.Registered.IsTrue() {
		c.add(Undetermined, nil, c.now.NameSpan, "may no longer be registered")
	}
	if c.now.Name == "" {
		c.add(Undetermined, nil, c.now.Methods["Metadata"], "has a name that is undetermined")
	}
	c.compareRoots(c.old.Schema.Root, c.now.Schema.Root)
	c.compareValidators(c.now.Schema.Root, c.constraints(schemaindex.Calls{List: c.old.ConfigValidators}), c.constraints(schemaindex.Calls{List: c.now.ConfigValidators}))
	if c.now.Kind != schemaindex.Resource {
		return
	}
	c.compareVersions()
	switch old, now := c.old.Identity, c.now.Identity; {
	case old != nil && now != nil:
		c.identity = true
		c.compareRoots(old.Root, now.Root)
	case old != nil:
		c.add(Breaking, nil, c.now.Decl, "no longer has an identity to import it by")
	case now != nil:
		c.add(Compatible, nil, now.Root.Literal, "now has an identity to import it by")
	}
}

// upgrades reports whether state of the old version passes through an upgrader.
func (c comparison) upgrades() schemaindex.Fact {
	old, now := c.old.Schema, c.now.Schema
	switch {
	case !old.VersionKnown || !now.VersionKnown:
		return schemaindex.Undetermined
	case now.Version <= old.Version:
		return schemaindex.False
	}
	return c.hasUpgrader(old.Version)
}

func (c comparison) hasUpgrader(version int64) schemaindex.Fact {
	has := slices.Contains(c.now.Upgraders, version)
	if !has && c.now.UpgradersOpen {
		return schemaindex.Undetermined
	}
	return schemaindex.FactOf(has)
}

func (c comparison) compareVersions() {
	old, now := c.old.Schema, c.now.Schema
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
		report(Compatible, "went from schema version %d to %d, with a state upgrader", old.Version, now.Version)
	case upgrades.IsFalse():
		report(Breaking, "went from schema version %d to %d with no state upgrader for %[1]d, so existing state cannot be read", old.Version, now.Version)
	default:
		report(Undetermined, "went from schema version %d to %d, and its state upgraders are undetermined", old.Version, now.Version)
	}
	for _, version := range c.old.Upgraders {
		if version < min(old.Version, now.Version) && c.hasUpgrader(version).IsFalse() {
			report(Breaking, "lost its state upgrader for schema version %d, so state of that age cannot be read", version)
		}
	}
}
