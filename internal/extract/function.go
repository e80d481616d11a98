package extract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// functions reads the signatures of a provider's functions, which are few and small, and adds an entry for each.
func (d *discovery) functions(owner *schemaindex.Provider, provider interp.Value) (found schemaindex.Functions) {
	stop := d.Run(Budget, func() {
		decl := d.MethodDecl(provider.GoType(), "Functions")
		if decl == nil {
			return
		}
		found.Span = nameOf(decl)
		for _, e := range d.Elems(d.Call(d.Method(provider, "Functions"), interp.Context())) {
			listed := d.Must(e.When)
			d.Under(e.When, func() { d.addFunction(owner, &found, d.Load(e.Cell), listed) })
		}
	})
	stop = cmp.Or(stop, d.unstarted)
	if stop != nil && found.Span.IsValid() {
		found.Open = &schemaindex.Gap{Span: stop.Site.Or(found.Span), Reason: stop.Reason}
	}
	slices.SortStableFunc(found.List, func(a, b *schemaindex.Function) int { return strings.Compare(a.Name, b.Name) })
	return found
}

func (d *discovery) addFunction(owner *schemaindex.Provider, to *schemaindex.Functions, constructor interp.Value, listed bool) {
	v := d.Call(constructor)
	name := functionName(d.Host, v)
	constant, ok := name.(*interp.Const)
	if !ok {
		to.Open = new(gapAt(d.Blame(constructor).Or(d.Blame(v)).Or(d.Blame(name)).Or(to.Span)))
		return
	}
	f := (&Instance{Host: d.Host, Own: map[*schemaindex.Call]interp.Value{}}).signature(v, constant, owner.Name)
	if listed {
		f.Registered = schemaindex.True
	}
	to.List = append(to.List, f)
	d.add(&d.catalog.Listed, schemaindex.ProviderFunction, owner, f.Registered, v)
}

// functionName runs Metadata.
func functionName(h *framework.Host, function interp.Value) interp.Value {
	if response := Exchange(h, h.Method(function, "Metadata"), nil); response != nil {
		return h.Field(response, "Name")
	}
	return nil
}

func (in *Instance) signature(function interp.Value, name *interp.Const, provider string) *schemaindex.Function {
	f, reader := &schemaindex.Function{Provider: provider, NameSpan: name.Site, Definition: &schemaindex.Attribute{Literal: name.Site}}, &decoder{Instance: in}
	f.Name, _ = interp.AsString(name)
	reader.definition(f, function)
	if len(reader.gaps) > 0 {
		f.Gap = &reader.gaps[0]
	}
	return f
}

// function reads an instance that is a function. Its parameters become the arguments of a schema of their own.
func (in *Instance) function(provider string) {
	name, ok := functionName(in.Host, in.Value).(*interp.Const)
	if !ok {
		return
	}
	t, f := in.Model, in.signature(in.Value, name, provider)
	t.Function, t.Name, t.NameSpan = f, f.Name, f.NameSpan
	root := f.Definition
	for _, p := range f.Parameters {
		p.Required, p.Optional = schemaindex.FactOf(p.AllowsNull.IsFalse()), p.AllowsNull
		root.Children = append(root.Children, &p.Attribute)
	}
	slices.SortStableFunc(root.Children, func(a, b *schemaindex.Attribute) int { return strings.Compare(a.Name, b.Name) })
	root.Nesting, root.Type = schemaindex.SingleNested, objectOf(root)
	if f.Gap == nil || f.LacksReturn && f.Gap.Attribute == f.Return {
		t.Schema.Root.Open, t.Schema.Root.Type.Open = false, false
	}
}

// definition runs a function's Definition method.
func (d *decoder) definition(f *schemaindex.Function, function interp.Value) {
	response := Exchange(d.Host, d.Method(function, "Definition"), nil)
	if response == nil || d.Path == cond.False {
		d.gap(f.Definition, false, workspace.Span{})
		return
	}
	s, ok := d.Field(response, "Definition").(*interp.Struct)
	if !ok {
		d.gap(f.Definition, false, d.Blame(d.Field(response, "Definition")))
		return
	}
	f.Definition.Literal, f.Summary = s.Site.Or(f.NameSpan), text(d.Field(s, "Summary"))
	d.fields(f.Definition, s)
	parameters := d.Field(s, "Parameters")
	if !d.Exact(d.Elems(parameters)) {
		d.gap(f.Definition, false, d.Blame(parameters).Or(f.Definition.Field("Parameters").Value))
	}
	for _, e := range d.Elems(parameters) {
		f.Parameters = append(f.Parameters, d.parameter(f, d.Load(e.Cell)))
	}
	if variadic := d.Field(s, "VariadicParameter"); !d.Must(d.IsNil(variadic)) {
		f.Variadic = d.parameter(f, variadic)
	}
	f.Return = &schemaindex.Attribute{Name: "return", Parent: f.Definition}
	d.typed(f.Return, d.Field(s, "Return"), "Return")
	f.LacksReturn = d.Must(d.IsNil(d.Field(s, "Return")))
}

func (d *decoder) parameter(f *schemaindex.Function, v interp.Value) *schemaindex.Parameter {
	p := &schemaindex.Parameter{Attribute: schemaindex.Attribute{Parent: f.Definition}}
	s := d.typed(&p.Attribute, v, "Parameter")
	if s == nil {
		return p
	}
	name := text(d.Field(s, "Name"))
	if name.Undetermined {
		d.gap(&p.Attribute, false, d.Blame(d.Field(s, "Name")))
	}
	p.Name, p.Key = name.Value, p.Field("Name").Value
	p.AllowsUnknown = d.fact(d.Truth(d.Field(s, "AllowUnknownValues")))
	p.AllowsNull = d.flag(&p.Attribute, d.Field(s, "AllowNullValue"))
	return p
}

// typed reads a struct such as StringParameter or ListReturn, and returns it, or nil if v is undetermined.
func (d *decoder) typed(a *schemaindex.Attribute, v interp.Value, suffix string) *interp.Struct {
	s := d.frameworkStruct(v)
	if s == nil {
		d.gap(a, false, d.Blame(v).Or(a.Parent.Literal))
		return nil
	}
	a.Literal, a.Class = s.Site, strings.TrimSuffix(s.Type.Name, suffix)
	for _, flag := range [...]*schemaindex.Fact{&a.Required, &a.Optional, &a.Computed, &a.WriteOnly, &a.HasDefault} {
		*flag = schemaindex.False
	}
	d.fields(a, s)
	d.plainType(a, s)
	if !a.Type.Complete() {
		d.gap(a, false, s.Site)
	}
	return s
}
