// Package explain follows an attribute through a provider's code, and ranks the statements that could have caused
// what Terraform printed about it. It examines only the type that it is asked about.
package explain

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/tfoutput"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// An Explanation is all that can be said about one problem. That of an address has only its names and its trail.
type Explanation struct {
	Type       string   // as Terraform addresses it; "" if neither the output nor the code tells
	Attribute  string   // a dotted path, or ""
	Summary    string   // what must have happened, in plain words
	Candidates []string // the attributes that may be at fault, the likeliest first, where the output does not say which
	Causes     []Cause  // the likeliest first
	Cures      []string // the usual ones
	Trail      Trail
}

// A Cause is a place that could have brought a problem about.
type Cause struct {
	Span    workspace.Span
	Method  string // those that run it, such as "Create and Update"; "" for a declaration
	Message string
	Rule    string         // that reports this mistake, or ""
	Finding *hints.Finding // that rule's, with its fixes; or nil
}

// A NotFoundError says that the provider lacks the type or the attribute which was asked about.
type NotFoundError struct {
	Type      string // "" if the output names none
	Attribute string // "" if the type itself is missing
}

func (e *NotFoundError) Error() string {
	switch {
	case e.Type == "":
		return "the output does not name the resource's type; give its whole address, such as module.a.example_thing.b"
	case e.Attribute != "":
		return fmt.Sprintf("%s has no attribute %q", e.Type, e.Attribute)
	}
	return e.Type + " is not among the types that this provider implements with terraform-plugin-framework"
}

// A Provider explains the problems of one snapshot. It examines each type once, under the context of the first question
// about it, so it serves one request. It is not safe for concurrent use.
type Provider struct {
	Analyzer *analysis.Analyzer
	Snapshot *workspace.Snapshot
	Options  analysis.Options

	subjects map[string][]*subject // by address
	listed   []analysis.Listing    // all the types, once a search has gone through them
	report   *analysis.Report      // see wholeReport
}

// Problem explains one of the problems in Terraform's output.
func (p *Provider) Problem(ctx context.Context, problem tfoutput.Problem) (*Explanation, error) {
	q, e := &inquiry{problem: problem}, new(Explanation)
	types := p.typesOf(ctx, problem)
	if len(types) > 0 {
		var err error
		q, err = p.inquire(ctx, types[0], problem)
		if err != nil {
			return nil, err
		}
		e.Type, e.Attribute, e.Candidates, e.Trail = q.Type.Address(), q.attr.Path(), q.candidates(), q.trail(q.attr)
	}
	switch {
	case problem.Kind == tfoutput.Panic && len(problem.Stack) > 0:
		q.blameStack(p.Snapshot)
	case problem.Kind == tfoutput.Panic:
		q.blameCrashes(ctx, p)
	}
	e.Causes = q.ranked()
	for _, cause := range e.Causes {
		if cause.Finding != nil && q.subject != nil {
			q.Mend(cause.Finding)
		}
	}
	e.Summary, e.Cures = q.advice()
	if len(types) > 1 {
		e.Summary += fmt.Sprintf(" The output does not name the type. This is about %s, but it may as well be about %s.", types[0], someOf(types[1:]))
	}
	return e, ctx.Err()
}

// wholeReport examines all the types, for the problems that name none. It has the fixes of crashes.
func (p *Provider) wholeReport(ctx context.Context) (*analysis.Report, error) {
	if p.report != nil {
		return p.report, nil
	}
	opts := p.Options
	opts.WantsFixes = isCrash
	report, err := p.Analyzer.Analyze(ctx, p.Snapshot, opts)
	p.report = report
	return report, err
}

// inquire looks for a problem's causes in the types with an address, and keeps the one in which most speaks for a cause.
func (p *Provider) inquire(ctx context.Context, address string, problem tfoutput.Problem) (*inquiry, error) {
	subjects, err := p.subjectsAt(ctx, address, problem.Path.Names())
	if err != nil {
		return nil, err
	}
	var all []*inquiry
	for _, s := range subjects {
		q := &inquiry{subject: s, problem: problem}
		if err := q.resolve(); err != nil {
			return nil, err
		}
		q.investigate()
		all = append(all, q)
	}
	return slices.MaxFunc(all, func(a, b *inquiry) int { return cmp.Compare(a.heaviest(), b.heaviest()) }), nil
}

var (
	elementKey = regexp.MustCompile(`\[[^\]]*\]`)
	modulePath = regexp.MustCompile(`^(module\.[\w-]+\.)+`)
)

// Address gives the trail of an attribute, such as "lab_group.rules.rule_id", or of a whole type or function.
// An attribute's address may also be as Terraform prints it, with its modules and the name of its instance.
func (p *Provider) Address(ctx context.Context, address string) (*Explanation, error) {
	typeAddress, names := splitAddress(modulePath.ReplaceAllString(elementKey.ReplaceAllString(address, ""), ""))
	subjects, err := p.subjectsAt(ctx, typeAddress, names)
	if err != nil {
		return nil, err
	}
	s := subjects[0]
	attr, rest := descend(s.root(), names)
	if attr.IsRoot() && len(names) > 1 {
		attr, rest = descend(attr, names[1:])
	}
	if len(rest) > 0 {
		return nil, &NotFoundError{typeAddress, strings.Join(names, ".")}
	}
	return &Explanation{Type: typeAddress, Attribute: attr.Path(), Trail: s.trail(attr)}, ctx.Err()
}

func splitAddress(address string) (typeAddress string, names []string) {
	names, length := strings.Split(address, "."), 1
	for kind := schemaindex.DataSource; kind <= schemaindex.ProviderFunction; kind++ {
		if strings.HasPrefix(address, kind.Prefix()) {
			length = 2
		}
	}
	return strings.Join(names[:length], "."), names[length:]
}

// descend follows names for as long as the schema has them.
func descend(attr *schemaindex.Attribute, names []string) (reached *schemaindex.Attribute, rest []string) {
	for len(names) > 0 && attr.Child(names[0]) != nil {
		attr, names = attr.Child(names[0]), names[1:]
	}
	return attr, names
}
