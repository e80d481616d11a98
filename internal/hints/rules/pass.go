package rules

import (
	"fmt"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/usage"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Pass is one run of one rule.
type Pass struct {
	Rule  *Rule
	View  *workspace.View
	Fixes fixes.Kit

	Type *schemaindex.Type // for Check
	Flow *flow.Analysis    // for Check

	Types []*schemaindex.Type // for CheckModule

	// These are for CheckModule too. Companions reads the tests, configurations and pages that the report is about.
	Usage      *usage.Index
	Companions func() []*workspace.File

	Findings   []*hints.Finding
	Precedents map[hints.Precedent]workspace.Span // those that the type sets
	byKey      map[any]*hints.Finding
}

// Report adds a finding about an attribute of the type, or about the whole type when attr is nil.
// Findings of one rule at one span about attributes of one name are merged, whichever types they come from.
func (p *Pass) Report(span workspace.Span, attr *schemaindex.Attribute, format string, args ...any) *hints.Finding {
	f := &hints.Finding{
		Rule: p.Rule.Name, Severity: p.Rule.Severity, Span: span,
		Message: fmt.Sprintf(format, args...), Attribute: attr.Path(),
	}
	if p.Type != nil {
		f.Type, f.Subject = p.Type.Address(), p.Type.NameSpan.Or(p.Type.Decl)
	}
	p.Findings = append(p.Findings, f)
	return f
}

// Shows reports whether a finding of the rule at a place could reach the user, since generated files get only errors.
// A rule need ask only to spare itself costly work.
func (p *Pass) Shows(span workspace.Span) bool {
	return p.Rule.Severity == hints.Error || !span.IsValid() || !span.File.Generated
}

// ReportEach is like ReportIf for several attributes, of which each is an occurrence. The format has one %s, for their paths.
func (p *Pass) ReportEach(verdict flow.Verdict, span workspace.Span, attrs []*schemaindex.Attribute, format string) *hints.Finding {
	f := p.ReportIf(verdict, span, attrs[0], format, schemaindex.Listed(attrs...))
	for i, attr := range attrs {
		f.Occurs(hints.Occurrence{Span: nameSpan(attr), Attribute: attr.Path(), Message: fmt.Sprintf(format, schemaindex.Listed(attrs[i:i+1]...))})
	}
	return f
}

// ReportIf is like Report for a mistake that shows when Terraform runs. It replays the verdict, which sets the severity
// and gives the trigger. If the verdict does not hold, the finding that it returns goes nowhere.
func (p *Pass) ReportIf(verdict flow.Verdict, span workspace.Span, attr *schemaindex.Attribute, format string, args ...any) *hints.Finding {
	verdict = verdict.Replayed()
	if !verdict.Holds() {
		return new(hints.Finding)
	}
	f := p.Report(span, attr, format, args...)
	p.judge(f, verdict)
	return f
}

// judge gives a finding what a replayed verdict has to say.
func (p *Pass) judge(f *hints.Finding, verdict flow.Verdict) {
	f.Severity, f.Latent, f.Trigger = p.severity(verdict.Certainty), p.severity(verdict.Latent), nil
	if f.Severity > hints.Hint {
		f.Trigger = verdict.Trigger.At(f.Span)
		f.Trigger.Silent = p.Rule.Doc.Error == ""
	}
}

func (p *Pass) severity(c flow.Certainty) hints.Severity { return min(p.Rule.Severity, severities[c]) }

// ReportCase reports one case of a mistake, such as one method's. The cases that have the same key are one finding,
// which has the place, the words and the verdict of the first among the surest.
func (p *Pass) ReportCase(key any, verdict flow.Verdict, attr *schemaindex.Attribute, c hints.Occurrence) (f *hints.Finding, first bool) {
	if p.mayAddTo(p.byKey[key], verdict) {
		verdict = verdict.Replayed() // one trigger is enough, so a case that can add nothing is only listed
	}
	if !verdict.Holds() {
		return new(hints.Finding), false
	}
	if p.byKey == nil {
		p.byKey = map[any]*hints.Finding{}
	}
	first = p.byKey[key] == nil
	if first {
		p.byKey[key] = p.ReportIf(verdict, c.Span, attr, "%s", c.Message)
	}
	c.Severity, c.Trigger = p.severity(verdict.Certainty), verdict.Trigger
	f = p.byKey[key]
	f.Aliases = append(f.Aliases, c.Span)
	if c.Severity > f.Severity {
		lesser := hints.Related{Span: f.Span, Message: f.Message}
		f.Span, f.Message = c.Span, c.Message
		p.judge(f, verdict)
		f.Relate(lesser.Span, "%s", lesser.Message)
	}
	return f.Occurs(c), first
}

// mayAddTo reports whether a replay of a verdict could make more of a finding, which may be nil.
func (p *Pass) mayAddTo(f *hints.Finding, verdict flow.Verdict) bool {
	return f == nil || f.Severity < p.severity(verdict.Certainty) || f.Latent != hints.Off
}

var severities = [...]hints.Severity{flow.Refuted: hints.Off, flow.Doubtful: hints.Hint, flow.Likely: hints.Warning, flow.Proven: hints.Error}

// nameSpan returns the best place to report on an attribute as a whole.
func nameSpan(attr *schemaindex.Attribute) workspace.Span {
	return attr.Key.Or(attr.Literal.FirstLine())
}

// fieldSpan returns where a field of an attribute's literal is set, or else where the attribute is named.
func fieldSpan(attr *schemaindex.Attribute, name string) workspace.Span {
	return attr.Field(name).Span.FirstLine().Or(nameSpan(attr))
}
