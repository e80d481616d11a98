package flow

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
)

// This file tells where an index is out of range.

// splitters always give one part, and more only for a text that has the separator.
var splitters = library{"strings": {"Split", "SplitN", "SplitAfter", "SplitAfterN", "Fields"}}

func (c Crash) shortages() []Crash {
	index, fixed := interp.AsInt(c.hazard.Index)
	switch v := c.value.(type) {
	case interp.Nil, *interp.Slice:
		if fixed || len(c.lengths()) == 0 { // a run does not relate an undetermined index to a length
			return c.because(KnownShort, c.lacks(index))
		}
	case *interp.Undetermined:
		switch {
		case !fixed || v.Call == nil:
		case splitters.has(v.Call) && !v.Part && index > 0 && !c.textIsChecked(v.Call):
			return c.because(ShortSplit, c.goesOnUnmeasured())
		case v.Call.Remote && index == 0 && c.Method.logic().DeclaredShape(c.Method.logic().DeclaredType(v)).Kind() == interp.SliceKind:
			return c.because(ShortReply, c.Method.logic().And(c.goesOnUnmeasured(), mayBeEmpty(v)))
		}
	}
	return nil
}

// lacks returns where a slice certainly has no element at an index, or at any later one.
func (c Crash) lacks(index int64) cond.Cond {
	logic, short := c.Method.logic(), cond.False
	logic.Under(c.hazard.Reached, func() {
		elems := logic.Elems(c.value)
		short = logic.Or(logic.IsEmpty(c.value), cond.Of(logic.Exact(elems) && int64(len(elems)) <= index))
	})
	return short
}

func mayBeEmpty(u *interp.Undetermined) cond.Cond {
	if empty, tested := u.TestedEmpty(); tested {
		return empty
	}
	return cond.True
}

// lengths returns what len has given for the value, or for another split of the same text, before the operation.
func (c Crash) lengths() (lengths []interp.Value) {
	measurements := c.Method.run.Measurements
	if a := c.Method.analysis; c.Method.FollowsImport() {
		measurements = slices.Concat(a.Import.run.Measurements, measurements)
	}
	for _, measurement := range measurements {
		if measurement.Time <= c.time && c.isMeasuredBy(measurement) {
			lengths = append(lengths, measurement.Length)
		}
	}
	return lengths
}

func (c Crash) isMeasuredBy(measurement runner.Measurement) bool {
	own, _ := c.value.(*interp.Undetermined)
	return slices.ContainsFunc(c.Method.logic().Alts(measurement.Container), func(alt interp.Alt) bool {
		switch v := alt.Value.(type) {
		case *interp.Undetermined:
			return v == own || own != nil && !own.Part && v.Call != nil && splitters.has(v.Call) && c.shareText(v.Call, own.Call)
		case interp.Nil, *interp.Slice:
			return v == c.value
		}
		return false
	})
}

// goesOnUnmeasured returns where the length may be too small: everywhere if nothing has taken it, and else only where
// the code has raised an error because of it.
func (c Crash) goesOnUnmeasured() cond.Cond {
	logic, lengths := c.Method.logic(), c.lengths()
	objects := cond.Of(len(lengths) == 0)
	for _, err := range c.Method.Errors() {
		for atom := range logic.Atoms(err.when) {
			u, ok := atom.About.(*interp.Undetermined)
			if ok && err.time <= c.time && slices.Contains(lengths, interp.Value(u)) && !dependsOn(logic, c.hazard.Reached, u) {
				objects = logic.Or(objects, err.when)
			}
		}
	}
	return objects
}

// textIsChecked reports whether the way to the operation depends on another call that was given the text of a split.
func (c Crash) textIsChecked(split *interp.External) bool {
	for atom := range c.Method.logic().Atoms(c.hazard.Reached) {
		if u, ok := atom.About.(*interp.Undetermined); ok && u.Call != nil && u.Call != split && c.shareText(u.Call, split) {
			return true
		}
	}
	return false
}

// shareText reports whether a call is given the text that a split takes apart.
func (c Crash) shareText(call, split *interp.External) bool {
	logic := c.Method.logic()
	for _, text := range logic.Alts(split.Arg(0)) {
		u, ok := text.Value.(*interp.Undetermined)
		isText := func(alt interp.Alt) bool { return alt.Value == interp.Value(u) }
		if ok && slices.ContainsFunc(call.Args, func(arg interp.Value) bool { return slices.ContainsFunc(logic.Alts(arg), isText) }) {
			return true
		}
	}
	return false
}

// Text returns the origin of the text that is split.
func (c Crash) Text() Origin { return c.Method.origin(c.Method.logic().TaintOf(c.value)) }

// HasFixedIndex reports whether the index is a constant.
func (c Crash) HasFixedIndex() bool {
	_, fixed := interp.AsInt(c.hazard.Index)
	return fixed
}

// IndexOrigin returns what the elements are derived from whose positions the index runs through.
func (c Crash) IndexOrigin() Origin {
	logic := c.Method.logic()
	if u, ok := c.hazard.Index.(*interp.Undetermined); ok && u.RangesOver() != nil {
		return c.Method.origin(logic.TaintOf(logic.Load(u.RangesOver().Cell)))
	}
	return c.Method.origin(nil)
}

// dependsOn reports whether a condition asks anything about an undetermined value.
func dependsOn(logic *runner.Analysis, c cond.Cond, u *interp.Undetermined) bool {
	for atom := range logic.Atoms(c) {
		if atom.About == any(u) {
			return true
		}
	}
	return false
}
