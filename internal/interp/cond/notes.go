package cond

// notes are what one walk over a formula has worked out, by node or by atom. A walk does little else at each node, so
// with a map in their place it takes several times as long. The zero notes are empty.
type notes struct {
	slots []note // by the hash of their keys, with open addressing
	count int
}

type note struct {
	key   int32 // plus one, so that a free slot has 0
	value Cond
}

func (n *notes) get(key int32) (value Cond, ok bool) {
	if n.count == 0 {
		return False, false
	}
	slot := n.slot(key)
	return slot.value, slot.key != 0
}

// add notes a value, and reports whether the key had none. If it had, that one stays.
func (n *notes) add(key int32, value Cond) bool {
	if 2*n.count >= len(n.slots) {
		n.grow()
	}
	slot := n.slot(key)
	if slot.key != 0 {
		return false
	}
	*slot = note{key + 1, value}
	n.count++
	return true
}

func (n *notes) slot(key int32) *note {
	mask := uint32(len(n.slots) - 1)
	for i := hash(False, Cond(key), 0); ; i++ {
		if slot := &n.slots[i&mask]; slot.key == 0 || slot.key == key+1 {
			return slot
		}
	}
}

func (n *notes) grow() {
	old := n.slots
	n.slots = make([]note, max(4*len(old), 16))
	for _, kept := range old {
		if kept.key != 0 {
			*n.slot(kept.key - 1) = kept
		}
	}
}
