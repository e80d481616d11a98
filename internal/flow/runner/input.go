package runner

import (
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Source is where a request has a value.
type Source uint8

// The sources.
const (
	Config Source = iota
	Plan
	State
	Imported // the null that an import leaves in what it does not set
)

func (s Source) String() string { return [...]string{"configuration", "plan", "state", "state"}[s] }

// An Input is an attribute, or each element of one, as Terraform sends it in one run. It is also a source of taint.
type Input struct {
	inputKey
	run   *Run
	value *framework.Value

	content interp.Value
	taint   interp.Taint
	blanks  [2]interp.Taint
}

type inputKey struct {
	Source    Source
	Attribute *schemaindex.Attribute
	Element   bool
}

// A Blank is the source of the zero that unwrapping a null or unknown input gives.
type Blank struct {
	*Input
	IsUnknown bool
}

func (r *Run) input(source Source, attribute *schemaindex.Attribute, element bool) *Input {
	key := inputKey{source, attribute, element}
	in := r.inputs[key]
	if in == nil {
		t := attribute.Type
		if element && t != nil {
			t = t.Elem
		}
		in = &Input{inputKey: key, run: r}
		in.value, r.inputs[key] = framework.NewInput(in, t), in
	}
	return in
}

// Input returns an attribute as the run's request has it.
func (r *Run) Input(source Source, attribute *schemaindex.Attribute) *Input {
	return r.input(source, attribute, false)
}

// Counterpart returns an input of any run as this run's request has it.
func (r *Run) Counterpart(in *Input) *Input { return r.input(in.Source, in.Attribute, in.Element) }

// InputOf returns the input that a value is, or nil.
func InputOf(v *framework.Value) *Input {
	if v == nil {
		return nil
	}
	in, _ := v.Input.(*Input)
	return in
}

// Unset returns where the configuration leaves the attribute null.
func (in *Input) Unset() cond.Cond { return in.run.reveal(in.unset()) }

// Pending returns where the configuration gives a value that is not known until apply.
func (in *Input) Pending() cond.Cond { return in.run.reveal(in.pending()) }

// Changed returns where the plan for the attribute is known, and differs from its state.
func (in *Input) Changed() cond.Cond {
	if in.Attribute.IsRoot() {
		return in.run.reveal(in.edited())
	}
	return in.run.reveal(in.planned().Changed)
}

// HoldsNull returns where the configuration has a null element. A run on all paths takes no notice of that.
func (in *Input) HoldsNull() cond.Cond {
	return in.run.reveal(in.run.input(Config, in.Attribute, true).ask(lifecycle.IsUnset, cond.Input))
}

// Added returns where an update sets the attribute, which was null, or gives it one more element.
func (in *Input) Added() cond.Cond {
	return in.run.reveal(runFacts{in.run}.Ask(lifecycle.IsAdded, in.Attribute))
}

// Null implements framework.Input.
func (in *Input) Null() cond.Cond {
	switch r := in.run; {
	case in.Source == Imported:
		return cond.True
	case in.Attribute.IsRoot():
		return r.reveal(in.absent())
	case in.Element || in.Source == Config:
		return in.Unset()
	case in.Source == State:
		return r.reveal(r.draft.model.StoredNull(in.Attribute))
	default:
		return r.reveal(in.planned().Null)
	}
}

// Unknown implements framework.Input.
func (in *Input) Unknown() cond.Cond {
	switch {
	case in.Source == State || in.Source == Imported:
		return cond.False
	case in.Element || in.Source == Config:
		return in.Pending()
	}
	return in.run.reveal(in.planned().Unknown)
}

func (in *Input) planned() lifecycle.Conditions {
	if in.run.Phase == Updating {
		return in.run.draft.model.Sent(in.Attribute)
	}
	return in.run.draft.model.Planned(in.Attribute)
}

// Content implements framework.Input.
func (in *Input) Content() interp.Value {
	if in.content == nil && in.Source != Imported {
		m := in.run.a.Machine
		path := m.Path
		m.Path = cond.True // it is the same on every path that asks
		in.content = in.makeContent()
		m.Path = path
	}
	return in.content
}

func (in *Input) makeContent() interp.Value {
	a, r := in.Attribute, in.run
	m := r.a.Machine
	if given := r.moment.content(in); given != nil {
		return given
	}
	opaque := &interp.Undetermined{Taint: in.Taint(), Site: a.Key, NonNil: true}
	switch kind := in.value.Kind; {
	case kind == schemaindex.Object && a.Nesting != schemaindex.NotNested:
		members := m.NewMap(nil, workspace.Span{})
		for _, child := range a.Children {
			m.Put(members, interp.String(child.Name), r.input(in.Source, child, false).value, workspace.Span{}).Tag = child
		}
		if a.Open {
			m.Put(members, opaque, opaque, workspace.Span{})
		}
		return members
	case kind == schemaindex.Map && !in.Element:
		entries := m.NewMap(nil, workspace.Span{})
		m.Put(entries, opaque, r.input(in.Source, a, true).value, workspace.Span{}).When = in.Empty().Not()
		return entries
	case kind.IsCollection() && !in.Element:
		e := m.NewElem(nil, r.input(in.Source, a, true).value, workspace.Span{})
		e.Many, e.When = !r.moment.hasOneElement(in), in.Empty().Not()
		return &interp.Slice{Elems: []*interp.Elem{e}}
	case kind == schemaindex.String:
		// Code that compares an unknown plan, which unwraps as "", with the state relies on their being different.
		opaque.Type, opaque.NonEmpty = interp.String("").GoType(), in.Source == State && r.Phase == Updating && a.Computed.IsTrue()
		opaque.Stored = in.Source == State && r.Phase == Updating && a.Optional.IsTrue() // the API may take "" for "none"
	case kind.IsNumber():
		opaque.Type = interp.Int(0).GoType()
	}
	// A validator may leave the configuration fewer values than the code has cases for.
	opaque.Tag = in
	opaque.Free = r.moment == nil && a.Configurable().IsTrue() && (r.Phase == Validating || len(a.Validators.List) == 0 && a.Type != nil && a.Type.Custom == nil)
	return opaque
}

// Taint implements framework.Input.
func (in *Input) Taint() interp.Taint {
	if in.taint == nil {
		in.taint = in.run.a.NewSource(in)
	}
	return in.taint
}

// Blank implements framework.Input.
func (in *Input) Blank(unknown bool) interp.Taint {
	i := 0
	if unknown {
		i = 1
	}
	if in.blanks[i] == nil {
		in.blanks[i] = in.run.a.NewSource(Blank{in, unknown}).Union(in.Taint())
	}
	return in.blanks[i]
}

// Place implements framework.Input.
func (in *Input) Place() (*schemaindex.Attribute, bool) { return in.Attribute, in.Element }

// Equals implements framework.Input.
func (in *Input) Equals(other framework.Input) (cond.Cond, bool) {
	o, ok := other.(*Input)
	switch {
	case !ok || o.Attribute != in.Attribute || o.Element || in.Element:
		return cond.False, false
	case o.Source == in.Source:
		return cond.True, true
	case min(o.Source, in.Source) == Plan && max(o.Source, in.Source) == State:
		if in.Attribute.IsRoot() { // an edit makes a difference, and a plan may have one that no configuration shows
			return cond.False, in.edited() == cond.True
		}
		unknown := in.run.Input(Plan, in.Attribute).Unknown()
		if in.run.Phase == Updating {
			unknown = in.run.reveal(in.run.draft.model.SentUnknownWithin(in.Attribute))
		}
		return in.run.a.And(in.Changed().Not(), unknown.Not()), true
	}
	return cond.False, false
}
