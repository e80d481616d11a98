package framework

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// Data is what stands in the Schema field of a tfsdk.Plan, State, Config or their like. The Raw field beside it
// holds a *Value, so copying either field or the whole struct works as it does in Go.
type Data struct {
	Root *schemaindex.Attribute
	Name string // such as "req.Plan"
	// Blank returns the value of an attribute that nothing has set, in data that started as null.
	Blank func(*schemaindex.Attribute) *Value
	// MayBeNull says that the data, which is undetermined, may be null as a whole. Get then fails.
	MayBeNull bool
}

// GoType implements interp.Value.
func (*Data) GoType() *interp.Type { return nil }

// Parts implements interp.Native.
func (*Data) Parts() (interp.Taint, []interp.Value) { return nil, nil }

// Fill makes a tfsdk struct hold a value.
func (h *Host) Fill(container interp.Value, data *Data, v interp.Value) {
	h.SetField(container, "Schema", data, workspace.Span{})
	h.SetField(container, "Raw", h.asRaw(v), workspace.Span{})
}

func (h *Host) asRaw(v interp.Value) interp.Value {
	return h.Each(v, func(v interp.Value) interp.Value {
		base, ok := v.(*Value)
		if !ok || base.raw {
			return v
		}
		raw := *base
		raw.raw = true
		return &raw
	})
}

func (h *Host) dataCall(c *interp.Call) interp.Value {
	switch c.Name {
	case "ValueAs":
		return h.readCall(c, 2, false, func() { h.read(c, c.Arg(1), c.Arg(2)) })
	case "ValueFrom":
		h.StoreThrough(c.Arg(3), h.converter(h.event(c)).fromGo(c.Arg(1), h.DataType(c.Arg(2)), nil), h.site(c))
		return h.conversionDiags(c, false)
	}
	if c.Receiver == nil {
		return h.Derive(nil, c.Site, c.Args...)
	}
	data, ok := h.Field(c.Receiver, "Schema").(*Data)
	if !ok {
		data = &Data{}
	}
	raw := h.Field(c.Receiver, "Raw")
	if c.Name == "Get" || c.Name == "GetAttribute" {
		h.Log.Reads = append(h.Log.Reads, newRead(h.event(c), c, data))
	}
	switch c.Name {
	case "Get":
		diags := h.readCall(c, 1, true, func() {
			h.bindType(c, c.Arg(1), data.Root, raw)
			h.read(c, raw, c.Arg(1))
		})
		if u, isUntouched := raw.(*interp.Undetermined); isUntouched && data.MayBeNull {
			return h.Append(diags, h.failure(c, h.And(h.Path, h.Truth(u))), c.Site)
		}
		return diags
	case "GetAttribute":
		return h.readCall(c, 2, true, func() {
			h.Each(c.Arg(1), func(path interp.Value) interp.Value {
				h.read(c, h.descend(raw, h.usePath(c, path, data.Root)), c.Arg(2))
				return nil
			})
		})
	case "PathMatches":
		return interp.Tuple{h.matches(c, data), h.conversionDiags(c, false)}
	case "Set":
		h.write(c, data, &schemaindex.PathUse{Target: data.Root}, 1)
	case "SetAttribute":
		h.Each(c.Arg(1), func(path interp.Value) interp.Value {
			h.write(c, data, h.usePath(c, path, data.Root), 2)
			return nil
		})
	case "RemoveResource":
		h.Log.Writes = append(h.Log.Writes, Write{Event: h.event(c), Data: data, Method: c.Name, Attribute: data.Root, Callers: h.Callers()})
		h.SetField(c.Receiver, "Raw", h.asRaw(NewNull(&schemaindex.DataType{Kind: schemaindex.Object}, h.site(c))), h.site(c))
		return interp.Tuple{}
	default:
		return h.Derive(nil, c.Site, raw)
	}
	return h.conversionDiags(c, true)
}

// bindType records that Get converts to a type, also where the data is not what Terraform sent.
func (h *Host) bindType(c *interp.Call, target interp.Value, root *schemaindex.Attribute, raw interp.Value) {
	if v, ok := raw.(*Value); root != nil && (!ok || v.Input == nil) && target.GoType().Kind() == interp.PointerKind {
		h.Log.Conversions = append(h.Log.Conversions, Conversion{h.event(c), target.GoType().Elem, root, false, true, nil})
	}
}

func (h *Host) read(c *interp.Call, from, target interp.Value) {
	h.Each(from, func(from interp.Value) interp.Value {
		if v := h.Base(from); v != nil {
			h.ReadInto(c, v, target, Tolerance{})
		} else {
			h.Overwrite(target, h.site(c), h.TaintOf(from))
		}
		return nil
	})
}

// steps returns the steps from the root to the target of a resolved path, without detours through parents.
func steps(use *schemaindex.PathUse) (direct []schemaindex.Step, ok bool) {
	if use == nil || use.Target == nil {
		return nil, false
	}
	for _, step := range use.Steps {
		if step.Kind == schemaindex.ParentStep {
			direct = direct[:len(direct)-1]
		} else {
			direct = append(direct, step)
		}
	}
	return direct, true
}

// descend returns the value at a path. Below a null or unknown parent, the framework gives a null.
func (h *Host) descend(v interp.Value, use *schemaindex.PathUse) interp.Value {
	direct, ok := steps(use)
	if !ok {
		if !h.Optimistic {
			h.Observed = h.Observed.Union(h.TaintOf(v))
		}
		return h.Derive(nil, h.Site(), v)
	}
	for _, step := range direct {
		v = h.Each(v, func(v interp.Value) interp.Value {
			parent, ok := v.(*Value)
			if !ok {
				return h.Derive(nil, h.Site(), v)
			}
			absent := func(interp.Taint) interp.Value { return NewNull(use.Target.Type, h.Site()) }
			return h.unwrap(parent, absent, func(content interp.Value) interp.Value { return h.child(content, step) })
		})
	}
	return v
}

func (h *Host) child(content interp.Value, step schemaindex.Step) interp.Value {
	if members, ok := content.(*interp.Map); ok && step.Kind == schemaindex.NameStep && members.Entry(step.Name) != nil {
		return h.Load(members.Entry(step.Name).Cell)
	}
	if elems := h.Elems(content); len(elems) == 1 && step.Kind != schemaindex.NameStep {
		return h.Load(elems[0].Cell)
	}
	return h.Derive(nil, h.Site(), content)
}

// write answers Set and SetAttribute, whose value is the argument at index arg.
func (h *Host) write(c *interp.Call, data *Data, use *schemaindex.PathUse, arg int) {
	w := h.newWrite(c, data, arg)
	direct, ok := steps(use)
	var raw interp.Value
	if ok {
		w.Attribute = use.Target
		t, element := use.Target.Type, len(direct) > 0 && direct[len(direct)-1].Kind != schemaindex.NameStep
		w.Element = element
		if element && t != nil {
			t = t.Elem
		}
		w.Value, _ = h.converter(w.Event).held(h.NewCell(nil, w.Source), t, use.Target, nil)
		if len(direct) == 0 || element || direct[len(direct)-1].Attribute != nil {
			h.Log.Conversions = append(h.Log.Conversions, Conversion{w.Event, h.TypeOfSource(w.Source), use.Target, element, false, nil})
		}
		if p, isPath := c.Arg(1).(*Path); isPath && p.inElements {
			raw = h.asRaw(h.replaceInElements(h.Field(c.Receiver, "Raw"), direct, data, w))
		} else {
			raw = h.asRaw(h.replace(h.Field(c.Receiver, "Raw"), direct, data, data.Root, w))
		}
	} else {
		raw = h.Derive(nil, w.Site, w.Source)
	}
	h.Log.Writes = append(h.Log.Writes, w)
	h.SetField(c.Receiver, "Raw", raw, w.Site)
}

// newWrite begins the record of a write, whose value is the argument at index arg.
func (h *Host) newWrite(c *interp.Call, data *Data, arg int) Write {
	w := Write{Event: h.event(c), Data: data, Method: c.Name, Source: c.Arg(arg), Arg: c.ArgSite(arg), Callers: h.Callers()}
	if _, isNil := w.Source.(interp.Nil); isNil && w.Arg.Text() == "nil" { // a nil that is not spelled out may have a type
		h.Log.BadArguments = append(h.Log.BadArguments, BadArgument{w.Event, c.Name, w.Arg, nil})
	}
	return w
}

// TypeOfSource returns the type of what is given to Set, looking through pointers to variables of no declared type.
func (h *Host) TypeOfSource(v interp.Value) *interp.Type {
	for range 2 {
		if p, ok := v.(interp.Pointer); ok && p.Cell.Type == nil {
			v = h.Load(p.Cell)
		}
	}
	return v.GoType()
}

// replace returns a copy of an object in which the value at a path is that of a write.
func (h *Host) replace(old interp.Value, path []schemaindex.Step, data *Data, object *schemaindex.Attribute, w Write) interp.Value {
	if len(path) == 0 {
		return w.Value
	}
	child := path[0].Attribute
	if child == nil {
		return h.Derive(nil, w.Site, old, w.Value) // one element among others
	}
	members := h.NewMap(nil, w.Site)
	for _, a := range object.Children {
		h.Spend(1)
		v, site := h.member(old, a, data)
		if a == child {
			v, site = h.replace(v, path[1:], data, child, w), w.Site
		}
		h.Put(members, interp.String(a.Name), v, site).Tag = a
	}
	return &Value{Kind: schemaindex.Object, Site: w.Site, content: members}
}

// member returns one attribute of an object, and its assignment if it has only one.
func (h *Host) member(object interp.Value, a *schemaindex.Attribute, data *Data) (v interp.Value, site workspace.Span) {
	blank := func(interp.Taint) interp.Value {
		if data.Blank != nil {
			return data.Blank(a)
		}
		return NewNull(a.Type, workspace.Span{})
	}
	v = h.Each(object, func(object interp.Value) interp.Value {
		parent, ok := object.(*Value)
		if !ok {
			return h.Derive(nil, h.Site(), object)
		}
		if parent.Input != nil && a.Parent.IsRoot() && h.Can(h.Known(parent)) {
			return h.child(parent.Content(), schemaindex.Step{Name: a.Name})
		}
		return h.unwrap(parent, blank, func(content interp.Value) interp.Value {
			if members, ok := content.(*interp.Map); ok && members.Entry(a.Name) != nil {
				site = members.Entry(a.Name).Cell.Site
			}
			return h.child(content, schemaindex.Step{Name: a.Name})
		})
	})
	if _, several := v.(*interp.Choice); several {
		site = workspace.Span{}
	}
	return v, site
}

// matches answers PathMatches with the expression itself, which stands for every path that it matches.
func (h *Host) matches(c *interp.Call, data *Data) interp.Value {
	p, ok := c.Arg(1).(*Path)
	if _, resolved := steps(h.usePath(c, c.Arg(1), data.Root)); !ok || !resolved {
		return h.Derive(nil, c.Site)
	}
	matched := *p
	matched.typ, matched.inElements = pathType, slices.ContainsFunc(p.Steps, isElementStep)
	e := h.NewElem(pathType, &matched, c.Site)
	return &interp.Slice{Elems: []*interp.Elem{e}}
}
