package framework

import (
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// construct answers the constructors of package types, and their twins in basetypes.
func (h *Host) construct(c *interp.Call) interp.Value {
	kind, form := splitConstructor(strings.TrimPrefix(c.Name, "New"))
	if kind == "" {
		return nil
	}
	v := &Value{Kind: kind, Site: h.site(c), Type: &schemaindex.DataType{Kind: kind, Span: c.Site}}
	args := 0
	if form == "ValueFrom" {
		args++ // the context
	}
	if kind.IsCollection() || kind == schemaindex.Object || kind == schemaindex.Tuple {
		v.typeArg = c.Arg(args)
		v.Type = h.containerType(kind, v.typeArg, c.ArgSite(args))
		args++
	}
	given := c.Arg(args)
	h.Log.Constructed = append(h.Log.Constructed, v)
	switch {
	case form == "Null":
		v.null = cond.True
	case form == "Unknown":
		v.unknown = cond.True
	case form == "PointerValue":
		v.null = h.IsNil(given)
		h.Under(v.null.Not(), func() { v.content = h.Deref(given) })
	case form == "ValueFrom":
		v.content = given
		return h.valueFrom(c, v, given)
	case v.typeArg == nil:
		v.content = given
	default:
		v.content = h.contents(h.converter(h.event(c)), given, kind)
		h.Log.Built = append(h.Log.Built, Built{h.event(c), v, true})
		if form == "Value" {
			return interp.Tuple{v, h.conversionDiags(c, false)}
		}
	}
	return v
}

func splitConstructor(name string) (schemaindex.TypeKind, string) {
	for _, form := range [...]string{"PointerValue", "Value", "Null", "Unknown", "ValueFrom", "ValueMust"} {
		if kind, ok := strings.CutSuffix(name, form); ok && goTypes[schemaindex.TypeKind(kind)] != nil {
			return schemaindex.TypeKind(kind), form
		}
	}
	return "", ""
}

// contents copies the framework values that are given to a constructor.
func (h *Host) contents(c converter, given interp.Value, kind schemaindex.TypeKind) interp.Value {
	if _, ok := given.(*interp.Undetermined); ok {
		return given
	}
	return c.elements(given, kind, nil, nil)
}

// valueFrom answers ListValueFrom and its relatives. The result has the declared type of shape.
func (h *Host) valueFrom(c *interp.Call, shape *Value, given interp.Value) interp.Value {
	result := h.Each(given, func(given interp.Value) interp.Value {
		if u, ok := given.(*interp.Undetermined); ok && !h.IsValueType(u.Type) {
			v := *shape
			v.null, v.content = h.IsNil(u), u
			return &v
		}
		return h.Each(h.converter(h.event(c)).fromGo(given, shape.Type, nil), func(converted interp.Value) interp.Value {
			base, ok := converted.(*Value)
			if !ok || base.Input != nil {
				return converted
			}
			v := *base
			v.Kind, v.Type, v.typeArg, v.Site, v.Zero, v.Custom = shape.Kind, shape.Type, shape.typeArg, shape.Site, false, false
			h.Log.Built = append(h.Log.Built, Built{h.event(c), &v, false})
			return &v
		})
	})
	if u, ok := result.(*interp.Undetermined); ok {
		result = &interp.Undetermined{Type: shape.GoType(), Taint: h.TaintOf(u), Site: u.Site}
	}
	return interp.Tuple{result, h.conversionDiags(c, false)}
}

// containerType reads the type argument of a constructor.
func (h *Host) containerType(kind schemaindex.TypeKind, arg interp.Value, site workspace.Span) *schemaindex.DataType {
	switch kind {
	case schemaindex.Object:
		return h.ObjectType(arg)
	case schemaindex.Tuple:
		return h.tupleType(arg)
	}
	return h.CollectionType(kind, arg, site)
}
