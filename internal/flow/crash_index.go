package flow

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// This file tells where an index is out of range.

// splitters always give one part, and more only for a text that has the separator.
var splitters = library{"strings": {"Split", "SplitN", "SplitAfter", "SplitAfterN", "Fields"}}

func (c Crash) shortages() []Crash {
	logic := c.Method.logic()
	index, fixed := interp.AsInt(c.hazard.Index)
	u, undetermined := c.value.(*interp.Undetermined)
	switch {
	case !undetermined && (fixed || len(c.lengths()) == 0): // a run does not relate an undetermined index to a length
		return c.because(KnownShort, c.lacks(index))
	case undetermined && index > 0 && !u.Part && splitters.has(u.Call) && !c.textIsChecked(u.Call):
		c.Argument = c.splitArgument(u.Call)
		return c.because(ShortSplit, c.goesOnUnmeasured())
	case undetermined && fixed && c.afterFailure(u) != cond.False:
		return c.because(FailedResult, logic.And(c.afterFailure(u), c.mayBeEmpty(u)))
	case undetermined && fixed && index == 0 && c.isAnswerToQuery(u):
		return c.because(EmptyReply, c.mayBeEmpty(u))
	}
	return nil
}

// afterFailure returns where the operation is reached although the call that gave a list has failed.
func (c Crash) afterFailure(list *interp.Undetermined) cond.Cond {
	if err := c.callError(); err != nil && list.Call.Remote && c.IsFirstResult() {
		failed, tested := err.Failed()
		return c.Method.logic().All(cond.Of(tested), failed, c.hazard.Reached)
	}
	return cond.False
}

// isAnswerToQuery reports whether a list is what a call to the API gives, and not a property of an object that it gives:
// the method takes nothing else from the reply.
func (c Crash) isAnswerToQuery(list *interp.Undetermined) bool {
	m := c.Method
	if !list.Call.Remote || list.Call.GivenUp || list.IsInElement() || m.Name != "Read" || c.callError() != nil && m.isMadeFrom(list, c.callError()) {
		return false
	}
	return !slices.ContainsFunc(m.Left(), func(v Value) bool {
		return v.IsOwn() && slices.ContainsFunc(v.replyParts(), func(part *interp.Undetermined) bool {
			return part.Call == list.Call && !m.isMadeFrom(part, list)
		})
	})
}

// mayBeEmpty returns where a list in a reply may have no elements. A test of anything else in the reply, such as a
// count, may rule that out.
func (c Crash) mayBeEmpty(list *interp.Undetermined) cond.Cond {
	logic := c.Method.logic()
	for atom := range logic.Atoms(c.hazard.Reached) {
		u, ok := atom.About.(*interp.Undetermined)
		if ok && u.Call == list.Call && u != list && !interp.AsksIfNil(atom) && !u.Error && !isStatus(u) {
			return cond.False
		}
	}
	return logic.And(c.goesOnUnmeasured(), cond.Of(!c.Method.asksAbout(list, c.hazard.Reached)))
}

// lacks returns where a slice certainly has no element at an index. Of a length that is undetermined, a run knows only
// whether it is zero, so a test of one may rule out anything else.
func (c Crash) lacks(index int64) (short cond.Cond) {
	logic := c.Method.logic()
	logic.Under(c.hazard.Reached, func() {
		elems := logic.Elems(c.value)
		tooFew := logic.Exact(elems) && int64(len(elems)) <= index
		isUndetermined := func(length interp.Value) bool { return interp.AsGo(length) == nil }
		short = logic.Or(logic.IsEmpty(c.value), cond.Of(tooFew && !slices.ContainsFunc(c.lengths(), isUndetermined)))
	})
	return short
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
	return c.Method.logic().MayBe(measurement.Container, func(v interp.Value) bool {
		switch v := v.(type) {
		case *interp.Undetermined:
			return v == own || own != nil && !own.Part && v.Call != nil && splitters.has(v.Call) && c.shareText(v.Call, own.Call)
		case interp.Nil:
			other, isNil := c.value.(interp.Nil)
			return isNil && v.Tag == other.Tag
		case *interp.Slice:
			return v == c.value
		}
		return false
	})
}

// goesOnUnmeasured returns where the length may be too small: everywhere if nothing has taken it, and else only where
// the code has raised an error because of it.
func (c Crash) goesOnUnmeasured() cond.Cond {
	logic, lengths := c.Method.logic(), c.lengths()
	if len(lengths) == 0 {
		return cond.True
	}
	for _, length := range lengths {
		if u, ok := length.(*interp.Undetermined); ok && dependsOn(logic, c.hazard.Reached, u) {
			return cond.False
		}
	}
	objects := cond.False
	for _, err := range where(c.Method.Errors(), func(err Diagnostic) bool { return err.time <= c.time }) {
		for atom := range logic.Atoms(err.when) {
			u, ok := atom.About.(*interp.Undetermined)
			if ok && slices.Contains(lengths, interp.Value(u)) {
				objects = logic.Or(objects, err.when)
			}
		}
	}
	return objects
}

// textIsChecked reports whether the way to the operation depends on another call that was given the text of a split.
func (c Crash) textIsChecked(split *interp.External) bool {
	for atom := range c.Method.logic().Atoms(c.hazard.Reached) {
		u, ok := atom.About.(*interp.Undetermined)
		if ok && u.Call != nil && u.Call != split && (c.shareText(u.Call, split) || c.isGivenSourceOf(u.Call, split)) {
			return true
		}
	}
	return false
}

// isGivenSourceOf reports whether a local call is given what the text of a split is made from, as by trimming it.
func (c Crash) isGivenSourceOf(call, split *interp.External) bool {
	text, ok := split.Arg(0).(*interp.Undetermined)
	return ok && !call.Remote && slices.ContainsFunc(call.Args, func(arg interp.Value) bool {
		source, ok := arg.(*interp.Undetermined)
		return ok && !text.Part && c.Method.isMadeFrom(text, source)
	})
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

// SplitsImportID reports whether the text that is split is the ID of an import, or a part of it.
func (c Crash) SplitsImportID() bool {
	imported := c.Method.analysis.Import
	return imported != nil && c.text().Meets(imported.ImportID())
}

// splitArgument returns the argument whose text is split, if that is all there is to it and no validator limits it.
func (c Crash) splitArgument(split *interp.External) *schemaindex.Attribute {
	for _, alt := range c.Method.logic().Alts(split.Arg(0)) {
		if text, ok := alt.Value.(*interp.Undetermined); ok && text.Free {
			if in, isInput := text.Tag.(*runner.Input); isInput && in.Source < State && len(in.Attribute.ElementValidators.List) == 0 {
				return in.Attribute
			}
		}
	}
	return nil
}

func (c Crash) text() Origin { return c.Method.origin(c.Method.logic().TaintOf(c.value)) }

// FixedIndex returns the index, if it is a constant.
func (c Crash) FixedIndex() (int64, bool) { return interp.AsInt(c.hazard.Index) }

// IndexFollowsReply reports whether the index runs through the positions of a list that comes from the API.
func (c Crash) IndexFollowsReply() bool {
	u, ok := c.hazard.Index.(*interp.Undetermined)
	if !ok || u.RangesOver() == nil {
		return false
	}
	logic := c.Method.logic()
	return c.Method.origin(logic.TaintOf(logic.Load(u.RangesOver().Cell))).HasReply()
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
