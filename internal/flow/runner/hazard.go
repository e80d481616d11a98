package runner

import (
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Hazard is an operation of a run's that panics on some values.
type Hazard struct {
	interp.Hazard
	Reached cond.Cond
	Time    int
	Callers []workspace.Span // outermost first; nil where the operand is wholly undetermined, and no error
}

// A Measurement is a call of len.
type Measurement struct {
	Container, Length interp.Value
	Time              int
}

// watchHazards records the run's hazards until the returned function is called.
func (r *Run) watchHazards() (stop func()) {
	a := r.a
	a.Risked = func(h interp.Hazard) {
		hazard := Hazard{Hazard: h, Reached: a.Path, Time: a.Now()}
		if u, undetermined := h.Operand.(*interp.Undetermined); !undetermined || u.Error {
			hazard.Callers = a.Callers()
		}
		r.Hazards = append(r.Hazards, hazard)
	}
	a.Measured = func(container, length interp.Value) {
		r.Measurements = append(r.Measurements, Measurement{container, length, a.Now()})
	}
	return func() { a.Risked, a.Measured = nil, nil }
}

// FollowsImport reports whether the run is given the state that an import left.
func (r *Run) FollowsImport() bool { return r.prior != nil }
