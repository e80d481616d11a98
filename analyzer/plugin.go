package analyzer

import (
	"context"
	"crypto/sha256"
	"fmt"
	"go/token"
	"os"
	"strings"
	"sync"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/tfpf-ls/tfpf-ls/internal/config"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/suppress"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// maxRelated is how many related places a message names.
const maxRelated = 3

func init() { register.Plugin(Analyzer.Name, newPlugin) }

// plugin is the linter for golangci-lint.
type plugin struct{}

func newPlugin(settings any) (register.LinterPlugin, error) {
	if _, err := register.DecodeSettings[struct{}](settings); err != nil {
		return nil, fmt.Errorf("its settings belong in %s: %w", config.FileName, err)
	}
	return plugin{}, nil
}

// GetLoadMode asks for no types, since the analysis reads the source itself.
func (plugin) GetLoadMode() string { return register.LoadModeSyntax }

// BuildAnalyzers returns the linter, and an idle analyzer that keeps golangci-lint's cache true.
//
// That cache keeps a package's issues for as long as the package, its imports and the names of the analyzers stay the
// same. A finding may also depend on a package that imports this one, on an example or on the settings file.
// So the modules are examined before the cache is asked, and the idle analyzer is named after the result.
// golangci-lint calls this for a linter that is disabled too, and has no later hook before it asks the cache.
func (plugin) BuildAnalyzers() ([]*analysis.Analyzer, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	roots, err := workspace.MainModules(context.Background(), dir)
	if err != nil {
		return nil, err
	}
	run := runner(func(root string, _ *token.FileSet) ([]report, error) { return issuesAt(root) })
	linter := &analysis.Analyzer{Name: Analyzer.Name, Doc: Analyzer.Doc, Run: run, RunDespiteErrors: true}
	idle := &analysis.Analyzer{
		Name: Analyzer.Name + "_" + digest(roots),
		Doc:  "outdate cached issues when the findings change",
		Run:  func(*analysis.Pass) (any, error) { return nil, nil },
	}
	return []*analysis.Analyzer{linter, idle}, nil
}

var issuesByRoot sync.Map // of functions that examine a module when they are first called

// issuesAt examines a module once in a process, so that the linter says just what the digest stands for.
func issuesAt(root string) ([]report, error) {
	once, _ := issuesByRoot.LoadOrStore(root, sync.OnceValues(func() ([]report, error) {
		m, err := examine(context.Background(), root)
		if err != nil {
			return nil, err
		}
		return m.issues, nil
	}))
	return once.(func() ([]report, error))()
}

// digest stands for all that the linter will say about some modules. An edit that changes none of it keeps the cache,
// which the other linters share. An error is part of it, and is left for the linter to return if it is enabled.
func digest(roots []string) string {
	var said []byte
	for _, root := range roots {
		issues, err := issuesAt(root)
		if err != nil {
			said = fmt.Appendf(said, "%q\n", err)
			continue
		}
		for _, r := range issues {
			said = fmt.Appendf(said, "%q %d %q %#v\n", r.span.File.Path, r.span.Start, r.message, r.fix)
		}
	}
	return fmt.Sprintf("%x", sha256.Sum256(said))
}

// addIssues gives the reports the form that golangci-lint needs. It also gets each finding, hints included, at the places
// where a nolint comment suppresses it. It drops those itself, and nolintlint would otherwise call the comment unused.
func (m *module) addIssues(findings []*hints.Finding) {
	for _, r := range m.reports {
		m.issues = append(m.issues, m.folded(r))
	}
	for _, f := range findings {
		for _, place := range suppress.NolintedAt(f) {
			m.issues = append(m.issues, report{span: place, rule: f.Rule, message: f.Rule + ": " + f.Message})
		}
	}
}

// folded moves the related places into the message. golangci-lint would make an issue of each, which no comment on the
// finding suppresses and no fix ends.
func (m *module) folded(r report) report {
	if len(r.related) == 0 {
		return r
	}
	var notes []string
	for _, related := range r.related[:min(len(r.related), maxRelated)] {
		notes = append(notes, m.place(related.Span)+": "+related.Message)
	}
	if more := len(r.related) - maxRelated; more > 0 {
		notes = append(notes, fmt.Sprintf("and %d more", more))
	}
	r.message, r.related = r.message+" ("+strings.Join(notes, "; ")+")", nil
	return r
}
