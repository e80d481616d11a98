package rules

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// This file is the part of import-incomplete that compares the state after an import with the one after Create.

// checkImportSaves finds a Read that refreshes the state, but cannot after an import. It reports whether it has.
func checkImportSaves(p *Pass, read *flow.Method) bool {
	usual := p.Flow.Read
	if usual == nil || !slices.ContainsFunc(usual.Left(), func(v flow.Value) bool { return v.IsOwn() && v.IsFromAPI() && usual.May(v, flow.Succeeds) }) {
		return false
	}
	saved := func(w flow.Write) bool { return w.Target == "resp.State" && w.Function != "RemoveResource" }
	if slices.ContainsFunc(read.Writes(), func(w flow.Write) bool { return saved(w) && read.May(w, flow.Succeeds) }) ||
		slices.ContainsFunc(p.Flow.Import.Left(), flow.Value.IsFromAPI) || len(read.Unrepresentables())+len(read.Panics())+len(read.Untyped()) > 0 {
		return false
	}
	f := p.ReportIf(read.Reaches(flow.Returns), p.Flow.Import.Span, nil, "Read never gets to its save with the state that ImportState leaves, so nothing can be imported")
	for _, w := range slices.DeleteFunc(usual.Writes(), func(w flow.Write) bool { return !saved(w) }) {
		f.Relate(w.Site.FirstLine(), "this save hangs on a test that does not hold after an import")
	}
	quietly(f)
	return true
}

// checkImportedState finds the attributes that have a value after Create, and none after an import.
func checkImportedState(p *Pass, read *flow.Method) {
	var lost, unrecovered, skipped []*schemaindex.Attribute
	for attr := range p.Type.Attributes() {
		values := read.Values(attr)
		if len(values) == 0 || !every(values, flow.Value.IsBlank) || slices.ContainsFunc(lost, attr.Within) || !mayBeReturned(attr) || read.MayHaveWithinParent(attr) {
			continue
		}
		if importMaySet(p, attr) && slices.ContainsFunc(values, flow.Value.IsLeftOut) {
			continue
		}
		lost = append(lost, attr)
		switch {
		case attr.Configurable().IsFalse():
			checkLostComputed(p, attr, staysBlank(read, attr))
		case replacesWhenAdded(p, attr) && belongsInImportID(read, attr):
			unrecovered = append(unrecovered, attr)
		case replacesWhenAdded(p, attr):
			checkLostReplacing(p, attr, staysBlank(read, attr))
		case attr.Required.IsTrue():
			checkLostRequired(p, attr, staysBlank(read, attr))
		case len(alwaysRefreshed(p, attr)) > 0:
			skipped = append(skipped, attr)
		}
	}
	reportUnrecovered(p, unrecovered)
	reportSkipped(p, skipped)
}

func staysBlank(read *flow.Method, attr *schemaindex.Attribute) flow.Verdict {
	return read.Reaches(flow.Succeeds, flow.AnyOf(read.Values(attr)...)).Configuring(attr)
}

// reportSkipped takes the arguments that Read passes over after an import as one omission.
func reportSkipped(p *Pass, attrs []*schemaindex.Attribute) {
	if len(attrs) == 0 {
		return
	}
	stays := staysBlank(p.Flow.ReadAfterImport, attrs[0]).Assuming(flow.APIFillsItIn)
	f := p.ReportEach(stays, nameSpan(attrs[0]), attrs, "Read fills %s in on every refresh but the one of an import, so the first plan is not empty")
	relateImport(p, f).Relate(alwaysRefreshed(p, attrs[0])[0].Site(), "a refresh sets it here")
}

// alwaysRefreshed returns the values of an argument that any other refresh takes from the API, whether or not it is
// configured.
func alwaysRefreshed(p *Pass, attr *schemaindex.Attribute) []flow.Value {
	if p.Flow.Read == nil {
		return nil
	}
	unset := p.Flow.Read.Given(flow.Unset(attr))
	for _, other := range p.Type.Schema.Root.Children {
		if other.Required.IsTrue() {
			unset = unset.Given(flow.Set(other))
		}
	}
	values := slices.DeleteFunc(unset.Values(attr), func(v flow.Value) bool { return !v.Save.IsValid() })
	if !every(values, func(v flow.Value) bool { return v.IsOwn() && v.IsFromAPI() }) {
		return nil
	}
	return values
}

// replacesWhenAdded reports whether a configured value forces replacement where the state has none.
func replacesWhenAdded(p *Pass, attr *schemaindex.Attribute) bool {
	modifier := attr.Modifier(schemaindex.Replacing)
	return lifecycle.ForcesReplacement(attr).IsTrue() && modifier != nil && modifier.IsFramework() && !p.Flow.SparesNull(attr, modifier)
}

// isAlwaysPlanned reports whether every configuration gives an argument a value.
func isAlwaysPlanned(attr *schemaindex.Attribute) bool {
	return attr.Parent.IsRoot() && (attr.Required.IsTrue() || attr.DefaultScalar() != nil)
}

// belongsInImportID reports whether an argument needs a value after an import, and the reply is not known to have it.
func belongsInImportID(read *flow.Method, attr *schemaindex.Attribute) bool {
	if !isAlwaysPlanned(attr) || flow.SeemsUpload(attr) {
		return false
	}
	_, isReturned := read.ReturnedIn(attr)
	return !isReturned
}

// reportUnrecovered takes the replacing arguments that only the import's ID could give as one omission.
func reportUnrecovered(p *Pass, attrs []*schemaindex.Attribute) {
	if len(attrs) == 0 {
		return
	}
	f := relateImport(p, p.ReportEach(destroys(p, staysBlank(p.Flow.ReadAfterImport, attrs[0])), nameSpan(attrs[0]), attrs, replacedAfterImport))
	for _, attr := range attrs[1:] {
		f.Relate(attr.Key, "%q has no value either", attr.Path())
	}
	f.Offer(p.Fixes.SpareImported(attrs...))
}

const replacedAfterImport = "an import leaves %s without a value, which forces replacement, so the next apply destroys the imported object"

// destroys knows that a replacement destroys nothing where Delete only forgets the object.
func destroys(p *Pass, replaced flow.Verdict) flow.Verdict {
	return replaced.AssumingIf(p.Flow.OnlyForgets(), flow.CreatingAgainHarms)
}

// checkLostReplacing warns where no configuration avoids the replacement, or the API does tell the value.
func checkLostReplacing(p *Pass, attr *schemaindex.Attribute, stays flow.Verdict) {
	returned, isReturned := p.Flow.ReadAfterImport.ReturnedIn(attr)
	unavoidable := isAlwaysPlanned(attr)
	isProperty := p.Flow.Create != nil && len(p.Flow.Create.SentIn(attr)) > 0
	if !unavoidable && !isProperty {
		return // it may only say where the object is, and default to the provider's setting
	}
	isExpected := isReturned && (unavoidable || returned.Field.IsNamedAfter(attr))
	f := p.ReportIf(destroys(p, stays).AssumingIf(!isExpected, flow.APIReturnsIt), nameSpan(attr), attr, replacedAfterImport, schemaindex.Listed(attr))
	relateImport(p, f)
	offerReturned(p, f, attr, returned)
	switch {
	case unavoidable && isReturned:
		f.Offer(p.Fixes.FillAfterImport(attr, returned))
	case unavoidable:
		f.Offer(p.Fixes.SpareImported(attr))
	}
}

func checkLostRequired(p *Pass, attr *schemaindex.Attribute, stays flow.Verdict) {
	if neverRefreshes(p.Flow.Read, attr) {
		if _, isReturned := p.Flow.Read.ReturnedIn(attr); isReturned {
			return // attribute-not-read says so
		}
	}
	returned, isReturned := p.Flow.ReadAfterImport.ReturnedIn(attr)
	assumed := flow.APIReturnsIt
	if isReturned {
		assumed = returned.Assumption()
	}
	offerReturned(p, reportLost(p, stays.Assuming(assumed), attr, "the Required %q has no value after an import, so the next plan is not empty"), attr, returned)
}

// checkLostComputed warns where Create takes the value from a field that Read's reply has too, or makes it itself.
func checkLostComputed(p *Pass, attr *schemaindex.Attribute, stays flow.Verdict) {
	if p.Flow.Create == nil || dropsValue(p.Flow.Read, attr) {
		return
	}
	created := p.Flow.Create.Values(attr)
	if len(created) == 0 || !every(created, func(v flow.Value) bool { return v.IsOwn() && !v.AlwaysNull() && !v.Origin().HasClock() }) {
		return
	}
	returned, isReturned := p.Flow.ReadAfterImport.ReturnedIn(attr)
	switch {
	case attr.Path() == "id":
	case isReturned:
		stays = stays.Assuming(returned.Assumption())
	default:
		stays = stays.Assuming(flow.APIReturnsIt)
	}
	f := reportLost(p, stays, attr, "Create gives %q a value, but after an import it stays null").Relate(created[0].Site(), "Create sets it here")
	offerReturned(p, f, attr, returned)
}

func reportLost(p *Pass, verdict flow.Verdict, attr *schemaindex.Attribute, format string) *hints.Finding {
	return relateImport(p, p.ReportIf(verdict, nameSpan(attr), attr, format, attr.Path()))
}

func relateImport(p *Pass, f *hints.Finding) *hints.Finding {
	return quietly(f).Relate(p.Flow.Import.Span, "ImportState does not set it").Relate(p.Flow.ReadAfterImport.Span, "nor does Read")
}

// quietly marks a finding whose trigger does its harm without the error on the rule's page.
func quietly(f *hints.Finding) *hints.Finding {
	if f.Trigger != nil {
		f.Trigger.Silent = true
	}
	return f
}

// checkImportedConflicts finds two arguments that exclude each other, and that Read fills whatever the API answers.
func checkImportedConflicts(p *Pass, read *flow.Method) {
	filled := func(attr *schemaindex.Attribute) bool {
		values := read.Values(attr)
		return attr.Parent.IsRoot() && attr.Computed.IsTrue() && attr.Deprecation == (schemaindex.Text{}) && len(values) > 0 &&
			!slices.ContainsFunc(values, flow.Value.AlwaysNull) && every(values, flow.Value.IsOwn) && slices.ContainsFunc(values, flow.Value.NeverNull)
	}
	var reported []*schemaindex.Attribute
	for _, pair := range conflictingPairs(p.Type) {
		if filled(pair[0]) && filled(pair[1]) && !slices.Contains(reported, pair[0]) && !slices.Contains(reported, pair[1]) {
			reported = append(reported, pair[:]...)
			first, second := read.Values(pair[0]), read.Values(pair[1])
			both := read.Reaches(flow.Succeeds, flow.AnyOf(first...), flow.AnyOf(second...)).Assuming(flow.ConfigIsGenerated).
				AssumingIf(!shareField(p, first, second), flow.Unintended)
			f := p.ReportIf(both, nameSpan(pair[0]), pair[0], "an import fills both %q and %q, which conflict, so the configuration that Terraform generates is invalid", pair[0].Path(), pair[1].Path())
			quietly(f).Relate(first[0].Site(), "one is filled here").Relate(second[0].Site(), "and the other here")
		}
	}
}

// shareField reports whether two attributes are forms of one string or number of a reply, so that one of them would do.
func shareField(p *Pass, first, second []flow.Value) bool {
	var fields []flow.ClientField
	for _, v := range first {
		fields = append(fields, v.ReadFrom()...)
	}
	return slices.ContainsFunc(second, func(v flow.Value) bool {
		return slices.ContainsFunc(v.ReadFrom(), func(f flow.ClientField) bool {
			scalar, _ := p.Flow.Scalar(f)
			return scalar != "" && slices.Contains(fields, f)
		})
	})
}

// conflictingPairs returns the arguments that the framework's validators do not let a configuration set together.
func conflictingPairs(t *schemaindex.Type) (pairs [][2]*schemaindex.Attribute) {
	add := func(owner *schemaindex.Attribute, constraints schemaindex.Constraints) {
		for _, c := range constraints {
			members := c.Members(owner)
			for i, first := range members {
				if c.Kind == schemaindex.ExactlyOneOf || c.Kind == schemaindex.AtMostOneOf || c.Kind == schemaindex.ConflictsWith && i == 0 {
					for _, second := range members[i+1:] {
						pairs = append(pairs, [2]*schemaindex.Attribute{first, second})
					}
				}
			}
		}
	}
	add(nil, t.Constraints())
	for _, attr := range t.Schema.Root.Children {
		add(attr, attr.Constraints())
	}
	return slices.DeleteFunc(pairs, func(pair [2]*schemaindex.Attribute) bool { return pair[0] == pair[1] })
}

// checkImportedIdentity finds an identity that Read builds from an attribute which the import has left null.
func checkImportedIdentity(p *Pass, read *flow.Method) {
	for _, w := range read.Writes() {
		if w.Target != "resp.Identity" {
			continue
		}
		for _, v := range w.Values() {
			if from := v.Input(); from.Source == flow.Imported && !v.Attribute.OptionalForImport.IsTrue() {
				f := p.ReportIf(read.Reaches(w, flow.Succeeds), v.Site(), from.Attribute, "Read builds the identity from %q, which ImportState leaves null", from.Attribute.Path())
				quietly(f).Relate(p.Flow.Import.Span, "ImportState does not set it")
			}
		}
	}
}
