// Package hints is what the user is told, as plain data: findings and their fixes here, and the rules, hover and
// navigation in the packages below. None of them knows LSP or terminals.
package hints

import (
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/trigger"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// Severity says how sure a finding is. A greater one is more severe.
type Severity uint8

// The severities.
const (
	Off     Severity = iota
	Hint             // advice
	Warning          // it very likely fails
	Error            // it fails, on a path that a valid configuration reaches
)

func (s Severity) String() string { return [...]string{"off", "hint", "warning", "error"}[s] }

// A Finding is one mistake.
type Finding struct {
	Rule      string
	Severity  Severity
	Latent    Severity // what it will have once another mistake, which makes an earlier call fail, is cured; else Off
	Message   string
	Span      workspace.Span
	Type      string         // as Terraform addresses it; when it reaches several, the first by name of the worst affected
	Subject   workspace.Span // where that type is named
	Attribute string         // a dotted path, or ""
	Cause     workspace.Span // the code at fault, if that is not at Span. Findings with one cause and attribute name are merged.
	// Aliases are other places at which a comment suppresses it: those where any release has reported the same mistake.
	Aliases []workspace.Span
	Related []Related
	Trigger *trigger.Trigger // nil for a hint, and for a mistake that needs no configuration
	Symptom Symptom

	// Needs is what some type of the provider must be seen to do, or else the finding is only a hint. It may be "".
	Needs Precedent

	Occurrences []Occurrence // read them through AllOccurrences

	Remedies // empty unless somebody asked for them
	offers   []Offer
	wide     WideOffer
}

// A Symptom tells apart the failures of a rule that finds several. Most are about what becomes of a value.
type Symptom uint8

// The symptoms.
const (
	AnySymptom   Symptom = iota
	FillsNull            // it was null, and is not
	LosesBlank           // it was empty or zero and is null, or the other way round
	LosesValue           // it is null, whatever it was
	ChangesValue         // it has another value
	RaisesError          // the provider reports an error, and does not panic
)

// A Precedent is something that one type does, and that makes a finding about another surer. It reads as the note on
// the place that does it.
type Precedent string

// Related is another place that explains a finding.
type Related struct {
	Span    workspace.Span
	Message string
}

// Relate adds a related location, unless it is nowhere or the finding has it already.
func (f *Finding) Relate(span workspace.Span, format string, args ...any) *Finding {
	if span.IsValid() && span != f.Span && !slices.ContainsFunc(f.Related, func(r Related) bool { return r.Span == span }) {
		f.Related = append(f.Related, Related{span, fmt.Sprintf(format, args...)})
	}
	return f
}

// AtMost lowers the severity of a finding that is less sure than its rule usually is.
func (f *Finding) AtMost(s Severity) *Finding {
	f.Severity = min(f.Severity, s)
	return f
}
