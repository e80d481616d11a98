package flow

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Snag is a reason why a conversion fails, and loses a value by that.
type Snag struct {
	Kind      SnagKind
	Attribute *schemaindex.Attribute // the root for the model as a whole; nil when the conversion does not tell
	Element   bool                   // it is about an element of the attribute
	Verdict   Verdict                // that a configuration meets it, and the method succeeds
}

// A SnagKind is a kind of Snag.
type SnagKind uint8

// The kinds of snag.
const (
	WrongType   SnagKind = iota // the code's types do not match the schema's, whatever the value
	NullPart                    // a part of what is read may be null, and its Go type cannot hold that
	UnknownPart                 // likewise for an unknown
)

// SnagOf returns a reason why the conversion at a place fails in a method that goes on to succeed, if one is known.
//
// It is no snag that all of what is read is null or unknown: the target then stays zero, and zero is what would stand
// for it. Nor is what only the API can bring about, such as two equal elements of a set.
func (a *Analysis) SnagOf(conversion workspace.Span) (Snag, bool) {
	if readsForNothing(conversion) {
		return Snag{}, false
	}
	for _, m := range a.Methods() {
		for _, d := range m.Diagnostics() {
			if d.Site != conversion || !m.May(d, Succeeds) {
				continue
			}
			for _, find := range []func(Diagnostic) (Snag, bool){wrongModel, wrongValue, absentPart, nullElement} {
				snag, found := find(d)
				snag.Verdict = snag.Verdict.Replayed()
				if found && (snag.Kind == WrongType || snag.Verdict.Holds()) {
					return snag, true
				}
			}
		}
	}
	return Snag{}, false
}

// wrongModel finds a Go type that does not match the schema, and has not failed the method before it gets there.
func wrongModel(d Diagnostic) (Snag, bool) {
	a := d.Method.analysis
	failsFirst := func(sites []workspace.Span) bool {
		return slices.Contains(sites, d.Site) && !slices.ContainsFunc(d.Method.run.Conversions, func(c framework.Conversion) bool {
			return slices.Contains(sites, c.Site) && d.followsChecked(c.Event)
		})
	}
	for _, b := range a.typ.Bindings {
		if b.Differs() && failsFirst(b.Sites) {
			return Snag{Kind: WrongType, Attribute: b.Object}, true
		}
	}
	for _, m := range a.runs.TypeMismatches {
		if failsFirst(m.Sites) {
			return Snag{Kind: WrongType, Attribute: m.Attribute}, true
		}
	}
	return Snag{}, false
}

// followsChecked reports whether the call is made only after another conversion, whose failure is noticed.
func (d Diagnostic) followsChecked(conversion framework.Event) bool {
	earlier := d.Method.event(conversion)
	return earlier.Site != d.Site && earlier.Before(d.Event) && !d.Method.analysis.Ignores(earlier.Site) && d.Method.Given(d).Always(earlier)
}

// wrongValue finds a list, set, map or object that is written with the wrong types, or with none.
func wrongValue(d Diagnostic) (Snag, bool) {
	m := d.Method
	for _, u := range m.Untyped() {
		if u.Site == d.Site && m.Given(u.IsConverted, Succeeds).Shows(u).IsProven() {
			return Snag{Kind: WrongType, Attribute: u.Attribute}, true
		}
	}
	for _, w := range where(m.Writes(), func(w Write) bool { return w.Site == d.Site }) {
		for v := range w.Mistyped {
			return Snag{Kind: WrongType, Attribute: v.Attribute}, true
		}
	}
	return Snag{}, false
}

// absentPart finds a null or unknown that takes the rest of what is read with it.
func absentPart(d Diagnostic) (Snag, bool) {
	m := d.Method
	for _, u := range m.Unrepresentables() {
		isWhole := func(c framework.Conversion) bool { return c.Site == d.Site && c.From == framework.Input(u.Input.sent) }
		if u.Site != d.Site || slices.ContainsFunc(m.run.Conversions, isWhole) || !m.Given(u.IsRead, Succeeds).Shows(u).IsProven() {
			continue
		}
		if u.Null {
			return Snag{NullPart, u.Input.Attribute, u.Input.Element, m.Reaches(u, Succeeds)}, true
		}
		return Snag{UnknownPart, u.Input.Attribute, u.Input.Element, m.Reaches(u, Succeeds)}, true
	}
	return Snag{}, false
}

// nullElement finds configured elements that are read into a Go type which cannot hold a null. The state has such an
// element only after a configuration had it, and the mistake is then where that was read.
func nullElement(d Diagnostic) (Snag, bool) {
	m := d.Method
	for _, e := range m.run.NullElements {
		in := runner.InputOf(e.Value)
		if e.Site != d.Site || in == nil || in.Source >= State || !m.May(m.event(e.Event), Set(in.Attribute), Succeeds) {
			continue
		}
		if !d.ruledOutNullElements(in.Attribute) {
			return Snag{NullPart, in.Attribute, true, m.Reaches(d, failsOnNull(d.Site), Succeeds).withTrigger(AllOf(HoldsValue(in.Attribute), holdsNull(in.Attribute)))}, true
		}
	}
	return Snag{}, false
}

// failsOnNull is that the conversion at a place meets a null that it cannot hold. Only a replay has null elements, so
// only a replay can deny it.
func failsOnNull(site workspace.Span) Circumstance {
	return question(func(m *Method) cond.Cond {
		if !m.run.IsReplay() {
			return cond.True
		}
		return AnyOf(where(m.Unrepresentables(), func(u Unrepresentable) bool { return u.Site == site && u.Null })...).in(m)
	})
}

// ruledOutNullElements reports whether a validator, or code that has run before the call, may have refused a null
// among an attribute's elements.
func (d Diagnostic) ruledOutNullElements(attr *schemaindex.Attribute) bool {
	if attr.Constraints().Has(schemaindex.NoNullElements) {
		return true
	}
	a := d.Method.analysis
	return slices.ContainsFunc(a.Methods(), func(m *Method) bool {
		precedes := func(e Event) bool {
			return m.Phase < d.Method.Phase && m.Phase <= Planning || m == d.Method && e.Before(d.Event)
		}
		tests := func(u Use) bool { return u.Input.Element && u.Name == "IsNull" && precedes(u.Event) }
		converts := func(e framework.NullElement) bool {
			in := runner.InputOf(e.Value)
			return in != nil && in.Attribute == attr && in.Source < State && precedes(m.event(e.Event)) && !a.Ignores(e.Site)
		}
		return slices.ContainsFunc(m.UsesOf(attr), tests) || slices.ContainsFunc(m.run.NullElements, converts)
	})
}
