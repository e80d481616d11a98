package extract

import (
	"cmp"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// adopters reads a resource's upgraders or movers of one kind. It returns their versions, and whether there may be more.
func (in *Instance) adopters(kind schemaindex.AdopterKind) (versions []int64, open bool) {
	var found []*schemaindex.Adopter
	for _, e := range in.Elems(in.Call(in.Method(in.Value, kind.Names().Method), interp.Context())) {
		version, known := interp.AsInt(e.Key)
		if !known && kind != schemaindex.StateMover || e.Many || !in.Must(e.When) {
			open = true
			continue
		}
		found, versions = append(found, in.adopter(kind, version, e)), append(versions, version)
	}
	slices.SortStableFunc(found, func(a, b *schemaindex.Adopter) int { return cmp.Compare(a.Version, b.Version) })
	in.Model.Adopters = append(in.Model.Adopters, found...)
	return slices.Sorted(slices.Values(versions)), open
}

func (in *Instance) adopter(kind schemaindex.AdopterKind, version int64, e *interp.Elem) *schemaindex.Adopter {
	t, v := in.Model, in.Load(e.Cell)
	adopter := &schemaindex.Adopter{Kind: kind, Version: version}
	if s, ok := v.(*interp.Struct); ok {
		adopter.Literal = s.Site
	}
	adopter.Key = e.KeyUse.Or(adopter.Literal.FirstLine())
	in.Adopters[adopter] = in.Field(v, kind.Names().Function)
	if function, ok := in.Adopters[adopter].(*interp.Func); ok {
		adopter.Function = function.Source()
	}
	switch schema := in.Field(v, kind.Names().Schema).(type) {
	case interp.Nil:
		adopter.HasSchema = schemaindex.False
	case interp.Pointer:
		paths := t.Paths // the validators of such a schema never run
		adopter.HasSchema, adopter.Schema = schemaindex.True, in.decode(in.Load(schema.Cell), e.Cell.Site)
		t.Paths = paths
	}
	return adopter
}

func (in *Instance) upgraders() {
	t := in.Model
	outer := in.Value.GoType().Deref()
	t.HidesUpgraders = outer != nil && (outer.Name != t.GoName || outer.Pkg != t.GoPackage) && in.MethodDecl(outer, "UpgradeState") == nil
	if !in.Has("UpgradeState") {
		return
	}
	t.Upgraders, t.UpgradersOpen = in.adopters(schemaindex.StateUpgrader)
	t.PriorSchemas = map[int64]*schemaindex.Schema{}
	for _, upgrader := range t.Adopters {
		if upgrader.Schema != nil {
			t.PriorSchemas[upgrader.Version] = upgrader.Schema
		}
	}
}

func (in *Instance) movers() {
	if in.Model.Moves.IsTrue() {
		in.adopters(schemaindex.StateMover)
	}
}
