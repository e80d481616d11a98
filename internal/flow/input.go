package flow

import (
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex/eval"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex/sdk"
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
	value *sdk.Value

	content eval.Value
	taint   eval.Taint
	blanks  [2]eval.Taint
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
		in.value, r.inputs[key] = sdk.NewInput(in, t), in
	}
	return in
}

// Input returns an attribute as the run's request has it.
func (r *Run) Input(source Source, attribute *schemaindex.Attribute) *Input {
	return r.input(source, attribute, false)
}

// InputOf returns the input that a value is, or nil.
func InputOf(v *sdk.Value) *Input {
	if v == nil {
		return nil
	}
	in, _ := v.Input.(*Input)
	return in
}

// Content implements sdk.Input.
func (in *Input) Content() eval.Value {
	if in.content == nil && in.Source != Imported {
		m := in.run.a.Machine
		path := m.Path
		m.Path = cond.True // it is the same on every path that asks
		in.content = in.makeContent()
		m.Path = path
	}
	return in.content
}

func (in *Input) makeContent() eval.Value {
	a, r := in.Attribute, in.run
	m := r.a.Machine
	opaque := &eval.Unknown{Taint: in.Taint(), Site: a.Key, NonNil: true}
	switch kind := in.value.Kind; {
	case kind == schemaindex.Object && a.Nesting != schemaindex.NotNested:
		members := m.NewMap(nil, workspace.Span{})
		for _, child := range a.Children {
			m.Put(members, eval.String(child.Name), r.input(in.Source, child, false).value, workspace.Span{}).Tag = child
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
		e.Many, e.When = true, in.Empty().Not()
		return &eval.Slice{Elems: []*eval.Elem{e}}
	case kind == schemaindex.String:
		// Code that compares an unknown plan, which unwraps as "", with the state relies on their being different.
		opaque.Type, opaque.NonEmpty = eval.String("").GoType(), in.Source == State && r.Phase == Updating && a.Computed.IsTrue()
	case kind.IsNumber():
		opaque.Type = eval.Int(0).GoType()
	}
	// A validator may leave the configuration fewer values than the code has cases for.
	opaque.Free = a.Configurable().IsTrue() && (r.Phase == Validating || len(a.Validators.List) == 0 && a.Type != nil && a.Type.Custom == nil)
	return opaque
}

// Taint implements sdk.Input.
func (in *Input) Taint() eval.Taint {
	if in.taint == nil {
		in.taint = in.run.a.NewSource(in)
	}
	return in.taint
}

// Blank implements sdk.Input.
func (in *Input) Blank(unknown bool) eval.Taint {
	i := 0
	if unknown {
		i = 1
	}
	if in.blanks[i] == nil {
		in.blanks[i] = in.run.a.NewSource(Blank{in, unknown}).Union(in.Taint())
	}
	return in.blanks[i]
}

// Place implements sdk.Input.
func (in *Input) Place() (*schemaindex.Attribute, bool) { return in.Attribute, in.Element }

// Equals implements sdk.Input.
func (in *Input) Equals(other sdk.Input) (cond.Cond, bool) {
	o, ok := other.(*Input)
	switch {
	case !ok || o.Attribute != in.Attribute || o.Element || in.Element:
		return cond.False, false
	case o.Source == in.Source:
		return cond.True, true
	case min(o.Source, in.Source) == Plan && max(o.Source, in.Source) == State:
		// The state holds no unknowns, at any depth.
		equal := in.run.a.And(in.Changed().Not(), in.run.Input(Plan, in.Attribute).Unknown().Not())
		for inner := range in.Attribute.Descendants() {
			if in.run.Phase == Updating && !inner.Computed.IsFalse() {
				equal = in.run.a.And(equal, in.run.Input(Plan, inner).Unknown().Not())
			}
		}
		return equal, true
	}
	return cond.False, false
}
