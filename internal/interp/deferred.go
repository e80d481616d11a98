package interp

import (
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
)

// Force makes a deferred call. Other values are returned as they are.
func (m *Machine) Force(v Value) Value {
	d, ok := v.(*Deferred)
	if !ok {
		return v
	}
	if d.result == nil {
		defer m.Descend().Ascend()
		path := m.Path
		m.Path, d.result = cond.True, &Undetermined{}
		fn := *d.Func
		if fn.literal == nil {
			fn.Decl = m.lookup(fn.Pkg, "", fn.Name) // so that the view knows of it
		}
		result := m.Proceed(&Call{Func: &fn, Args: []Value{Context()}})
		if results, ok := result.(Tuple); ok && len(results) > 0 {
			result = results[0]
		}
		m.Path, d.result = path, m.Force(result)
	}
	return d.result
}

// A Deferred is the result of a call that is made when the result is first needed.
type Deferred struct {
	Func   *Func
	result Value
}

// GoType implements Value.
func (*Deferred) GoType() *Type { return nil }
