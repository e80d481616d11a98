// Package flow tells what a type's methods do. It is the only door that rules and fixes have to the interpreter.
//
// A rule names a [Scenario] out of circumstances, such as [Unset] or [Succeeds], and asks what becomes of an
// attribute ([Value]), where that comes from ([Origin]), or what happens to a [Diagnostic]. It gets a [Verdict],
// which sets the severity.
package flow

import (
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/extract"
	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// An Analysis is what one type's methods do. It keeps the machine that ran them alive, and is not safe for concurrent use.
type Analysis struct {
	// Each of these is nil when the type lacks the method, Terraform never calls it, or it was too complex to follow.
	Configure                    *Method // without provider data
	ModifyPlan                   *Method
	Create, Read, Update, Delete *Method
	Import, ReadAfterImport      *Method

	// Replays, if set, is told how each trigger fares, for somebody who is looking into a finding.
	Replays *strings.Builder

	methods  []*Method // those above, validators, modifiers, upgraders and the rest
	replays  map[*runner.Run]*Method
	sendings map[*Method]sendingIndex
	bare     map[Phase]*Method
	guarded  map[string][]guardedUse // see guardedFields
	runs     *runner.Analysis
	typ      *schemaindex.Type
}

// None returns the analysis of a type whose methods were not run.
func None(in *extract.Instance) *Analysis { return newAnalysis(runner.None(in), in.Model) }

// Analyze runs the methods of a type, and completes its model with what only they can tell.
func Analyze(in *extract.Instance) *Analysis { return newAnalysis(runner.Analyze(in), in.Model) }

// AnalyzeOnly is like [Analyze], but is right only about the methods of some phases, which must stand alone. Later ones
// are missing, a replay refutes any claim about the others, and the type's model is left incomplete.
func AnalyzeOnly(in *extract.Instance, phases Phases) *Analysis {
	return newAnalysis(runner.AnalyzeOnly(in, phases), in.Model)
}

func newAnalysis(runs *runner.Analysis, t *schemaindex.Type) *Analysis {
	a := &Analysis{runs: runs, typ: t, replays: map[*runner.Run]*Method{}, bare: map[Phase]*Method{}, sendings: map[*Method]sendingIndex{}}
	of := map[*runner.Run]*Method{}
	for _, r := range runs.Runs {
		of[r] = newMethod(a, r)
		a.methods = append(a.methods, of[r])
	}
	a.Configure, a.ModifyPlan = of[runs.Configure], of[runs.ModifyPlan]
	a.Create, a.Read, a.Update, a.Delete = of[runs.Create], of[runs.Read], of[runs.Update], of[runs.Delete]
	a.Import, a.ReadAfterImport = of[runs.Import], of[runs.ReadAfterImport]
	return a
}

// Ask calls questions, which use the analysis, and reports whether they finished within the budget. If not, the
// type's Unfollowed names what they were about. It cannot nest.
func (a *Analysis) Ask(about string, questions func()) bool { return a.runs.Ask(about, questions) }

// Try is like Ask for questions that no finding depends on, so it names nothing.
func (a *Analysis) Try(questions func()) bool { return a.runs.Run(runner.Budget, questions) == nil }

// Thorough reports whether every method ran to its end on the values that Terraform gives it, so that the silence
// of a rule means that there is no mistake.
func (a *Analysis) Thorough() bool { return a.runs.Thorough() }

// GaveUpOnAny reports whether some method was too complex to follow, and so may do anything.
func (a *Analysis) GaveUpOnAny() bool { return len(a.runs.Abandoned) > 0 }

// Methods returns those that Terraform can call in any of the phases, or in any phase at all if none is given.
func (a *Analysis) Methods(phases ...Phase) []*Method {
	return where(a.methods, func(m *Method) bool {
		return !m.run.Unreachable && (len(phases) == 0 || slices.Contains(phases, m.Phase))
	})
}

// During returns a method without code, for a mistake that Terraform or the framework makes of the schema in a phase.
func (a *Analysis) During(phase Phase) *Method {
	if a.bare[phase] == nil {
		a.bare[phase] = newMethod(a, a.runs.Bare(phase))
	}
	return a.bare[phase]
}

// Present returns those of the methods that are not nil.
func Present(methods ...*Method) []*Method {
	return where(methods, func(m *Method) bool { return m != nil })
}

// AnyConsiders reports whether any method may do something with an attribute's value, as [Method.Considers] has it.
func (a *Analysis) AnyConsiders(attr *schemaindex.Attribute) bool {
	return slices.ContainsFunc(a.methods, func(m *Method) bool { return m.Considers(attr, Config, Plan, State) })
}

// CannotUpdate reports whether the type has an Update that always fails or does nothing at all, whether or not Terraform can call it.
func (a *Analysis) CannotUpdate() bool {
	return slices.ContainsFunc(a.methods, func(m *Method) bool {
		return m.Phase == Updating && (!m.May(Succeeds) || m.Span.IsValid() && !m.LastStatement().IsValid())
	})
}

// ChecksAtPlan reports whether ModifyPlan or a plan modifier may raise a diagnostic that depends on all of attrs.
func (a *Analysis) ChecksAtPlan(attrs ...*schemaindex.Attribute) bool {
	return a.runs.ChecksAtPlan(attrs...)
}

// RefusesChange reports whether Update compares an attribute's plan with its state and objects to the difference
// alone, whatever the API would answer.
func (a *Analysis) RefusesChange(attr *schemaindex.Attribute) bool { return a.runs.RefusesChange(attr) }

// SparesNull reports whether one of the provider's own modifiers never forces replacement while the prior value of
// its attribute is null.
func (a *Analysis) SparesNull(owner *schemaindex.Attribute, modifier *schemaindex.Call) bool {
	return a.runs.SparesNull(owner, modifier)
}

// Reaches reports whether the type's code leads to a declaration.
func (a *Analysis) Reaches(d *workspace.Decl) bool { return a.runs.Reached(d) }

// CalledIn returns the phases in which each of the main module's functions is called.
func (a *Analysis) CalledIn() map[*workspace.Decl]Phases { return a.runs.CalledIn() }

// NamesField reports whether any code that the type reaches names a field, given by its name in its declaration.
func (a *Analysis) NamesField(field workspace.Span) bool { return a.runs.IsUsed(field) }

func where[T any](all []T, test func(T) bool) (some []T) {
	for _, x := range all {
		if test(x) {
			some = append(some, x)
		}
	}
	return some
}

func each[From, To any](all []From, convert func(From) To) []To {
	converted := make([]To, len(all))
	for i, x := range all {
		converted[i] = convert(x)
	}
	return converted
}
