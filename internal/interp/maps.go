package interp

import (
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// NewMap returns an empty map.
func (m *Machine) NewMap(t *Type, site workspace.Span) *Map {
	return &Map{Type: t, Site: site, born: m.Path}
}

// Put assigns to an entry of a map, and returns the entry.
func (m *Machine) Put(dict *Map, key, v Value, site workspace.Span) *Elem {
	e := m.entry(dict, key, workspace.Span{})
	m.Store(e.Cell, v, site)
	return e
}

// Entry returns the entry with a known key, present or not, or nil.
func (dict *Map) Entry(key any) *Elem { return dict.index[key] }

// entry makes a key present on the current paths. All undetermined keys share one entry.
func (m *Machine) entry(dict *Map, key Value, use workspace.Span) *Elem {
	known := AsGo(key)
	e := dict.index[known]
	if e == nil {
		m.Spend(1)
		key, use = asKey(retained(key), use)
		e = &Elem{Key: key, KeyUse: use, Many: known == nil, Cell: &Cell{Type: m.Underlying(dict.Type).elem(), born: dict.born}}
		if dict.index == nil {
			dict.index = map[any]*Elem{}
		}
		dict.index[known], dict.Elems = e, append(dict.Elems, e)
	} else if use.IsValid() {
		m.indexed(e, key, use)
	}
	if !m.Can(e.When) && m.Path == dict.born {
		e.Cell.value = nil
	}
	e.When = m.Or(e.When, m.Path)
	if m.Path == dict.born {
		e.When = cond.True
	}
	return e
}

// ownSlot returns the entry of a key, and where a value for that key replaces what the entry has. One undetermined key
// may or may not be another, so its value joins those that are there.
func (m *Machine) ownSlot(dict *Map, key Value, use workspace.Span) location {
	replaces := cond.True
	if rest := dict.index[nil]; AsGo(key) == nil && rest != nil && m.Can(rest.When) && !same(rest.Key, key) {
		replaces = m.Or(rest.When.Not(), m.Ask(m.Derive(nil, use, key), isTrue{}))
	}
	return location{replaces, m.entry(dict, key, use).Cell}
}

// slot returns the place to which dict[key] is assigned. An undetermined key may be any of the known ones too, except
// in a schema, which has no name twice.
func (m *Machine) slot(dict *Map, key Value, use workspace.Span) place {
	to := place{m.ownSlot(dict, key, use)}
	if AsGo(key) != nil || m.Optimistic {
		return to
	}
	hit := cond.False
	for i, e := range dict.Elems {
		if e.Many || !m.Can(e.When) {
			continue
		}
		if i < maxAlternatives || hit == cond.False { // the rest of a large table go together
			hit = m.isKey(key, e.Key, m.repeating > 0)
		}
		to = append(to, location{m.And(e.When, hit), e.Cell})
	}
	return to
}

// isKey returns where an undetermined key is a known one. One that stands for many may be several at once.
func (m *Machine) isKey(key, known Value, many bool) cond.Cond {
	if u, ok := key.(*Undetermined); ok && many {
		return m.Ask(u, relatesTo{"includes", AsGo(known)})
	}
	return m.Equal(key, known)
}

// asKey lets a key remember where it was written, so that an entry copied to another map is still found there.
func asKey(key Value, use workspace.Span) (Value, workspace.Span) {
	c, ok := key.(*Const)
	if !ok || !use.IsValid() {
		return key, use
	}
	if c.keyUse.IsValid() {
		return c, c.keyUse
	}
	marked := *c
	marked.keyUse = use
	return &marked, use
}

// indexed reports a key that names an entry which was made elsewhere.
func (m *Machine) indexed(e *Elem, key Value, use workspace.Span) {
	if m.Indexed != nil && !e.Many {
		m.Indexed(e, key, use)
	}
}

// lookUp returns the place of dict[key] for reading.
func (m *Machine) lookUp(dict *Map, key Value, use workspace.Span) place {
	elem := m.Underlying(dict.Type).elem()
	known := AsGo(key)
	if known == nil {
		if elems := m.Elems(dict); len(elems) > 0 {
			present := m.hasKey(dict, key)
			return m.within(m.Either(present, dict, Nil{}), func(v Value) place {
				if is[Nil](v) {
					return m.temporary(m.Zero(elem, use))
				}
				return m.anyOf(elems, key)
			})
		}
	}
	var p place
	absent := cond.True
	if e := dict.index[known]; e != nil && m.Can(e.When) {
		m.indexed(e, key, use)
		p, absent = place{{e.When, e.Cell}}, e.When.Not()
	}
	if !m.Can(absent) {
		return p
	}
	if rest := dict.index[nil]; rest != nil && m.Can(rest.When) {
		has := m.mapHas(dict, key, known)
		p, absent = append(p, location{m.And(absent, has), rest.Cell}), m.And(absent, has.Not())
	}
	return append(p, location{absent, &Cell{value: m.Zero(elem, use), born: m.Path}})
}

// hasKey returns where a map has a key.
func (m *Machine) hasKey(container, key Value) cond.Cond {
	return m.Where(container, func(container Value) cond.Cond {
		return m.Where(key, func(key Value) cond.Cond {
			known := AsGo(key)
			switch c := container.(type) {
			case Nil:
				return cond.False
			case *Undetermined:
				if known != nil {
					return m.Ask(c, hasKey{known})
				}
			case *Map:
				return m.mapHas(c, key, known)
			}
			return m.Ask(m.Derive(nil, m.Site(), container, key), isTrue{})
		})
	})
}

func (m *Machine) mapHas(dict *Map, key Value, known any) cond.Cond {
	if known == nil {
		if e := dict.index[nil]; e != nil && same(e.Key, key) {
			return e.When
		}
		u, ok := key.(*Undetermined)
		if !ok {
			u = m.Derive(nil, m.Site(), key)
		}
		return m.And(m.IsEmpty(dict).Not(), m.Ask(u, relatesTo{"in", dict}))
	}
	has := cond.False
	if e := dict.index[known]; e != nil {
		has = e.When
	}
	if rest := dict.index[nil]; rest != nil && !m.Must(has) {
		has = m.Or(has, m.And(rest.When, m.isKey(rest.Key, key, true)))
	}
	return has
}

func (m *Machine) remove(container, key Value, site workspace.Span) {
	m.Each(container, func(container Value) Value {
		dict, ok := container.(*Map)
		if !ok {
			return nil
		}
		for _, e := range dict.Elems {
			if known := AsGo(key); key == nil || known == nil || e == dict.index[known] {
				gone := m.Path
				if key != nil && known == nil {
					gone = m.And(gone, m.Equal(key, e.Key))
				} else if key != nil {
					m.indexed(e, key, site)
				}
				e.When = m.And(e.When, gone.Not())
			}
		}
		return nil
	})
}
