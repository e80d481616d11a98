package runner

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// noteProviderData completes the model with the data that a provider hands out, or that another type expects of it.
// Running out of budget only leaves that undetermined.
func (a *Analysis) noteProviderData() {
	i := slices.IndexFunc(a.Runs, func(r *Run) bool { return r.Method == "Configure" })
	switch {
	case i < 0 || !a.ranAll:
	case a.typ.Kind == schemaindex.ProviderBlock:
		a.Run(Budget, a.Runs[i].noteProvided)
	default:
		a.noteExpected()
	}
}

func (r *Run) noteProvided() {
	a, provides := r.a, map[schemaindex.Kind]schemaindex.Provided{}
	a.Under(r.Succeeds(), func() {
		for kind := range schemaindex.ProviderBlock {
			if cell := a.Cell(interp.StructOf(r.response), kind.DataField()); cell != nil {
				provides[kind] = a.provided(cell)
			}
		}
	})
	a.typ.Provides = provides
}

func (a *Analysis) provided(cell *interp.Cell) schemaindex.Provided {
	var shapes []schemaindex.DataShape
	for _, alt := range a.Held(cell) {
		if _, isNil := alt.Value.(interp.Nil); !isNil {
			shapes = append(shapes, shapeOf(a.DeclaredType(alt.Value), alt.Site))
		}
	}
	switch {
	case len(shapes) == 0:
		return schemaindex.Provided{Unset: !cell.Site.IsValid()}
	case slices.ContainsFunc(shapes, func(s schemaindex.DataShape) bool { return !s.Is(shapes[0]) }):
		return schemaindex.Provided{}
	}
	return schemaindex.Provided{DataShape: shapes[len(shapes)-1]}
}

func shapeOf(t *interp.Type, site workspace.Span) schemaindex.DataShape {
	return schemaindex.DataShape{GoType: framework.GoTypeOf(t), Pointer: t.Kind() == interp.PointerKind, Span: site}
}

// noteExpected runs Configure, on a copy of the type's value, with data that no assertion accepts.
func (a *Analysis) noteExpected() {
	var expected schemaindex.Expected
	r := &Run{Method: "Configure", Phase: Configuring, foreign: interp.Pointer{Cell: a.NewCell(nil, interp.String(""))}}
	r.call = func() interp.Value { return a.Method(a.copyToConfigure(), r.Method) }
	a.Foreign = func(v interp.Value, t *interp.Type) bool {
		if v == r.foreign {
			expected.Asserts = append(expected.Asserts, shapeOf(t, a.Site()))
		}
		return v == r.foreign
	}
	finished := a.execute(r, func(work func()) bool { return a.Run(Budget, work) == nil })
	a.Foreign = nil
	if !finished || r.Approximate {
		return
	}
	a.Run(Budget, func() { expected.Refuses = r.Succeeds() == cond.False })
	a.Foreign = func(v interp.Value, _ *interp.Type) bool { return v == r.foreign }
	expected.FallsBack = a.setsFieldGiven(interp.Nil{}) || !expected.Refuses && a.setsFieldGiven(r.foreign)
	a.Foreign = nil
	expected.Needed = a.firstUseOfClient()
	a.typ.Expects = expected
}

// setsFieldGiven reports whether Configure, given some data, may fill in a field that the constructor left unset.
func (a *Analysis) setsFieldGiven(data interp.Value) bool {
	sets := true
	a.Run(Budget, func() {
		before, after := a.unsetFields(a.instance.Value, "", 0, true), a.unsetFields(a.configuredCopy(data), "", 0, true)
		sets = slices.ContainsFunc(before, func(f unsetField) bool { return !f.isAmong(after) })
	})
	return sets
}

// firstUseOfClient returns a call to the API that involves something which only Configure can have set.
func (a *Analysis) firstUseOfClient() workspace.Span {
	isClient := func(v interp.Value) bool {
		u, ok := v.(*interp.Undetermined)
		return ok && u.Client
	}
	for _, r := range a.Runs {
		for _, x := range r.Remote() {
			if r.Phase > Planning && (isClient(x.Receiver) || slices.ContainsFunc(x.Args, isClient)) {
				return x.Site
			}
		}
	}
	return workspace.Span{}
}
