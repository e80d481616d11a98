package analysis

import (
	"cmp"
	"slices"
	"sync"

	"github.com/tfpf-ls/tfpf-ls/internal/extract"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/rules"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/usage"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// report puts the results of a run together.
func (r *run) report(catalog *extract.Catalog, unfollowed []schemaindex.Gap, problem string) *Report {
	report := &Report{
		Snapshot: r.snapshot, Options: r.opts, Providers: catalog.Providers, Partial: r.partial,
		involved: map[*workspace.File][]*schemaindex.Type{}, entries: map[string][]string{},
		Derived: new(sync.Map), makers: map[*schemaindex.Type]*extract.Entry{},
	}
	if !r.early {
		report.Problems = r.snapshot.Problems()
	}
	if problem != "" {
		report.Problems = append(report.Problems, problem)
	}
	results := r.types()
	for _, found := range results {
		report.Problems = append(report.Problems, found.problems...)
		if found.typ == nil {
			continue
		}
		report.entries[found.address] = append(report.entries[found.address], found.entry.Key)
		report.makers[found.typ] = found.entry
		if found.typ.Kind == schemaindex.ProviderFunction {
			report.Functions = append(report.Functions, found.typ)
			continue
		}
		report.Types = append(report.Types, found.typ)
		for _, f := range found.files {
			report.involved[f] = append(report.involved[f], found.typ)
		}
	}
	var findings []*hints.Finding
	for _, found := range results {
		findings = append(findings, found.completedFindings(report.Types)...)
	}
	report.precedents = r.precedents(results)
	applyPrecedents(findings, report.precedents)
	report.Problems = append(report.Problems, r.widenFixes(findings, report.Types)...)
	report.Problems = append(report.Problems, r.syntaxErrors()...)
	report.Unfollowed = slices.Concat(catalog.Unfollowed, unfollowed)
	report.unfinished.met = r.unfinishedCode()
	if r.partial && r.bearings != nil {
		report.unfinished.earlier = r.bearings.unfinished
	}
	if !r.opts.SchemasOnly {
		findings = append(findings, r.checkModule(report)...)
		report.Findings = r.present(findings, r.coverage(report))
	}
	return report
}

// completedFindings adds to the triggers what only the provider as a whole can tell. It copies those findings, since they are kept.
func (r *result) completedFindings(types []*schemaindex.Type) []*hints.Finding {
	if r.typ == nil {
		return nil
	}
	findings := slices.Clone(r.findings)
	for i, f := range findings {
		if f.Trigger != nil {
			findings[i] = new(*f)
			findings[i].Trigger = f.Trigger.Completed(r.typ, types)
		}
	}
	return findings
}

// widenFixes adds the fixes that need all the types, to copies of the findings that want them.
func (r *run) widenFixes(findings []*hints.Finding, types []*schemaindex.Type) (problems []string) {
	var module result
	for i, f := range findings {
		if f.HasWideOffer() && !r.partial && r.opts.wantsFixes(f) {
			module.guard("the fixes for "+f.Rule+" in "+f.Type, func() { findings[i] = f.Widened(r.snapshot.NewView(), types) })
		}
	}
	return module.problems
}

// types returns the results, sorted by address, each with a type that says how it is registered now.
func (r *run) types() []result {
	var results []result
	for i, found := range r.found {
		e, result := r.entries[i], *found
		if found.typ != nil {
			if e.Witness != nil && len(found.typ.Schema.Root.Children) == 0 {
				continue // a base for other types, or a stub
			}
			t := *found.typ
			t.Provider, t.Registered = e.Provider, e.Registered
			if r.partial && e.Witness != nil {
				t.Registered = schemaindex.Undetermined
			}
			result.typ, result.address, result.entry = &t, t.Address(), e
		}
		results = append(results, result)
	}
	slices.SortStableFunc(results, func(a, b result) int { return cmp.Compare(a.address, b.address) })
	return results
}

func (r *run) checkModule(report *Report) []*hints.Finding {
	var module result
	for _, rule := range rules.All() {
		if rule.CheckModule == nil || r.partial || !r.opts.runs(rule.Name) {
			continue
		}
		view := r.snapshot.NewView()
		pass := &rules.Pass{Rule: rule, View: view, Fixes: fixes.NewKit(view, r.opts.Helpers, nil, nil), Types: report.Types}
		pass.Usage, pass.Companions = usage.New(r.snapshot, report.Types), r.companions
		if module.guard("the provider under "+rule.Name, func() { rule.CheckModule(pass) }) {
			module.findings = append(module.findings, pass.Findings...)
		}
	}
	module.buildFixes(r.opts, func(build func()) bool {
		build()
		return true
	})
	report.Problems = append(report.Problems, module.problems...)
	return module.findings
}

// companions returns those that the report is about. With a focus, an answer about one file waits for no other.
func (r *run) companions() []*workspace.File {
	if r.partial || !r.opts.runs(rules.BadExample.Name) {
		return nil
	}
	if r.opts.Focus == "" {
		return r.snapshot.Companions()
	}
	if f := r.snapshot.AnyFile(r.opts.Focus); f != nil && r.focus == nil {
		return []*workspace.File{f}
	}
	return nil
}

// packages returns those that the report looks over for what no type has read.
func (r *run) packages() []*workspace.Package {
	if r.early {
		return nil
	}
	return r.snapshot.Packages()
}

// syntaxErrors names the half-typed code that some type needed, or that may hide a type.
func (r *run) syntaxErrors() []string {
	var problems []string
	for _, found := range r.found {
		for _, d := range found.broken {
			problems = append(problems, d.Span.String()+": this declaration has a syntax error, and was not examined")
		}
	}
	for _, p := range r.packages() {
		for _, f := range p.Files {
			if f.Damaged && p.UsesFramework {
				problems = append(problems, f.Path+" has a syntax error, and was only partly examined")
			}
		}
	}
	slices.Sort(problems)
	return slices.Compact(problems)
}
