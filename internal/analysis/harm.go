package analysis

import (
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/rules"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// harm returns the errors and warnings that fixes brought. A fix that renames an attribute makes other rules'
// findings about it look new, so those count only where there are more of them than before. Each severity is
// counted by itself: errors in the place of as many warnings are harm.
func harm(before, after *Report, fixed []candidate) (brought []*hints.Finding) {
	type group struct {
		rule, typ string
		atLeast   hints.Severity
	}
	growth := map[group]int{}
	add := func(n int, findings ...*hints.Finding) {
		for _, f := range findings {
			for _, o := range f.AllOccurrences() {
				for level := hints.Warning; level <= min(o.Severity, f.Severity); level++ {
					growth[group{f.Rule, o.Type, level}] += n
				}
			}
		}
	}
	add(-1, before.Findings...)
	add(+1, after.Findings...)
	for _, c := range fixed {
		add(+1, c.finding)
	}
	for _, f := range NewFindings(before.Findings, after.Findings) {
		if f.Rule == rules.BadExample.Name {
			continue // the examples follow the schema, and not the reverse
		}
		if growth[group{f.Rule, f.Type, f.Severity}] > 0 && before.covers(f.Type) && !uncovered(f, fixed) && !before.awaits(f) {
			brought = append(brought, f)
		}
	}
	return brought
}

// uncovered reports whether a warning was only hidden by an error that is now cured: it is about the same type,
// and in a declaration that the fixes left as it was.
func uncovered(f *hints.Finding, fixed []candidate) bool {
	decl := f.Span.Decl()
	return f.Severity == hints.Warning && decl != nil && slices.ContainsFunc(fixed, func(c candidate) bool {
		return c.finding.Severity == hints.Error && c.finding.Type == f.Type && strings.Contains(c.finding.Span.File.Text, decl.Span.Text())
	})
}

// awaits reports whether the report has a finding as a hint, only because another mistake made an earlier call fail.
func (r *Report) awaits(f *hints.Finding) bool {
	return slices.ContainsFunc(r.Findings, func(hidden *hints.Finding) bool {
		return hidden.Latent >= f.Severity && hidden.Rule == f.Rule && hidden.Type == f.Type && hidden.Attribute == f.Attribute
	})
}

// covers reports whether the report would have had a finding about a type.
func (r *Report) covers(address string) bool {
	return !r.Partial || slices.ContainsFunc(slices.Concat(r.Types, r.Functions), func(t *schemaindex.Type) bool { return t.Address() == address })
}

// pathsOf returns the files that a finding may depend on.
func (r *Report) pathsOf(f *hints.Finding) []string {
	return append(r.pathsOfType(f.Type), f.Span.File.Path)
}
