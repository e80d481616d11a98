package interp

import (
	"go/constant"
	"go/token"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// Where returns the paths on which the value of v passes a test.
func (m *Machine) Where(v Value, test func(Value) cond.Cond) cond.Cond {
	if !is[*Choice](v) {
		return test(v)
	}
	where := cond.False
	for _, alt := range m.Alts(v) {
		where = m.Or(where, m.And(alt.When, test(alt.Value)))
	}
	return where
}

// Truth returns where a boolean is true.
func (m *Machine) Truth(v Value) cond.Cond {
	return m.Where(v, func(v Value) cond.Cond {
		switch v := v.(type) {
		case Bool:
			return v.Cond
		case *Undetermined:
			return m.And(m.Ask(v, isTrue{}), m.premise(v))
		}
		return m.Atom(cond.Opaque, nil)
	})
}

// premise returns what must hold for the result of a predicate to be true: one that is given an error, such as
// errors.Is or IsNotFound, is about a call that failed.
func (m *Machine) premise(u *Undetermined) cond.Cond {
	if u.Call == nil || u.Part || len(u.Call.Args) == 0 {
		return cond.True
	}
	if err, ok := u.Call.Args[0].(*Undetermined); ok && err.Error {
		return m.IsNil(err).Not()
	}
	return cond.True
}

// IsNil returns where v is nil.
func (m *Machine) IsNil(v Value) cond.Cond {
	return m.Where(v, func(v Value) cond.Cond {
		if u, ok := v.(*Undetermined); ok {
			return m.Ask(u, isNil{})
		}
		if s, ok := v.(*Slice); ok && slices.ContainsFunc(s.Elems, func(e *Elem) bool { return e.Marker }) {
			return m.IsEmpty(s)
		}
		return cond.Of(is[Nil](v))
	})
}

// Equal returns where x == y.
func (m *Machine) Equal(x, y Value) cond.Cond { return m.compare(token.EQL, x, y) }

var mirrored = map[token.Token]token.Token{
	token.EQL: token.EQL, token.LSS: token.GTR, token.GTR: token.LSS, token.LEQ: token.GEQ, token.GEQ: token.LEQ,
}

func (m *Machine) compare(op token.Token, x, y Value) cond.Cond {
	if op == token.NEQ {
		return m.compare(token.EQL, x, y).Not()
	}
	return m.Where(x, func(x Value) cond.Cond {
		return m.Where(y, func(y Value) cond.Cond {
			x, y := m.resolveAgainst(x, y), m.resolveAgainst(y, x)
			if is[Nil](x) || is[*Const](x) && !is[*Const](y) {
				return m.compareOne(mirrored[op], y, x)
			}
			return m.compareOne(op, x, y)
		})
	})
}

func (m *Machine) compareOne(op token.Token, x, y Value) cond.Cond {
	if is[Nil](y) {
		return m.IsNil(x)
	}
	if is[Bool](x) || is[Bool](y) {
		other := m.Truth(y)
		return m.If(m.Truth(x), other, other.Not())
	}
	known, _ := y.(*Const)
	switch x := x.(type) {
	case *Const:
		if known != nil && compatible(x, known) {
			return cond.Of(constant.Compare(x.Value, op, known.Value))
		}
	case Pointer:
		if y, ok := y.(Pointer); ok {
			return cond.Of(x == y)
		}
	case *Struct:
		if y, ok := y.(*Struct); ok {
			return m.equalStructs(x, y)
		}
	case *Undetermined:
		return m.compareUndetermined(op, x, y)
	case Native:
		if y, ok := y.(Native); ok && m.Same != nil {
			if equal, decided := m.Same(x, y); decided {
				return equal
			}
		}
	}
	if u, ok := y.(*Undetermined); ok {
		return m.compareUndetermined(mirrored[op], u, x)
	}
	return m.Ask(m.Derive(nil, m.Site(), x, y), isTrue{})
}

func (m *Machine) equalStructs(x, y *Struct) cond.Cond {
	defer m.Descend().Ascend()
	equal := cond.Of(x.Type.Identical(y.Type))
	for i := 0; equal != cond.False && i < len(x.cells); i++ {
		equal = m.And(equal, m.Equal(m.Load(m.cell(x, i)), m.Load(m.cell(y, i))))
	}
	return equal
}

func (m *Machine) compareUndetermined(op token.Token, x *Undetermined, y Value) cond.Cond {
	if n, ok := AsInt(y); ok && x.isLength {
		if c, ok := lengthTest(op, x, n); ok {
			return c
		}
		if n > 0 && (op == token.EQL || op == token.GTR || op == token.GEQ) {
			return m.And(x.empty.Not(), m.Ask(x, relatesTo{op.String(), n}))
		}
		if n > 0 {
			return m.compareUndetermined(map[token.Token]token.Token{token.LSS: token.GEQ, token.LEQ: token.GTR}[op], x, y).Not()
		}
	}
	other, isUndetermined := y.(*Undetermined)
	switch known := AsGo(y); {
	case known == "" && op == token.EQL && (x.NonEmpty || x.constant != nil): // nobody names the empty string
		return cond.False
	case known != nil && op == token.EQL:
		return m.Ask(x, equalTo{known})
	case known != nil:
		return m.Ask(x, relatesTo{op.String(), known})
	case isUndetermined && other == x && op == token.EQL:
		return cond.True
	case isUndetermined && other.constant != nil:
		return m.Ask(x, relatesTo{op.String(), member{other.constant.Pkg, other.constant.Name}})
	}
	return m.Ask(m.Derive(nil, m.Site(), x, y), isTrue{})
}

func compatible(x, y *Const) bool {
	return (x.Value.Kind() == constant.String) == (y.Value.Kind() == constant.String)
}

// binary applies an operator other than && and ||.
func (m *Machine) binary(op token.Token, x, y Value, site workspace.Span) Value {
	if op == token.NEQ || mirrored[op] != token.ILLEGAL {
		if is[Nil](y) && x.GoType().Kind() == PointerKind {
			return Bool{Cond: m.compare(op, x, y)} // it says nothing of what x points at
		}
		return Bool{m.Bounded(func() cond.Cond { return m.compare(op, x, y) }), m.TaintOf(x, y)}
	}
	// Descriptions are often built by many conditional additions, which would double the alternatives each time.
	if (is[*Choice](x) || is[*Choice](y)) && len(m.Alts(x))*len(m.Alts(y)) > 4 {
		return m.Derive(x.GoType(), site, x, y)
	}
	return m.Each(x, func(x Value) Value {
		return m.Each(y, func(y Value) Value {
			a, _ := x.(*Const)
			b, _ := y.(*Const)
			if a != nil && b != nil && compatible(a, b) {
				if result := m.arithmetic(op, a.Value, b.Value); result != nil {
					return &Const{Value: result, Type: either(a.Type, b.Type), Taint: a.Taint.Union(b.Taint), Site: b.Site.Or(a.Site), Computed: true}
				}
			}
			return m.Derive(either(x.GoType(), y.GoType()), site, x, y)
		})
	})
}

func either(t, fallback *Type) *Type {
	if t != nil {
		return t
	}
	return fallback
}

// arithmetic returns nil for what Go would reject, and for results too large to be of use.
func (m *Machine) arithmetic(op token.Token, x, y constant.Value) constant.Value {
	if x.Kind() == constant.String {
		joined := constant.StringVal(x) + constant.StringVal(y)
		m.Spend(len(joined) / 256)
		if op != token.ADD || len(joined) > maxStringLength {
			return nil
		}
		return constant.MakeString(joined)
	}
	integers := x.Kind() == constant.Int && y.Kind() == constant.Int
	switch op {
	case token.ADD, token.SUB, token.MUL:
	case token.SHL, token.SHR:
		if n, exact := constant.Uint64Val(constant.ToInt(y)); integers && exact && n < 128 {
			return bounded(constant.Shift(x, op, uint(n)))
		}
		return nil
	case token.QUO, token.REM:
		if constant.Sign(y) == 0 || op == token.REM && !integers {
			return nil
		}
		if op == token.QUO && integers {
			op = token.QUO_ASSIGN // go/constant's spelling of integer division
		}
	default:
		if !integers {
			return nil
		}
	}
	return bounded(constant.BinaryOp(x, op, y))
}

func bounded(v constant.Value) constant.Value {
	if v.Kind() == constant.Unknown || v.Kind() == constant.Int && constant.BitLen(v) > 128 {
		return nil
	}
	return v
}
