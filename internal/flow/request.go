package flow

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex/eval"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex/sdk"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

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
	container := eval.Pointer{Cell: a.NewCell(t.Deref(), a.Zero(t.Deref(), workspace.Span{}))}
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
	a.Ask(r.Method, func() {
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

// answer knows that a model which equals one without unknown values has none itself.
func (r *Run) answer(c *eval.Call) (eval.Value, bool) {
	a := r.a
	if c.Pkg != "reflect" || c.Name != "DeepEqual" {
		return a.instance.Answer(c)
	}
	planned := func(v eval.Value) []*Input {
		return slices.DeleteFunc(a.Inputs(a.TaintOf(v)), func(in *Input) bool { return in.Source != Plan })
	}
	equal, left, right := a.Truth(a.Proceed(c)), planned(c.Arg(0)), planned(c.Arg(1))
	if len(left) > 0 && len(right) > 0 {
		return eval.Bool{Cond: equal}, true
	}
	for _, in := range slices.Concat(left, right) {
		equal = a.And(equal, in.Unknown().Not())
	}
	return eval.Bool{Cond: equal}, true
}
