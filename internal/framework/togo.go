package framework

import (
	"go/token"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
)

// Tolerance says what a conversion turns into a zero value where it would otherwise fail.
type Tolerance struct{ Null, Unknown bool }

// tolerance reads the last argument of As or ElementsAs. What is undetermined counts as tolerant.
func (h *Host) tolerance(c *interp.Call) Tolerance {
	may := func(v interp.Value) bool { return h.Can(h.Truth(v)) }
	if c.Name == "ElementsAs" {
		return Tolerance{may(c.Arg(2)), may(c.Arg(2))}
	}
	return Tolerance{may(h.Field(c.Arg(2), "UnhandledNullAsEmpty")), may(h.Field(c.Arg(2), "UnhandledUnknownAsEmpty"))}
}

// ReadInto converts a value to the type that target points at, and stores it there.
func (h *Host) ReadInto(c *interp.Call, v *Value, target interp.Value, tolerance Tolerance) {
	h.Each(target, func(target interp.Value) interp.Value {
		p, ok := target.(interp.Pointer)
		if !ok {
			h.Observed = h.Observed.Union(h.TaintOf(v))
			h.Overwrite(target, c.Site, h.TaintOf(v))
			return nil
		}
		t := p.GoType().Deref()
		if inner, ok := h.Load(p.Cell).(interp.Pointer); ok && h.Underlying(t).Kind() != interp.PointerKind {
			t = inner.GoType() // a variable that was declared with :=
		}
		r := reader{Host: h, at: h.event(c), tolerance: tolerance}
		if v.Input != nil {
			attribute, element := v.Input.Place()
			h.Log.Conversions = append(h.Log.Conversions, Conversion{r.at, t, attribute, element, true, v.Input})
		}
		h.Store(p.Cell, r.toGo(v, t, nil), h.site(c))
		return nil
	})
}

// isBadTarget reports whether a value is certainly not a pointer that a conversion can store through.
func (h *Host) isBadTarget(target interp.Value) bool {
	switch target.(type) {
	case interp.Nil, interp.Bool, *interp.Const, *interp.Struct, *interp.Slice, *interp.Map, *Value:
		kind := h.Underlying(target.GoType()).Kind()
		return kind != interp.UndeterminedKind && kind != interp.InterfaceKind
	}
	return false
}

// maxReadDepth ends the reading of a value into a type such as a pointer to itself, or a slice of itself.
const maxReadDepth = 128

// A reader converts framework values to Go, as the framework does by reflection.
type reader struct {
	*Host
	at        Event
	tolerance Tolerance
	depth     int
}

func (r reader) convert(v interp.Value, t *interp.Type, field *interp.Field) interp.Value {
	return r.Each(v, func(v interp.Value) interp.Value {
		if base := r.Base(v); base != nil {
			return r.toGo(base, t, field)
		}
		return r.Derive(t, r.at.Site, v)
	})
}

func (r reader) toGo(v *Value, t *interp.Type, field *interp.Field) interp.Value {
	defer r.Descend().Ascend()
	r.Spend(1)
	u := r.Underlying(t)
	switch {
	case KindOf(t) != "":
		read := *v
		read.Kind, read.raw = KindOf(t), false
		return &read
	case u.Kind() == interp.InterfaceKind && v.Kind != "" && (v.Type == nil || v.Type.Custom == nil):
		return v
	case r.EmbeddedBase(t) != nil:
		embedded, custom := r.EmbeddedBase(t)[0], r.Zero(t, r.at.Site)
		r.SetField(custom, embedded.Name, r.toGo(v, embedded.Type, nil), r.at.Site)
		return custom
	case r.stateField(t) != nil:
		return r.generated(v, t)
	case u == nil || u.Kind() == interp.InterfaceKind || r.IsValueType(t) || r.IsValueType(t.Deref()):
		return r.Derive(t, r.at.Site, v)
	}
	nullable := u.Kind() == interp.PointerKind || u.Kind() == interp.SliceKind || u.Kind() == interp.MapKind
	tolerates := Tolerance{r.tolerance.Null || r.implements(t, nullableMethods), r.tolerance.Unknown || r.implements(t, unknownableMethods)}
	if !tolerates.Unknown {
		r.unfit(v, v.Unknown(), false, t, field)
	}
	if !tolerates.Null && !nullable {
		r.unfit(v, v.Null(), true, t, field)
	}
	if !tolerates.Null {
		r.noteElement(v, t)
	}
	known := r.Known(v)
	if !nullable && tolerates == (Tolerance{}) && v.Input != nil && r.Can(known) {
		// The call fails otherwise, which is reported once, so what follows need not consider it.
		var result interp.Value
		r.Under(known, func() { result = r.content(v, t, u) })
		return result
	}
	alts := []interp.Alt{{When: known.Not(), Value: r.blank(v, t)}}
	r.Under(known, func() { alts = append(alts, interp.Alt{When: known, Value: r.content(v, t, u)}) })
	return r.Narrow(r.Merge(alts))
}

func (r reader) blank(v *Value, t *interp.Type) interp.Value {
	if r.Must(r.Known(v)) {
		return interp.Nil{}
	}
	return standingFor(v, r.Zero(t, r.at.Site))
}

// standingFor lets a nil remember the input that it takes the place of.
func standingFor(v *Value, zero interp.Value) interp.Value {
	if n, ok := zero.(interp.Nil); ok && v.Input != nil {
		n.Tag = v.Input
		return n
	}
	return zero
}

func (r reader) unfit(v *Value, when cond.Cond, null bool, t *interp.Type, field *interp.Field) {
	if v.Input != nil && r.Can(when) {
		at := Event{r.at.Site, r.And(r.Path, when), r.at.Time}
		r.Log.Unrepresentables = append(r.Log.Unrepresentables, Unrepresentable{at, r.Path, v, null, t, field})
	}
}

// noteElement records that an element of an input is read into a scalar, which cannot hold a null, or into slices
// or maps of scalars.
func (r reader) noteElement(v *Value, t *interp.Type) {
	if v.Input == nil {
		return
	}
	u := r.Underlying(t)
	for depth := 0; depth < maxReadDepth && (u.Kind() == interp.SliceKind || u.Kind() == interp.MapKind); depth++ {
		u = r.Underlying(u.Elem)
	}
	if _, element := v.Input.Place(); element && u.Kind() == interp.Basic {
		r.Log.NullElements = append(r.Log.NullElements, NullElement{Event{r.at.Site, r.Path, r.at.Time}, v})
	}
}

// content converts a value that is known and not null.
func (r reader) content(v *Value, t, u *interp.Type) interp.Value {
	content := v.Content()
	r.depth++
	if content == nil || r.depth > maxReadDepth {
		return r.Derive(t, r.at.Site, v)
	}
	switch u.Kind() {
	case interp.PointerKind:
		return interp.Pointer{Cell: r.NewCell(u.Elem, r.content(v, u.Elem, r.Underlying(u.Elem)))}
	case interp.SliceKind:
		s := &interp.Slice{Type: t, Site: r.at.Site}
		for _, e := range r.Elems(content) {
			r.Under(e.When, func() {
				elem := r.NewElem(u.Elem, r.convert(r.Load(e.Cell), u.Elem, nil), r.at.Site)
				elem.When, elem.Many = e.When, e.Many
				s.Elems = append(s.Elems, elem)
			})
		}
		return s
	case interp.MapKind:
		dict := r.NewMap(t, r.at.Site)
		for _, e := range r.Elems(content) {
			r.Under(e.When, func() { r.Put(dict, e.Key, r.convert(r.Load(e.Cell), u.Elem, nil), r.at.Site) })
		}
		return dict
	case interp.StructKind:
		members, isObject := content.(*interp.Map)
		if s, ok := r.Zero(t, r.at.Site).(*interp.Struct); ok && isObject {
			r.fill(s, members, v)
			return s
		}
		return r.Derive(t, r.at.Site, v)
	case interp.Basic:
		return content
	}
	return r.Derive(t, r.at.Site, v)
}

func (r reader) fill(s *interp.Struct, members *interp.Map, object *Value) {
	defer r.Descend().Ascend()
	for _, field := range s.Fields() {
		tag, mapped := Tag(field)
		if !mapped {
			continue
		}
		cell := r.Cell(s, field.Name)
		if embedded, ok := r.Load(cell).(*interp.Struct); ok && field.Embedded {
			r.fill(embedded, members, object)
		} else if e := members.Entry(tag); e != nil {
			r.Store(cell, r.convert(r.Load(e.Cell), field.Type, field), r.at.Site)
		} else {
			r.Store(cell, &interp.Undetermined{Type: field.Type, Site: r.at.Site}, r.at.Site)
		}
	}
}

// Tag returns the attribute name in a field's tfsdk tag, and whether the framework looks at the field at all.
func Tag(field *interp.Field) (tag string, mapped bool) {
	tag = field.Tag.Get("tfsdk")
	return tag, tag != "-" && (field.Embedded || token.IsExported(field.Name))
}
