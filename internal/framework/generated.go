package framework

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// This file models the value types that terraform-plugin-codegen-framework writes for nested objects. Such a type embeds
// no base value. It has a tagged field for each attribute, and an attr.ValueState for whether it is null or unknown.
// In one that was read from a framework value, the field for the state holds that value, so that an input stays one.

const attrPkg = Framework + "/attr"

// stateField returns the field for the state if a type is a generated object, and else nil.
func (h *Host) stateField(t *interp.Type) *interp.Field {
	if t.Kind() != interp.Named || h.Underlying(t).Kind() != interp.StructKind {
		return nil
	}
	fields := h.Underlying(t).Fields
	if len(fields) == 0 {
		return nil
	}
	state := fields[len(fields)-1]
	if !state.Type.Is(attrPkg, "ValueState") || h.MethodDecl(t, "ToObjectValue") == nil ||
		slices.ContainsFunc(fields[:len(fields)-1], func(f *interp.Field) bool { return f.Tag.Get("tfsdk") == "" }) {
		return nil
	}
	return state
}

// generated converts an object to a generated type.
func (r reader) generated(v *Value, t *interp.Type) interp.Value {
	s := interp.StructOf(r.Zero(t, r.at.Site))
	r.SetField(s, r.stateField(t).Name, v, r.at.Site)
	r.Under(r.Known(v), func() {
		members, isObject := v.Content().(*interp.Map)
		r.depth++
		if isObject && r.depth <= maxReadDepth {
			r.fill(s, members, v)
			return
		}
		for _, field := range s.Fields() {
			if field != r.stateField(t) {
				r.SetField(s, field.Name, r.Derive(field.Type, r.at.Site, v), r.at.Site)
			}
		}
	})
	return s
}

// generated converts a value of a generated type. Its fields count only where its state says that it is known.
func (c converter) generated(s *interp.Struct, t *schemaindex.DataType, attribute *schemaindex.Attribute) interp.Value {
	made := func() *Value { return &Value{Kind: schemaindex.Object, Site: s.Site, Custom: true} }
	known := func() interp.Value {
		v, members := made(), c.NewMap(nil, s.Site)
		c.fields(s, members, t, attribute)
		v.content = members
		return v
	}
	return c.Each(c.Field(s, c.stateField(s.Type).Name), func(state interp.Value) interp.Value {
		switch state := state.(type) {
		case *Value:
			alts := []interp.Alt{{When: c.Known(state).Not(), Value: state}}
			c.Under(c.Known(state), func() { alts = append(alts, interp.Alt{When: c.Known(state), Value: known()}) })
			return c.Narrow(c.Merge(alts))
		case *interp.Const:
			v := made()
			v.null, v.unknown = c.Equal(state, c.valueState("Null")), c.Equal(state, c.valueState("Unknown"))
			if c.Known(v) == cond.True {
				return known()
			}
			return v
		}
		return c.Derive(s.Type, c.at.Site, s)
	})
}

func (h *Host) valueState(name string) interp.Value { return h.Lookup(attrPkg, "ValueState"+name) }

// generatedCall answers a generated type's constructors, and the methods that look at its state. It returns nil for any other call.
func (h *Host) generatedCall(c *interp.Call) interp.Value {
	if c.Recv == "" {
		return h.constructGenerated(c)
	}
	s, ok := c.Receiver.(*interp.Struct)
	if !ok || !slices.Contains([]string{"IsNull", "IsUnknown", "Equal", "ToObjectValue"}, c.Name) || h.stateField(s.Type) == nil {
		return nil
	}
	asBase, convert := *c.Func, h.converter(h.event(c))
	call := *c
	call.Func, asBase.Recv = &asBase, "ObjectValue"
	if c.Name == "IsNull" || c.Name == "IsUnknown" {
		return h.Each(h.Field(s, h.stateField(s.Type).Name), func(state interp.Value) interp.Value {
			if _, wasRead := state.(*Value); !wasRead {
				return h.Proceed(c)
			}
			asBase.Receiver = state
			return h.valueMethod(&call)
		})
	}
	if c.Name == "Equal" {
		return h.Derive(nil, c.Site, s, c.Arg(0))
	}
	return interp.Tuple{convert.generated(s, nil, nil), interp.Nil{Type: diagnosticsType}}
}

// constructGenerated answers the constructor that takes the attributes' types and values, as ObjectValue does. Its source
// would compare each pair of types, which only makes for conditions. It still runs where the names are not the right ones.
func (h *Host) constructGenerated(c *interp.Call) interp.Value {
	if len(c.Args) != 2 {
		return nil
	}
	given, isMap := c.Args[1].(*interp.Map)
	if !isMap {
		return nil
	}
	params, results := h.Signature(c.Func)
	if len(params) != 2 || len(results) == 0 || len(results) > 2 || !isMapOf(params[0], "Type") || !isMapOf(params[1], "Value") {
		return nil
	}
	t := results[0]
	state := h.stateField(t)
	if state == nil || h.MethodDecl(t, "ToObjectValue").File() != c.Decl.File() || len(h.Elems(given)) != len(h.Underlying(t).Fields)-1 {
		return nil
	}
	s := interp.StructOf(h.Zero(t, c.Site))
	h.SetField(s, state.Name, h.valueState("Known"), c.Site)
	for _, field := range s.Fields()[:len(s.Fields())-1] {
		entry := given.Entry(field.Tag.Get("tfsdk"))
		if entry == nil || !h.Must(entry.When) {
			return nil
		}
		for _, alt := range h.Held(entry.Cell) {
			h.Under(alt.When, func() { h.SetField(s, field.Name, alt.Value, alt.Site) })
		}
	}
	if len(results) == 1 {
		return s
	}
	return interp.Tuple{s, interp.Nil{Type: diagnosticsType}}
}

// isMapOf reports whether a type is a map of one of package attr's interfaces.
func isMapOf(t *interp.Type, name string) bool {
	return t.Kind() == interp.MapKind && t.Elem.Is(attrPkg, name)
}

// asDeclared returns an element or an attribute as the program gets it: in its generated type, if it is declared with one.
func (h *Host) asDeclared(part interp.Value, t *schemaindex.DataType) interp.Value {
	goType := h.generatedType(t)
	if goType == nil {
		return part
	}
	return reader{Host: h, at: Event{h.Site(), h.Path, h.Now()}}.convert(part, goType, nil)
}

// generatedType returns the Go type of a type's values if that is a generated object, and else nil.
func (h *Host) generatedType(t *schemaindex.DataType) *interp.Type {
	if t == nil || t.Kind != schemaindex.Object || t.Custom == nil || t.Custom.Value.Name == "" {
		return nil
	}
	if goType := h.Type(t.Custom.Value.Package, t.Custom.Value.Name); h.stateField(goType) != nil {
		return goType
	}
	return nil
}
