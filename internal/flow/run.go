package flow

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex/eval"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex/extract"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex/sdk"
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
	Upgrading
	Querying // the work of a data source or another kind that has only a configuration
)

// A Run is one method, run on all its paths.
type Run struct {
	Method string
	Phase  Phase
	Span   workspace.Span         // the method's name
	Owner  *schemaindex.Attribute // of a validator or a modifier
	// Unreachable says that Terraform never makes this call, so the run serves only to find names.
	Unreachable bool
	Stop        *eval.Stop // why it was abandoned

	sdk.Log
	Externals []*eval.External
	Touches   []Touch
	Panics    []sdk.Event
	Observed  eval.Taint // what decided a branch, or reached code that was not followed

	Returns cond.Cond // where it does not panic
	Fails   cond.Cond // where its response has an error

	a         *Analysis
	response  eval.Value
	partial   bool // some helper was given up halfway
	delivered map[*sdk.Diag]bool
	inputs    map[inputKey]*Input
	facts     map[fact]cond.Cond
	outcomes  map[string][]Outcome
	priorRoot *schemaindex.Attribute // the schema of the request's state, when it is an older one
	prior     eval.Value             // the request's state, when it is what an import left
	element   bool                   // the validator or modifier is that of Owner's elements
	id        eval.Taint             // the source of an import's ID
}

// A Touch is a use of the result of an external call that would go wrong if the call had failed.
type Touch struct {
	sdk.Event
	Result *eval.Unknown
}

// Succeeds returns where the method returns without an error.
func (r *Run) Succeeds() cond.Cond { return r.a.And(r.Returns, r.Fails.Not()) }

// Delivers reports whether a diagnostic can reach the response.
func (r *Run) Delivers(d *sdk.Diag) bool { return r.delivered[d] }

// Heeds reports whether a diagnostic can reach the response, or the code looks at it.
func (r *Run) Heeds(d *sdk.Diag) bool {
	own, _ := d.Parts()
	logged := func(x *eval.External) bool { return x.Takes.Meets(own) }
	return r.partial || r.delivered[d] || d.Tested || r.Observed.Meets(own) || slices.ContainsFunc(r.Externals, logged)
}

// Ignores reports whether every run drops the diagnostics of a call, so that its failure goes unnoticed.
func (a *Analysis) Ignores(call workspace.Span) bool {
	dropped := false
	for _, r := range a.Runs {
		for _, d := range r.Diags {
			if d.Site == call && r.Heeds(d) {
				return false
			}
			dropped = dropped || d.Site == call
		}
	}
	return dropped
}

// Remote returns the calls to the API.
func (r *Run) Remote() []*eval.External {
	return slices.DeleteFunc(slices.Clone(r.Externals), func(x *eval.External) bool { return !x.Remote })
}

// method runs one of the type's own methods, and returns nil if there is none or it did not finish.
func (a *Analysis) method(name string, phase Phase, adjust func(*Run)) *Run {
	if !a.instance.Has(name) {
		return nil
	}
	r := &Run{Method: name, Phase: phase, Span: a.typ.Methods[name]}
	if adjust != nil {
		adjust(r)
	}
	return a.run(r, func() eval.Value { return a.Method(a.instance.Value, name) })
}

func (a *Analysis) run(r *Run, method func() eval.Value) *Run {
	h := a.instance.Host
	r.a, r.inputs, r.facts = a, map[inputKey]*Input{}, map[fact]cond.Cond{}
	h.Log, a.Observed, r.Trace = &r.Log, nil, r.Phase == Validating
	here := func(site workspace.Span) sdk.Event {
		if !site.IsValid() || !site.File.Local {
			site = a.Site()
		}
		return sdk.Event{Site: site, When: a.Path, Time: a.Now()}
	}
	a.External = func(x *eval.External) { r.Externals = append(r.Externals, x) }
	a.Panicked = func(site workspace.Span) { r.Panics = append(r.Panics, here(site)) }
	a.Touched = func(u *eval.Unknown, site workspace.Span) {
		if len(u.Call.Results) > 1 {
			r.Touches = append(r.Touches, Touch{here(site), u})
		}
	}
	gaveUp := a.GaveUp
	r.Stop = a.Run(Budget, func() {
		if r.response = extract.Exchange(h, method(), r.prepare); eval.StructOf(r.response) != nil {
			r.finish()
		}
	})
	h.Log, a.External, a.Panicked, a.Touched = &sdk.Log{}, nil, nil, nil
	if r.partial = a.GaveUp > gaveUp; r.Stop != nil || eval.StructOf(r.response) == nil {
		a.Abandoned = append(a.Abandoned, r)
		return nil
	}
	a.Runs = append(a.Runs, r)
	return r
}

func (r *Run) finish() {
	a := r.a
	r.Returns, r.Observed, r.delivered = a.Path, a.Observed, map[*sdk.Diag]bool{}
	if a.Cell(eval.StructOf(r.response), "Diagnostics") == nil {
		return
	}
	diagnostics := a.Field(r.response, "Diagnostics")
	r.Fails = a.instance.HasError(diagnostics, false)
	for source := range a.Sources(a.TaintOf(diagnostics)) {
		if d, ok := source.(*sdk.Diag); ok {
			r.delivered[d] = true
		}
	}
}

// prepare fills in a request and a response as the framework does, going by the names of their fields.
func (r *Run) prepare(request, response eval.Value) {
	r.fill("req.", eval.StructOf(request))
	r.fill("resp.", eval.StructOf(response))
	if r.prior != nil {
		r.a.Path = r.a.And(r.a.Import.Succeeds(), r.a.Where(r.prior, func(eval.Value) cond.Cond { return cond.True }))
	}
}

func (r *Run) fill(side string, s *eval.Struct) {
	if s == nil {
		return
	}
	for _, field := range s.Fields() {
		if v := r.initial(side+field.Name, field.Type); v != nil {
			r.a.Store(r.a.Cell(s, field.Name), v, workspace.Span{})
		}
	}
}

func (r *Run) initial(name string, t *eval.Type) eval.Value {
	root := r.a.typ.Schema.Root
	switch name {
	case "req.Config":
		return r.data(name, t, root, r.input(Config, root, false).value)
	case "req.Plan", "resp.Plan":
		return r.data(name, t, root, r.input(Plan, root, false).value)
	case "resp.Result":
		return r.data(name, t, root, r.input(Config, root, false).value)
	case "req.State", "resp.State":
		return r.state(name, t)
	case "req.Identity", "resp.Identity":
		if identity := r.a.typ.Identity; identity != nil {
			return r.data(name, t, identity.Root, &eval.Unknown{Site: r.Span})
		}
	case "req.ProviderData":
		return eval.Nil{}
	case "req.ID":
		r.id = r.a.NewSource(importID{})
		return &eval.Unknown{Type: t, Taint: r.id, Site: r.Span}
	case "req.ConfigValue":
		return r.input(Config, r.Owner, r.element).value
	case "req.PlanValue", "resp.PlanValue":
		return r.input(Plan, r.Owner, r.element).value
	case "req.StateValue":
		return r.input(State, r.Owner, r.element).value
	case "req.Path":
		path, _ := sdk.PathTo(r.Owner, r.element)
		return path
	case "req.PathExpression":
		_, expression := sdk.PathTo(r.Owner, r.element)
		return expression
	case "resp.Diagnostics", "resp.RequiresReplace", "resp.Deferred":
		return nil
	}
	return &eval.Unknown{Type: t, Site: r.Span}
}

// importID is the source of the ID that an import is given.
type importID struct{}

func (r *Run) state(name string, t *eval.Type) eval.Value {
	root, response := r.a.typ.Schema.Root, name == "resp.State"
	switch {
	case r.prior != nil:
		return r.data(name, t, root, r.prior)
	case r.Phase == Upgrading && !response && len(r.priorRoot.Children) == 0:
		return &eval.Unknown{Type: t, Site: r.Span}
	case r.Phase == Upgrading && !response:
		return r.data(name, t, r.priorRoot, r.input(State, r.priorRoot, false).value)
	case r.Phase == Querying:
		return r.data(name, t, root, r.input(Config, root, false).value)
	case r.Phase == Creating || r.Phase == Importing || r.Phase == Upgrading:
		return r.data(name, t, root, sdk.NewNull(&schemaindex.DataType{Kind: schemaindex.Object}, workspace.Span{}))
	}
	return r.data(name, t, root, r.input(State, root, false).value)
}

// data makes a tfsdk.Plan or the like, or a pointer to one.
func (r *Run) data(name string, t *eval.Type, root *schemaindex.Attribute, v eval.Value) eval.Value {
	a := r.a
	if t.Deref().Kind() != eval.Named || t.Deref().Pkg != sdk.TfsdkPkg {
		return &eval.Unknown{Type: t, Site: r.Span}
	}
	container := eval.Pointer{Cell: a.NewCell(t.Deref(), a.Machine.Zero(t.Deref(), workspace.Span{}))}
	data := &sdk.Data{Root: root, Name: name}
	if r.Phase == Importing {
		data.Blank = func(attribute *schemaindex.Attribute) *sdk.Value { return r.input(Imported, attribute, false).value }
	}
	a.instance.Fill(container, data, v)
	if t.Kind() == eval.PointerKind {
		return container
	}
	return a.Load(container.Cell)
}

// imported returns the state that a successful import leaves.
func (r *Run) imported() (state eval.Value) {
	a := r.a
	state = &eval.Unknown{Site: r.Span}
	a.Ask(func() {
		a.Under(r.Succeeds(), func() {
			isNull := func(alt eval.Alt) bool { v, ok := alt.Value.(*sdk.Value); return ok && v.Null() == cond.True }
			raw := a.Field(a.Field(r.response, "State"), "Raw")
			if alts := slices.DeleteFunc(slices.Clone(a.Alts(raw)), isNull); len(alts) > 0 {
				state = &eval.Choice{Alts: alts}
			}
		})
	})
	return state
}
