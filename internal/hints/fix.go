package hints

import "github.com/tfpf-ls/tfpf-ls/internal/edit"

// Safety says who may apply a fix.
type Safety uint8

// The levels of safety.
const (
	Safe       Safety = iota // the only sensible reading, and it cannot change a working configuration
	Unsafe                   // a choice between readings, a schema change, or an edit to a shared model
	EditorOnly               // a refactoring that needs its author's attention, which --fix never applies
)

// Label returns what a listing writes before the title of such a fix.
func (s Safety) Label() string { return [...]string{"fix", "unsafe fix", "in the editor"}[s] }

// A Fix is a named change to the source.
type Fix struct {
	Title  string
	Safety Safety
	Change *edit.Change
}

// A Refusal is a fix that a user might expect, and the reason that it is not on offer.
type Refusal struct{ Title, Reason string }

// Remedies are what can and cannot be done at one place.
type Remedies struct {
	Fixes    []Fix // the best first
	Refusals []Refusal
}

// Add offers a fix, or says why its change was refused. Any other change that cannot be applied is left out.
func (r *Remedies) Add(title string, safety Safety, change *edit.Change) {
	if change.Applicable() {
		r.Fixes = append(r.Fixes, Fix{title, safety, change})
	} else if reason := change.Refusal(); reason != "" {
		r.Refusals = append(r.Refusals, Refusal{title, reason})
	}
}

// Best returns the first fix that is at least as safe as allowed.
func (r Remedies) Best(allowed Safety) (Fix, bool) {
	for _, fix := range r.Fixes {
		if fix.Safety <= allowed {
			return fix, true
		}
	}
	return Fix{}, false
}

// An Offer works out fixes. Most findings are only ever shown, so it runs when somebody asks for them, if at all.
type Offer func(*Remedies)

// Offer promises fixes whose number or titles are part of the work.
func (f *Finding) Offer(offer Offer) *Finding {
	f.offers = append(f.offers, offer)
	return f
}

// Fix promises one fix.
func (f *Finding) Fix(title string, safety Safety, build func() *edit.Change) *Finding {
	return f.Offer(func(r *Remedies) { r.Add(title, safety, build()) })
}

// TakeOffers returns the work that fills in the finding's Remedies, or nil if there is none. The finding forgets
// it, because an offer keeps alive the machine that ran the type's methods.
func (f *Finding) TakeOffers() (build func()) {
	offers := f.offers
	if len(offers) == 0 {
		return nil
	}
	f.offers = nil
	return func() {
		var built Remedies
		for _, offer := range offers {
			offer(&built)
		}
		f.Remedies = built
	}
}
