package analysis

import (
	"cmp"
	"context"
	"go/token"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/extract"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/rules"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// muchCode is the size in bytes of a type's code from which the part that was edited is worth a report of its own.
const muchCode = 12 << 10

// Glance reports on the part of a large type that has been edited in the file in focus: its schema, or the code
// of Configure, a validator or Create. It returns nil if a fuller report will not take much longer.
// Like Nearby, it is good only for that file, and only through [Shown.Next].
func (a *Analyzer) Glance(ctx context.Context, s *workspace.Snapshot, opts Options) (*Report, error) {
	r := a.newRun(ctx, s, opts)
	if r.focus == nil || r.bearings == nil {
		return nil, nil
	}
	r.opts.glance = r.chooseGlance(r.bearings.involved[opts.Focus])
	if r.opts.glance == nil {
		return nil, nil
	}
	return r.await(r.analyzePart)
}

// A glance confines a report to the findings that can be told from a part of each type. The nil glance sees them all.
type glance struct {
	rules  []string
	phases flow.Phases // of the methods that are judged; none for a schema

	// These are for methods, and go by the last full results.
	functions map[function]flow.Phases // the phases that call each function
	stopped   []string                 // the rules that ran out of budget, and might not with fewer methods
	shared    map[mistakeIn]bool       // those that are also made in other code, and so may be reported there
}

type function struct{ path, recv, name string }

func functionOf(d *workspace.Decl) function { return function{d.File().Path, d.Recv, d.Names[0]} }

func functionsIn(f *workspace.File) (functions []function) {
	for _, d := range f.Decls {
		if d.Kind == token.FUNC {
			functions = append(functions, functionOf(d))
		}
	}
	return functions
}

type mistakeIn struct{ rule, typ, attribute string }

func (r *run) chooseGlance(entries []*extract.Entry) *glance {
	var results []*result
	var phases flow.Phases
	for _, e := range entries {
		full, glanced := r.kept(e)
		if full == nil {
			continue
		}
		results = append(results, full)
		if full.size < muchCode {
			continue
		}
		if slices.ContainsFunc(cmp.Or(glanced, full).schemaCode, r.isEdited) {
			return &glance{rules: rules.SchemaAlone}
		}
		for d, callers := range full.calledIn {
			if !r.isEdited(d) {
				continue
			}
			if !slices.Equal(functionsIn(d.File()), functionsIn(r.focus)) {
				return nil // findings may have moved to a function whose callers are not known
			}
			phases |= callers
		}
	}
	if !phases.StandAlone() {
		return nil
	}
	return glanceAtMethods(phases, results)
}

// kept returns an entry's last full result and that of a later glance, which may be outdated or nil.
func (r *run) kept(e *extract.Entry) (full, glanced *result) {
	key := r.key(e)
	key.glance = false
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.results[key].result, r.results[key.ofGlance()].result
}

// isEdited reports whether a declaration of an earlier version of the file in focus is no longer in it as it was.
func (r *run) isEdited(d *workspace.Decl) bool {
	if d.File().Path != r.focus.Path || d.File() == r.focus {
		return false
	}
	return !slices.ContainsFunc(r.focus.Decls, func(now *workspace.Decl) bool { return now.Span.Text() == d.Span.Text() })
}

func glanceAtMethods(phases flow.Phases, results []*result) *glance {
	g := &glance{rules: rules.MethodAlone, phases: phases, functions: map[function]flow.Phases{}, shared: map[mistakeIn]bool{}}
	for _, full := range results {
		for d, callers := range full.calledIn {
			g.functions[functionOf(d)] |= callers
		}
		for _, d := range full.schemaCode {
			if d.Kind == token.FUNC {
				g.functions[functionOf(d)] = flow.AllPhases // any method may use what it made for the constructor or the schema
			}
		}
		g.stopped = append(g.stopped, full.stopped...)
	}
	for _, full := range results {
		for _, f := range full.findings {
			occurrences := f.AllOccurrences()
			if slices.ContainsFunc(occurrences, func(o hints.Occurrence) bool { return !g.covers(o.Span) }) {
				for _, o := range occurrences {
					g.shared[mistakeIn{f.Rule, o.Type, o.Attribute}] = o.Attribute != ""
				}
			}
		}
	}
	return g
}

// covers reports whether a place is in a function that only the judged methods call.
func (g *glance) covers(place workspace.Span) bool {
	d := functionAround(place)
	return d != nil && g.functions[functionOf(d)] != 0 && g.functions[functionOf(d)].Within(g.phases)
}

func (g *glance) hasRule(name string) bool { return g == nil || slices.Contains(g.rules, name) }

// sees reports whether a finding's presence or absence in the glance is what it will be in the full report.
func (g *glance) sees(f *hints.Finding) bool {
	if g == nil || g.phases == 0 {
		return g.hasRule(f.Rule)
	}
	return g.hasRule(f.Rule) && !slices.Contains(g.stopped, f.Rule) && g.covers(f.Span) && !g.shared[mistakeIn{f.Rule, f.Type, f.Attribute}]
}

// run runs the methods that the glance needs.
func (g *glance) run(instance *extract.Instance) *flow.Analysis {
	switch {
	case g == nil:
		return flow.Analyze(instance)
	case g.phases == 0:
		return flow.None(instance)
	}
	return flow.AnalyzeOnly(instance, g.phases)
}

// judges returns the phases of a glance at methods, and none otherwise.
func (g *glance) judges() flow.Phases {
	if g == nil {
		return 0
	}
	return g.phases
}
