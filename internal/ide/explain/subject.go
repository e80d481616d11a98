package explain

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/tfoutput"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file finds the type that a problem is about.

// A subject is a type that is being explained.
type subject struct {
	*analysis.Subject
	opts     analysis.Options
	checked  map[string][]*hints.Finding                 // by rule
	mentions map[*schemaindex.Attribute][]workspace.Span // where statements name each attribute
	models   func() []writtenModel
}

func newSubject(traced *analysis.Subject, opts analysis.Options) *subject {
	s := &subject{Subject: traced, opts: opts, checked: map[string][]*hints.Finding{}, mentions: map[*schemaindex.Attribute][]workspace.Span{}}
	s.models = sync.OnceValue(s.findModels)
	for _, ref := range traced.Type.Refs {
		isUse := ref.Kind == schemaindex.FieldUse || ref.Kind == schemaindex.PathName || ref.Kind == schemaindex.MapKey
		if isUse && ref.Use != ref.Attribute.Key {
			s.mentions[ref.Attribute] = append(s.mentions[ref.Attribute], ref.Use)
		}
	}
	return s
}

// root returns what holds the type's attributes, or a function's parameters.
func (s *subject) root() *schemaindex.Attribute {
	if f := s.Type.Function; f != nil {
		return f.Definition
	}
	return s.Type.Schema.Root
}

// findings returns those of some rules, without their fixes.
func (s *subject) findings(rules ...string) (all []*hints.Finding) {
	for _, rule := range rules {
		if _, known := s.checked[rule]; !known {
			s.checked[rule] = s.Check(rule, s.opts)
		}
		all = append(all, s.checked[rule]...)
	}
	return all
}

// subjectOf returns nil if neither the output nor the code tells which type a problem is about.
func (p *Provider) subjectOf(ctx context.Context, problem tfoutput.Problem) (*subject, error) {
	address := problem.Type
	switch {
	case problem.Kind == tfoutput.Panic:
		address = p.typeInStack(ctx, problem.Stack, address)
	case problem.Kind == tfoutput.FailedConversion && address == "":
		address = p.typeThatConverts(ctx, problem)
	}
	if address == "" {
		return nil, ctx.Err()
	}
	return p.subjectAt(ctx, address, problem.Path.Names())
}

// subjectAt returns the type with an address. Where a module has several, as it may of providers, the names on a path decide.
func (p *Provider) subjectAt(ctx context.Context, address string, names []string) (*subject, error) {
	hasPath := func(s *subject) bool { return len(names) == 0 || s.root().Child(names[0]) != nil }
	if i := slices.IndexFunc(p.subjects[address], hasPath); i >= 0 {
		return p.subjects[address][i], nil
	}
	var found []*subject
	for listing := range p.listingsAt(ctx, address) {
		traced, err := listing.Trace(ctx)
		if err != nil {
			return nil, err
		}
		s := newSubject(traced, p.Options)
		if hasPath(s) {
			if p.subjects == nil {
				p.subjects = map[string][]*subject{}
			}
			p.subjects[address] = append(p.subjects[address], s)
			return s, nil
		}
		found = append(found, s)
	}
	if len(found) == 0 {
		return nil, cmp.Or[error](ctx.Err(), &NotFoundError{Type: address})
	}
	return found[0], nil
}

// listingsAt yields the types with an address, and then those whose name is undetermined and whose struct is named alike.
func (p *Provider) listingsAt(ctx context.Context, address string) iter.Seq[analysis.Listing] {
	return func(yield func(analysis.Listing) bool) {
		var alike []analysis.Listing
		for listing := range p.Analyzer.Listings(ctx, p.Snapshot, address) {
			if listing.Type.Address() == address && !yield(listing) {
				return
			}
			if listing.Type.Name == "" && isNamedAlike(listing.Type, address) {
				alike = append(alike, listing)
			}
		}
		slices.Values(alike)(yield)
	}
}

var kindWords = strings.NewReplacer("_", "", "resource", "", "datasource", "")

// isNamedAlike reports whether a struct is named as groupResource is for "lab_group".
func isNamedAlike(t *schemaindex.Type, address string) bool {
	name, ofKind := strings.CutPrefix(address, t.Kind.Prefix())
	_, suffix, _ := strings.Cut(name, "_")
	return ofKind && suffix != "" && !strings.Contains(name, ".") && kindWords.Replace(strings.ToLower(t.GoName)) == kindWords.Replace(suffix)
}

// typeInStack returns the one type that has a method in the stack. A crash fails the calls for other types too, so the
// one that the output names counts only where the stack does not tell. It returns "" if neither does.
func (p *Provider) typeInStack(ctx context.Context, stack []tfoutput.Frame, named string) string {
	frames := framesIn(p.Snapshot, stack)
	var inStack []string
	fallback := ""
	for listing := range p.Analyzer.Listings(ctx, p.Snapshot, named) {
		t := listing.Type
		isOwn := func(f frame) bool { return f.function.Recv == t.GoName && f.function.File().PkgPath == t.GoPackage }
		if t.Name != "" && slices.ContainsFunc(frames, isOwn) {
			inStack = appendNew(inStack, t.Address())
		}
		if t.Address() == named {
			fallback = named
		}
	}
	if len(inStack) == 1 {
		return inStack[0]
	}
	return fallback
}

// typeThatConverts returns the type that has most of what a failed conversion names, or "" if none has any of it.
// Only this search examines them all.
func (p *Provider) typeThatConverts(ctx context.Context, problem tfoutput.Problem) (address string) {
	report, err := p.Analyzer.Analyze(ctx, p.Snapshot, p.Options)
	if err != nil {
		return ""
	}
	most := 0
	for _, t := range report.Types {
		attr := convertedAttribute(t, problem)
		isReported := func(f *hints.Finding) bool {
			return f.Type == t.Address() && f.Attribute == attr.Path() && slices.Contains(conversionRules[problem.Conversion.Failure], f.Rule)
		}
		signs := 0
		for _, holds := range []bool{!attr.IsRoot(), len(bindingsOf(t, problem.Conversion.GoType)) > 0, slices.ContainsFunc(report.Findings, isReported)} {
			if holds {
				signs++
			}
		}
		if signs > most {
			address, most = t.Address(), signs
		}
	}
	return address
}
