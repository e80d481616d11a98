package runner

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

func sourcesOf[T any](a *Analysis, t interp.Taint) (sources []T) {
	for source := range a.Sources(t) {
		if s, ok := source.(T); ok {
			sources = append(sources, s)
		}
	}
	return sources
}

// Inputs returns the inputs that a value is derived from without going through the API.
func (a *Analysis) Inputs(t interp.Taint) []*Input { return sourcesOf[*Input](a, t) }

// Blanks returns the null or unknown inputs whose zero a value may be derived from.
func (a *Analysis) Blanks(t interp.Taint) []Blank { return sourcesOf[Blank](a, t) }

// Replies returns the calls to the API whose results a value is derived from.
func (a *Analysis) Replies(t interp.Taint) []*interp.External {
	return slices.DeleteFunc(sourcesOf[*interp.External](a, t), func(x *interp.External) bool { return !x.Remote })
}

// Clock returns a reading of the clock that a value is derived from, or nil.
func (a *Analysis) Clock(t interp.Taint) *interp.External {
	for _, x := range sourcesOf[*interp.External](a, t) {
		if !x.Remote {
			return x
		}
	}
	return nil
}

// Arguments returns the attributes among the inputs of a taint that an update can change, as they are planned.
func (a *Analysis) Arguments(t interp.Taint) (arguments []*schemaindex.Attribute) {
	for _, in := range a.Inputs(t) {
		if in.Source <= Plan && !in.Attribute.IsRoot() && a.InPlace(in.Attribute).IsTrue() && !slices.Contains(arguments, in.Attribute) {
			arguments = append(arguments, in.Attribute)
		}
	}
	return arguments
}

// Carries reports whether a taint has an attribute's value from one of the sources, alone or within its parent's.
func (a *Analysis) Carries(t interp.Taint, attribute *schemaindex.Attribute, sources ...Source) bool {
	for source := range a.Sources(t) {
		if in, ok := source.(*Input); ok && attribute.Within(in.Attribute) && slices.Contains(sources, in.Source) {
			return true
		}
	}
	return false
}

// Sent returns all that reaches the API.
func (r *Run) Sent() (t interp.Taint) {
	for _, x := range r.Externals {
		if x.Remote {
			t = t.Union(x.Takes)
		}
	}
	return t
}

// UsesOf returns the method's uses of an attribute's own value, from any source. A nil run has none.
func (r *Run) UsesOf(attribute *schemaindex.Attribute) (uses []framework.Use) {
	if r == nil {
		return nil
	}
	for _, use := range r.Uses {
		if in := InputOf(use.Value); in != nil && in.Attribute == attribute {
			uses = append(uses, use)
		}
	}
	return uses
}

// Considers reports whether the method may do anything with an attribute's value from one of the sources, other
// than test for null or unknown and copy it. A run that is nil may.
func (r *Run) Considers(attribute *schemaindex.Attribute, sources ...Source) bool {
	if r == nil || r.a.Carries(r.Observed, attribute, sources...) {
		return true
	}
	for _, use := range r.Uses {
		in := InputOf(use.Value)
		if in == nil || !slices.Contains(sources, in.Source) || use.IsTest() {
			continue
		}
		if in.Attribute == attribute || use.Method == "Equal" && attribute.Within(in.Attribute) {
			return true
		}
	}
	return false
}

// ImportedID returns the source of the ID in an import.
func (r *Run) ImportedID() interp.Taint { return r.id }

// derive notes which arguments reach the value that Update gives each Computed attribute.
func (a *Analysis) derive() {
	for _, o := range a.Update.Saved() {
		if !o.Attribute.Computed.IsTrue() || o.From(Plan, State) {
			continue
		}
		arguments := a.Arguments(o.Taint)
		for _, reply := range a.Replies(o.Taint) {
			arguments = append(arguments, a.Arguments(reply.Takes)...)
		}
		for _, argument := range arguments {
			if derived := &o.Attribute.DerivedFrom; argument != o.Attribute && !slices.Contains(*derived, argument) {
				*derived = append(*derived, argument)
			}
		}
	}
}
