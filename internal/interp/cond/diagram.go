package cond

import "slices"

// A diagram holds each node of a Space once.
//
// Most nodes are the first to be built on a child that has just been built itself. Such a node is found through that
// child, which is still in the processor's cache, and only the others go in the table, which is not.
type diagram struct {
	nodes  []node
	table  []int32 // indexes of nodes, by their hash, with open addressing
	tabled int
}

type node struct {
	test
	parent int32 // the index of the first node whose younger child this is, or 0
}

type test struct {
	atom      int32
	low, high Cond // low is never negated
}

func newDiagram() diagram { return diagram{nodes: make([]node, 1, 64), table: make([]int32, 128)} }

// branch returns the formula that is high where an atom holds, and low elsewhere.
func (d *diagram) branch(atom int32, low, high Cond) Cond {
	if low == high {
		return low
	}
	negated := low & 1
	return Cond(d.indexOf(test{atom, low ^ negated, high ^ negated})<<1) ^ negated
}

// indexOf finds a node, or adds it.
func (d *diagram) indexOf(t test) int32 {
	child, next := d.youngerChild(t), int32(len(d.nodes))
	switch {
	case child.parent == 0:
		child.parent = next
	case d.nodes[child.parent].test == t:
		return child.parent
	default:
		slot := d.slot(t)
		if *slot != 0 {
			return *slot
		}
		*slot = next
		d.tabled++
	}
	d.nodes = append(withRoom(d.nodes), node{test: t})
	if 2*d.tabled > len(d.table) {
		d.grow()
	}
	return next
}

func (d *diagram) youngerChild(t test) *node { return &d.nodes[max(t.low, t.high)>>1] }

func (d *diagram) slot(t test) *int32 {
	mask := uint32(len(d.table) - 1)
	for i := hash(t.low, t.high, t.atom); ; i++ {
		if slot := &d.table[i&mask]; *slot == 0 || d.nodes[*slot].test == t {
			return slot
		}
	}
}

func (d *diagram) grow() {
	d.table = make([]int32, 4*len(d.table))
	for i := int32(1); int(i) < len(d.nodes); i++ {
		if t := d.nodes[i].test; d.youngerChild(t).parent != i {
			*d.slot(t) = i
		}
	}
}

// withRoom doubles the capacity of a full list, since append would copy a long one far more often.
func withRoom[T any](list []T) []T {
	if len(list) < cap(list) {
		return list
	}
	return slices.Grow(list, len(list))
}

// A nodeSet is made to be filled and cleared very often, with few of a diagram's nodes.
type nodeSet struct {
	has     []bool // by index
	members []int
}

// add reports whether the node of a formula was missing.
func (s *nodeSet) add(c Cond) bool {
	i := int(c >> 1)
	if i >= len(s.has) {
		s.has = append(s.has, make([]bool, 2*i-len(s.has))...)
	}
	if s.has[i] {
		return false
	}
	s.has[i], s.members = true, append(s.members, i)
	return true
}

func (s *nodeSet) clear() {
	for _, i := range s.members {
		s.has[i] = false
	}
	s.members = s.members[:0]
}
