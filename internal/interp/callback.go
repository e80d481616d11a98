package interp

import (
	"go/ast"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// Code without source may call the functions that it is given, any number of times. The machine makes one call, which
// stands for the last.

// callbacks returns the functions with source that a call is given, directly or in the fields of a struct.
func (m *Machine) callbacks(c *Call) (found []*Func) {
	if m.Optimistic && c.Library() != "sync" {
		return nil
	}
	add := func(v Value) {
		fn, ok := v.(*Func)
		running := func(f *frame) bool { return f.body == fn.literal.Body }
		if ok && (fn.Decl != nil || fn.literal != nil && !slices.ContainsFunc(m.stack, running)) {
			found = append(found, fn)
		}
	}
	for _, v := range append(slices.Clip(c.Args), c.Receiver) {
		add(v)
		if p, ok := v.(Pointer); ok {
			v = p.Cell.value
		}
		if u, ok := v.(*Undetermined); ok && u.NonNil {
			for _, p := range u.parts {
				add(p.cell.value)
			}
		}
		if s, ok := v.(*Struct); ok && s.made > m.began && !m.inert(s.Type) { // an older one was not made for this call
			for _, field := range s.cells {
				if field != nil {
					add(field.value)
				}
			}
		}
	}
	return found
}

// runCallbacks calls the functions that x is given. By then it may have written through a pointer that they use
// too, as one does that fills in a model and then has it saved.
func (m *Machine) runCallbacks(x *External, callbacks []*Func) {
	if len(callbacks) == 0 {
		return
	}
	given := x.reply
	if !x.Remote {
		given = m.TaintOf(x.Receiver, Tuple(x.Args))
	}
	for _, arg := range x.Args {
		p, isPointer := arg.(Pointer)
		if isPointer && !x.manner.has(ReadsOnly|Logs) && slices.ContainsFunc(callbacks, func(fn *Func) bool { return fn.captures(p) }) {
			x.Takes = x.Takes.Union(m.taken(x))
			m.Overwrite(p, x.Site, nil)
		}
	}
	for _, fn := range callbacks {
		x.Takes = x.Takes.Union(m.callBack(x, fn, given))
	}
}

// captures reports whether a closure names a variable that is a pointer's target, or holds the pointer.
func (fn *Func) captures(p Pointer) bool {
	if fn.literal == nil {
		return false
	}
	for n := range ast.Preorder(fn.literal.Body) {
		id, isName := n.(*ast.Ident)
		if !isName {
			continue
		}
		if s := fn.scope.find(id.Name); s != nil && s.cell != nil && (s.cell == p.Cell || s.cell.value == Value(p)) {
			return true
		}
	}
	return false
}

// callBack calls a function for x, with arguments that are derived from given. It returns what its results are derived
// from, except a failure: that is for x to report, and not to send.
func (m *Machine) callBack(x *External, fn *Func, given Taint) Taint {
	params, results := m.Signature(fn)
	reached := cond.True
	if slices.ContainsFunc(params, func(t *Type) bool { return !t.Is("context", "Context") }) {
		// It may be called for each of some elements, and there may be none.
		defer func(before int) { m.repeating = before }(m.repeating)
		m.repeating++
		if !slices.Contains(results, basic["error"]) {
			reached = m.Atom(cond.Opaque, nil)
		}
	}
	var last answer
	m.Under(reached, func() { last = m.answerOf(fn, given, x.Site) })

	// Only x knows whether it takes "not yet" for an answer, or asks until all goes well.
	if again := m.And(last.passedOver, last.fails.Not()); m.Can(again) && m.later < maxLaterTurns {
		again = m.And(again, m.Atom(cond.Opaque, nil))
		m.Under(again, func() {
			m.laterTurn(true, func() {
				next := m.answerOf(fn, given, x.Site)
				last.fails, last.taint = m.If(again, next.fails, last.fails), last.taint.Union(next.taint)
			})
		})
	}
	m.passOn(x, last.fails)
	return last.taint
}

// An answer is what one call of a callback tells its caller.
type answer struct {
	fails      cond.Cond // where its last result is a failure
	passedOver cond.Cond // where a call within it has failed, which decides another result, such as "not yet"
	taint      Taint     // of those other results
}

func (m *Machine) answerOf(fn *Func, given Taint, site workspace.Span) (a answer) {
	params, types := m.Signature(fn)
	args := make([]Value, len(params)+1) // a method expression takes its receiver too
	for i := range args {
		args[i] = &Undetermined{Taint: given, Site: site}
	}
	path, start := m.Path, m.clock
	result := m.Call(fn, args...)
	m.Path = path
	m.Observed = m.Observed.Union(m.TaintOf(result))
	if slices.ContainsFunc(types, mayBeTarget) {
		m.Overwrite(result, site, given)
	}
	if !is[Tuple](result) {
		result = Tuple{result}
	}
	values := m.spread(result, len(types))
	if last := len(values) - 1; last >= 0 && (types[last] == basic["error"] || m.holdsFailure(types[last], values[last])) {
		a.fails, values = m.failure(values[last]), values[:last]
	}
	a.passedOver, a.taint = m.failedSince(start, m.choosers(values)...), m.TaintOf(values...)
	return a
}

// passOn makes the error of x follow that of its callback: it reports success only if the last call succeeded.
// The first callback that may or may not fail decides.
func (m *Machine) passOn(x *External, fails cond.Cond) {
	if x.fails == cond.False && !x.succeeds && m.Can(fails) && !m.Must(fails) {
		x.fails = m.pose(cond.Failure, &Undetermined{Site: x.Site, Call: x, Error: true}, isNil{})
		m.Path = m.And(m.Path, m.Or(x.fails, fails.Not())) // elsewhere it calls again
	}
}

// holdsFailure reports whether a result is a pointer that wraps an error, as retry helpers take to learn whether to go on.
func (m *Machine) holdsFailure(t *Type, v Value) bool {
	if t.Kind() != PointerKind {
		return false
	}
	if target := m.Underlying(t.Elem); target.Kind() == StructKind {
		return slices.ContainsFunc(target.Fields, func(field *Field) bool { return field.Type == basic["error"] })
	}
	return slices.ContainsFunc(m.Alts(v), func(alt Alt) bool { return m.wrappedError(alt.Value) != nil })
}

// failure returns where a callback's last result tells of a failure.
func (m *Machine) failure(v Value) cond.Cond {
	return m.Where(v, func(v Value) cond.Cond {
		if err := m.wrappedError(v); err != nil {
			return m.And(m.IsNil(err), m.IsNil(v)).Not()
		}
		return m.IsNil(v).Not()
	})
}

// wrappedError returns the error that a local function without source made v from, or nil.
func (m *Machine) wrappedError(v Value) Value {
	if u, ok := v.(*Undetermined); ok && u.Call != nil && !u.Part && !u.Call.Remote {
		if i := slices.IndexFunc(u.Call.Args, m.isError); i >= 0 {
			return u.Call.Args[i]
		}
	}
	return nil
}

func (m *Machine) isError(v Value) bool {
	return slices.ContainsFunc(m.Alts(v), func(alt Alt) bool {
		u, ok := alt.Value.(*Undetermined)
		return ok && u.Error
	})
}

// choosers returns the conditions that choose among the constants that results may be.
func (m *Machine) choosers(results []Value) (deciding []cond.Cond) {
	for _, v := range results {
		for _, alt := range m.Alts(v) {
			if b, ok := alt.Value.(Bool); ok {
				deciding = append(deciding, b.Cond)
			} else if is[*Const](alt.Value) {
				deciding = append(deciding, alt.When)
			}
		}
	}
	return deciding
}

// failedSince returns where any call fails that was made after a time, and that some conditions depend on.
func (m *Machine) failedSince(start int, conds ...cond.Cond) (failed cond.Cond) {
	for _, c := range conds {
		for atom, holds := range m.Atoms(c) {
			if u, ok := atom.About.(*Undetermined); ok && atom.Class == cond.Failure && u.Call.Time > start {
				failed = m.Or(failed, holds)
			}
		}
	}
	return failed
}

// mayBeTarget reports whether a callback's result may be a pointer for the caller to fill, as a decoder takes.
func mayBeTarget(t *Type) bool { return t != basic["error"] && t.Kind() == InterfaceKind }
