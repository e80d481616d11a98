package runner

import (
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

var nativeKinds = map[string]schemaindex.TypeKind{
	"string": schemaindex.String, "bool": schemaindex.Bool, "int": schemaindex.Int64, "int64": schemaindex.Int64,
	"int32": schemaindex.Int32, "float64": schemaindex.Float64, "float32": schemaindex.Float32,
}

// ScalarKind returns the kind of string, number or bool that a Go type converts to, or "".
func (a *Analysis) ScalarKind(t *interp.Type) schemaindex.TypeKind {
	if kind := framework.KindOf(t); kind.Zero() != nil {
		return kind
	}
	if u := a.Underlying(t.Deref()); u.Kind() == interp.Basic {
		return nativeKinds[u.Name]
	}
	return ""
}

// ScalarFields returns the type of each field of a model by its tag, with nil for any that is no string, number or bool.
// It is nil when the model is undetermined.
func (a *Analysis) ScalarFields(model *interp.Type) map[string]*schemaindex.DataType {
	l := a.layoutOf(model)
	if l.open {
		return nil
	}
	types := map[string]*schemaindex.DataType{}
	for _, field := range l.fields {
		tag, _ := framework.Tag(field)
		types[tag] = framework.ScalarType(a.ScalarKind(field.Type))
	}
	return types
}
