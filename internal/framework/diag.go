package framework

import (
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Diag is a diagnostic that the code raises, or stands for those that a conversion could return.
// A conversion is taken to fail only on a null or unknown that does not fit: other causes are reported where they are.
type Diag struct {
	Event
	Call    *interp.Call
	Error   bool
	Raised  bool             // by the code itself
	Tested  bool             // HasError has looked at it
	Callers []workspace.Span // outermost first

	taint interp.Taint
}

// SiteIn returns the call that raised the diagnostic, or led to it, within the declaration that holds a place.
func (d *Diag) SiteIn(place workspace.Span) workspace.Span {
	if place.IsValid() {
		if decl := place.Decl(); decl != nil && !decl.Span.Contains(d.Site) {
			if i := slices.IndexFunc(d.Callers, decl.Span.Contains); i >= 0 {
				return d.Callers[i]
			}
		}
	}
	return d.Site
}

// GoType implements interp.Value.
func (*Diag) GoType() *interp.Type { return nil }

// Parts implements interp.Native.
func (d *Diag) Parts() (interp.Taint, []interp.Value) { return d.taint, nil }

var diagnosticsType = interp.NamedType(DiagPkg, "Diagnostics")

func (h *Host) newDiag(c *interp.Call, d *Diag) *Diag {
	d.Event, d.Call = h.event(c), c
	d.taint = h.NewSource(d)
	if d.Raised {
		d.Callers = h.Callers()
	}
	h.Log.Diags = append(h.Log.Diags, d)
	return d
}

// conversionDiags returns the diagnostics of a conversion: none, in a slice that can be followed if a valid
// configuration or a slip in a model can make the conversion fail.
func (h *Host) conversionDiags(c *interp.Call, fallible bool) interp.Value {
	if !fallible || h.Optimistic {
		return interp.Nil{Type: diagnosticsType}
	}
	e := h.NewElem(nil, h.newDiag(c, &Diag{}), c.Site)
	e.Marker = true
	return &interp.Slice{Type: diagnosticsType, Elems: []*interp.Elem{e}}
}

// readCall answers a call that reads into what the argument at index target points at. Its diagnostics are like those
// of conversionDiags, and have an error wherever read meets a value that does not fit.
func (h *Host) readCall(c *interp.Call, target int, fallible bool, read func()) interp.Value {
	unfits, nullElements, fails := len(h.Log.Unrepresentables), len(h.Log.NullElements), cond.False
	if h.isBadTarget(c.Arg(target)) {
		h.Log.BadArguments = append(h.Log.BadArguments, BadArgument{h.event(c), c.Name, c.ArgSite(target), c.Arg(target).GoType()})
		fails = h.Path
	}
	read()
	diags := h.conversionDiags(c, fallible || len(h.Log.NullElements) > nullElements)
	for _, u := range h.Log.Unrepresentables[unfits:] {
		fails = h.Or(fails, u.When)
	}
	if fails == cond.False {
		return diags
	}
	return h.Append(diags, h.failure(c, fails), c.Site)
}

func (h *Host) diagCall(c *interp.Call) interp.Value {
	raise := func() *Diag {
		if strings.Contains(c.Name, "Attribute") {
			h.usePath(c, c.Arg(0), h.Root)
		}
		return h.newDiag(c, &Diag{Raised: true, Error: strings.Contains(c.Name, "Error")})
	}
	add := func(more interp.Value) interp.Value {
		h.StoreThrough(c.Receiver, h.Append(h.Deref(c.Receiver), more, c.Site), h.site(c))
		return interp.Tuple{}
	}
	switch name := c.Name; {
	case c.Recv == "" && strings.HasPrefix(name, "New"):
		return raise()
	case name == "WithPath":
		return c.Arg(1)
	case c.Recv != "Diagnostics":
		return nil
	case strings.HasPrefix(name, "Add"):
		return add(&interp.Slice{Elems: []*interp.Elem{h.NewElem(nil, raise(), c.Site)}})
	case name == "Append":
		return add(h.Rest(c, 0, diagnosticsType))
	case name == "HasError":
		return interp.Bool{Cond: h.HasError(c.Receiver, true)}
	}
	h.Observed = h.Observed.Union(h.TaintOf(c.Receiver, interp.Tuple(c.Args)))
	switch c.Name {
	case "Errors", "Warnings":
		return h.ofSeverity(c.Receiver, c.Name == "Errors")
	case "ErrorsCount", "WarningsCount":
		return h.Length(h.ofSeverity(c.Receiver, c.Name == "ErrorsCount"), c.Site)
	}
	return h.Derive(nil, c.Site, c.Receiver)
}

// ofSeverity returns the errors among some diagnostics, or the warnings.
func (h *Host) ofSeverity(diags interp.Value, errors bool) interp.Value {
	kept := &interp.Slice{Type: diagnosticsType}
	for _, e := range h.Elems(diags) {
		elem := *e
		if d, ok := h.Load(e.Cell).(*Diag); !ok || e.Marker || d.Error == errors {
			kept.Elems = append(kept.Elems, &elem)
		}
	}
	return kept
}

// HasError returns where diagnostics hold an error. With mark, they count as tested.
func (h *Host) HasError(diags interp.Value, mark bool) cond.Cond {
	var each []cond.Cond
	for _, e := range h.Elems(diags) {
		each = append(each, h.And(e.When, h.Where(h.Load(e.Cell), func(v interp.Value) cond.Cond { return h.isError(v, e.Many, mark) })))
	}
	return h.Bounded(func() (failed cond.Cond) {
		for _, c := range each {
			failed = h.Or(failed, c)
		}
		return failed
	})
}

func (h *Host) isError(v interp.Value, many, mark bool) cond.Cond {
	switch d := v.(type) {
	case *Diag:
		d.Tested = d.Tested || mark
		return cond.Of(d.Error)
	case interp.Nil:
		return cond.False
	case *interp.Undetermined:
		if !many && !h.Optimistic {
			return h.Ask(d, "HasError")
		}
	}
	return cond.Of(!h.Optimistic) // diagnostics from unfamiliar code are errors where there are any
}
