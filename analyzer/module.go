package analyzer

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/config"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/suppress"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// incomplete stands for a rule in the report of something that could not be examined.
const incomplete = "incomplete"

// A module is what is kept of the examination of a Go module.
type module struct {
	root     string
	settings config.Config
	snapshot *workspace.Snapshot // nil when go.mod does not require the framework

	reports []report // for [Analyzer]
	issues  []report // for the plugin
}

// A report is a diagnostic that belongs to no pass yet. Its span is in a Go file of the module.
type report struct {
	span    workspace.Span
	rule    string
	message string
	related []hints.Related
	fix     fix
}

func examine(ctx context.Context, root string) (*module, error) {
	m := &module{root: root}
	if !workspace.RequiresFramework(root) {
		return m, nil
	}
	settings, err := config.Load(root)
	if err != nil {
		return nil, err
	}
	snapshot, err := workspace.Load(ctx, root, workspace.Options{Tags: settings.Tags})
	if err != nil {
		return nil, err
	}
	m.settings, m.snapshot = settings, snapshot
	opts := settings.Options()
	opts.KeepNolinted, opts.WantsFixes = true, isShown
	examiner := new(analysis.Analyzer)
	result, err := examiner.Analyze(ctx, snapshot, opts)
	if err != nil {
		return nil, err
	}
	shown := slices.DeleteFunc(slices.Clone(result.Findings), func(f *hints.Finding) bool { return !isShown(f) || suppress.Nolinted(f) })
	fixes, err := chooseFixes(ctx, examiner, snapshot, settings.Options(), shown)
	if err != nil {
		return nil, err
	}
	clauses := packageClauses(snapshot)
	homes := append(providerDecls(result), clauses...)
	for _, f := range shown {
		m.addFinding(f, fixes[f], homes)
	}
	m.addProblems(result.Problems, clauses)
	m.addIssues(result.Findings)
	return m, nil
}

// isShown reports whether a plain "tfpf-ls check" prints a finding.
func isShown(f *hints.Finding) bool {
	isLocal := func(r hints.Related) bool { return r.Span.File.Local }
	return f.Severity > hints.Hint && (f.Span.File.Local || slices.ContainsFunc(f.Related, isLocal))
}

// addFinding reports a finding at its place. A driver shows only the module's Go files, so one that lies elsewhere,
// as in an example, goes to the code that it is about, or else to the first of homes, and names its place in the message.
func (m *module) addFinding(f *hints.Finding, fix fix, homes []workspace.Span) {
	if f.Span.File.Local && f.Span.File.IsGo() {
		m.reports = append(m.reports, report{span: f.Span, rule: f.Rule, message: f.Rule + ": " + f.Message, related: f.Related, fix: fix})
		return
	}
	var places []workspace.Span
	for _, related := range f.Related {
		places = append(places, related.Span)
	}
	places = slices.Concat(places, []workspace.Span{f.Subject}, homes)
	if i := slices.IndexFunc(places, isHandwrittenGo); i >= 0 {
		m.reports = append(m.reports, report{span: places[i], rule: f.Rule, message: fmt.Sprintf("%s: %s: %s", f.Rule, m.place(f.Span), f.Message)})
	}
}

// addProblems keeps code that was not examined from passing as clean, whichever packages the driver asks about.
func (m *module) addProblems(problems []string, clauses []workspace.Span) {
	for _, problem := range slices.Compact(slices.Sorted(slices.Values(problems))) {
		message := incomplete + ": " + strings.TrimPrefix(problem, m.root+string(filepath.Separator))
		for _, clause := range clauses {
			m.reports = append(m.reports, report{span: clause, rule: incomplete, message: message})
		}
	}
}

// isHandwrittenGo reports whether a place is one that no driver leaves out.
func isHandwrittenGo(s workspace.Span) bool {
	return s.IsValid() && s.File.IsGo() && s.File.Editable()
}

func providerDecls(r *analysis.Report) (decls []workspace.Span) {
	for _, t := range r.Types {
		if t.Kind == schemaindex.ProviderBlock {
			decls = append(decls, t.Decl)
		}
	}
	return decls
}

// packageClauses returns one for each package that uses the framework.
func packageClauses(s *workspace.Snapshot) (clauses []workspace.Span) {
	for _, p := range s.Packages() {
		if i := slices.IndexFunc(p.Files, (*workspace.File).Editable); i >= 0 && p.UsesFramework {
			f := p.Files[i]
			clauses = append(clauses, f.Range(0, len(f.Text)).Find("package ", f.PkgName, "").Or(f.Line(1)))
		}
	}
	return clauses
}

// place names where a span starts, from the module's root.
func (m *module) place(s workspace.Span) string {
	line, _ := s.File.Position(int(s.Start))
	return fmt.Sprintf("%s:%d", filepath.ToSlash(strings.TrimPrefix(s.File.Path, m.root+string(filepath.Separator))), line)
}
