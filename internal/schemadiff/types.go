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
	framework string // its version
}

func newVersion(r *analysis.Report) *version {
	v := &version{providers: r.Providers, types: map[string]*schemaindex.Type{}, sdk: newSDKHalf(r.Snapshot)}
	if r.Snapshot != nil {
		v.framework = r.Snapshot.FrameworkVersion
	}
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
	c.presence, c.replacing = newPresence(c.old), map[*schemaindex.Attribute]Status{}
	c.compareRoots(c.old.Schema.Root, c.now.Schema.Root)
	c.compareRelations()
	c.compareValues(c.now.Schema.Root, newDomain(nil, onValue(c.old.Constraints())), newDomain(nil, onValue(c.now.Constraints())))
	if at := c.now.Methods["ValidateConfig"]; at.IsValid() && !c.old.Methods["ValidateConfig"].IsValid() {
		c.add(Undetermined, nil, at, "has a new ValidateConfig, which may reject what was valid")
	}
	if c.now.Kind == schemaindex.Resource {
		c.compareVersions()
		c.compareIdentities()
		c.compareAdoption("ImportState", c.old.Imports, c.now.Imports, "imported")
		c.compareAdoption("MoveState", c.old.Moves, c.now.Moves, "the target of a move from another type")
	}
}
