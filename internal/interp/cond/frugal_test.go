package cond_test

import (
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
)

func TestFrugalSpaceLosesNoCase(t *testing.T) {
	const pairs = 40
	s := cond.Space{Budget: 100_000, Frugal: true}
	atoms := make([]cond.Cond, 2*pairs)
	for i := range atoms {
		atoms[i] = s.NewAtom(cond.Atom{Class: cond.Input, About: i})
	}
	// In this order of atoms, the exact diagram doubles with each pair.
	noPair := cond.True
	for i := range pairs {
		noPair = s.And(noPair, s.And(atoms[i], atoms[pairs+i]).Not())
	}
	if s.Size() == len(atoms) {
		t.Fatal("nothing was approximated")
	}
	s.Frugal = false
	firstHalf := cond.True
	for i, atom := range atoms {
		if i >= pairs {
			atom = atom.Not()
		}
		firstHalf = s.And(firstHalf, atom)
	}
	if !s.Meet(noPair, firstHalf) {
		t.Error("a case that can happen was lost")
	}
	if s.CanForce(noPair, cond.True, cond.Opaque.Has) {
		t.Error("what rests on a stand-in counts as certain")
	}
}
