// Package fixes holds the edits that cure findings. Each is an offer, which does its work only when somebody asks.
// A fix compiles and does no harm, so one that cannot be sure of that refuses, with the reason where a user would expect it.
package fixes

import (
	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Kit makes the fixes for one type.
type Kit struct {
	View    *workspace.View
	Helpers string // the folder where fixes generate code, relative to the module's root, with slashes
	Type    *schemaindex.Type
	Flow    *flow.Analysis // nil where no method was run

	// A model may have a finding for each of its fields, and these searches are the same for them all.
	servedOnly      map[packageName]bool
	layoutDependent map[*schemaindex.Model]bool
}

// NewKit returns the kit for a type, which is nil for a finding about the whole provider. It is not safe for concurrent use.
func NewKit(view *workspace.View, helpers string, t *schemaindex.Type, analysis *flow.Analysis) Kit {
	return Kit{view, helpers, t, analysis, map[packageName]bool{}, map[*schemaindex.Model]bool{}}
}

// remembered works out the answer for a key only once.
func remembered[K comparable](answers map[K]bool, key K, work func() bool) bool {
	if _, known := answers[key]; !known {
		answers[key] = work()
	}
	return answers[key]
}

// offer promises one fix. A change that is nil is not on offer.
func offer(title string, safety hints.Safety, build func() *edit.Change) hints.Offer {
	return func(r *hints.Remedies) { r.Add(title, safety, build()) }
}

// unsafe promises a fix that is a choice between readings, a schema change, or an edit to a shared model.
func unsafe(title string, build func() *edit.Change) hints.Offer {
	return offer(title, hints.Unsafe, build)
}
