package framework

import (
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
)

const listPkg = Framework + "/list"

// Drain takes all the results of a list resource, as the framework does once List has returned. It leaves any other
// response alone.
func (h *Host) Drain(response interp.Value) {
	if !response.GoType().Deref().Is(listPkg, "ListResultsStream") {
		return
	}
	returns := h.Path
	h.Each(h.Field(response, "Results"), func(results interp.Value) interp.Value {
		if _, none := results.(interp.Nil); !none {
			h.Log.Streamed = h.Log.Streamed.Union(h.TaintOf(results))
			h.Call(results, &interp.Func{Pkg: listPkg, Name: "push"})
		}
		return results
	})
	h.Path = returns
}

// push answers the function to which a list resource hands each result.
func (h *Host) push(c *interp.Call) interp.Value {
	h.Log.Streamed = h.Log.Streamed.Union(h.TaintOf(h.Field(c.Arg(0), "Diagnostics")))
	return interp.Bool{Cond: cond.True}
}
