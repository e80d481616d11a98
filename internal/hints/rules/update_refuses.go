package rules

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// This file has the part of update-not-saved about changes that are planned in place, and that Update only answers with an error.

func checkRefusals(p *Pass) {
	update := p.Flow.Update
	// An error that comes after a call to the API may be about its answer.
	refusals := slices.DeleteFunc(update.Errors(), func(err flow.Diagnostic) bool {
		precedes := func(c flow.Call) bool { return c.Before(err.Event) && update.May(c, err) }
		return !err.IsDelivered() || slices.ContainsFunc(update.Calls(), precedes) && !update.Always(err)
	})
	if len(refusals) == 0 || !update.May(flow.Returns) {
		return
	}
	inPlace := slices.DeleteFunc(slices.Clone(p.Type.Schema.Root.Children), func(attr *schemaindex.Attribute) bool {
		return !lifecycle.InPlace(attr).IsTrue() || p.Flow.ChecksAtPlan(attr)
	})
	alwaysFails := !update.May(flow.Succeeds) && slices.ContainsFunc(refusals, func(err flow.Diagnostic) bool { return update.Given(flow.Returns).Always(err) })
	if alwaysFails {
		reportRefused(p, inPlace, "Update always fails", func(attr *schemaindex.Attribute) flow.Verdict {
			return update.Given(flow.Changed(attr)).Forces(flow.Fails)
		}, p.Fixes.ReplaceOnChange)
		return
	}
	declined := slices.DeleteFunc(slices.Clone(inPlace), func(attr *schemaindex.Attribute) bool {
		return update.May(flow.Changed(attr), flow.Succeeds) || update.May(flow.Succeeds) && !p.Flow.RefusesChange(attr)
	})
	if len(declined) > 0 {
		reportInPlace(p, flow.Advice, declined, "Update answers only with an error")
	}
	for _, err := range refusals {
		compared := update.Given(err).Compared()
		others := slices.DeleteFunc(slices.Clone(inPlace), func(attr *schemaindex.Attribute) bool {
			return slices.Contains(declined, attr) || update.Given(err).DependsOn(attr)
		})
		isAboutValueOf := func(attr *schemaindex.Attribute) bool {
			return !slices.Contains(compared, attr) && !flow.SeemsTimeouts(attr) && update.Given(err).DependsOnValue(attr)
		}
		if len(compared) == 0 || len(others) == 0 || update.Approximate || slices.ContainsFunc(inPlace, isAboutValueOf) {
			continue
		}
		failsAlone := func(attr *schemaindex.Attribute) flow.Verdict {
			if verdict := update.Given(flow.Changed(attr), flow.Not(flow.Changed(compared...))).Forces(err).Replayed(); verdict.IsProven() {
				return verdict
			}
			return flow.Verdict{}
		}
		if failsAlone(others[0]).Holds() { // the error does not tell the others apart
			reportRefused(p, others, "Update fails unless another argument changes", failsAlone, nil)
			return
		}
	}
}

// reportRefused reports the arguments whose change Update answers with an error. Timeouts are a mistake of their own:
// they should be saved, where the others may have been meant to force replacement.
func reportRefused(p *Pass, attrs []*schemaindex.Attribute, why string, fails func(*schemaindex.Attribute) flow.Verdict, fix func(...*schemaindex.Attribute) hints.Offer) {
	var others []*schemaindex.Attribute
	for _, attr := range attrs {
		if flow.SeemsTimeouts(attr) {
			unmeant := flow.NameIsTrue.Saying(attr.Key, "a change to the timeouts was meant to be saved")
			f := reportInPlace(p, fails(attr).Assuming(unmeant), []*schemaindex.Attribute{attr}, why)
			if !p.Flow.Update.May(flow.Succeeds) {
				f.Offer(p.Fixes.SaveTimeouts(attr))
			}
		} else if attr.Literal.IsValid() && attr.Literal.File.Local {
			others = append(others, attr)
		}
	}
	others, verdict := fromFirstShown(others, fails)
	if len(others) == 0 {
		return
	}
	someReplace := slices.ContainsFunc(p.Type.Schema.Root.Children, func(attr *schemaindex.Attribute) bool { return lifecycle.ForcesReplacement(attr).IsTrue() })
	f := reportInPlace(p, verdict.Assuming(flow.RefusalIsUnmeant).AssumingIf(!someReplace, flow.Unintended), others, why)
	if someReplace && fix != nil {
		f.Offer(p.Fixes.SaveUnused(others)).Offer(fix(others...))
	}
}

func reportInPlace(p *Pass, verdict flow.Verdict, attrs []*schemaindex.Attribute, why string) *hints.Finding {
	f := p.ReportEach(verdict, p.Flow.Update.Span, attrs, why+", yet "+describeChange(attrs, "a change to", "removing")+" %s is planned in place")
	for _, attr := range attrs {
		f.Relate(attr.Key, "%q does not force replacement", attr.Path())
	}
	return f
}
