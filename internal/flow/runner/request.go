package runner

import (
	"cmp"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// prepare fills in a request and a response as the framework does, going by the names of their fields.
func (r *Run) prepare(request, response interp.Value) {
	r.fill("req.", interp.StructOf(request))
	r.fill("resp.", interp.StructOf(response))
	if r.onChange {
		planned := r.Input(Plan, r.Owner)
		r.a.Path = r.a.And(r.Input(State, r.a.typ.Schema.Root).Null().Not(), r.a.Or(planned.Changed(), planned.Unknown()))
	}
	if r.prior != nil {
		r.a.Path = r.a.And(r.a.Import.Succeeds(), r.a.Where(r.prior, func(interp.Value) cond.Cond { return cond.True }))
	}
}

func (r *Run) fill(side string, s *interp.Struct) {
	if s == nil {
		return
	}
	for _, field := range s.Fields() {
		if v := r.initial(side+field.Name, field.Type); v != nil {
			r.a.Store(r.a.Cell(s, field.Name), v, workspace.Span{})
		}
	}
}

func (r *Run) initial(name string, t *interp.Type) interp.Value {
	if r.a.typ.Function != nil {
		return r.called(name)
	}
	if r.adoption != nil {
		if v := r.adopted(name, t); v != nil {
			return v
		}
	}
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
	case "req.Identity", "resp.Identity", "resp.TargetIdentity":
		if identity := r.a.typ.Identity; identity != nil {
			return r.data(name, t, identity.Root, r.givenIdentity())
		}
	case "req.ProviderData":
		return cmp.Or[interp.Value](r.foreign, interp.Nil{})
	case "req.ID":
		r.id = r.a.NewSource(importID{})
		return &interp.Undetermined{Type: t, Taint: r.id, Site: r.Span, NonEmpty: r.a.typ.Identity == nil}
	case "req.ConfigValue":
		return r.input(Config, r.Owner, r.element).value
	case "req.PlanValue", "resp.PlanValue":
		return r.input(Plan, r.Owner, r.element).value
	case "req.StateValue":
		return r.input(State, r.Owner, r.element).value
	case "req.Path":
		path, _ := framework.PathTo(r.Owner, r.element)
		return path
	case "req.PathExpression":
		if r.Phase == Planning {
			return framework.ModifierExpression(r.Owner, r.element)
		}
		_, expression := framework.PathTo(r.Owner, r.element)
		return expression
	case "resp.Diagnostics", "resp.RequiresReplace", "resp.Deferred", "resp.RenewAt",
		"resp.ResourceData", "resp.DataSourceData", "resp.EphemeralResourceData", "resp.ActionData", "resp.ListResourceData":
		return nil
	}
	return &interp.Undetermined{Type: t, Site: r.Span}
}

// importID is the source of the ID that an import is given.
type importID struct{}

func (r *Run) state(name string, t *interp.Type) interp.Value {
	root := r.a.typ.Schema.Root
	switch {
	case r.prior != nil:
		return r.data(name, t, root, r.prior)
	case r.Phase == Querying:
		return r.data(name, t, root, r.input(Config, root, false).value)
	case r.Phase == Creating || r.Phase == Importing:
		return r.data(name, t, root, nullObject())
	}
	return r.data(name, t, root, r.input(State, root, false).value)
}

// data makes a tfsdk.Plan or the like, or a pointer to one.
func (r *Run) data(name string, t *interp.Type, root *schemaindex.Attribute, v interp.Value) interp.Value {
	a := r.a
	if t.Deref().Kind() != interp.Named || t.Deref().Pkg != framework.TfsdkPkg {
		return &interp.Undetermined{Type: t, Site: r.Span}
	}
	container := interp.Pointer{Cell: a.NewCell(t.Deref(), a.Zero(t.Deref(), workspace.Span{}))}
	data := &framework.Data{Root: root, Name: name}
	data.MayBeNull = name == "req.Identity" && r.mayLackIdentity()
	if r.Phase == Importing {
		data.Blank = func(attribute *schemaindex.Attribute) *framework.Value {
			return r.input(Imported, attribute, false).value
		}
	}
	a.instance.Fill(container, data, v)
	if t.Kind() == interp.PointerKind {
		return container
	}
	return a.Load(container.Cell)
}

// imported returns the state that a successful import leaves.
func (r *Run) imported() (state interp.Value) {
	a := r.a
	state = &interp.Undetermined{Site: r.Span}
	a.Ask(r.Method, func() {
		a.Under(r.Succeeds(), func() {
			isNull := func(alt interp.Alt) bool { v, ok := alt.Value.(*framework.Value); return ok && v.Null() == cond.True }
			raw := a.Field(a.Field(r.response, "State"), "Raw")
			if alts := slices.DeleteFunc(slices.Clone(a.Alts(raw)), isNull); len(alts) > 0 {
				state = &interp.Choice{Alts: alts}
			}
		})
	})
	return state
}

// answer knows that a model which equals one without unknown values has none itself.
func (r *Run) answer(c *interp.Call) (interp.Value, bool) {
	a := r.a
	r.noteCall(c)
	r.noteEntry(c)
	if c.Pkg != "reflect" || c.Name != "DeepEqual" {
		return a.instance.Answer(c)
	}
	planned := func(v interp.Value) []*Input {
		return slices.DeleteFunc(a.Inputs(a.TaintOf(v)), func(in *Input) bool { return in.Source != Plan })
	}
	equal, left, right := a.Truth(a.Proceed(c)), planned(c.Arg(0)), planned(c.Arg(1))
	if len(left) > 0 && len(right) > 0 {
		return interp.Bool{Cond: equal}, true
	}
	for _, in := range slices.Concat(left, right) {
		equal = a.And(equal, in.Unknown().Not())
	}
	return interp.Bool{Cond: equal}, true
}
