package runner

import (
	"github.com/tfpf-ls/tfpf-ls/internal/extract"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file lets an analysis run only the methods that an edit concerns.

// Phases is a set of phases, with one bit for each in the order of the lifecycle.
type Phases uint16

// AllPhases is the set that lacks none.
const AllPhases = ^Phases(0)

// PhasesOf returns a set.
func PhasesOf(phases ...Phase) (set Phases) {
	for _, p := range phases {
		set |= 1 << p
	}
	return set
}

// Has reports whether a phase is in the set.
func (s Phases) Has(p Phase) bool { return s&PhasesOf(p) != 0 }

// Within reports whether another set has all of its phases.
func (s Phases) Within(other Phases) bool { return s&^other == 0 }

// StandAlone reports whether the methods of these phases can be judged without running the rest of the lifecycle.
// A replay of any other may need an object that exists already. See [Run.stagesBefore].
func (s Phases) StandAlone() bool {
	return s != 0 && s.Within(PhasesOf(Configuring, Validating, Creating))
}

// AnalyzeOnly is like [Analyze], but stops after some phases that [Phases.StandAlone]. The type's model is left incomplete.
func AnalyzeOnly(in *extract.Instance, phases Phases) *Analysis {
	a := None(in)
	a.wanted = phases
	return a.analyze()
}

// Wants reports whether the methods of a phase are to be judged.
func (a *Analysis) Wants(p Phase) bool { return a.wanted.Has(p) }

// needs reports whether the methods of a phase are run: it is a wanted one, or comes before one.
func (a *Analysis) needs(p Phase) bool { return a.wanted >= PhasesOf(p) }

// CalledIn returns the phases in which each of the main module's functions has been called. One that helps to
// initialize a package-level variable counts for all, since it runs only for the first method that needs the variable.
func (a *Analysis) CalledIn() map[*workspace.Decl]Phases { return a.calledIn }

func (r *Run) noteCall(c *interp.Call) {
	switch {
	case c.Decl == nil || !c.Decl.File().Local:
	case r.a.IsInitializing():
		r.a.calledIn[c.Decl] = AllPhases
	case !r.IsReplay():
		r.a.calledIn[c.Decl] |= PhasesOf(r.Phase)
	}
}
