package flow

import (
	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Phase is a reason for Terraform to call a method. It decides what may be null or unknown.
type Phase = runner.Phase

// Phases is a set of phases.
type Phases = runner.Phases

// AllPhases is the set that lacks none.
const AllPhases = runner.AllPhases

// The phases that rules tell apart.
const (
	Validating = runner.Validating
	Planning   = runner.Planning
	Creating   = runner.Creating
	Updating   = runner.Updating
	Reading    = runner.Reading // or deleting
	Importing  = runner.Importing
	Upgrading  = runner.Upgrading
	Querying   = runner.Querying // the work of a kind that has only a configuration
)

// A Method is one of a type's methods, or one of its own validators or modifiers, as Terraform calls it.
type Method struct {
	Scenario // all its paths

	Name  string
	Phase Phase
	Span  workspace.Span         // its name, or where the schema lists it
	Owner *schemaindex.Attribute // of a validator or a modifier
	// Approximate says that some of it was too complex to follow, so some of its paths may be impossible.
	Approximate bool

	analysis    *Analysis
	run         *runner.Run
	left        []Value
	byAttribute map[*schemaindex.Attribute][]Value
	standing    map[*schemaindex.Attribute][]Value // see standingFor
	uses        []Use
	pointers    map[*interp.Undetermined]*schemaindex.Attribute // see argumentsByPointer
	sendings    []Sending
	omitted     map[*schemaindex.Attribute]bool // see omitsUnchanged
}

func newMethod(a *Analysis, r *runner.Run) *Method {
	m := &Method{Name: r.Method, Phase: r.Phase, Span: r.Span, Owner: r.Owner, Approximate: r.Approximate, analysis: a, run: r}
	m.Scenario, m.standing = Scenario{method: m}, map[*schemaindex.Attribute][]Value{}
	return m
}

func (m *Method) logic() *runner.Analysis { return m.analysis.runs }

// isJudged is false for a method that [AnalyzeOnly] has run for the sake of another.
func (m *Method) isJudged() bool { return m.logic().Wants(m.Phase) }

func (m *Method) event(e framework.Event) Event { return Event{e.Site, m, e.When, e.Time} }

// Considers reports whether the method may do anything with an attribute's value from one of the sources, other
// than test it for null or unknown and copy it.
func (m *Method) Considers(attr *schemaindex.Attribute, sources ...Source) bool {
	return m.run.Considers(attr, sources...)
}

// MayDemandReplacement reports whether the method sets RequiresReplace on some path.
func (m *Method) MayDemandReplacement() bool { return m.run.MayDemandReplacement() }

// SetsPrivate reports whether the method writes to the private state.
func (m *Method) SetsPrivate() bool { return m.run.SetsPrivate }

// LastStatement returns the statement with which one of the type's own methods ends, or the zero Span.
func (m *Method) LastStatement() workspace.Span {
	body := syntax.FunctionAround(m.Span).Body
	if body == nil || len(body.List) == 0 {
		return workspace.Span{}
	}
	return m.Span.File.Span(body.List[len(body.List)-1])
}
