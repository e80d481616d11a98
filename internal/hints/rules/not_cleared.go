package rules

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// This file is the part of attribute-not-sent that finds a change which Update leaves out of its request.

// checkNotCleared finds an argument whose removal Update leaves out of a request in which that means "no change".
func checkNotCleared(p *Pass, attr *schemaindex.Attribute) {
	update := p.Flow.Update
	if !mustStayNull(attr) || attr.Nesting != schemaindex.NotNested || !attr.WriteOnly.IsFalse() || !lifecycle.InPlace(attr).IsTrue() || !showsLeftover(p, attr) {
		return
	}
	sendings := update.SendingsOf(attr)
	if len(sendings) == 0 {
		return
	}
	removes := flow.AllOf(flow.Reached(attr), flow.Unset(attr), flow.Changed(attr), flow.Succeeds)
	removed, first := update.Given(removes), sendings[0]
	if !removed.May() || !every(sendings, func(s flow.Sending) bool { return s.Site == first.Site }) || !update.OnlySends(attr, first.Site) {
		return
	}
	assumed := flow.APIKeepsOmitted.Saying(first.Site, "the API keeps a value that no call gives it")
	if removed.May(update.IsCallMade(attr)) {
		evidence, patches := update.Patches(first)
		if !patches {
			return
		}
		assumed = keepsOmitted(evidence)
	}
	tells := func(s flow.Sending) bool { return removed.May(s) && !s.IsOmitted() || removed.May(s.IsFilledInstead()) }
	if slices.ContainsFunc(sendings, tells) || removed.May(first.IsNilInstead()) && !first.Field().OmitEmpty {
		return
	}
	p.ReportIf(update.Reaches(removes).Assuming(assumed), first.Site.FirstLine(), attr, "Update leaves %q out of its request when it is removed, so it cannot be cleared", attr.Path()).
		Relate(attr.Key, "it is Optional")
}

// showsLeftover reports whether Read would bring back a value that the API has kept. One that it leaves null is not
// managed while it is unset.
func showsLeftover(p *Pass, attr *schemaindex.Attribute) bool {
	read := p.Flow.Read
	return read != nil && read.Given(flow.Unset(attr)).HasValue(attr, func(v flow.Value) bool { return v.IsOwn() && v.IsFromAPI() })
}

// checkFalseOmitted finds a bool in a field whose tag leaves false out, in a request in which that means "no change".
func checkFalseOmitted(p *Pass, attr *schemaindex.Attribute) {
	update := p.Flow.Update
	if attr.Type == nil || attr.Type.Kind != schemaindex.Bool || !lifecycle.InPlace(attr).IsTrue() {
		return
	}
	sendings := update.SendingsOf(attr)
	if len(sendings) == 0 || !every(sendings, func(s flow.Sending) bool { return s.Site == sendings[0].Site && !s.IsIndirect() }) {
		return
	}
	s := sendings[0]
	evidence, patches := update.Patches(s)
	if !patches || !s.Field().OmitEmpty || s.Field().Pointer || !update.OnlySends(attr, s.Site) {
		return
	}
	turnedOff := update.Reaches(flow.Reached(attr), flow.Is(attr, false), flow.Changed(attr), flow.Succeeds).Assuming(keepsOmitted(evidence))
	p.ReportIf(turnedOff, s.Site.FirstLine(), attr, "%q cannot be turned off, because %s leaves false out of Update's request", attr.Path(), s.Field())
}

func keepsOmitted(evidence flow.Sending) flow.Assumption {
	return flow.APIKeepsOmitted.Saying(evidence.Site.FirstLine(), "the API keeps what a request leaves out, as Update expects here")
}
