// Package trigger finds the configurations that bring a mistake about, and writes them as HCL and in words.
//
// A [Search] is given a condition on [Fact]s, such as "note is left out and name is edited". It fills in the rest so
// that the validators are satisfied, which gives a [Case]. Package flow replays that, and has it written as a [Trigger].
package trigger

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Trigger is the least that a user must do to meet a mistake.
type Trigger struct {
	Summary string // what to do, such as "create it, then change name"
	When    string // the same as a clause, such as "when `name` changes"

	// Steps are whole configurations, less the terraform block. Each is planned and applied in turn, and the last
	// is then planned again and destroyed. One of those fails, or that plan is not empty.
	Steps []string
	State string // the state file that the first step starts from, or ""

	// Silent says that Terraform sees nothing wrong: the steps only lead to the mistake.
	Silent bool

	Assumes []Assumption
}

// An Assumption is something that must also hold for a trigger to fail, and that no configuration can bring about.
type Assumption struct {
	Span    workspace.Span
	Message string // a clause, such as "WaitReady fails"
	// OfExample says that it is only about the values that were made up for the steps. Others would do without it.
	OfExample bool
}

// At returns the trigger of a finding at a place, where it puts the assumptions that have none in the user's code.
func (t Trigger) At(place workspace.Span) *Trigger {
	t.Assumes = slices.Clone(t.Assumes)
	for i, assumption := range t.Assumes {
		if !assumption.Span.IsValid() || !assumption.Span.File.Local {
			t.Assumes[i].Span = place
		}
	}
	return &t
}
