package interp

import (
	"go/constant"
	"go/token"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// fewAlts is room for most lists of alternatives. Being a constant, it lets one that is only merged stay on the stack.
const fewAlts = 4

func alternatives(v Value, site workspace.Span) []Alt {
	if c, ok := v.(*Choice); ok {
		return c.Alts
	}
	return []Alt{{cond.True, v, site}}
}

// Alts returns the values that v may have on the current paths.
func (m *Machine) Alts(v Value) []Alt { return m.possible(alternatives(v, workspace.Span{})) }

// MayBe reports whether one of the values that v may have on the current paths passes a test.
func (m *Machine) MayBe(v Value, test func(Value) bool) bool {
	choice, ok := v.(*Choice)
	if !ok {
		return test(v)
	}
	return slices.ContainsFunc(m.possible(choice.Alts), func(alt Alt) bool { return test(alt.Value) })
}

// possible returns the alternatives that the current paths do not rule out.
func (m *Machine) possible(alts []Alt) []Alt {
	impossible := func(alt Alt) bool { return !m.Can(alt.When) }
	if len(alts) > 1 && slices.ContainsFunc(alts, impossible) {
		return slices.DeleteFunc(slices.Clone(alts), impossible)
	}
	return alts
}

// Narrow drops the alternatives that the current paths rule out.
func (m *Machine) Narrow(v Value) Value {
	c, ok := v.(*Choice)
	if !ok {
		return v
	}
	switch alts := m.possible(c.Alts); len(alts) {
	case 0:
		return &Undetermined{}
	case 1:
		return alts[0].Value
	case len(c.Alts):
		return c
	default:
		return &Choice{alts}
	}
}

// Each applies a function to every value that v may have, on the paths where it has it, and merges the results.
// The function returns nil for a path that does not go on.
func (m *Machine) Each(v Value, apply func(Value) Value) Value {
	if _, ok := v.(*Choice); !ok {
		if result := apply(v); result != nil {
			return result
		}
		return &Undetermined{Site: m.Site()}
	}
	results := make([]Alt, 0, fewAlts)
	for _, alt := range m.Alts(v) {
		m.Under(alt.When, func() {
			if result := apply(alt.Value); result != nil {
				results = append(results, Alt{alt.When, result, alt.Site})
			}
		})
	}
	return m.Merge(results)
}

// Either returns the value that is then where c holds, and otherwise elsewhere.
func (m *Machine) Either(c cond.Cond, then, otherwise Value) Value {
	return m.Narrow(m.Merge([]Alt{{When: c, Value: then}, {When: c.Not(), Value: otherwise}}))
}

// Merge makes one value of alternatives that exclude each other.
func (m *Machine) Merge(alts []Alt) Value {
	flat := make([]Alt, 0, fewAlts)
	for _, outer := range alts {
		for _, alt := range alternatives(outer.Value, outer.Site) {
			alt.When, alt.Site = m.And(outer.When, alt.When), alt.Site.Or(outer.Site)
			if alt.When == cond.False {
				continue
			}
			if i := slices.IndexFunc(flat, func(a Alt) bool { return same(a.Value, alt.Value) }); i >= 0 {
				flat[i].When = m.Or(flat[i].When, alt.When)
			} else {
				flat = append(flat, alt)
			}
		}
	}
	switch {
	case len(flat) == 0:
		return &Undetermined{Site: m.Site()}
	case len(flat) == 1:
		return flat[0].Value
	case all[Bool](flat):
		var merged Bool
		for _, alt := range flat {
			b := alt.Value.(Bool)
			merged = Bool{m.Or(merged.Cond, m.And(alt.When, b.Cond)), merged.Taint.Union(b.Taint)}
		}
		return merged
	case slices.ContainsFunc(flat, func(a Alt) bool { return is[Tuple](a.Value) }):
		return m.mergeTuples(flat)
	case len(flat) > maxAlternatives || areLongSlices(flat):
		return m.widen(newChoice(flat))
	}
	return newChoice(flat)
}

// newChoice returns a choice with its own copy of the alternatives.
func newChoice(alts []Alt) *Choice {
	own := make([]Alt, len(alts))
	copy(own, alts)
	return &Choice{own}
}

func (m *Machine) mergeTuples(alts []Alt) Value {
	defer m.Descend().Ascend()
	size := 0
	for _, alt := range alts {
		if t, ok := alt.Value.(Tuple); ok {
			size = len(t)
		}
	}
	columns := make([][]Alt, size)
	for _, alt := range alts {
		for i, v := range m.spread(alt.Value, size) {
			columns[i] = append(columns[i], Alt{When: alt.When, Value: v})
		}
	}
	merged := make(Tuple, size)
	for i, column := range columns {
		merged[i] = m.Merge(column)
	}
	return merged
}

// widen gives up telling the alternatives apart. It considers all paths, since a cell may keep the result.
func (m *Machine) widen(c *Choice) Value {
	path := m.Path
	m.Path = cond.True
	defer func() { m.Path = path }()
	if !slices.ContainsFunc(c.Alts, func(a Alt) bool { return !is[*Slice](a.Value) && !is[Nil](a.Value) }) {
		return &Slice{Type: c.GoType(), Elems: m.summarize(m.Elems(c))}
	}
	u := &Undetermined{Type: c.GoType(), Taint: m.TaintOf(c), Site: m.Site()}
	if m.isError(c) { // whether there is one tells what the other results are
		u.Error = true
		u.remember(isNil{}, m.IsNil(c))
	}
	return u
}

func is[T Value](v Value) bool {
	_, ok := v.(T)
	return ok
}

func all[T Value](alts []Alt) bool {
	return !slices.ContainsFunc(alts, func(a Alt) bool { return !is[T](a.Value) })
}

func same(a, b Value) bool {
	switch a := a.(type) {
	case Bool, Tuple:
		return false
	case Nil:
		b, ok := b.(Nil)
		return ok && a.Type == b.Type
	case *Const:
		b, ok := b.(*Const)
		return ok && a.Value.Kind() == b.Value.Kind() && constant.Compare(a.Value, token.EQL, b.Value) && slices.Equal(a.Taint, b.Taint)
	}
	return a == b
}
