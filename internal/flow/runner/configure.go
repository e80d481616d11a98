package runner

import (
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/extract"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// An unsetField is a field of the type's value that its constructor left zero.
type unsetField struct {
	*interp.Field
	path string
	cell *interp.Cell
	// selects says that its zero may be meant: it is one of the type's own flags, or the schema was made from it.
	selects bool
}

// isAmong reports whether the fields of a copy of the type's value have this one.
func (f unsetField) isAmong(fields []unsetField) bool {
	return slices.ContainsFunc(fields, func(other unsetField) bool { return other.path == f.path })
}

// configure stands in for the Configure method: whatever the constructor left unset may come from the provider.
// A field that selects what the type does keeps its zero, unless Configure assigns it. It reports whether it finished.
func (a *Analysis) configure() bool {
	var unset, stillUnset []unsetField
	if !a.Ask("Configure", func() { unset = a.unsetFields(a.instance.Value, "", 0, true) }) {
		return false
	}
	if slices.ContainsFunc(unset, func(f unsetField) bool { return f.selects }) {
		// If this exhausts the budget, nothing is known to stay unset.
		a.Run(Budget, func() { stillUnset = a.unsetFields(a.configuredCopy(&interp.Undetermined{Client: true}), "", 0, true) })
	}
	return a.Ask("Configure", func() {
		for _, f := range unset {
			if !f.selects || !f.isAmong(stillUnset) {
				a.Store(f.cell, &interp.Undetermined{Type: f.Type, Site: f.Span, Client: true}, workspace.Span{})
			}
		}
	})
}

// copyToConfigure copies the type's value. A schema that it holds is left out: it may be huge, and Configure has no use for it.
func (a *Analysis) copyToConfigure() interp.Value {
	return a.Clone(a.instance.Value, func(t *interp.Type) bool {
		return t.Name == "Schema" && strings.HasPrefix(t.Pkg, workspace.FrameworkModule+"/")
	})
}

// configuredCopy returns a copy of the type's value, on which Configure has run with some data.
func (a *Analysis) configuredCopy(data interp.Value) interp.Value {
	copied := a.copyToConfigure()
	extract.Exchange(a.instance.Host, a.Method(copied, "Configure"), func(request, _ interp.Value) {
		a.SetField(request, "ProviderData", data, workspace.Span{})
	})
	return copied
}

// unsetFields lists the fields that nothing has set, in v and in the structs that it is made of. Own says that v
// is the type's value, or is held in it by value and was embedded or filled in. Any other may be the provider's, whose own Configure sets it.
func (a *Analysis) unsetFields(v interp.Value, path string, depth int, own bool) (unset []unsetField) {
	v = a.Force(v)
	s := interp.StructOf(v)
	if p, ok := v.(interp.Pointer); ok && s == nil && depth < 4 {
		return a.unsetFields(a.Load(p.Cell), path, depth+1, own)
	}
	if s == nil || depth > 4 || strings.HasPrefix(s.Type.Pkg, workspace.FrameworkModule) {
		return nil
	}
	for i, field := range s.Fields() {
		used, path := s.Written(i) != nil, path+"."+field.Name
		cell, kind := a.Cell(s, field.Name), a.Underlying(field.Type).Kind()
		_, isNil := a.Load(cell).(interp.Nil)
		_, isFlag := a.Load(cell).(interp.Bool)
		switch {
		case kind == interp.StructKind && (field.Embedded || used), cell.Site.IsValid() && !isNil:
			isPart := kind == interp.StructKind && (field.Embedded || isFilledIn(interp.StructOf(a.Force(a.Load(cell)))))
			unset = append(unset, a.unsetFields(a.Load(cell), path, depth+1, own && isPart)...)
		case kind == interp.InterfaceKind && field.Embedded: // the place of a wrapped type, in a base that also serves as a wrapper
		case kind != interp.FuncKind && !strings.HasPrefix(field.Type.Deref().String(), workspace.FrameworkModule):
			unset = append(unset, unsetField{field, path, cell, own && isFlag || used && !cell.Site.IsValid()})
		}
	}
	return unset
}

// isFilledIn reports whether something has set a field of a struct, which may be nil.
func isFilledIn(s *interp.Struct) bool {
	if s == nil {
		return false
	}
	for i := range s.Fields() {
		if cell := s.Written(i); cell != nil && cell.Site.IsValid() {
			return true
		}
	}
	return false
}
