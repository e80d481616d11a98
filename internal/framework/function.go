package framework

import (
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// FunctionPkg is the framework's package for provider-defined functions.
const FunctionPkg = Framework + "/function"

var (
	argumentsType = interp.NamedType(FunctionPkg, "ArgumentsData")
	resultType    = interp.NamedType(FunctionPkg, "ResultData")
)

// Arguments is what a function is called with. The variadic arguments are one, which comes last.
type Arguments struct {
	Parameters []*schemaindex.Attribute
	Values     []interp.Value
}

// GoType implements interp.Value.
func (*Arguments) GoType() *interp.Type { return argumentsType }

// Parts implements interp.Native.
func (a *Arguments) Parts() (interp.Taint, []interp.Value) { return nil, a.Values }

// A Result is where a function leaves what it returns.
type Result struct{ Return *schemaindex.Attribute }

// GoType implements interp.Value.
func (*Result) GoType() *interp.Type { return resultType }

// Parts implements interp.Native.
func (*Result) Parts() (interp.Taint, []interp.Value) { return nil, nil }

// A Miscount is a call that reads arguments which the function does not have, or does not read all that it has.
type Miscount struct {
	Event
	Function string // "Get" or "GetArgument"
	Asked    int    // how many targets Get is given, or the position that GetArgument is
}

// A Target is the argument of Get or GetArgument that a parameter is read into.
type Target struct {
	Parameter *schemaindex.Attribute
	Arg       workspace.Span
}

// functionCall answers the calls of package function. A FuncError stands for diagnostics, whose origin its Text has.
func (h *Host) functionCall(c *interp.Call) interp.Value {
	switch {
	case c.Recv == argumentsType.Name && (c.Name == "Get" || c.Name == "GetArgument"):
		return h.funcError(c, h.readArguments(c))
	case c.Recv == resultType.Name && c.Name == "Set":
		h.writeResult(c)
		return interp.Nil{}
	case c.Recv == argumentsType.Name || c.Recv == resultType.Name:
		return h.Derive(nil, c.Site, c.Receiver)
	case c.Name == "NewFuncError" || c.Name == "NewArgumentFuncError":
		return h.newFuncError(c, cond.True, h.newDiag(c, &Diag{Raised: true, Error: true}))
	case c.Name == "FuncErrorFromDiags":
		return h.funcError(c, c.Arg(1))
	case c.Name == "ConcatFuncErrors":
		all, some := h.Rest(c, 0, nil), cond.False
		for _, e := range h.Elems(all) {
			some = h.Or(some, h.And(e.When, h.IsNil(h.Load(e.Cell)).Not()))
		}
		return h.newFuncError(c, some, all)
	}
	return nil
}

// funcError returns a *FuncError that is nil where some diagnostics have no error.
func (h *Host) funcError(c *interp.Call, diags interp.Value) interp.Value {
	return h.newFuncError(c, h.HasError(diags, true), diags)
}

func (h *Host) newFuncError(c *interp.Call, when cond.Cond, cause interp.Value) interp.Value {
	t := h.Type(FunctionPkg, "FuncError")
	made := interp.Pointer{Cell: h.NewCell(t, h.Zero(t, c.Site))}
	h.SetField(made, "Text", &interp.Undetermined{Type: interp.String("").GoType(), Taint: h.TaintOf(cause), Site: c.Site, NonEmpty: true}, c.Site)
	return h.Either(when, made, interp.Nil{Type: interp.PointerTo(t)})
}

// readArguments answers Get and GetArgument with diagnostics.
func (h *Host) readArguments(c *interp.Call) interp.Value {
	var diags interp.Value = interp.Nil{Type: diagnosticsType}
	args, known := c.Receiver.(*Arguments)
	position, first, targets := int64(0), 1, c.Args[min(1, len(c.Args)):]
	if c.Name == "GetArgument" {
		var isConstant bool
		position, isConstant = interp.AsInt(c.Arg(1))
		known, first, targets = known && isConstant && position >= 0 && len(c.Args) == 3, 2, c.Args[min(2, len(c.Args)):]
	}
	switch {
	case !known || c.Spread:
		h.Overwrite(interp.Tuple(targets), h.site(c), h.TaintOf(c.Receiver))
		return diags
	case c.Name == "Get" && (len(targets) != len(args.Values) || len(targets) == 0):
		return h.miscount(c, len(targets))
	case int(position) >= len(args.Values):
		return h.miscount(c, int(position))
	}
	for i, target := range targets {
		parameter, value := args.Parameters[int(position)+i], args.Values[int(position)+i]
		h.Log.Targets = append(h.Log.Targets, Target{parameter, c.ArgSite(first + i)})
		diags = h.Append(diags, h.readCall(c, first+i, false, func() {
			h.bindType(c, target, parameter, value)
			h.read(c, value, target)
		}), c.Site)
	}
	return diags
}

func (h *Host) miscount(c *interp.Call, asked int) interp.Value {
	h.Log.Miscounts = append(h.Log.Miscounts, Miscount{h.event(c), c.Name, asked})
	return h.failure(c, h.Path)
}

// failure returns diagnostics that have an error where a condition holds.
func (h *Host) failure(c *interp.Call, when cond.Cond) interp.Value {
	e := h.NewElem(nil, h.newDiag(c, &Diag{Error: true}), c.Site)
	e.When = when
	return &interp.Slice{Type: diagnosticsType, Elems: []*interp.Elem{e}}
}

func (h *Host) writeResult(c *interp.Call) {
	result, ok := h.Deref(c.Receiver).(*Result)
	if !ok {
		return
	}
	returned := result.Return
	w := h.newWrite(c, &Data{Root: returned.Parent, Name: "resp.Result"}, 1)
	w.Attribute = returned
	w.Value, _ = h.converter(w.Event).held(h.NewCell(nil, w.Source), returned.Type, returned, nil)
	h.Log.Conversions = append(h.Log.Conversions, Conversion{Event: w.Event, Type: h.TypeOfSource(w.Source), Attribute: returned})
	h.Log.Writes = append(h.Log.Writes, w)
}
