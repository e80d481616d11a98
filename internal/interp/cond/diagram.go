package cond

import "slices"

// A diagram holds each node of a Space once.
//
// Most nodes are the first to be built on a child that has just been built itself. Such a node is found through that
// child, which is still in the processor's cache, and only the others go in the table, which is not.
type diagram struct {
	pages  []*[pageSize]node // so that growing copies no node
	size   int32
	table  []int32 // indexes of nodes, by their hash, with open addressing
	tabled int
}

const pageSize = 64

type node struct {
	test
	parent int32 // the index of the first node whose younger child this is, or 0
}

type test struct {
	atom      int32
	low, high Cond // low is never negated
}

// newDiagram returns a diagram whose only node is that of the constants.
func newDiagram() diagram {
	return diagram{pages: []*[pageSize]node{{}}, size: 1, table: make([]int32, 128)}
}

func (d *diagram) node(index int32) *node {
	return &d.pages[uint32(index)/pageSize][uint32(index)%pageSize]
}

func (d *diagram) root(c Cond) *node { return d.node(int32(c >> 1)) }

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
	child, next := d.youngerChild(t), d.size
	switch {
	case child.parent == 0:
		child.parent = next
	case d.node(child.parent).test == t:
		return child.parent
	default:
		slot := d.slot(t)
		if *slot != 0 {
			return *slot
		}
		*slot = next
		d.tabled++
	}
	if next%pageSize == 0 {
		d.pages = append(d.pages, new([pageSize]node))
	}
	d.node(next).test, d.size = t, next+1
	if 2*d.tabled > len(d.table) {
		d.grow()
	}
	return next
}

func (d *diagram) youngerChild(t test) *node { return d.root(max(t.low, t.high)) }

func (d *diagram) slot(t test) *int32 {
	mask := uint32(len(d.table) - 1)
	for i := hash(t.low, t.high, t.atom); ; i++ {
		if slot := &d.table[i&mask]; *slot == 0 || d.node(*slot).test == t {
			return slot
		}
	}
}

func (d *diagram) grow() {
	d.table = make([]int32, 4*len(d.table))
	for i := int32(1); i < d.size; i++ {
		if t := d.node(i).test; d.youngerChild(t).parent != i {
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
