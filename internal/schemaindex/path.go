package schemaindex

import (
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A PathUse is a path.Path or path.Expression, resolved in one place where it is used.
type PathUse struct {
	Span     workspace.Span // the expression that builds it
	Steps    []Step
	Relative bool       // it starts at Owner, not at the root
	Owner    *Attribute // the attribute whose validator or modifier has it; else nil
	Depth    int        // how many elements deep in Owner it starts, as in ValueStringsAre
	Lenient  bool       // it goes to the provider's own code, which may not read it as written, so it is never Bad
	Beheaded bool       // it is built on a plan modifier's PathExpression, from which the framework left the first name out
	User     string     // the function that takes it, such as "ConflictsWith", "GetAttribute" or "AddAttributeError"

	Call workspace.Span // the call of User in a method; else invalid

	// Target is the attribute it names, or the one whose value it points into. It is nil when the path is
	// undetermined or matches nothing.
	Target *Attribute
	// Bad is the step at which it certainly matches nothing, and At is the attribute reached before it.
	Bad   *Step
	At    *Attribute
	Found *DataType // the type of what the bad step starts from: that of At, or of a part of it
}

// A Step is one call in the chain that builds a path.
type Step struct {
	Kind StepKind
	Name string         // of a NameStep; "" when undetermined
	Span workspace.Span // the string literal that holds the name; invalid when it was computed
	Use  workspace.Span // the argument, or the method's name when it has none

	Attribute *Attribute // what a NameStep resolved to
}

// A StepKind is a kind of Step.
type StepKind uint8

// The kinds of step.
const (
	NameStep StepKind = iota
	ListStep
	SetStep
	MapStep
	ParentStep
)

func (p *PathUse) String() string {
	var b strings.Builder
	for _, step := range p.Steps {
		switch step.Kind {
		case NameStep:
			b.WriteString("." + step.Name)
		case ParentStep:
			b.WriteString(".<")
		default:
			b.WriteString("[*]")
		}
	}
	return strings.TrimPrefix(b.String(), ".")
}

// A cursor is a position in a value of the schema's type.
type cursor struct {
	attribute *Attribute
	typ       *DataType
	inside    bool // within the value of an attribute that is not nested, so names are not attributes
}

// Resolve follows the steps through a schema, and sets Target, or Bad and At.
func (p *PathUse) Resolve(root *Attribute) {
	trail := []cursor{{attribute: root, typ: root.Type}}
	if p.Relative {
		if p.Owner == nil {
			return
		}
		trail = trailTo(p.Owner)
		for range p.Depth {
			here := trail[len(trail)-1]
			if here.typ == nil {
				return
			}
			trail = append(trail, cursor{here.attribute, here.typ.Elem, here.attribute.Nesting == NotNested})
		}
	}
	for i := range p.Steps {
		step, here := &p.Steps[i], trail[len(trail)-1]
		next, exists := here.follow(step)
		if step.Kind == ParentStep {
			exists = FactOf(len(trail) > 1)
		}
		switch {
		case exists.IsFalse():
			if !p.Lenient {
				p.Bad, p.At, p.Found = step, here.attribute, here.typ
			}
			return
		case !exists.IsTrue():
			return
		case step.Kind == ParentStep:
			trail = trail[:len(trail)-1]
		default:
			trail = append(trail, next)
		}
	}
	p.Target = trail[len(trail)-1].attribute
}

func trailTo(a *Attribute) []cursor {
	if a.IsRoot() {
		return []cursor{{attribute: a, typ: a.Type}}
	}
	trail := trailTo(a.Parent)
	if a.Parent.IsCollection() {
		trail = append(trail, cursor{attribute: a.Parent, typ: a.Parent.Type.Elem})
	}
	return append(trail, cursor{attribute: a, typ: a.Type})
}

func (c cursor) follow(step *Step) (cursor, Fact) {
	switch {
	case c.typ == nil || c.typ.Kind == Dynamic || c.typ.Kind == Tuple || step.Kind == ParentStep:
		return c, Undetermined
	case step.Kind != NameStep:
		want := map[StepKind]TypeKind{ListStep: List, SetStep: Set, MapStep: Map}[step.Kind]
		return cursor{c.attribute, c.typ.Elem, c.attribute.Nesting == NotNested}, FactOf(c.typ.Kind == want)
	case c.typ.Kind != Object:
		return c, False
	case step.Name == "":
		return c, Undetermined
	}
	if child := c.attribute.Child(step.Name); child != nil && !c.inside {
		step.Attribute = child
		return cursor{attribute: child, typ: child.Type}, True
	}
	member, ok := c.typ.Attrs[step.Name]
	if !ok && (c.typ.Open || c.typ.Missing) {
		return c, Undetermined
	}
	return cursor{c.attribute, member, true}, FactOf(ok)
}
