package interp

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A selection is where a name leads in a type: through embedded fields to a field or a method.
type selection struct {
	via    []*Field
	field  *Field
	method *workspace.Decl
	owner  *Type // the method's receiver type
	// With neither a field nor a method, the last of via decides: it is an interface, or has no source.
	unsure bool
}

// find looks a name up in a type, shallowest embedding first. It returns nil if the type certainly lacks it.
func (m *Machine) find(t *Type, name string) *selection {
	if t == nil {
		return &selection{unsure: true}
	}
	key := member{t.Deref().String(), name}
	s, ok := m.members[key]
	if !ok {
		s = m.search(t, name)
		m.members[key] = s
	}
	return s
}

func (m *Machine) search(t *Type, name string) *selection {
	type candidate struct {
		typ *Type
		via []*Field
	}
	var unsure *selection
	queued := map[*Field]bool{} // types may embed pointers to each other
	for queue := []candidate{{typ: t}}; len(queue) > 0; queue = queue[1:] {
		m.Spend(1)
		t, via := queue[0].typ.Deref(), queue[0].via
		if t.Kind() == Named && t.local == nil {
			if d := m.lookup(t.Pkg, t.Name, name); d != nil {
				return &selection{via: via, method: d, owner: t}
			}
		}
		u := m.Underlying(t)
		if u.Kind() == InterfaceKind {
			if names, complete := m.methodNames(u); slices.Contains(names, name) {
				return &selection{via: via}
			} else if !complete {
				u = nil
			}
		}
		if u == nil {
			if unsure == nil {
				unsure = &selection{via: via, unsure: true}
			}
			continue
		}
		for _, field := range u.Fields {
			if field.Name == name {
				return &selection{via: via, field: field}
			}
			if field.Embedded && len(via) < 8 && !queued[field] {
				queued[field] = true
				queue = append(queue, candidate{field.Type, append(slices.Clip(via), field)})
			}
		}
	}
	return unsure
}

// methodNames lists the methods of an interface, and reports whether those are all.
func (m *Machine) methodNames(iface *Type) (names []string, complete bool) {
	complete = true
	all := []*Type{iface}
	for i := 0; i < len(all); i++ {
		names = append(names, all[i].methods...)
		for _, embedded := range all[i].Args {
			m.chore(1)
			if u := m.Underlying(embedded); u.Kind() != InterfaceKind {
				complete = false
			} else if !slices.Contains(all, u) {
				all = append(all, u)
			}
		}
	}
	return names, complete
}

// MethodDecl returns the declaration of a type's own or promoted method, or nil.
func (m *Machine) MethodDecl(t *Type, name string) *workspace.Decl {
	if s := m.find(t, name); s != nil {
		return s.method
	}
	return nil
}

// Method returns the method of a value, bound to it, or nil if it has none.
func (m *Machine) Method(v Value, name string) Value {
	v = m.Force(v)
	if s := m.find(v.GoType(), name); s == nil || s.field != nil {
		return nil
	}
	return m.member(m.temporary(v), name, workspace.Span{})
}

// Field returns a field of a struct, or of the struct that v points at.
func (m *Machine) Field(v Value, name string) Value {
	return m.load(m.field(m.temporary(v), name, workspace.Span{}))
}

// SetField assigns to a field of a struct, or of the struct that v points at.
func (m *Machine) SetField(v Value, name string, value Value, site workspace.Span) {
	m.StoreThrough(m.address(m.field(m.temporary(v), name, workspace.Span{})), value, site)
}

// Fields returns the fields of the struct's type.
func (s *Struct) Fields() []*Field { return s.fields }

// Written returns the cell of a field, or nil if nothing has touched it.
func (s *Struct) Written(i int) *Cell { return s.cells[i] }

// Cell returns the cell of one of a struct's own fields, or nil if it has no such field.
func (m *Machine) Cell(s *Struct, name string) *Cell {
	for i, field := range s.fields {
		if field.Name == name {
			return m.cell(s, i)
		}
	}
	return nil
}

func (m *Machine) cell(s *Struct, i int) *Cell {
	if s.cells[i] == nil {
		t := s.fields[i].Type
		s.cells[i] = &Cell{Type: t, born: s.born, value: m.own(m.Zero(t, s.Site), s.born, workspace.Span{})}
	}
	return s.cells[i]
}

// step moves from a place to one of its direct fields, through a pointer if there is one.
func (m *Machine) step(p place, field *Field, use workspace.Span) place {
	from := m.load(p)
	m.Risk(Hazard{Kind: Dereference, Site: use, Operand: from})
	conditional := is[*Choice](from) && use.IsValid()
	var into func(v Value) place
	into = func(v Value) place {
		defer m.Descend().Ascend()
		switch v := m.Force(v).(type) {
		case *Struct:
			if c := m.Cell(v, field.Name); c != nil {
				return at(c)
			}
		case Pointer:
			if !is[Pointer](v.Cell.value) {
				return m.within(m.Load(v.Cell), into)
			}
		case *Undetermined:
			m.touch(v, use)
			v.written = true
			return at(m.partOf(v, field.Name, field.Type))
		case Nil:
			if conditional {
				m.panics(use)
			} else {
				m.mayPanic(use)
			}
			return nil
		}
		return m.temporary(m.Derive(field.Type, use, v))
	}
	return m.within(from, into)
}

func (m *Machine) follow(p place, via []*Field, use workspace.Span) place {
	for _, field := range via {
		p = m.step(p, field, use)
	}
	return p
}

// byType splits the paths among the types that the value in a place may have. A value of one type is not split.
func (m *Machine) byType(p place, use func(p place, v Value) Value) Value {
	v := m.Force(m.load(p))
	if is[*Choice](v) && v.GoType() == nil {
		return m.Each(v, func(v Value) Value {
			if is[Nil](v) {
				return nil
			}
			return use(m.temporary(v), m.Force(v))
		})
	}
	if result := use(p, v); result != nil {
		return result
	}
	return &Undetermined{}
}

// field returns the place of operand.name.
func (m *Machine) field(operand place, name string, use workspace.Span) place {
	pointers := m.byType(operand, func(x place, v Value) Value {
		s := m.find(v.GoType(), name)
		if s == nil {
			m.noteMissingMember(operand, v, name, use)
		}
		if s == nil || s.method != nil {
			s = &selection{}
		}
		return m.address(m.fieldOf(x, s, name, use))
	})
	return m.targets(pointers, workspace.Span{})
}

func (m *Machine) fieldOf(x place, s *selection, name string, use workspace.Span) place {
	field := s.field
	if field == nil {
		field = &Field{Name: name}
	} else if m.Selected != nil && use.IsValid() {
		m.Selected(field, use)
	}
	return m.step(m.follow(x, s.via, use), field, use)
}

// member evaluates operand.name, which may be a field or a method.
func (m *Machine) member(operand place, name string, use workspace.Span) Value {
	defer m.Descend().Ascend()
	return m.byType(operand, func(x place, v Value) Value {
		if t, ok := v.(typeValue); ok {
			return m.methodExpr(t.typ, name, use)
		}
		switch s := m.find(v.GoType(), name); {
		case s == nil:
			m.noteMissingMember(operand, v, name, use)
			return m.Derive(nil, use, v)
		case s.method != nil:
			return m.bound(m.follow(x, s.via, use), s, name, use)
		case s.field == nil && len(s.via) > 0 && m.stepsIn(x, s):
			return m.member(m.follow(x, s.via, use), name, use)
		default:
			return m.load(m.fieldOf(x, s, name, use))
		}
	})
}

// stepsIn reports whether an embedded interface holds something other than its own container.
func (m *Machine) stepsIn(x place, s *selection) bool {
	m.Spend(8)
	return !same(m.load(m.follow(x, s.via, workspace.Span{})), m.load(x))
}

// bound returns a method with its receiver: a pointer or a value, as the method wants.
func (m *Machine) bound(x place, s *selection, name string, use workspace.Span) Value {
	receiver := m.Force(m.load(x))
	switch isPointer, wantsPointer := receiver.GoType().Kind() == PointerKind, m.traitsOf(s.method).pointerReceiver; {
	case wantsPointer && !isPointer:
		receiver = m.address(x)
	case isPointer && !wantsPointer:
		m.Risk(Hazard{Kind: Dereference, Site: use, Operand: receiver})
		receiver = m.Deref(receiver)
	}
	return &Func{Pkg: s.owner.Pkg, Recv: s.owner.Name, Name: name, Decl: s.method, Receiver: retained(receiver), TypeArgs: s.owner.Args}
}

// methodExpr evaluates T.name, a function whose first argument is the receiver.
func (m *Machine) methodExpr(t *Type, name string, use workspace.Span) Value {
	if s := m.find(t, name); s != nil && s.method != nil && len(s.via) == 0 {
		return &Func{Pkg: s.owner.Pkg, Recv: s.owner.Name, Name: name, Decl: s.method, TypeArgs: s.owner.Args}
	}
	if t.Kind() == Named && m.Underlying(t).Kind() == InterfaceKind {
		return &Func{Pkg: t.Pkg, Recv: t.Name, Name: name, abstract: true}
	}
	return &Undetermined{Site: use}
}
