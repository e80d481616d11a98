package extract

import (
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var effects = map[string]schemaindex.Effect{
	"UseStateForUnknown":          schemaindex.KeepsState,
	"UseNonNullStateForUnknown":   schemaindex.KeepsNonNullState,
	"RequiresReplace":             schemaindex.Replaces,
	"RequiresReplaceIfConfigured": schemaindex.ReplacesIfConfigured,
	"RequiresReplaceIf":           schemaindex.MayReplace,
}

func (d *decoder) fact(c cond.Cond) schemaindex.Fact {
	if d.Must(c) || !d.Can(c) {
		return schemaindex.FactOf(d.Must(c))
	}
	return schemaindex.Undetermined
}

// calls reads a list of validators or modifiers, which apply depth elements deep in their owner.
func (d *decoder) calls(list interp.Value, owner *schemaindex.Attribute, depth int) (calls schemaindex.Calls) {
	if list == nil {
		return calls
	}
	for _, e := range d.Elems(list) {
		if e.Many || !d.Must(e.When) {
			calls.Open = true
		} else {
			calls.List = append(calls.List, d.call(d.Load(e.Cell), e.Cell.Expr, owner, depth))
		}
	}
	return calls
}

func (d *decoder) modifiers(list interp.Value, owner *schemaindex.Attribute, depth int) schemaindex.Calls {
	calls := d.calls(list, owner, depth)
	for _, c := range calls.List {
		switch effect, familiar := effects[c.Name]; {
		case familiar && c.IsFramework():
			c.Effect = effect
		case c.Name == "UnknownIfChanged" && !c.Open && len(c.Args) > 0 && c.Args[0].Path != nil:
			c.Effect = schemaindex.UnknownIfChanged
		default:
			c.Effect = schemaindex.MayChangePlan | schemaindex.MayReplace
		}
	}
	return calls
}

func (d *decoder) call(v interp.Value, entry workspace.Span, owner *schemaindex.Attribute, depth int) *schemaindex.Call {
	d.Spend(4)
	c := &schemaindex.Call{Span: entry, Entry: entry}
	var maker *interp.Call
	if stock, ok := v.(*framework.Stock); ok {
		maker = stock.Call
		if maker.Name == "RequiresReplaceIf" {
			d.Own[c] = maker.Arg(0)
		}
	} else if s := interp.StructOf(v); s != nil {
		c.Span, c.Package, c.Name = s.Site, s.Type.Pkg, s.Type.Name
		maker, d.Own[c] = s.Maker, v
	}
	if maker == nil {
		return c
	}
	c.Span, c.Package, c.Name = maker.Site, maker.Pkg, maker.Name
	if kind := c.Constraint().Kind; kind == schemaindex.EachElement || kind == schemaindex.EachKey {
		depth++
	}
	args := argReader{d, c, owner, depth}
	for i, arg := range maker.Args {
		if !maker.Spread || i < len(maker.Args)-1 {
			c.Args = append(c.Args, args.read(arg, maker.ArgSite(i)))
			continue
		}
		elems := d.Elems(arg)
		c.Open = !d.Exact(elems)
		for _, e := range elems {
			if d.Exact([]*interp.Elem{e}) {
				c.Args = append(c.Args, args.read(d.Load(e.Cell), e.Cell.Expr))
			}
		}
	}
	return c
}

// An argReader reads the arguments of one call.
type argReader struct {
	*decoder
	of    *schemaindex.Call
	owner *schemaindex.Attribute
	depth int
}

func (r argReader) read(v interp.Value, site workspace.Span) schemaindex.Arg {
	r.Spend(1)
	arg := schemaindex.Arg{Span: site, Value: interp.AsGo(v)}
	outside := r.trail
	inside, ok := outside.Into(v)
	if !ok {
		return arg
	}
	r.trail = inside
	defer func() { r.trail = outside }()
	switch v := v.(type) {
	case *framework.Path:
		arg.Path = v.Use(r.of.Name)
		arg.Path.Owner, arg.Path.Depth, arg.Path.Lenient = r.owner, r.depth, !r.of.IsFramework() && r.of.Name != "UnknownIfChanged"
		r.paths = append(r.paths, arg.Path)
	case *framework.Stock:
		if source, ok := interp.AsString(v.Call.Arg(0)); v.Call.Pkg == "regexp" && ok {
			arg.Value = schemaindex.Regexp(source)
		} else if v.Call.Pkg != "regexp" {
			arg.Call = r.call(v, site, r.owner, r.depth)
		}
	case *framework.Value:
		arg.Type = v.Type
		if v.Zero {
			arg.Type = &schemaindex.DataType{Kind: v.Kind, Missing: v.Kind.IsCollection() || v.Kind == schemaindex.Object}
		}
		if r.Must(v.Null()) {
			arg.Value = schemaindex.Null{}
		} else if r.Must(r.Known(v)) {
			arg.Value = r.read(v.Content(), site).Value
		}
	case *interp.Slice, *interp.Map:
		arg.Value = r.contents(v)
	case *interp.Struct, interp.Pointer:
		if base := r.Base(v); base != nil {
			return r.read(base, site)
		}
		if r.of.IsFramework() {
			arg.Call = r.call(v, site, r.owner, r.depth)
		}
	}
	return arg
}

func (r argReader) contents(v interp.Value) any {
	elems := r.Elems(v)
	if !r.Exact(elems) {
		return nil
	}
	list, dict := []schemaindex.Arg{}, map[string]schemaindex.Arg{}
	for _, e := range elems {
		arg := r.read(r.Load(e.Cell), e.Cell.Expr)
		key, keyed := interp.AsString(e.Key)
		if keyed {
			arg.Key = &schemaindex.Key{Literal: framework.LiteralOf(e.Key), Use: e.KeyUse, Value: e.Cell.Expr}
		}
		list, dict[key] = append(list, arg), arg
	}
	if _, keyed := v.(*interp.Map); keyed {
		return dict
	}
	return list
}
