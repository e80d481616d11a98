package analysis

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/rules"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/suppress"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

const unusedIgnore = "unused-ignore"

// present turns the raw findings of all types into those that the user sees.
func (r *run) present(raw []*hints.Finding, ran suppress.Ran) []*hints.Finding {
	known := func(rule string) bool { return rules.Named(rule) != nil }
	raw = slices.DeleteFunc(raw, func(f *hints.Finding) bool { return !r.opts.runs(f.Rule) })
	findings, unused := suppress.Apply(r.files(), merge(raw), ran, known)
	if r.opts.runs(unusedIgnore) {
		findings = append(findings, merge(unused)...)
	}
	if !r.opts.KeepNolinted {
		findings = slices.DeleteFunc(findings, suppress.Nolinted)
	}
	findings = slices.DeleteFunc(findings, func(f *hints.Finding) bool {
		return f.Span.File.Generated && f.Severity < hints.Error || r.excluded(f.Span.File) || !r.opts.glance.sees(f)
	})
	for _, f := range findings {
		f.Severity = r.opts.severity(f)
		for i, o := range f.Occurrences {
			f.Occurrences[i].Severity = r.opts.severity(&hints.Finding{Rule: f.Rule, Severity: o.Severity})
		}
	}
	slices.SortStableFunc(findings, compareFindings)
	return findings
}

// files returns those whose suppressions are judged.
func (r *run) files() []*workspace.File {
	if r.early {
		return []*workspace.File{r.focus}
	}
	files := r.companions()
	for _, p := range r.snapshot.Packages() {
		files = append(files, p.Files...)
	}
	return files
}

func compareFindings(a, b *hints.Finding) int {
	return cmp.Or(a.Span.Compare(b.Span), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Attribute, b.Attribute))
}

func (o Options) runs(rule string) bool {
	if slices.Contains(o.Ignore, rule) {
		return false
	}
	if len(o.Select) > 0 {
		return slices.Contains(o.Select, rule)
	}
	severity, set := o.Severities[rule]
	return !set || severity != hints.Off
}

// wantsFixes asks WantsFixes about a finding as the user would see it.
func (o Options) wantsFixes(f *hints.Finding) bool {
	if o.WantsFixes == nil || !o.runs(f.Rule) || !f.Span.IsValid() || !f.Span.File.Local {
		return false
	}
	shown := *f
	shown.Severity = o.severity(f)
	return o.WantsFixes(&shown)
}

// severity applies the user's setting. A finding that is less sure than its rule usually is stays that much lower.
func (o Options) severity(f *hints.Finding) hints.Severity {
	set, rule := o.Severities[f.Rule], rules.Named(f.Rule)
	switch {
	case set == hints.Off || rule == nil:
		return f.Severity
	case f.Severity < rule.Severity:
		return min(f.Severity, set)
	}
	return set
}

func (r *run) excluded(f *workspace.File) bool {
	rel, err := filepath.Rel(r.snapshot.Root, f.Path)
	return err == nil && slices.ContainsFunc(r.opts.Exclude, func(pattern string) bool {
		rel := filepath.ToSlash(rel)
		return doublestar.MatchUnvalidated(pattern, rel) || doublestar.MatchUnvalidated(strings.TrimSuffix(pattern, "/")+"/**", rel)
	})
}
