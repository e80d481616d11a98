package runner

import (
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// TypeOfContents returns the type that the contents of a list, set, map or object imply on the current paths.
// A member that may be there counts as there, and one whose type is not the same on all paths is undetermined.
func (a *Analysis) TypeOfContents(v *framework.Value, declared *schemaindex.DataType) *schemaindex.DataType {
	content := v.Content()
	if _, unknown := content.(*interp.Undetermined); unknown || content == nil || declared == nil {
		return nil
	}
	t := &schemaindex.DataType{Kind: declared.Kind, Attrs: map[string]*schemaindex.DataType{}}
	for _, e := range a.Elems(content) {
		a.Under(e.When, func() {
			name, named := interp.AsString(e.Key)
			switch {
			case t.Kind != schemaindex.Object:
				if t.Elem == nil {
					t.Elem = a.typeOf(a.Load(e.Cell), declared.Elem)
				}
			case named:
				t.Attrs[name] = a.typeOf(a.Load(e.Cell), declared.Attrs[name])
			default:
				t.Open = true
			}
		})
	}
	return t
}

func (a *Analysis) typeOf(v interp.Value, declared *schemaindex.DataType) (t *schemaindex.DataType) {
	defer a.Descend().Ascend()
	for i, alt := range a.Alts(v) {
		value, ok := alt.Value.(*framework.Value)
		if !ok || value.Custom {
			return nil
		}
		this := value.Type
		if this == nil && value.Model != nil {
			a.Under(alt.When, func() { this = a.TypeOfContents(value, declared) })
		} else if this == nil && value.Zero && !value.Kind.IsCollection() && value.Kind != schemaindex.Object {
			this = framework.ScalarType(value.Kind)
		}
		if i > 0 && this != t && this.String() != t.String() {
			return nil
		}
		t = this
	}
	return t
}

// TypeOf returns the type of a value, looking through pointers to variables that were declared without one.
func (a *Analysis) TypeOf(v interp.Value) *interp.Type { return a.instance.TypeOfSource(v) }

// WhollyKnown implements framework.Input.
func (in *Input) WhollyKnown() (where cond.Cond, exact bool) {
	if in.Source >= State {
		return cond.True, true
	}
	if in.Source == Plan && in.run.moment == nil {
		return cond.True, false // code goes on where a plan is not known too, and that formula would grow too large
	}
	return in.run.reveal(in.pendingWithin()).Not(), in.Source == Config
}

// pendingWithin returns where the configuration has a pending value at or below the attribute.
func (in *Input) pendingWithin() cond.Cond {
	r, a := in.run, in.Attribute
	pending := in.pending()
	if !in.Element && a.Type != nil && a.Type.Kind.IsCollection() {
		pending = r.draft.Or(pending, r.input(Config, a, true).pending())
	}
	for _, child := range a.Children {
		pending = r.draft.Or(pending, r.Input(Config, child).pendingWithin())
	}
	return pending
}
