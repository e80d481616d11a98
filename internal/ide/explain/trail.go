package explain

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/semaphore"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Trail is the way of an attribute through the code: its declarations, and then each method in the lifecycle's order.
// That of a whole type has its schema, its models, and the calls and saves of its methods.
type Trail []Step

// A Step is one place on a trail. It lies in the main module.
type Step struct {
	Kind      StepKind
	Span      workspace.Span
	Attribute string // a dotted path; "" on the trail of a whole type
	Method    string // "" for a declaration
	Message   string
	Field     string // of the request or the reply, as in: CreateRule.Note (json "note,omitempty")

	fromReply bool
}

// A StepKind says what happens to an attribute in a step.
type StepKind uint8

// The kinds of step.
const (
	Declared StepKind = iota // the schema has it
	Modified                 // a default, a modifier or ModifyPlan has a say in its plan
	Held                     // a model has a field for it
	Sent                     // it goes into a field of a request
	Called                   // a call to the API takes it
	Fetched                  // a call to the API that does not take it answers with it
	Returned                 // it is taken from a field of a reply
	Assigned                 // a method gives it a value
	Omitted                  // a method builds its model without it
	Saved                    // that goes into the response
)

// Of returns the steps of one kind.
func (t Trail) Of(kind StepKind) Trail {
	return slices.DeleteFunc(slices.Clone(t), func(s Step) bool { return s.Kind != kind })
}

// Line says in Markdown where the attribute is sent and where it is read back. It is "" if neither is known.
func (t Trail) Line() string {
	var clauses []string
	if sent := t.Of(Sent); len(sent) > 0 {
		clauses = append(clauses, "sent as "+sent.fields())
	} else if called := t.Of(Called); len(called) > 0 {
		clauses = append(clauses, "sent in "+called.methods())
	}
	if returned := t.Of(Returned); len(returned) > 0 {
		clauses = append(clauses, "read back from "+returned.fields())
	} else if taken := slices.DeleteFunc(t.Of(Assigned), func(s Step) bool { return !s.fromReply }); len(taken) > 0 {
		clauses = append(clauses, "read back in "+taken.methods())
	}
	if len(clauses) == 0 {
		return ""
	}
	line := strings.Join(clauses, "; ")
	return strings.ToUpper(line[:1]) + line[1:] + "."
}

// fields names the fields that the steps have, each with its methods.
func (t Trail) fields() string {
	const most = 3
	var fields []string
	methods := map[string][]string{}
	for _, step := range t {
		field, _, _ := strings.Cut(step.Field, " ")
		fields, methods[field] = appendNew(fields, field), appendNew(methods[field], step.Method)
	}
	fields = fields[:min(len(fields), most)]
	for i, field := range fields {
		fields[i] = "`" + field + "` in " + schemaindex.Joined(methods[field])
	}
	return strings.Join(fields, ", ")
}

func (t Trail) methods() string {
	var methods []string
	for _, step := range t {
		methods = appendNew(methods, step.Method)
	}
	return schemaindex.Joined(methods)
}

type trailsKey struct{ of *schemaindex.Type }

// keptTrails are those of one type. A question that comes while they are worked out waits, and does not run the type again.
type keptTrails struct {
	turn   *semaphore.Weighted // guards byPath
	byPath map[string]Trail
}

// TrailOf returns the trail of an attribute in the current schema of one of a report's types. The first question about a
// type runs its methods, and the report then keeps the trails of all its attributes.
func TrailOf(ctx context.Context, r *analysis.Report, t *schemaindex.Type, attr *schemaindex.Attribute) Trail {
	if !attr.Within(t.Schema.Root) {
		return nil
	}
	stored, _ := r.Derived.LoadOrStore(trailsKey{t}, &keptTrails{turn: semaphore.NewWeighted(1)})
	kept := stored.(*keptTrails)
	if kept.turn.Acquire(ctx, 1) != nil {
		return nil
	}
	defer kept.turn.Release(1)
	if kept.byPath == nil {
		kept.byPath = trailsOf(ctx, r, t)
	}
	return kept.byPath[attr.Path()]
}

// trailsOf returns nil if it is cancelled.
func trailsOf(ctx context.Context, r *analysis.Report, t *schemaindex.Type) map[string]Trail {
	traced, err := r.Listing(t).Trace(ctx)
	if err != nil {
		return nil
	}
	s := newSubject(traced, r.Options)
	trails := map[string]Trail{"": s.trail(s.Type.Schema.Root)}
	for each := range s.Type.Attributes() {
		trails[each.Path()] = s.trail(each)
	}
	if ctx.Err() != nil {
		return nil
	}
	return trails
}
