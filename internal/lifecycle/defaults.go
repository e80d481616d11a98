package lifecycle

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

func hasDefault(a *schemaindex.Attribute) bool { return a.HasDefault.IsTrue() }

// ownDefault returns an attribute's default. The question tells where that differs from the stored value.
func (m *Model) ownDefault(a *schemaindex.Attribute, differs Question) Conditions {
	return Conditions{Null: m.defaultIsNull(a, staticDefault(a)), Changed: m.facts.Ask(differs, a), fromDefault: cond.True}
}

// partOfDefault returns what a parent's default has for an attribute.
func (m *Model) partOfDefault(a *schemaindex.Attribute, parent *node) Conditions {
	overridden := m.logic.And(parent.fromDefault, parent.unset.Not()) // as happens in a set
	changed := m.logic.Or(m.and(overridden.Not(), IsEdited, a), m.and(overridden, CodePlansChange, a))
	return Conditions{Null: m.defaultIsNull(a, defaultsAbove(a)), Changed: changed, fromDefault: cond.True}
}

func (m *Model) defaultIsNull(a *schemaindex.Attribute, values []any) cond.Cond {
	return m.agreed(values, DefaultIsNull, a, func(v any) bool { return v == schemaindex.Null{} })
}

func (m *Model) defaultIsEmpty(a *schemaindex.Attribute) cond.Cond {
	values := append(staticDefault(a), defaultsAbove(a)...)
	return m.agreed(values, DefaultIsEmpty, a, func(v any) bool { return len(objectsIn(a, v)) == 0 })
}

// agreed returns the answer to a test if the values are all determined and all give the same. Otherwise it asks.
func (m *Model) agreed(values []any, q Question, a *schemaindex.Attribute, test func(any) bool) cond.Cond {
	dissents := func(v any) bool { return v == nil || test(v) != test(values[0]) }
	if len(values) == 0 || slices.ContainsFunc(values, dissents) {
		return m.facts.Ask(q, a)
	}
	return cond.Of(test(values[0]))
}

// someScalar stands for a string, number or bool whose value is undetermined.
type someScalar struct{}

// staticDefault returns an attribute's default, if it has one, as the Value of a [schemaindex.Arg].
func staticDefault(a *schemaindex.Attribute) []any {
	switch c := a.Default; {
	case !a.HasDefault.IsTrue():
		return nil
	case !c.IsFramework() || len(c.Args) != 1:
		return []any{nil}
	case c.Args[0].Value == nil && c.Name != "StaticValue":
		return []any{someScalar{}}
	default:
		return []any{c.Args[0].Value}
	}
}

// defaultsAbove returns each value that the defaults of an attribute's parents have for it.
func defaultsAbove(a *schemaindex.Attribute) (values []any) {
	if a.IsRoot() {
		return nil
	}
	for _, whole := range append(staticDefault(a.Parent), defaultsAbove(a.Parent)...) {
		for _, object := range objectsIn(a.Parent, whole) {
			members, _ := object.(map[string]schemaindex.Arg)
			values = append(values, members[a.Name].Value)
		}
	}
	return values
}

// PartOfDefault returns what the defaults of an attribute's parents have for it, as the Value of a [schemaindex.Arg].
// It is nil if there is none, that is undetermined, or there are several.
func PartOfDefault(a *schemaindex.Attribute) any {
	if values := defaultsAbove(a); len(values) == 1 {
		return values[0]
	}
	return nil
}

// objectsIn returns the objects that a value of a nested attribute holds.
func objectsIn(a *schemaindex.Attribute, value any) (objects []any) {
	switch value := value.(type) {
	case schemaindex.Null:
		return nil
	case []schemaindex.Arg:
		for _, element := range value {
			objects = append(objects, element.Value)
		}
		return objects
	case map[string]schemaindex.Arg:
		if a.Nesting == schemaindex.MapNested {
			for _, element := range value {
				objects = append(objects, element.Value)
			}
			return objects
		}
	}
	return []any{value}
}
