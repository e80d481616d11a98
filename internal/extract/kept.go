package extract

import (
	"maps"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file lets a catalog serve later snapshots. Most edits are to a file of which the search used only the headers
// of constructors and Schema methods, since it puts their calls off. Entries find such a declaration again by its name.

// grounds are what a catalog was made from.
type grounds struct {
	reads *workspace.Reads
	fixed map[*workspace.File]bool // those whose code was run, or in which the catalog has a place
}

func (d *discovery) grounds() grounds {
	g := grounds{d.View.Reads(), map[*workspace.File]bool{}}
	for decl := range d.AllReached() {
		g.fixed[decl.File()] = true
	}
	for _, e := range slices.Concat(d.catalog.Listed, d.catalog.Constructors) {
		for _, f := range e.value.Keyed {
			g.fixed[f] = true
		}
	}
	for _, gap := range d.catalog.Unfollowed {
		g.fixed[gap.Span.File] = true
	}
	return g
}

// Holds reports whether a search of s would find the same as one of last, for which the catalog is known to hold.
func (c *Catalog) Holds(last, s *workspace.Snapshot) bool {
	if last == s {
		return true
	}
	if !c.reads.HoldAlike(last, s, sameConstructor) {
		return false
	}
	for before, after := range s.Changes(last) {
		if before == nil || after == nil || before.PackageFacts != after.PackageFacts || !slices.Equal(before.Inits, after.Inits) {
			return false
		}
		if !slices.EqualFunc(before.Files, after.Files, c.indifferent) {
			return false
		}
	}
	return true
}

func sameConstructor(before, after *workspace.Decl) bool {
	if !isFunction(before) || !isFunction(after) {
		return false
	}
	isConstructor, _ := constructs(before)
	return isConstructor && sameHeader(before, after)
}

func sameHeader(a, b *workspace.Decl) bool {
	return a.File().Path == b.File().Path && a.Header() == b.Header()
}

// indifferent reports whether two versions of a file are the same to the search, apart from the names that it looked up.
func (c *Catalog) indifferent(before, after *workspace.File) bool {
	if before == after {
		return true
	}
	if c.fixed[before] || before.Path != after.Path || before.PkgName != after.PkgName || !slices.Equal(before.Imports, after.Imports) {
		return false
	}
	old, oldStarts := c.landmarks(before)
	now, nowStarts := c.landmarks(after)
	return !oldStarts && !nowStarts && slices.EqualFunc(old, now, sameHeader)
}

// landmarks returns the functions of a file that the search goes by, and whether one may make or serve a provider.
func (c *Catalog) landmarks(f *workspace.File) (found []*workspace.Decl, starts bool) {
	for _, d := range f.Decls {
		if !isFunction(d) {
			continue
		}
		switch name := d.Names[0]; {
		case d.Recv != "":
			starts = starts || name == "Resources" || name == "DataSources"
			if isSchemaMethod(d) {
				found = append(found, d)
			}
		case name == "main" || slices.ContainsFunc(c.providerStructs, func(provider string) bool { return makes(d, provider) }):
			starts = true
		default:
			if ok, _ := constructs(d); ok {
				found = append(found, d)
			}
		}
	}
	return found, starts
}

// An index finds the parts of a catalog without a pass over them all. Its numbers count through Listed and Constructors.
type index struct {
	byKey   map[string]int
	byPath  map[string][]int
	schemas map[string][]*workspace.Decl // by path
}

func (c *Catalog) makeIndex() *index {
	x := &index{map[string]int{}, map[string][]int{}, map[string][]*workspace.Decl{}}
	for i, e := range slices.Concat(c.Listed, c.Constructors) {
		x.byKey[e.Key] = i
		for _, f := range e.Files {
			x.byPath[f.Path] = append(x.byPath[f.Path], i)
		}
	}
	for _, d := range c.schemas {
		x.schemas[d.File().Path] = append(x.schemas[d.File().Path], d)
	}
	return x
}

// Part returns the part of the catalog that is made in a file, together with what stands for some entries of an earlier
// catalog. It returns nil if one of those is now made in another way. The part does not know whether it holds.
func (c *Catalog) Part(path string, earlier []*Entry) *Catalog {
	x, chosen := c.index(), map[int]bool{}
	part := &Catalog{Providers: c.Providers, schemas: slices.Clone(x.schemas[path])}
	for _, i := range x.byPath[path] {
		chosen[i] = true
	}
	for _, e := range earlier {
		if i, known := x.byKey[e.Key]; known {
			chosen[i] = true
		} else if e.Witness == nil || e.Witness.Recv == "" {
			return nil
		} else {
			part.schemas = append(part.schemas, e.Witness)
		}
	}
	for _, i := range slices.Sorted(maps.Keys(chosen)) {
		if i < len(c.Listed) {
			part.Listed = append(part.Listed, c.Listed[i])
		} else {
			part.Constructors = append(part.Constructors, c.Constructors[i-len(c.Listed)])
		}
	}
	return part
}
