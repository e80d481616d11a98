package rules

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// This file is the part of attribute-not-sent that finds an argument whose value gets lost on its way to a request.

// checkMisread finds the arguments whose field a method uses only while it holds something else, and returns them.
func checkMisread(p *Pass, m *flow.Method) (misread []*schemaindex.Attribute) {
	readings := m.Misreadings()
	for attr := range p.Type.Attributes() {
		r, isMisread := readings[attr]
		if !isMisread || !isOwnArgument(attr) || slices.ContainsFunc(misread, attr.Within) || m.Phase == flow.Updating && !lifecycle.InPlace(attr).IsTrue() || !m.Ignores(attr) {
			continue
		}
		wanted := flow.HoldsValue(attr)
		if m.Phase == flow.Updating {
			wanted = flow.AllOf(wanted, flow.Changed(attr))
		}
		misread = append(misread, attr)
		verdict := m.Reaches(r, wanted, flow.Succeeds).AssumingIf(!attr.Computed.IsFalse() && flow.SeemsIdentifier(attr), flow.Unintended)
		if r.Unfilled {
			p.ReportIf(verdict, r.Site.FirstLine(), attr, "%s reads %q from a model that no Get has filled, so the configured value does not reach the API", m.Name, attr.Path())
		} else {
			p.ReportIf(verdict, r.Site.FirstLine(), attr, "%s overwrites %q from a reply before it uses it, so the configured value does not reach the API", m.Name, attr.Path()).
				Relate(r.Overwritten.FirstLine(), "it is overwritten here")
		}
	}
	return misread
}

// checkNotCreated finds the arguments that Update acts on, and Create ignores.
func checkNotCreated(p *Pass, reported []*schemaindex.Attribute) {
	create, update := p.Flow.Create, p.Flow.Update
	if create.Sent().IsEmpty() {
		return // it only takes over what exists
	}
	for attr := range p.Type.Attributes() {
		if !isOwnArgument(attr) || slices.ContainsFunc(reported, attr.Within) || attr.Path() == "id" || attr.HasOneValue() || flow.SeemsTimeouts(attr) || flow.SeemsLock(attr) {
			continue
		}
		if !create.Ignores(attr) || !update.Sends(attr) && !update.CallsFor(attr) || p.Flow.ChecksAtPlan(attr) {
			continue
		}
		reported = append(reported, attr)
		isStored := p.Flow.Read != nil && slices.ContainsFunc(p.Flow.Read.Values(attr), flow.Value.IsFromAPI)
		if !isStored && !update.Sends(attr) {
			continue // it only asks for something to be done again
		}
		verdict := create.Reaches(flow.HoldsValue(attr), flow.Succeeds).AssumingIf(!isStored, flow.APIStoresIt).
			AssumingIf(!update.SinglesOut(attr), flow.PathIsReal)
		f := p.ReportIf(verdict, nameSpan(attr), attr, "Update sends %q but Create never does, so the configured value does not reach a new object", attr.Path()).Relate(create.Span, "Create")
		for _, s := range update.SendingsOf(attr) {
			f.Relate(s.Site.FirstLine(), "Update sends it here")
		}
		f.Offer(p.Fixes.SendInCreate(attr))
	}
}

// isOwnArgument reports whether an attribute is an argument of the provider's own that is still in use.
func isOwnArgument(attr *schemaindex.Attribute) bool {
	return attr.Configurable().IsTrue() && attr.Gap == nil && attr.Deprecation == (schemaindex.Text{}) && attr.Literal.IsValid() && attr.Literal.File.Local
}
