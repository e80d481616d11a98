package extract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// functions reads all of a provider's functions. Unlike types they are few and small, so they are read when they are found.
func (d *discovery) functions(provider interp.Value) (found schemaindex.Functions) {
	stop := d.Run(Budget, func() {
		decl := d.MethodDecl(provider.GoType(), "Functions")
		if decl == nil {
			return
		}
		found.Span = nameOf(decl)
		for _, e := range d.Elems(d.Call(d.Method(provider, "Functions"), interp.Context())) {
			listed := d.Must(e.When)
			d.Under(e.When, func() { d.addFunction(&found, d.Load(e.Cell), listed) })
		}
	})
	stop = cmp.Or(stop, d.unstarted)
	if stop != nil && found.Span.IsValid() {
		found.Open = &schemaindex.Gap{Span: stop.Site.Or(found.Span), Reason: stop.Reason}
	}
	slices.SortStableFunc(found.List, func(a, b *schemaindex.Function) int { return strings.Compare(a.Name, b.Name) })
	return found
}

func (d *discovery) addFunction(to *schemaindex.Functions, constructor interp.Value, listed bool) {
	v := d.Call(constructor)
	var name interp.Value
	if response := Exchange(d.Host, d.Method(v, "Metadata"), nil); response != nil {
		name = d.Field(response, "Name")
	}
	constant, ok := name.(*interp.Const)
	if !ok {
		to.Open = new(gapAt(d.Blame(constructor).Or(d.Blame(v)).Or(d.Blame(name)).Or(to.Span)))
		return
	}
	f := &schemaindex.Function{NameSpan: constant.Site, Definition: &schemaindex.Attribute{Literal: constant.Site}}
	f.Name, _ = interp.AsString(constant)
	if listed {
		f.Registered = schemaindex.True
	}
	reader := &decoder{Instance: &Instance{Host: d.Host, Own: map[*schemaindex.Call]interp.Value{}}}
	reader.definition(f, v)
	if len(reader.gaps) > 0 {
		f.Gap = &reader.gaps[0]
	}
	to.List = append(to.List, f)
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
	p.Name = name.Value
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
	d.fields(a, s)
	d.plainType(a, s)
	if !a.Type.Complete() {
		d.gap(a, false, s.Site)
	}
	return s
}
