package runner

import "github.com/tfpf-ls/tfpf-ls/internal/interp"

// A Given is what a call without source found in the fields of its arguments.
type Given struct {
	*interp.External
	Slots []*interp.Slot
}

// noteExternal records a call without source, and in the methods that send arguments also what it is given.
func (r *Run) noteExternal(x *interp.External) {
	r.Externals = append(r.Externals, x)
	sends := r.Phase == Creating || r.Phase == Updating || r.Phase == Querying && r.a.traced
	if !sends || len(x.Takes) == 0 {
		return
	}
	if slots := r.a.Slots(x); len(slots) > 0 {
		r.Given = append(r.Given, Given{x, slots})
	}
}
