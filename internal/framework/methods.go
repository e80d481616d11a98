package framework

import (
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// valueMethod answers the methods of the base value types. Those of the base attr.Types that work on wire values
// or on the types of parts have undetermined results, and the others run from source.
func (h *Host) valueMethod(c *interp.Call) interp.Value {
	if !strings.HasSuffix(c.Recv, "Value") {
		hasParts := schemaindex.TypeKind(strings.TrimSuffix(c.Recv, "Type")).HasParts()
		if c.Name == "TerraformType" || c.Name == "ValueFromTerraform" || hasParts && (c.Name == "Equal" || c.Name == "String") {
			return h.Derive(nil, h.site(c), c.Args...)
		}
		return nil
	}
	return h.Each(c.Receiver, func(receiver interp.Value) interp.Value {
		if u, ok := receiver.(*interp.Undetermined); ok {
			return h.unknownMethod(c, u)
		}
		v, ok := receiver.(*Value)
		if !ok {
			return nil
		}
		use := Use{Event: h.event(c), Method: c.Name, Name: c.NameSite(), Value: v}
		if h.Log.Trace {
			use.Callers = h.Callers()
		}
		if c.Name == "String" {
			use.Result = h.NewSource(c)
		}
		if v.Input != nil || use.Result != nil {
			h.Log.Uses = append(h.Log.Uses, use)
		} else if use.IsTest() || use.Unwraps() {
			h.Log.OwnUses = append(h.Log.OwnUses, use)
		}
		return h.method(c, v, use)
	})
}

func (h *Host) method(c *interp.Call, v *Value, use Use) interp.Value {
	switch name := c.Name; {
	case name == "IsNull":
		return interp.Bool{Cond: v.Null()}
	case name == "IsUnknown":
		return interp.Bool{Cond: v.Unknown()}
	case name == "Equal":
		return interp.Bool{Cond: h.Where(c.Arg(0), func(other interp.Value) cond.Cond { return h.equal(c, v, other) })}
	case name == "String":
		return &interp.Undetermined{Type: interp.String("").GoType(), Taint: h.TaintOf(v).Union(use.Result), Site: c.Site}
	case name == "Elements", name == "Attributes":
		return h.unwrap(v, func(interp.Taint) interp.Value { return h.noParts(v) }, func(content interp.Value) interp.Value { return h.exposed(content, v) })
	case name == "Length":
		return h.length(c, v)
	case name == "ElementsAs", name == "As":
		return h.readCall(c, 1, false, func() { h.ReadInto(c, v, c.Arg(1), h.tolerance(c)) })
	case name == "ElementType", name == "AttributeTypes":
		return h.typeArgOf(v)
	case name == "Type":
		return h.typeOf(v)
	case name == "ToTerraformValue" && v.Input != nil:
		h.Observed = h.Observed.Union(h.TaintOf(v))
		return interp.Tuple{h.asRaw(v), interp.Nil{}}
	case name == "To"+string(v.Kind)+"Value":
		return interp.Tuple{v, interp.Nil{Type: diagnosticsType}}
	case strings.HasPrefix(name, "Value") && strings.HasSuffix(name, "Pointer"):
		pointer := interp.Pointer{Cell: h.NewCell(nil, h.scalar(v))}
		return h.Either(v.Null(), standingFor(v, interp.Nil{Type: pointer.GoType()}), pointer)
	case strings.HasPrefix(name, "Value") && v.Kind != schemaindex.Number:
		return h.scalar(v)
	}
	h.Observed = h.Observed.Union(h.TaintOf(v))
	return h.Derive(nil, c.Site, v)
}

// length answers Length, which panics on a null or an unknown unless its options say otherwise.
func (h *Host) length(c *interp.Call, v *Value) interp.Value {
	refuses := func(option string) cond.Cond { return h.Truth(h.Field(c.Arg(0), option)).Not() }
	unmet := h.Or(h.And(v.Null(), refuses("UnhandledNullAsZero")), h.And(v.Unknown(), refuses("UnhandledUnknownAsZero")))
	h.Risk(interp.Hazard{Kind: interp.Precondition, Site: c.NameSite(), Operand: v, Unmet: unmet})
	elements := h.unwrap(v, func(interp.Taint) interp.Value { return interp.Nil{} }, func(content interp.Value) interp.Value { return content })
	return h.Length(elements, c.Site)
}

// unknownMethod answers for a framework value that came from code which is not understood.
func (h *Host) unknownMethod(c *interp.Call, u *interp.Undetermined) interp.Value {
	switch c.Name {
	case "IsNull":
		return interp.Bool{Cond: h.Ask(u, c.Name)}
	case "IsUnknown":
		return interp.Bool{Cond: h.And(h.Ask(u, c.Name), h.Ask(u, "IsNull").Not())}
	case "As", "ElementsAs":
		return h.readCall(c, 1, false, func() { h.Overwrite(c.Arg(1), c.Site, h.TaintOf(u)) })
	}
	h.Observed = h.Observed.Union(h.TaintOf(u, interp.Tuple(c.Args)))
	return h.Derive(nil, c.Site, u)
}

// unwrap returns the content of a value where it has any, and a blank elsewhere.
func (h *Host) unwrap(v *Value, blank func(interp.Taint) interp.Value, known func(interp.Value) interp.Value) interp.Value {
	var alts []interp.Alt
	for unknown, when := range [...]cond.Cond{v.Null(), v.Unknown()} {
		if h.Can(when) {
			var taint interp.Taint
			if v.Input != nil {
				taint = v.Input.Blank(unknown == 1)
			}
			alts = append(alts, interp.Alt{When: when, Value: standingFor(v, blank(taint))})
		}
	}
	if when := h.Known(v); h.Can(when) && v.Content() != nil {
		alts = append(alts, interp.Alt{When: when, Value: known(v.Content())})
	}
	return h.Narrow(h.Merge(alts))
}

func (h *Host) scalar(v *Value) interp.Value {
	blank := func(taint interp.Taint) interp.Value {
		zero := interp.Int(0)
		switch v.Kind {
		case schemaindex.Bool:
			return interp.Bool{Taint: taint}
		case schemaindex.String:
			zero = interp.String("")
		}
		zero.Taint = taint
		return zero
	}
	return h.unwrap(v, blank, func(content interp.Value) interp.Value { return content })
}

// noParts returns the elements or attributes of a null or unknown value, which are empty and not nil.
func (h *Host) noParts(v *Value) interp.Value {
	if v.Kind == schemaindex.Map || v.Kind == schemaindex.Object {
		return h.NewMap(nil, v.Site)
	}
	return &interp.Slice{Site: v.Site}
}

// exposed returns the elements or attributes of a value as the program may have and change them.
func (h *Host) exposed(content interp.Value, v *Value) interp.Value {
	if list, ok := content.(*interp.Slice); ok && h.generatedType(partType(v.Type, nil)) != nil {
		copied := &interp.Slice{Site: v.Site}
		for _, e := range h.Elems(list) {
			h.Under(e.When, func() {
				elem := h.NewElem(nil, h.asDeclared(h.Load(e.Cell), v.Type.Elem), e.Cell.Site)
				elem.When, elem.Many = e.When, e.Many
				copied.Elems = append(copied.Elems, elem)
			})
		}
		return copied
	}
	dict, ok := content.(*interp.Map)
	if !ok {
		return content
	}
	copied := h.NewMap(nil, v.Site)
	for _, e := range h.Elems(dict) {
		h.Under(e.When, func() {
			h.Put(copied, e.Key, h.asDeclared(h.Load(e.Cell), partType(v.Type, e.Key)), e.Cell.Site).Tag = e.Tag
		})
	}
	return copied
}

// partType returns the type of a collection's elements, or of the attribute that an object has under a key. It may be nil.
func partType(t *schemaindex.DataType, key interp.Value) *schemaindex.DataType {
	if t == nil {
		return nil
	}
	if name, ok := interp.AsString(key); ok && t.Kind == schemaindex.Object {
		return t.Attrs[name]
	}
	return t.Elem
}

func (h *Host) equal(c *interp.Call, v *Value, other interp.Value) cond.Cond {
	w := h.Base(other)
	if w != nil && w.Input != nil {
		h.Log.Uses = append(h.Log.Uses, Use{Event: h.event(c), Method: c.Name, Name: c.NameSite(), Value: w})
	}
	if w == nil {
		return h.Truth(h.Derive(nil, c.Site, v, other))
	}
	return h.equalValues(v, w, c.Site)
}

func (h *Host) equalValues(v, w *Value, site workspace.Span) cond.Cond {
	if v.Input != nil && w.Input != nil {
		if equal, ok := v.Input.Equals(w.Input); ok {
			return equal
		}
	}
	bothKnown, sameContent := h.And(h.Known(v), h.Known(w)), cond.False
	h.Under(bothKnown, func() {
		if v.typeArg == nil && w.typeArg == nil && !v.Kind.IsCollection() && v.Kind != schemaindex.Object {
			sameContent = h.Equal(v.Content(), w.Content())
		} else {
			sameContent = h.Truth(h.Derive(nil, site, v, w))
		}
	})
	return h.Or(h.And(bothKnown, sameContent), h.Or(h.And(v.Null(), w.Null()), h.And(v.Unknown(), w.Unknown())))
}

// same answers == for the values that hold their content directly, for which it does what Equal does.
func (h *Host) same(x, y interp.Native) (cond.Cond, bool) {
	v, ok := x.(*Value)
	w, alsoOK := y.(*Value)
	plain := []schemaindex.TypeKind{schemaindex.String, schemaindex.Bool, schemaindex.Int64, schemaindex.Int32}
	if !ok || !alsoOK || v.Kind != w.Kind || !slices.Contains(plain, v.Kind) {
		return cond.False, false
	}
	h.Observed = h.Observed.Union(h.TaintOf(v, w))
	return h.equalValues(v, w, h.Site()), true
}

func (h *Host) typeArgOf(v *Value) interp.Value {
	switch {
	case v.typeArg != nil:
		return v.typeArg
	case v.Zero:
		return interp.Nil{}
	case v.Input != nil && holdsBaseScalars(v.Type):
		return h.Zero(h.Type(basetypesPkg, string(v.Type.Elem.Kind)+"Type"), v.Site)
	}
	return &interp.Undetermined{Site: v.Site, NonNil: true}
}

// holdsBaseScalars reports whether a type, which may be nil, is a plain collection of plain strings, numbers or bools.
func holdsBaseScalars(t *schemaindex.DataType) bool {
	return t != nil && t.Custom == nil && t.Elem != nil && t.Elem.Custom == nil && t.Elem.Kind != "" && !t.Elem.Kind.HasParts()
}

// typeOf returns the attr.Type of a value as the program would have it.
func (h *Host) typeOf(v *Value) interp.Value {
	if v.Kind == "" || v.Kind == schemaindex.Tuple {
		return &interp.Undetermined{Site: v.Site, NonNil: true}
	}
	t := h.Zero(h.Type(basetypesPkg, string(v.Kind)+"Type"), v.Site)
	if v.Kind == schemaindex.Object {
		h.SetField(t, "AttrTypes", h.typeArgOf(v), v.Site)
	} else if v.Kind.IsCollection() {
		h.SetField(t, "ElemType", h.typeArgOf(v), v.Site)
	}
	return t
}

// rawMethod answers the methods of the tftypes.Value behind a plan, a state or a configuration.
func (h *Host) rawMethod(c *interp.Call) interp.Value {
	return h.Each(c.Receiver, func(receiver interp.Value) interp.Value {
		v, ok := receiver.(*Value)
		switch {
		case !ok:
		case c.Name == "IsNull":
			return interp.Bool{Cond: v.Null()}
		case c.Name == "IsKnown":
			return interp.Bool{Cond: v.Unknown().Not()}
		case c.Name == "Equal" && v.Input != nil:
			if other, ok := c.Arg(0).(*Value); ok && other.Input != nil {
				if equal, decided := v.Input.Equals(other.Input); decided {
					return interp.Bool{Cond: equal, Taint: h.TaintOf(v, other)}
				}
			}
		case c.Name == "Copy":
			return v
		case c.Name == "Type":
			return h.Derive(nil, c.Site)
		case c.Name == "IsFullyKnown":
			h.Log.Uses = append(h.Log.Uses, Use{Event: h.event(c), Method: c.Name, Value: v})
			if v.Input == nil {
				return h.Derive(nil, c.Site)
			}
			known, exact := v.Input.WhollyKnown()
			if !exact {
				known = h.And(known, h.Truth(h.Derive(nil, c.Site)))
			}
			return interp.Bool{Cond: known}
		}
		result := h.Derive(nil, c.Site, receiver, interp.Tuple(c.Args))
		if c.Name != "Equal" {
			h.Observed = h.Observed.Union(result.Taint)
			h.Overwrite(interp.Tuple(c.Args), c.Site, result.Taint)
		}
		return result
	})
}
