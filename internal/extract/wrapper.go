package extract

import (
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// needsWrapper reports whether the type's Metadata never returns, so that only a wrapper can serve it.
func (in *Instance) needsWrapper() (needs bool) {
	if in.Has("Metadata") {
		in.Attempt("its constructor or Metadata", Budget, func() {
			typeName(in.Host, in.Value, "")
			needs = in.Path == cond.False
		})
	}
	return needs
}

// allowForWrapper leaves undetermined what a wrapper that was not found may add: attributes, and work in any method.
func (in *Instance) allowForWrapper() {
	schema := in.Model.Schema
	in.Value = nil
	if schema.Root.Open {
		return
	}
	schema.Root.Open, schema.Root.Type.Open = true, true
	schema.Gaps = append(schema.Gaps, schemaindex.Gap{
		Attribute: schema.Root, Children: true, Span: in.Model.Methods["Metadata"],
		Reason: "its Metadata never returns, so a wrapper must serve it, and none was found",
	})
}
