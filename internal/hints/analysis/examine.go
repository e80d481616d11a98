package analysis

import (
	"context"
	"fmt"
	"go/token"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/rules"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex/extract"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A result is all that is kept of one type: plain data, without syntax or the machine that evaluated it.
type result struct {
	typ      *schemaindex.Type // nil when reading it panicked
	address  string
	findings []*hints.Finding
	unfixed  []*hints.Finding  // those of them that have fixes which nobody asked for
	broken   []*workspace.Decl // those it needed that have syntax errors
	problems []string

	reads     *workspace.Reads
	files     []*workspace.File // those of the main module that it reached
	witnesses []*workspace.Decl // the functions and Schema methods that it reached
}

// examine reads one type, runs its methods and applies every rule, whichever are selected, so that the result
// serves any settings.
func examine(ctx context.Context, s *workspace.Snapshot, e *extract.Entry, opts Options) *result {
	r, view := &result{}, s.NewView()
	var analysis *flow.Analysis
	var instance *extract.Instance
	r.guard("a type in "+where(e), func() {
		instance = e.Read(ctx, view)
		r.typ = instance.Model
	})
	if r.typ != nil && !opts.SchemasOnly {
		r.guard("the methods of "+r.typ.Address(), func() { analysis = flow.Analyze(instance) })
		if analysis == nil {
			analysis = flow.None(instance)
		}
		for _, rule := range rules.All() {
			pass := &rules.Pass{Rule: rule, View: view, Helpers: opts.Helpers, Type: r.typ, Flow: analysis}
			if rule.Check != nil && r.guard(r.typ.Address()+" under "+rule.Name, func() { analysis.Ask(func() { rule.Check(pass) }) }) {
				r.findings = append(r.findings, pass.Findings...)
			}
		}
		r.buildFixes(opts, analysis.Ask)
	}
	if instance != nil {
		r.broken = instance.Broken()
	}
	r.reads, r.files = view.Reads(), slices.Clone(e.Files)
	for d := range r.reads.Decls {
		if !slices.Contains(r.files, d.File()) {
			r.files = append(r.files, d.File())
		}
		if d.Kind == token.FUNC && (d.Recv == "" || strings.HasSuffix(d.Names[0], "Schema")) {
			r.witnesses = append(r.witnesses, d)
		}
	}
	return r
}

// buildFixes works out the fixes that are wanted, each through ask. It comes after all the rules, so that no finding
// depends on which are.
func (r *result) buildFixes(opts Options, ask func(func())) {
	for _, f := range r.findings {
		switch build := f.TakeOffers(); {
		case build == nil:
		case opts.wantsFixes(f):
			r.guard("the fixes for "+f.Rule+" in "+f.Type, func() { ask(build) })
		default:
			r.unfixed = append(r.unfixed, f)
		}
	}
}

func where(e *extract.Entry) string {
	if len(e.Files) == 0 {
		return "the provider"
	}
	return e.Files[0].Path
}

func (r *result) guard(what string, work func()) bool {
	problem := guard(what, work)
	if problem != "" {
		r.problems = append(r.problems, problem)
	}
	return problem == ""
}

// guard confines a panic to one piece of work, and describes it.
func guard(what string, work func()) (problem string) {
	defer func() {
		if cause := recover(); cause != nil {
			problem = fmt.Sprintf("%s could not be examined, because of a bug in tfpf-ls: %v%s", what, cause, origin(string(debug.Stack())))
		}
	}()
	work()
	return ""
}

// origin picks from a stack trace the line of this program at which the first panic began.
func origin(stack string) string {
	_, stack, _ = strings.Cut(stack[strings.LastIndex(stack, "\npanic(")+1:], "\n")
	for line := range strings.Lines(stack) {
		if _, place, ok := strings.Cut(line, "/internal/"); ok && line[0] == '\t' && !strings.Contains(line, "/runtime/") {
			return " (at " + strings.Fields(place)[0] + ")"
		}
	}
	return ""
}
