package navigate

import (
	"maps"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A nameIndex holds the attributes of one name, and the refs to them. It reads a type only when a query reaches it.
type nameIndex struct {
	report *analysis.Report
	name   string
	reach  *reach

	files      map[*workspace.File]bool
	byType     map[*schemaindex.Type][]Target
	bySpelling map[workspace.Span][]Target
	byTarget   map[Target][]spelledRef
	members    map[memberKey]Target
	relays     map[*schemaindex.Type]map[inlet]bool
}

// A memberKey is an object within the type of an attribute.
type memberKey struct {
	attribute *schemaindex.Attribute
	object    *schemaindex.DataType
}

// A spelledRef is a ref, with the places that give it its name.
type spelledRef struct {
	schemaindex.Ref
	// spellings is empty when the name is computed, or comes from a constant that is mentioned elsewhere.
	spellings []workspace.Span
}

func newNameIndex(r *analysis.Report, name string) *nameIndex {
	return &nameIndex{
		report: r, name: name, reach: newReach(r), files: map[*workspace.File]bool{}, byType: map[*schemaindex.Type][]Target{},
		bySpelling: map[workspace.Span][]Target{}, byTarget: map[Target][]spelledRef{}, members: map[memberKey]Target{},
		relays: map[*schemaindex.Type]map[inlet]bool{},
	}
}

func (x *nameIndex) refsTo(target Target) []spelledRef {
	x.targetsIn(target.Type)
	return x.byTarget[target]
}

// targetsAt returns the attributes that the analysis has seen a spelling name.
func (x *nameIndex) targetsAt(spelling workspace.Span) []Target {
	if !x.files[spelling.File] {
		x.files[spelling.File] = true
		for _, t := range x.report.Involving(spelling.File) {
			x.targetsIn(t)
		}
	}
	return x.bySpelling[spelling]
}

// targetsIn returns what has the name in any of a type's schemas. The members of object types count as attributes.
func (x *nameIndex) targetsIn(t *schemaindex.Type) []Target {
	if targets, read := x.byType[t]; read {
		return targets
	}
	x.byType[t] = nil
	for target := range Targets(t) {
		if target.Attribute.Name == x.name {
			x.byType[t] = append(x.byType[t], target)
		}
		if a := target.Attribute; a.Nesting == schemaindex.NotNested {
			x.readMembers(target, a, a.Type)
		}
	}
	for ref := range refsOf(t) {
		if ref.Attribute.Name == x.name && !isField(ref) {
			x.add(t, ref)
		}
	}
	return x.byType[t]
}

// readMembers makes up an attribute for each member of the objects in an attribute's type.
func (x *nameIndex) readMembers(of Target, holder *schemaindex.Attribute, typ *schemaindex.DataType) {
	for typ != nil && typ.Elem != nil {
		typ = typ.Elem
	}
	if typ == nil || len(typ.Attrs) == 0 {
		return
	}
	object := &schemaindex.Attribute{Name: holder.Name, Parent: holder.Parent, Open: typ.Open}
	for _, name := range slices.Sorted(maps.Keys(typ.Attrs)) {
		key := typ.Keys[name]
		member := &schemaindex.Attribute{Name: name, Parent: object, Key: key.Use}
		object.Children = append(object.Children, member)
		if name == x.name {
			target := Target{of.Type, member}
			x.byType[of.Type], x.members[memberKey{of.Attribute, typ}] = append(x.byType[of.Type], target), target
			x.add(of.Type, schemaindex.Ref{Kind: schemaindex.SchemaKey, Attribute: member, Span: key.Literal, Use: key.Use})
		}
		x.readMembers(of, member, typ.Attrs[name])
	}
}

func (x *nameIndex) add(t *schemaindex.Type, ref schemaindex.Ref) {
	target, spellings := Target{t, ref.Attribute}, x.spellingsOf(ref)
	x.byTarget[target] = append(x.byTarget[target], spelledRef{ref, spellings})
	for _, at := range spellings {
		x.bySpelling[at] = append(x.bySpelling[at], target)
	}
}
