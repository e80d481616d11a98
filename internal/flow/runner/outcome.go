package runner

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// An Outcome is a value that a method leaves in an attribute of its response, on some of its paths.
type Outcome struct {
	Attribute *schemaindex.Attribute
	Element   bool             // it is an element of the attribute, which is nested
	Value     *framework.Value // nil when undetermined
	Taint     interp.Taint

	When    cond.Cond
	Saved   cond.Cond // where the save that it comes from is the last
	Reached cond.Cond // where the object that holds it is in the response

	Assigned workspace.Span // the statement or the field of a literal that gave it this value; else invalid
	Save     workspace.Span // the call that put it in the response; invalid when the response started with it
	Key      *interp.Elem   // its entry in the object that holds it
}

// From reports whether the outcome is an attribute's own value, untouched, from one of the sources.
func (o Outcome) From(sources ...Source) bool {
	in := InputOf(o.Value)
	for _, source := range sources {
		if in != nil && in.Source == source && in.Attribute == o.Attribute {
			return true
		}
	}
	return false
}

// IsOwn reports whether the method made the value itself.
func (o Outcome) IsOwn() bool { return o.Value != nil && o.Value.Input == nil }

// Site returns the best place to report on the outcome.
func (o Outcome) Site() workspace.Span {
	if o.Assigned.IsValid() && o.Assigned.File.Local {
		return o.Assigned.FirstLine()
	}
	if o.Value != nil && o.Value.Site.IsValid() && o.Value.Site.File.Local {
		return o.Value.Site.FirstLine()
	}
	return o.Save.FirstLine()
}

// Saved returns what the method leaves in its response's state, parents first and starting with the root.
// An ephemeral resource has a result in its place. A nil run leaves nothing.
func (r *Run) Saved() []Outcome {
	switch {
	case r == nil:
	case r.a.typ.Kind == schemaindex.Ephemeral:
		return r.left("Result")
	case r.adoption != nil && r.adoption.Kind == schemaindex.StateMover:
		return r.left("TargetState")
	}
	return r.left("State")
}

// Of returns what Left has for one attribute, and not for its elements, on the successful paths where c holds.
// An undetermined object that may hold the attribute stands in for it.
func (r *Run) Of(attribute *schemaindex.Attribute, c cond.Cond) (own []Outcome) {
	for _, o := range r.Left() {
		if (o.Attribute == attribute && !o.Element || o.Value == nil && attribute.Parent.Within(o.Attribute)) && r.a.Possible(o.When, c, r.Succeeds()) {
			own = append(own, o)
		}
	}
	return own
}

// Left returns Planned for a run of the plan, and Saved for any other.
func (r *Run) Left() []Outcome {
	if r.Phase == Planning {
		return r.Planned()
	}
	return r.Saved()
}

// Planned is like Saved for the plan of ModifyPlan, or for the one attribute of a modifier.
func (r *Run) Planned() []Outcome {
	if r != nil && r.Owner != nil {
		return r.left("PlanValue")
	}
	return r.left("Plan")
}

func (r *Run) left(field string) []Outcome {
	if r == nil {
		return nil
	}
	outcomes, known := r.outcomes[field]
	if known {
		return outcomes
	}
	a := r.a
	cell, top := a.Cell(interp.StructOf(r.response), field), Outcome{Attribute: r.Owner, Element: r.element}
	if cell == nil {
		return nil
	}
	a.Under(r.Returns, func() {
		if r.Owner == nil {
			top.Attribute = a.typ.Schema.Root
			if s, ok := a.Load(cell).(*interp.Struct); ok {
				cell = a.Cell(s, "Raw")
			}
		}
		outcomes = a.outcomesIn(cell, top, true)
	})
	for i, o := range outcomes {
		outcomes[i].Save = r.saveOf(o)
	}
	if r.outcomes == nil {
		r.outcomes = map[string][]Outcome{}
	}
	r.outcomes[field] = outcomes
	return outcomes
}

// saveOf returns the call that put an outcome in the response. That is the last write, unless this only sets another
// attribute after a save of the whole.
func (r *Run) saveOf(o Outcome) workspace.Span {
	var data *framework.Data
	for _, w := range slices.Backward(r.Writes) {
		if data == nil && w.Site != o.Save || data != nil && w.Data != data {
			continue
		}
		data = w.Data
		switch {
		case w.Attribute != nil && !o.Attribute.Within(w.Attribute) && !w.Attribute.Within(o.Attribute):
		case w.Site == o.Save:
			return o.Save
		case !r.a.Possible(o.When, w.When):
		case w.Method == "Set" && r.a.Implies(o.When, w.When):
			return w.Site
		default:
			return o.Save
		}
	}
	return o.Save
}

// Outcomes takes a value that was written to an attribute apart.
func (a *Analysis) Outcomes(w framework.Write) (outcomes []Outcome) {
	if w.Attribute != nil && w.Value != nil {
		a.Under(w.When, func() {
			outcomes = a.outcomesIn(a.NewCell(nil, w.Value), Outcome{Attribute: w.Attribute, Element: w.Element, Save: w.Site}, false)
		})
	}
	return outcomes
}

// outcomesIn takes apart what a cell holds. All walks gather at the end of one list, which then has to grow only once.
func (a *Analysis) outcomesIn(cell *interp.Cell, o Outcome, top bool) (outcomes []Outcome) {
	start := len(a.walked)
	defer func() { a.walked = a.walked[:start] }()
	a.walk(cell, o, top)
	return append(outcomes, a.walked[start:]...)
}

func (a *Analysis) walk(cell *interp.Cell, o Outcome, top bool) {
	o.Reached = a.Path
	for _, alt := range a.Held(cell) {
		a.Under(alt.When, func() {
			a.Spend(1)
			o := o
			o.When, o.Value, o.Assigned = a.Path, a.instance.Base(alt.Value), alt.Site
			if top {
				o.Save, o.Saved = alt.Site, a.Path
			}
			if o.Attribute.Nesting == schemaindex.NotNested || o.Value == nil {
				o.Taint = a.TaintOf(alt.Value)
			}
			a.walked = append(a.walked, o)
			if o.Value != nil && o.Attribute.Nesting != schemaindex.NotNested {
				a.Under(a.instance.Known(o.Value), func() { a.walkInto(o) })
			}
		})
	}
}

func (a *Analysis) walkInto(parent Outcome) {
	content := parent.Value.Content()
	if content == nil {
		return
	}
	for _, e := range a.Elems(content) {
		child := Outcome{Attribute: parent.Attribute, Element: true, Save: parent.Save, Saved: parent.Saved, Key: e}
		if parent.Element || !parent.Attribute.IsCollection() {
			name, _ := interp.AsString(e.Key)
			child.Attribute, child.Element = parent.Attribute.Child(name), false
		}
		if child.Attribute != nil {
			a.Under(e.When, func() { a.walk(e.Cell, child, false) })
		}
	}
}

// Echoes reports whether an outcome is its attribute's value from a source, also after a trip through native Go types.
func (r *Run) Echoes(o Outcome, source Source) bool {
	if !o.IsOwn() {
		return o.From(source)
	}
	in := r.input(source, o.Attribute, o.Element)
	switch {
	case o.Value.Unknown() != cond.False:
		return false
	case o.Value.Null() == cond.True:
		return r.a.Implies(o.When, in.Null())
	case o.Attribute.Nesting != schemaindex.NotNested:
		return r.a.Implies(o.When, in.Null().Not()) || o.Attribute.IsRoot() // its children tell the rest
	case o.Value.Kind.IsCollection():
		return r.a.Implies(o.When, in.Null().Not()) && len(r.a.Inputs(o.Taint)) > 0 && len(r.a.Replies(o.Taint)) == 0
	}
	return o.Value.Content() == in.content
}
