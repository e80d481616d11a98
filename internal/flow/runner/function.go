package runner

import (
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// called returns what the request or the response of a function has in a field, or nil to leave it zero.
func (r *Run) called(name string) interp.Value {
	f := r.a.typ.Function
	switch name {
	case "req.Arguments":
		return r.arguments(f)
	case "resp.Result":
		return &framework.Result{Return: f.Return}
	}
	return nil
}

// arguments makes an input of each parameter. One that may be unknown is undetermined, as the variadic ones are.
func (r *Run) arguments(f *schemaindex.Function) *framework.Arguments {
	args := &framework.Arguments{}
	add := func(parameter *schemaindex.Attribute, value interp.Value) {
		args.Parameters, args.Values = append(args.Parameters, parameter), append(args.Values, value)
	}
	for _, p := range f.Parameters {
		if in := r.Input(Config, &p.Attribute); p.AllowsUnknown.IsFalse() {
			add(&p.Attribute, in.value)
		} else {
			add(&p.Attribute, &interp.Undetermined{Taint: in.Taint(), Site: p.Literal})
		}
	}
	if f.Variadic != nil {
		rest := f.Variadic.Attribute
		rest.Type = &schemaindex.DataType{Kind: schemaindex.Tuple, Open: true}
		add(&rest, &interp.Undetermined{Site: rest.Literal})
	}
	return args
}

// errorsOf returns where a response has an error, and all that its diagnostics are derived from.
func (r *Run) errorsOf(response interp.Value) (fails cond.Cond, delivered interp.Taint) {
	switch a := r.a; {
	case a.typ.Function != nil:
		return a.IsNil(a.Field(response, "Error")).Not(), a.TaintOf(a.Field(response, "Error"))
	case a.Cell(interp.StructOf(response), "Diagnostics") != nil:
		diagnostics := a.Field(response, "Diagnostics")
		return a.instance.HasError(diagnostics, false), a.TaintOf(diagnostics)
	}
	return cond.False, r.Streamed
}
