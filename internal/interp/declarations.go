package interp

import (
	"go/ast"
	"slices"
	"strings"
)

// This file reads the types and signatures of packages whose code is opaque, such as an API client. It does so only
// when asked, on a machine of its own, so that no run depends on whether such a package is there.

// declarationBudget bounds one question about declarations.
var declarationBudget = Budget{Steps: 20_000}

// A Member is a field of a struct, whose declaration may be missing.
type Member struct {
	Holder *Type // the struct; nil when undetermined
	Name   string
	Field  *Field // nil when the struct has no source
}

// declarations calls a question with a machine that sees every package. It gives the zero answer if that fails.
func declarations[T any](m *Machine, question func(reader *Machine) T) (answer T) {
	if m.reader == nil {
		m.reader = New(m.ctx, m.View)
		m.reader.seesAll = true
	}
	m.reader.Run(declarationBudget, func() { answer = question(m.reader) })
	return answer
}

// DeclaredType returns the static type of a value as the declarations of any package give it, or nil.
func (m *Machine) DeclaredType(v Value) *Type {
	return declarations(m, func(reader *Machine) *Type { return reader.staticType(v) })
}

// DeclaredShape is like Underlying for a type of any package.
func (m *Machine) DeclaredShape(t *Type) *Type {
	return declarations(m, func(reader *Machine) *Type { return reader.Underlying(reader.unalias(t)) })
}

// DeclaredMember returns a field of a struct of any package, or of the one that t points at.
func (m *Machine) DeclaredMember(t *Type, name string) Member {
	member := Member{Holder: t.Deref(), Name: name}
	member.Field = declarations(m, func(reader *Machine) *Field { return reader.fieldNamed(t, name) })
	return member
}

// DeclaredMembers returns the fields of a struct of any package, with those of the structs that it embeds.
func (m *Machine) DeclaredMembers(t *Type) []Member {
	return declarations(m, func(reader *Machine) (members []Member) {
		for queue := []*Type{t}; len(queue) > 0; queue = queue[1:] {
			reader.Spend(1)
			shape := reader.Underlying(reader.unalias(queue[0]).Deref())
			if shape.Kind() != StructKind {
				continue
			}
			for _, field := range shape.Fields {
				if field.Embedded {
					queue = append(queue, field.Type)
				} else {
					members = append(members, Member{t.Deref(), field.Name, field})
				}
			}
		}
		return members
	})
}

// MemberOf returns the field that u was selected from, or that it is the target or an element of. A method GetName
// stands for the field Name, and one such as Get for the value that it is called on.
func (m *Machine) MemberOf(u *Undetermined) (Member, bool) {
	for ; u != nil; u = u.whole {
		if u.decoded != nil {
			return *u.decoded, true
		}
		if name := u.fieldName(); name != "" {
			return m.DeclaredMember(m.DeclaredType(u.whole), name), true
		}
	}
	return Member{}, false
}

// Whole returns what u was selected from, or nil.
func (u *Undetermined) Whole() *Undetermined { return u.whole }

// Holder returns the struct that u is a field of, as [Machine.MemberOf] has it, with the field's name. It reads no
// declarations, and gives nil and "" if there is none.
func (u *Undetermined) Holder() (holder *Undetermined, field string) {
	for ; u != nil; u = u.whole {
		if name := u.fieldName(); name != "" {
			return u.whole, name
		}
	}
	return nil, ""
}

// fieldName returns the field by which u was selected from its whole, or "".
func (u *Undetermined) fieldName() string {
	method, _, isCall := strings.Cut(u.step, "(")
	name, isGetter := strings.CutPrefix(method, "Get")
	switch {
	case isCall && isGetter:
		return name
	case !isCall && ast.IsExported(u.step):
		return u.step
	}
	return ""
}

// unalias resolves a name that a machine without its declaration has taken for a type of its own.
func (m *Machine) unalias(t *Type) *Type {
	switch {
	case t.Kind() == PointerKind:
		return PointerTo(m.unalias(t.Elem))
	case t.Kind() == Named && t.local == nil:
		return m.Type(t.Pkg, t.Name, t.Args...)
	}
	return t
}

func (m *Machine) fieldNamed(t *Type, name string) *Field {
	if s := m.find(m.unalias(t), name); s != nil {
		return s.field
	}
	return nil
}

func (m *Machine) staticType(v Value) *Type {
	defer m.Descend().Ascend()
	m.Spend(1)
	if c, ok := v.(*Choice); ok && v.GoType() == nil {
		for _, alt := range c.Alts {
			if t := m.staticType(alt.Value); t != nil {
				return t
			}
		}
	}
	if p, ok := v.(Pointer); ok && v.GoType().elem() == nil && is[*Undetermined](p.Cell.value) {
		return PointerTo(m.staticType(p.Cell.value))
	}
	u, ok := v.(*Undetermined)
	switch {
	case !ok || u.Type != nil:
		return m.unalias(v.GoType())
	case u.whole != nil:
		return m.partType(m.staticType(u.whole), u.step)
	case u.Call == nil || u.Part:
		return nil
	}
	return nth(m.resultTypes(u.Call.Func), max(0, slices.Index(u.Call.Results, v)))
}

// partType returns the type of a part of a value, given by its name in [Machine.partOf].
func (m *Machine) partType(whole *Type, step string) *Type {
	method, _, isCall := strings.Cut(step, "(")
	switch {
	case step == "*" || strings.HasPrefix(step, "["):
		return m.Underlying(whole).elem()
	case isCall:
		return nth(m.methodResults(whole, method), 0)
	}
	if t := m.ownFieldType(whole, step); t != nil {
		return t
	}
	if field := m.fieldNamed(whole, step); field != nil {
		return field.Type
	}
	return nil
}

// ownFieldType resolves the type of one field that a struct's declaration names, or gives nil. To resolve them all
// would read a package for each service of a client.
func (m *Machine) ownFieldType(t *Type, name string) *Type {
	t = m.unalias(t).Deref()
	if t.Kind() != Named || t.local != nil {
		return nil
	}
	spec, f := m.typeSpec(t)
	if spec == nil {
		return nil
	}
	if declared, ok := spec.Type.(*ast.StructType); ok {
		for _, field := range declared.Fields.List {
			if slices.ContainsFunc(field.Names, func(id *ast.Ident) bool { return id.Name == name }) {
				return f.typeOf(field.Type)
			}
		}
	}
	return nil
}

func (m *Machine) resultTypes(fn *Func) []*Type {
	if fn.Receiver != nil && fn.Decl == nil {
		return m.methodResults(m.staticType(fn.Receiver), fn.Name)
	}
	declared := *fn
	if fn.Decl == nil && fn.Pkg != "" {
		declared.Decl = m.lookup(fn.Pkg, "", fn.Name)
	}
	_, results := m.Signature(&declared)
	return results
}

// methodResults returns the result types of a method, which may be promoted or an interface's.
func (m *Machine) methodResults(receiver *Type, name string) []*Type {
	defer m.Descend().Ascend()
	m.Spend(1)
	s := m.find(receiver, name)
	switch {
	case s == nil || s.unsure || s.field != nil:
		return nil
	case s.method != nil:
		_, results := m.Signature(&Func{Decl: s.method, TypeArgs: s.owner.Args})
		return results
	case len(s.via) > 0:
		return m.methodResults(s.via[len(s.via)-1].Type, name)
	}
	return m.interfaceResults(receiver.Deref(), name)
}

func (m *Machine) interfaceResults(t *Type, name string) []*Type {
	spec, f := m.typeSpec(t)
	if spec == nil {
		return nil
	}
	declared, ok := spec.Type.(*ast.InterfaceType)
	if !ok {
		return m.methodResults(f.typeOf(spec.Type), name)
	}
	for _, method := range declared.Methods.List {
		signature, isMethod := method.Type.(*ast.FuncType)
		if isMethod && len(method.Names) > 0 && method.Names[0].Name == name {
			return f.typesOf(fieldTypes(signature.Results)...)
		}
	}
	for _, embedded := range m.Underlying(t).Args {
		if results := m.methodResults(embedded, name); results != nil {
			return results
		}
	}
	return nil
}

func nth(types []*Type, i int) *Type {
	if i < len(types) {
		return types[i]
	}
	return nil
}
