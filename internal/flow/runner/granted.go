package runner

import (
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// replacementIsGranted returns where a replay's demand for a replacement surely stands. Core drops a path that
// ModifyPlan names if the finished plan has the stored value there.
func (r *Run) replacementIsGranted() cond.Cond {
	a, granted := r.a, cond.False
	if demanded := r.demandsReplacement(); r.Owner != nil || demanded == cond.False {
		return demanded
	}
	for _, e := range a.Elems(a.Field(r.response, "RequiresReplace")) {
		for _, alt := range a.Alts(a.Load(e.Cell)) {
			differs := cond.True
			if path, ok := alt.Value.(*framework.Path); ok {
				use := path.Use("RequiresReplace")
				use.Resolve(a.typ.Schema.Root)
				differs = r.surelyDiffers(use.Target)
			}
			granted = a.Or(granted, a.All(e.When, alt.When, differs))
		}
	}
	return granted
}

// surelyDiffers returns where an attribute is edited, or ModifyPlan leaves it unknown. One that is nil is taken to differ.
func (r *Run) surelyDiffers(attribute *schemaindex.Attribute) cond.Cond {
	if attribute == nil {
		return cond.True
	}
	differs := r.reveal(r.Input(Config, attribute).edited())
	for _, o := range r.Planned() {
		if o.Attribute == attribute && o.Value != nil {
			differs = r.a.Or(differs, r.a.And(o.When, o.Value.Unknown()))
		}
	}
	return differs
}
