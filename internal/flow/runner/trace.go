package runner

import (
	"github.com/tfpf-ls/tfpf-ls/internal/extract"
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// Trace is like [Analyze], and also records what no rule needs and a person may ask about.
func Trace(in *extract.Instance) *Analysis {
	a := None(in)
	a.traced = true
	return a.analyze()
}

// An Entry is a call of one of the main module's functions.
type Entry struct {
	Function *workspace.Decl
	Calls    []workspace.Span // those that lead to it, outermost first, and itself
}

func (r *Run) noteEntry(c *interp.Call) {
	if r.a.traced && !r.IsReplay() && c.Decl != nil && c.Decl.File().Local && c.Site.IsValid() && c.Site.File.Local {
		r.Entries = append(r.Entries, Entry{c.Decl, append(r.a.Callers(), c.Site)})
	}
}

// Parts returns the elements or the members of a method's own value. Each counts as a value of the same attribute.
func (a *Analysis) Parts(whole Outcome) (parts []Outcome) {
	if !whole.IsOwn() || !whole.Value.Kind.HasParts() || whole.Value.Content() == nil {
		return nil
	}
	for _, e := range a.Elems(whole.Value.Content()) {
		part := Outcome{Attribute: whole.Attribute, Save: whole.Save, Saved: whole.Saved, Key: e}
		a.Under(e.When, func() { parts = append(parts, a.outcomesIn(e.Cell, part, false)...) })
	}
	return parts
}

// Models returns the structs that one call has converted to make a value.
func (a *Analysis) Models(v *framework.Value) (models []*interp.Type) {
	if v.Model != nil {
		models = append(models, v.Model)
	}
	for _, part := range a.Parts(Outcome{Attribute: new(schemaindex.Attribute), Value: v}) {
		if part.IsOwn() && part.Value.Converted == v.Converted.Or(v.Site) {
			models = append(models, a.Models(part.Value)...)
		}
	}
	return models
}
