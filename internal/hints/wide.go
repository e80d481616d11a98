package hints

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A WideOffer works out fixes that need all of the module's types. It is kept with its finding, so it may hold only plain data.
type WideOffer func(*Remedies, *workspace.View, []*schemaindex.Type)

// OfferWide promises fixes that come after the finding's others.
func (f *Finding) OfferWide(offer WideOffer) *Finding {
	f.wide = offer
	return f
}

// HasWideOffer reports whether [Finding.Widened] has anything to add.
func (f *Finding) HasWideOffer() bool { return f.wide != nil }

// Widened returns a copy of the finding that also has the fixes of its WideOffer.
func (f *Finding) Widened(view *workspace.View, types []*schemaindex.Type) *Finding {
	widened := *f
	widened.Remedies = Remedies{slices.Clip(f.Fixes), slices.Clip(f.Refusals)}
	f.wide(&widened.Remedies, view, types)
	return &widened
}
