package interp

// typeCache answers the methods of a sync.Map whose keys are reflect.Types, in which reflection keeps what it has
// worked out. Any other sync.Map is opaque, since what it holds depends on the calls that came before.
func (m *Machine) typeCache(c *Call) (Value, bool) {
	if len(c.Args) == 0 || reflected(c.Args[0]) == nil || c.Receiver == nil || !c.Receiver.GoType().Deref().Is("sync", "Map") {
		return nil, false
	}
	receiver := c.Receiver
	if is[Pointer](receiver) {
		receiver = m.Deref(receiver)
	}
	cache, ok := receiver.(*Undetermined)
	if !ok || cache.Call != nil || cache.Part || cache.Client || cache.absorbed {
		return nil, false
	}
	if is[*Func](c.Arg(1)) {
		m.failTrial() // it may stand in for one that is being made, and would outlast a trial that fails
	}
	entries, key := m.entriesOf(cache), c.Args[0]
	found := m.hasKey(entries, key)
	load := func() Value { return m.load(m.elements(entries, key, c.Site)) }
	switch c.Name {
	case "Load":
		return Tuple{load(), Bool{Cond: found}}, true
	case "LoadOrStore":
		m.Under(found.Not(), func() { m.Put(entries, key, c.Arg(1), c.Site) })
		return Tuple{load(), Bool{Cond: found}}, true
	case "Store":
		m.Put(entries, key, c.Arg(1), c.Site)
		return Tuple{}, true
	}
	return nil, false
}

func (m *Machine) entriesOf(cache *Undetermined) *Map {
	cell := m.partOf(cache, "entries", nil)
	entries, ok := cell.value.(*Map)
	if !ok {
		entries = &Map{Type: containerOf(MapKind, reflectType, basic["any"]), born: cell.born}
		cell.value = entries
	}
	return entries
}
