// Package analysis turns a snapshot into a report: it indexes the provider, runs the rules and applies the user's
// settings and suppressions. The editor and the command line both call it, so they say the same.
package analysis

import (
	"slices"
	"sync"

	"github.com/tfpf-ls/tfpf-ls/internal/extract"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// DefaultHelpers is where fixes generate code, unless the user names another folder.
const DefaultHelpers = fixes.DefaultHelpers

// Options say what to report. The zero Options runs every rule at its own severity.
type Options struct {
	Severities map[string]hints.Severity // by rule, from the config file; Off turns a rule off
	Select     []string                  // when not empty, only these rules run, even those turned off
	Ignore     []string                  // these rules do not run
	Exclude    []string                  // doublestar patterns of files, relative to the module's root
	Helpers    string                    // where fixes generate code; "" for DefaultHelpers

	// WantsFixes says which findings need their Remedies. With nil, none does. It may be asked about findings that
	// are not reported, and from several goroutines.
	WantsFixes func(*hints.Finding) bool
	// KeepNolinted leaves in the findings that a nolint comment suppresses, for a caller that applies those itself.
	KeepNolinted bool
	// SchemasOnly skips the types' methods and the rules, so there are no findings, bindings or refs but schema keys.
	SchemasOnly bool
	// Focus is the path of a file. When it is set, only the types known or likely to involve that file are
	// examined, so that the editor can answer before the rest is indexed, and the report may be Partial.
	Focus string
	// Progress is called as types are examined, one call at a time.
	Progress func(done, total int)

	only   *scope
	glance *glance
}

// AllFixes is the WantsFixes that wants them all.
func AllFixes(*hints.Finding) bool { return true }

// A Report is all that is known about a snapshot. It is immutable.
type Report struct {
	Snapshot  *workspace.Snapshot
	Options   Options
	Providers []*schemaindex.Provider
	Types     []*schemaindex.Type // sorted by address
	Functions []*schemaindex.Type // likewise. They have no schemas: their providers have their signatures.
	Findings  []*hints.Finding    // sorted by position; hints included
	Problems  []string            // what could not be examined, and each rule that panicked
	Partial   bool                // Options.Focus left some types out

	// Unfollowed is the code outside any type that was too complex to follow, and may make or list more types.
	Unfollowed []schemaindex.Gap

	// Derived lets the layers above keep what they have worked out from the report, for as long as it lives.
	Derived *sync.Map

	involved   map[*workspace.File][]*schemaindex.Type
	unfinished knownUnfinished
	entries    map[string][]string // the keys of each type's entries, by its address
	precedents map[hints.Precedent]workspace.Span
	makers     map[*schemaindex.Type]*extract.Entry
}

// pathsOfType returns the files that the type with an address reaches.
func (r *Report) pathsOfType(address string) (paths []string) {
	for file, types := range r.involved {
		if slices.ContainsFunc(types, func(t *schemaindex.Type) bool { return t.Address() == address }) {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// Involving returns the types whose schema or methods reach a file, sorted by address.
func (r *Report) Involving(f *workspace.File) []*schemaindex.Type { return r.involved[f] }
