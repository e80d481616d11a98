package explain

import (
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

// typesOf returns the addresses of the types that fit a problem best. Only a panic or a conversion may have none.
func (p *Provider) typesOf(ctx context.Context, problem tfoutput.Problem) []string {
	switch {
	case problem.Kind == tfoutput.Panic:
		return p.typeInStack(ctx, problem.Stack, problem.Type)
	case problem.Kind == tfoutput.FailedConversion && problem.Type == "":
		return p.typesThatConvert(ctx, problem)
	}
	return []string{problem.Type}
}

// subjectsAt returns at least one type with an address. Where a module has several, the names on a path decide. Only of
// provider blocks does it look for more than one, since a module often has variants of those under one name.
func (p *Provider) subjectsAt(ctx context.Context, address string, names []string) ([]*subject, error) {
	if address == "" {
		return nil, &NotFoundError{}
	}
	hasPath := func(s *subject) bool { return len(names) == 0 || s.root().Child(names[0]) != nil }
	isEnough := func(s *subject) bool { return hasPath(s) && s.Type.Kind != schemaindex.ProviderBlock }
	if !slices.ContainsFunc(p.subjects[address], isEnough) && !p.hasTracedAll(ctx, address) {
		if err := p.traceUntil(ctx, address, isEnough); err != nil {
			return nil, err
		}
	}
	all := p.subjects[address]
	switch {
	case len(all) == 0:
		return nil, &NotFoundError{Type: address}
	case !slices.ContainsFunc(all, hasPath):
		return all[:1], nil
	}
	return slices.DeleteFunc(slices.Clone(all), func(s *subject) bool { return !hasPath(s) }), nil
}

func (p *Provider) traceUntil(ctx context.Context, address string, isEnough func(*subject) bool) error {
	var found []*subject
	for listing := range p.listingsAt(ctx, address) {
		traced, err := listing.Trace(ctx)
		if err != nil {
			return err
		}
		found = append(found, newSubject(traced, p.Options))
		if isEnough(found[len(found)-1]) {
			break
		}
	}
	if p.subjects == nil {
		p.subjects = map[string][]*subject{}
	}
	p.subjects[address] = found
	return ctx.Err()
}

func (p *Provider) hasTracedAll(ctx context.Context, address string) bool {
	return p.listed != nil && len(slices.Collect(p.listingsAt(ctx, address))) == len(p.subjects[address])
}

// listings remembers a search that came to its end, since a plan may have thousands of other providers' resources.
func (p *Provider) listings(ctx context.Context, name string) iter.Seq[analysis.Listing] {
	if p.listed != nil {
		return slices.Values(p.listed)
	}
	return func(yield func(analysis.Listing) bool) {
		all := []analysis.Listing{}
		for listing := range p.Analyzer.Listings(ctx, p.Snapshot, name) {
			all = append(all, listing)
			if !yield(listing) {
				return
			}
		}
		if ctx.Err() == nil {
			p.listed = all
		}
	}
}

// listingsAt yields the types with an address, and then those whose name is undetermined and whose struct is named alike.
func (p *Provider) listingsAt(ctx context.Context, address string) iter.Seq[analysis.Listing] {
	return func(yield func(analysis.Listing) bool) {
		var alike []analysis.Listing
		for listing := range p.listings(ctx, address) {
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
// one that the output names counts only where the stack does not tell. It returns none if neither does.
func (p *Provider) typeInStack(ctx context.Context, stack []tfoutput.Frame, named string) []string {
	frames := framesIn(p.Snapshot, stack)
	var inStack []string
	isListed := false
	for listing := range p.listings(ctx, named) {
		t := listing.Type
		isOwn := func(f frame) bool { return f.function.Recv == t.GoName && f.function.File().PkgPath == t.GoPackage }
		if t.Name != "" && slices.ContainsFunc(frames, isOwn) {
			inStack = appendNew(inStack, t.Address())
		}
		isListed = isListed || t.Address() == named
	}
	// A provider block is named by its source, which need not be the name that it gives itself.
	isForeign := len(frames) == 0 && !strings.HasPrefix(named, schemaindex.ProviderBlock.Prefix())
	switch {
	case len(inStack) == 1:
		return inStack
	case named != "" && (isListed || isForeign):
		return []string{named}
	}
	return nil
}

// typesThatConvert returns the types that have most of what a failed conversion names, if any has some of it.
func (p *Provider) typesThatConvert(ctx context.Context, problem tfoutput.Problem) (addresses []string) {
	report, err := p.wholeReport(ctx)
	if err != nil {
		return nil
	}
	most := 0
	for _, t := range report.Types {
		attr := convertedAttribute(t, problem)
		isReported := func(f *hints.Finding) bool {
			return f.Type == t.Address() && f.Attribute == attr.Path() && slices.Contains(conversionRules[problem.Conversion.Failure], f.Rule)
		}
		hasGoType := len(bindingsOf(t, problem.Conversion.GoType)) > 0
		for _, field := range t.ModelFields(attr) {
			hasGoType = hasGoType || bareName(field.TypeSpan.FirstLine().Text()) == bareName(problem.Conversion.GoType)
		}
		signs := 0
		for _, holds := range []bool{!attr.IsRoot(), hasGoType, slices.ContainsFunc(report.Findings, isReported)} {
			if holds {
				signs++
			}
		}
		switch {
		case signs == 0 || t.Name == "":
		case signs > most:
			addresses, most = []string{t.Address()}, signs
		case signs == most:
			addresses = appendNew(addresses, t.Address())
		}
	}
	return addresses
}
