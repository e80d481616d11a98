package flow

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
)

// This file knows the tests that may stand in for one against nil. The run cannot relate them to the pointer, since
// that takes the client's code.

// followsTestOf reports whether the way to the operation depends on some value that passes a test.
func (c Crash) followsTestOf(matches func(tested *interp.Undetermined) bool) bool {
	for atom := range c.Method.logic().Atoms(c.hazard.Reached) {
		if tested, ok := atom.About.(*interp.Undetermined); ok && atom.Class == cond.Opaque && matches(tested) {
			return true
		}
	}
	return false
}

// mayBeGuardedField reports whether the code has asked a function about a field, or a method about the struct that has
// it, as with HasNote and GetNoteOk.
func (c Crash) mayBeGuardedField(field *interp.Undetermined) bool {
	return c.followsTestOf(func(tested *interp.Undetermined) bool {
		return tested.IsResultOfMethod(field.Whole()) && !isStatus(tested) || tested != field && c.Method.isMadeFrom(tested, field)
	})
}

// mayBeGuardedResult reports whether the code has asked a function or a getter about a result, or has tested another
// result of the call that is not its error, such as a flag for "found".
func (c Crash) mayBeGuardedResult(result *interp.Undetermined) bool {
	return c.followsTestOf(func(tested *interp.Undetermined) bool {
		return tested != result && slices.ContainsFunc(result.Call.Results, func(v interp.Value) bool {
			other, ok := v.(*interp.Undetermined)
			return ok && !other.Error && c.Method.isMadeFrom(tested, other)
		})
	})
}
