package runner

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/extract"
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Phase is a reason for Terraform to call a method. It decides what may be null or unknown.
type Phase uint8

// The phases.
const (
	Configuring Phase = iota
	Validating
	Planning
	Creating
	Updating
	Reading // or deleting
	Importing
	Upgrading // a state or an identity, or moving a state
	Querying  // the work of a data source or another kind that has only a configuration
)

// A Run is one method, run on all its paths.
type Run struct {
	Method string
	Phase  Phase
	Span   workspace.Span         // the method's name
	Owner  *schemaindex.Attribute // of a validator or a modifier
	// Unreachable says that Terraform never makes this call, so the run serves only to find names.
	Unreachable bool
	// Approximate says that some of it was too complex and was made unknown, so some of its paths may be impossible.
	Approximate bool

	framework.Log
	Externals    []*interp.External
	Given        []Given // in Create and Update, and while Querying if the analysis is traced
	Entries      []Entry // only in a traced analysis
	Overwrites   []Overwrite
	Touches      []Touch
	Panics       []framework.Event
	Hazards      []Hazard
	Measurements []Measurement
	Observed     interp.Taint // what decided a branch, or reached code that was not followed

	Returns  cond.Cond // where the configuration is valid, and it does not panic
	Fails    cond.Cond // where its response has an error
	Failures cond.Cond // where some call to the API fails, or would if it were made

	a           *Analysis
	call        func() interp.Value          // returns the method; nil for a [Analysis.Bare] run
	acceptsNull schemaindex.Fact             // see passesNull
	stages      []stage                      // see stagesBefore
	moment      *moment                      // set in a replay
	tests       map[cond.Cond]workspace.Span // in a replay, the statement that first depended on each atom
	exhausted   bool                         // its budget
	frugal      bool                         // see executeOrApproximate
	response    interp.Value
	delivered   map[*framework.Diag]bool
	inputs      map[inputKey]*Input
	facts       map[fact]cond.Cond // those that the code or a rule has depended on
	draft       *draft
	outcomes    map[string][]Outcome
	adoption    *adoption    // set in the phase Upgrading
	identity    interp.Value // what the request and the response start with
	foreign     interp.Value // the provider data that Configure is given, if that is not nil
	prior       interp.Value // the request's state, when it is what an import left
	element     bool         // the validator or modifier is that of Owner's elements
	onChange    bool         // it is the function of a RequiresReplaceIf, which is called only where an update changes Owner
	id          interp.Taint // the source of an import's ID
}

// A Touch is a use of the result of an external call that would go wrong if the call had failed.
type Touch struct {
	framework.Event
	Result *interp.Undetermined
}

// Succeeds returns where the method returns without an error.
func (r *Run) Succeeds() cond.Cond { return r.a.And(r.Returns, r.Fails.Not()) }

// Delivers reports whether a diagnostic can reach the response.
func (r *Run) Delivers(d *framework.Diag) bool { return r.delivered[d] }

// Notices reports whether a diagnostic can reach the response, or the code looks at it.
func (r *Run) Notices(d *framework.Diag) bool {
	own, _ := d.Parts()
	logged := func(x *interp.External) bool { return x.Takes.Meets(own) }
	return r.Approximate || r.delivered[d] || d.Tested || r.Observed.Meets(own) || slices.ContainsFunc(r.Externals, logged)
}

// Ignores reports whether every run drops the diagnostics of a call, so that its failure goes unnoticed.
func (a *Analysis) Ignores(call workspace.Span) bool {
	dropped := false
	for _, r := range a.Runs {
		for _, d := range r.Diags {
			if d.Site == call && r.Notices(d) {
				return false
			}
			dropped = dropped || d.Site == call
		}
	}
	return dropped
}

// Remote returns the calls to the API.
func (r *Run) Remote() []*interp.External {
	return slices.DeleteFunc(slices.Clone(r.Externals), func(x *interp.External) bool { return !x.Remote })
}

// method runs one of the type's own methods, and returns nil if there is none, it is not needed or it did not finish.
func (a *Analysis) method(name string, phase Phase, adjust func(*Run)) *Run {
	if !a.instance.Has(name) || !a.needs(phase) {
		return nil
	}
	r := &Run{Method: name, Phase: phase, Span: a.typ.Methods[name]}
	if adjust != nil {
		adjust(r)
	}
	return a.run(r, func() interp.Value { return a.Method(a.instance.Value, name) })
}

// run makes a run on all paths, and returns nil if it did not finish.
func (a *Analysis) run(r *Run, method func() interp.Value) *Run {
	r.call = method
	if !a.executeOrApproximate(r) {
		a.Abandoned = append(a.Abandoned, r)
		return nil
	}
	a.Runs = append(a.Runs, r)
	return r
}

// begin readies a run to be asked about its inputs.
func (a *Analysis) begin(r *Run) {
	r.a, r.inputs, r.facts = a, map[inputKey]*Input{}, map[fact]cond.Cond{}
	r.draft = newDraft(r)
}

// execute calls a run's method within a budget, and reports whether it finished.
func (a *Analysis) execute(r *Run, within func(work func()) bool) bool {
	a.begin(r)
	h := a.instance.Host
	h.Log, a.Observed, r.Trace = &r.Log, nil, r.Phase == Validating
	here := func(site workspace.Span) framework.Event {
		if !site.IsValid() || !site.File.Local {
			site = a.Site()
		}
		return framework.Event{Site: site, When: a.Path, Time: a.Now()}
	}
	a.Hooks.Call = r.answer
	a.External = r.noteExternal
	a.Asked = func(atom cond.Atom, holds cond.Cond) {
		if atom.Class == cond.Failure {
			r.Failures = a.Or(r.Failures, holds)
		}
		if r.moment != nil {
			r.tests[holds] = a.Site()
		}
	}
	a.Panicked = func(site workspace.Span) { r.Panics = append(r.Panics, here(site)) }
	a.Touched = func(u *interp.Undetermined, site workspace.Span) {
		if len(u.Call.Results) > 1 {
			r.Touches = append(r.Touches, Touch{here(site), u})
		}
	}
	defer r.watchHazards()()
	a.Replaced, a.Checkpoint = r.noteOverwrite, r.checkpoint
	gaveUp := a.GaveUp
	a.Frugal = r.frugal
	r.exhausted = !within(func() {
		r.response = extract.Exchange(h, r.call(), r.prepare)
		if interp.StructOf(r.response) != nil {
			h.Drain(r.response)
			r.finish()
		}
	})
	h.Log, a.Asked, a.External, a.Panicked, a.Touched = &framework.Log{}, nil, nil, nil, nil
	a.Replaced, a.Checkpoint, a.Frugal = nil, nil, false
	r.Approximate = a.GaveUp > gaveUp || r.frugal
	return !r.exhausted && interp.StructOf(r.response) != nil
}

func (r *Run) finish() {
	a := r.a
	if valid := a.Bounded(func() cond.Cond { return a.And(a.Path, r.valid()) }); a.Implies(valid, a.Path) {
		a.Path = valid
	}
	r.Returns, r.Observed, r.delivered = a.Path, a.Observed, map[*framework.Diag]bool{}
	var delivered interp.Taint
	r.Fails, delivered = r.errorsOf(r.response)
	for source := range a.Sources(delivered) {
		if d, ok := source.(*framework.Diag); ok {
			r.delivered[d] = true
		}
	}
}
