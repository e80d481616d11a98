package runner

import (
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/trigger"
)

// noteParsers tells a search of each function without source whose first argument is an attribute's whole text, unless
// the run refuses the text that it accepts.
func (r *Run) noteParsers(search *trigger.Search) {
	for _, x := range r.Externals {
		text := x.Arg(0)
		if bytes, ok := text.(*interp.Undetermined); ok && bytes.Text != nil {
			text = bytes.Text
		}
		for _, alt := range r.a.Alts(text) {
			if in := inputWithContent(alt.Value); in != nil && r.a.Possible(x.When, alt.When, r.parses(x), r.Fails.Not()) {
				search.NoteParser(in.Attribute, x.Pkg, x.Name)
			}
		}
	}
}

// parses returns where a call gives a result and no error, as far as that decides whether the run fails.
func (r *Run) parses(x *interp.External) cond.Cond {
	parses := cond.True
	for atom, holds := range r.a.Atoms(r.Fails) {
		u, isValue := atom.About.(*interp.Undetermined)
		switch {
		case !isValue || u.Call != x || !interp.AsksIfNil(atom):
		case u.Error:
			parses = r.a.And(parses, holds.Not())
		default:
			parses = r.a.And(parses, holds)
		}
	}
	return parses
}
