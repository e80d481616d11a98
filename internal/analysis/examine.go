package analysis

import (
	"cmp"
	"context"
	"fmt"
	"go/token"
	"maps"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/extract"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/rules"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A result is all that is kept of one type: plain data, without syntax or the machine that evaluated it.
type result struct {
	typ        *schemaindex.Type // nil when reading it panicked
	address    string
	entry      *extract.Entry // set only in the copy that a report is made from
	findings   []*hints.Finding
	precedents map[hints.Precedent]workspace.Span
	unfixed    []*hints.Finding  // those of them that have fixes which nobody asked for
	broken     []*workspace.Decl // those it needed that have syntax errors
	unfinished []workspace.Span  // the code that it met which parses and does not compile
	problems   []string

	thorough bool     // its schema is known and all its methods ran to the end
	stopped  []string // the rules that did not run to the end

	size       int               // in bytes, of the main module's code that it reached
	schemaCode []*workspace.Decl // the part of that which it had reached before it ran a method
	calledIn   map[*workspace.Decl]flow.Phases
	judged     flow.Phases // by a glance at methods

	reads     *workspace.Reads
	files     []*workspace.File // those of the main module that it reached
	witnesses []*workspace.Decl // the functions and Schema methods that it reached
}

// examine reads one type, runs its methods and applies every rule, whichever are selected, so that the result
// serves any settings. Only a scope leaves rules out.
func examine(ctx context.Context, s *workspace.Snapshot, e *extract.Entry, opts Options) *result {
	r, view := &result{judged: opts.glance.judges()}, s.NewView()
	var instance *extract.Instance
	r.guard("a type in "+where(e), func() {
		instance = e.Read(ctx, view)
		r.typ, r.schemaCode = instance.Model, localCode(instance)
	})
	if r.typ != nil && !opts.SchemasOnly {
		analysis := r.runMethods(instance, opts.glance.run)
		r.calledIn = analysis.CalledIn()
		r.check(analysis, view, opts)
		r.buildFixes(opts, analysis.Try)
	}
	if instance != nil {
		r.broken, r.unfinished = instance.Broken(), instance.Unfinished()
		for _, d := range localCode(instance) {
			r.size += len(d.Span.Text())
		}
	}
	r.reads = view.Reads()
	for _, f := range e.Files {
		r.files = append(r.files, cmp.Or(s.File(f.Path), f))
	}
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

func localCode(instance *extract.Instance) (code []*workspace.Decl) {
	for d := range instance.AllReached() {
		if d.File().Local {
			code = append(code, d)
		}
	}
	return code
}

func (r *result) runMethods(instance *extract.Instance, run func(*extract.Instance) *flow.Analysis) *flow.Analysis {
	analysis := flow.None(instance)
	r.guard("the methods of "+r.typ.Address(), func() { analysis = run(instance) })
	return analysis
}

// check applies the rules.
func (r *result) check(analysis *flow.Analysis, view *workspace.View, opts Options) {
	r.thorough = r.typ.Determined() && len(r.typ.Unfollowed) == 0 && analysis.Thorough()
	r.precedents = map[hints.Precedent]workspace.Span{}
	kit := fixes.NewKit(view, opts.Helpers, r.typ, analysis)
	for _, rule := range rules.All() {
		if rule.Check == nil || !opts.examines(rule.Name) {
			continue
		}
		pass, finished := &rules.Pass{Rule: rule, View: view, Fixes: kit, Type: r.typ, Flow: analysis}, false
		r.guard(r.typ.Address()+" under "+rule.Name, func() {
			finished = analysis.Ask("the rule "+rule.Name, func() { rule.Check(pass) })
			found := pass.Findings
			if !finished && len(found) > 0 {
				found = found[:len(found)-1] // the rule may have been about to lower its severity
			}
			r.findings = append(r.findings, found...)
			maps.Copy(r.precedents, pass.Precedents)
		})
		if !finished {
			r.stopped = append(r.stopped, rule.Name)
		}
	}
}

// buildFixes works out the fixes that are wanted, each through within, which reports whether it kept to its budget.
// It comes after all the rules, so that no finding depends on which are wanted.
func (r *result) buildFixes(opts Options, within func(build func()) bool) {
	for _, f := range r.findings {
		switch build := f.TakeOffers(); {
		case build == nil:
		case opts.wantsFixes(f):
			r.guard("the fixes for "+f.Rule+" in "+f.Type, func() {
				if !within(build) {
					f.Refusals = []hints.Refusal{{Title: "Fix it", Reason: "the code is too complex to work out a fix"}}
				}
			})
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
