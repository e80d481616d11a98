package flow

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
)

// This file tells whether the API returns an attribute, and whether Read takes it.

// A Returned is a field of Read's reply that has an attribute's value.
type Returned struct {
	Field ClientField
	// Beside has the values that Read takes from the same struct, for attributes of the same object.
	Beside []Value
}

// Assumption returns the assumption that the API fills the field in.
func (r Returned) Assumption() Assumption {
	return APIFillsItIn.Saying(r.Beside[0].Site(), "the API returns the value in %s", r.Field)
}

// ReturnedIn finds an attribute in a struct from which a method takes the attribute's siblings. That is the field which
// matches one that it is sent in or read from elsewhere, or else the one that has its name.
func (m *Method) ReturnedIn(attr *schemaindex.Attribute) (found Returned, ok bool) {
	a := m.analysis
	elsewhere := a.fieldsOf(attr)
	var searched []ClientField // one field of each struct
	for _, sibling := range attr.Parent.Children {
		for _, v := range where(m.Values(sibling), func(v Value) bool { return sibling != attr && v.IsOwn() }) {
			for _, taken := range v.ReadFrom() {
				if !ok && !slices.ContainsFunc(searched, taken.IsBeside) {
					searched = append(searched, taken)
					found.Field, ok = a.fieldBeside(taken, attr, elsewhere)
				}
				if ok && taken.IsBeside(found.Field) {
					found.Beside = append(found.Beside, v)
				}
			}
		}
	}
	return found, len(found.Beside) > 0
}

// IsBeside reports whether two fields are of the same struct type.
func (f ClientField) IsBeside(other ClientField) bool {
	return f.member.Holder.Identical(other.member.Holder)
}

// fieldsOf returns the fields in which Create and Update send an attribute and nothing else, or from which they read it.
func (a *Analysis) fieldsOf(attr *schemaindex.Attribute) (fields []ClientField) {
	for _, m := range Present(a.Create, a.Update) {
		fields = append(fields, m.SentIn(attr)...)
		for _, v := range m.Values(attr) {
			fields = append(fields, v.ReadFrom()...)
		}
	}
	return fields
}

// SentIn returns the fields in which the method sends an attribute, with nothing else and not a part parsed out of it.
func (m *Method) SentIn(attr *schemaindex.Attribute) (fields []ClientField) {
	for _, s := range m.SendingsOf(attr) {
		isOther := func(in Input) bool { return in.Attribute != attr }
		u, _ := s.slot.Value.(*interp.Undetermined)
		isParsed := u != nil && u.Call != nil && u.Part
		if !isParsed && !slices.ContainsFunc(s.Takes.Inputs(), isOther) && !slices.Contains(fields, s.Field()) {
			fields = append(fields, s.Field())
		}
	}
	return fields
}

func (a *Analysis) fieldBeside(taken ClientField, attr *schemaindex.Attribute, elsewhere []ClientField) (ClientField, bool) {
	candidates := a.Siblings(taken)
	if candidates == nil { // without source, a struct is known to have only the fields that the provider names
		candidates = where(elsewhere, taken.IsBeside)
	}
	for _, f := range candidates {
		if f.JSON != "-" && (slices.ContainsFunc(elsewhere, f.Matches) && !namesAnother(f, attr) || f.IsNamedAfter(attr)) {
			return f, true
		}
	}
	return ClientField{}, false
}

// namesAnother reports whether a field is too general to be told by its name: the Id or Name of some part of a request
// need not be that of the reply.
func namesAnother(f ClientField, attr *schemaindex.Attribute) bool {
	return slices.ContainsFunc(attr.Parent.Children, func(other *schemaindex.Attribute) bool { return other != attr && f.IsNamedAfter(other) })
}

var withoutSeparators = strings.NewReplacer("_", "", "-", "")

// IsNamedAfter reports whether the field has an attribute's name, in any style of writing.
func (f ClientField) IsNamedAfter(attr *schemaindex.Attribute) bool {
	plain := withoutSeparators.Replace
	return strings.EqualFold(plain(f.JSON), plain(attr.Name)) || f.JSON == "" && strings.EqualFold(plain(f.Name), plain(attr.Name))
}

// Scalar returns the name of the basic type that the field has or points at, such as "string", or else "". It reports
// whether that is the field's own type, and not the definition of it.
func (a *Analysis) Scalar(f ClientField) (name string, exact bool) {
	if f.member.Field == nil {
		return "", false
	}
	t := f.member.Field.Type.Deref()
	if shape := a.runs.DeclaredShape(t); shape.Kind() == interp.Basic {
		return shape.Name, t.Kind() == interp.Basic
	}
	return "", false
}

// IsFromAPI reports whether the value may be, or hold, something that the API has answered.
func (v Value) IsFromAPI() bool {
	if v.Undetermined() {
		return true
	}
	if !v.IsOwn() || v.AlwaysNull() {
		return false
	}
	return v.Method.origin(v.Method.logic().TaintOf(v.outcome.Value)).HasReply() || v.IsPartOfResult()
}

// IsLeftOut reports whether the value is null because nothing has assigned it.
func (v Value) IsLeftOut() bool {
	if v.IsOwn() {
		return v.outcome.Value.Zero || v.AlwaysNull() && !v.Assigned.IsValid()
	}
	return v.From(Imported) || v.From(Config) && v.Attribute.Configurable().IsFalse()
}

// IsBlank reports whether the value is null, or the zero that unwrapping an attribute gives which an import left null.
func (v Value) IsBlank() bool {
	return v.AlwaysNull() || v.IsOwn() && interp.AsGo(v.content()) != nil && slices.ContainsFunc(v.Origin().Blanks(), func(b Blank) bool {
		return b.Source == Imported && b.Attribute == v.Attribute
	})
}

// Configures is that the configuration sets an attribute, also in a method that is not given the configuration.
func Configures(attr *schemaindex.Attribute) Circumstance {
	return question(func(m *Method) cond.Cond {
		all := cond.True
		for at := range attr.Lineage() {
			if in := m.run.Input(Config, at); at.Configurable().IsTrue() {
				all = m.logic().And(all, in.Unset().Not())
			}
		}
		return all
	})
}

// Configuring returns the verdict with a trigger that sets an attribute.
func (v Verdict) Configuring(attr *schemaindex.Attribute) Verdict {
	return v.withTrigger(Configures(attr))
}

// IsCopiedOnPurpose reports whether a statement or a literal of its own has put the value in its field.
func (v Value) IsCopiedOnPurpose() bool {
	return slices.ContainsFunc(syntax.Around(v.Assigned), func(n ast.Node) bool {
		_, assigns := n.(*ast.AssignStmt)
		_, isEntry := n.(*ast.KeyValueExpr)
		return (assigns || isEntry) && v.Assigned.File.Span(n) == v.Assigned
	})
}

// MayAssign reports whether code that the type reaches names the field for an attribute as the target of an assignment,
// if only on a path that no run has taken.
func (a *Analysis) MayAssign(attr *schemaindex.Attribute) bool {
	for _, ref := range a.typ.Refs {
		if ref.Kind != schemaindex.FieldName || ref.Attribute != attr {
			continue
		}
		name := ref.Span.Text()
		for _, d := range where(a.runs.View.Mentions(ref.Span.File.PkgPath, name), a.Reaches) {
			if node := d.Syntax().Node; node != nil && syntax.Has(node, func(n ast.Node) bool { return assignsField(n, name) }) {
				return true
			}
		}
	}
	return false
}

func assignsField(n ast.Node, name string) bool {
	assignment, ok := n.(*ast.AssignStmt)
	return ok && slices.ContainsFunc(assignment.Lhs, func(target ast.Expr) bool {
		selector, ok := target.(*ast.SelectorExpr)
		return ok && selector.Sel.Name == name
	})
}

// SentInsteadOf returns the sibling that the method sends in the field from which a value is read, if the value's own
// attribute is sent in another field of the same request.
func (m *Method) SentInsteadOf(v Value) *schemaindex.Attribute {
	parts, own := v.replyParts(), m.SendingsOf(v.Attribute)
	if len(parts) != 1 || len(own) == 0 || len(v.ReadFrom()) == 0 {
		return nil
	}
	reply, name := parts[0].Holder()
	if reply == nil || slices.ContainsFunc(own, func(s Sending) bool { return s.slot.Name == name }) {
		return nil
	}
	for _, s := range where(m.Sendings(), func(s Sending) bool { return s.slot.Name == name && s.slot.Holder == own[0].slot.Holder }) {
		inputs := s.Takes.Inputs()
		if len(inputs) == 1 && inputs[0].Attribute.Parent == v.Attribute.Parent && v.Method.readsFrom(inputs[0].Attribute, reply) &&
			len(m.SentIn(v.Attribute)) == 1 && !v.ReadFrom()[0].IsNamedAfter(v.Attribute) {
			return inputs[0].Attribute
		}
	}
	return nil
}

// readsFrom reports whether the method takes an attribute from a field of a struct. The fields of another struct may
// only happen to have the same names.
func (m *Method) readsFrom(attr *schemaindex.Attribute, reply *interp.Undetermined) bool {
	return slices.ContainsFunc(m.Values(attr), func(v Value) bool {
		return slices.ContainsFunc(v.replyParts(), func(u *interp.Undetermined) bool {
			holder, _ := u.Holder()
			return holder == reply
		})
	})
}

// MayHaveWithinParent reports whether the method may leave an attribute inside an object of its own making whose parts
// are undetermined. [Scenario.Values] has nothing for those paths.
func (m *Method) MayHaveWithinParent(attr *schemaindex.Attribute) bool {
	return attr.InLineage(func(holder *schemaindex.Attribute) bool {
		return holder != attr && slices.ContainsFunc(m.leftIn(holder), func(v Value) bool { return v.hasUndeterminedParts() && m.May(v, Succeeds) })
	})
}
