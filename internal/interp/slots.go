package interp

import (
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Slot is what a field, or the entry of a map with a known key, held when it was given to a call without source.
// It is noted then, because the call is taken to overwrite it.
type Slot struct {
	Outer  *Slot // the field that holds its struct; nil at the top
	Holder Value // the struct or the map
	Name   string
	Site   workspace.Span // what assigned it
	// Value is one of the values that it may have, or of those that it points at or has as elements. It is nil in an Outer.
	Value    Value
	Indirect bool // Value is what the field points at, or an element of it

	when *conjunct
}

// A conjunct is a list of conditions. Joining them is put off until somebody asks.
type conjunct struct {
	cond.Cond
	rest *conjunct
}

func (c *conjunct) and(other cond.Cond) *conjunct {
	if other == cond.True {
		return c
	}
	return &conjunct{other, c}
}

// Holds returns where a slot has its value, if the call is made.
func (m *Machine) Holds(s *Slot) cond.Cond {
	all := cond.True
	for c := s.when; c != nil; c = c.rest {
		all = m.And(all, c.Cond)
	}
	return all
}

// IsUntouched reports whether the slot has what its struct, whose type has no source, started with.
func (s *Slot) IsUntouched() bool {
	u, ok := s.Value.(*Undetermined)
	return ok && u.whole != nil && Value(u.whole) == s.Holder
}

// Beyond these, the rest of a call's arguments is not noted.
const (
	maxSlotVisits = 4000
	maxSlotDepth  = 40
)

// Slots takes apart the arguments of a call, as they are while [Hooks.External] runs. A method SetName or WithName
// with one argument stands for the field Name.
func (m *Machine) Slots(x *External) []*Slot {
	if x.Logs || x.manner.has(Respells) {
		return nil
	}
	var top Slot
	for _, prefix := range [...]string{"Set", "With"} {
		if name, ok := strings.CutPrefix(x.Name, prefix); ok && name != "" && x.Receiver != nil && len(x.Args) == 1 {
			top = Slot{Holder: x.Receiver, Name: name, Site: x.Site}
		}
	}
	w := slotWalk{m: m}
	for _, arg := range x.Args {
		w.value(arg, top, 0)
	}
	return w.found
}

type slotWalk struct {
	m      *Machine
	visits int
	found  []*Slot
}

func (w *slotWalk) value(v Value, at Slot, depth int) {
	w.visits++
	if w.visits > maxSlotVisits || depth > maxSlotDepth {
		return
	}
	switch v := v.(type) {
	case *Choice:
		for _, alt := range v.Alts {
			one := at
			one.when = at.when.and(alt.When)
			if !at.Indirect {
				one.Site = alt.Site.Or(at.Site)
			}
			w.value(alt.Value, one, depth+1)
		}
	case Pointer:
		at.Indirect = true
		w.value(v.Cell.value, at, depth+1)
	case *Struct:
		for i, c := range v.cells {
			if c != nil && !w.m.inert(v.Type) {
				w.field(v, v.fields[i].Name, c, at, depth)
			}
		}
	case *Slice:
		w.elements(v, v.Elems, at, depth)
	case *Map:
		w.elements(v, v.Elems, at, depth)
	case *Undetermined:
		w.opaque(v, at, depth)
	case *Const, Bool, Nil:
		w.leaf(v, at)
	}
}

func (w *slotWalk) leaf(v Value, at Slot) {
	if at.Name != "" {
		at.Value = v
		w.found = append(w.found, &at)
	}
}

func (w *slotWalk) field(holder Value, name string, c *Cell, outer Slot, depth int) {
	at := Slot{Holder: holder, Name: name, Site: c.Site, when: outer.when}
	if outer.Name != "" {
		at.Outer = &outer
	}
	w.value(c.value, at, depth+1)
}

func (w *slotWalk) elements(container Value, elems []*Elem, at Slot, depth int) {
	if len(elems) == 0 {
		w.leaf(container, at)
	}
	for _, e := range elems {
		one := at
		one.when = at.when.and(e.When)
		if key, known := AsString(e.Key); known {
			w.field(container, key, e.Cell, one, depth)
		} else {
			one.Indirect = true
			w.value(e.Cell.value, one, depth+1)
		}
	}
}

// opaque goes into the fields that were assigned in a struct without source.
func (w *slotWalk) opaque(u *Undetermined, at Slot, depth int) {
	if u.Client {
		return
	}
	isLeaf := true
	for _, p := range u.parts {
		if own, _ := p.cell.value.(*Undetermined); own != nil && own.whole == u && !own.written {
			continue // it was only read
		}
		isLeaf = false
		if p.name == "" || p.name == "*" || strings.HasPrefix(p.name, "[") {
			w.value(p.cell.value, at, depth+1)
		} else {
			w.field(u, p.name, p.cell, at, depth)
		}
	}
	if isLeaf {
		w.leaf(u, at)
	}
}
