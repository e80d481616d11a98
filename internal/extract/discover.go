package extract

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Catalog is the types of a snapshot, not yet read.
type Catalog struct {
	Providers []*schemaindex.Provider
	Listed    []*Entry // by a provider, and the providers themselves

	// Constructors may be of types that nobody has registered: those whose Witness no listed type reaches.
	Constructors []*Entry

	// Unfollowed is the code that was too complex to follow, and may make or list more types.
	Unfollowed []schemaindex.Gap

	schemas         []*workspace.Decl
	providerStructs []string // by name, of the structs that were taken for providers
	index           func() *index
	grounds
}

// An Entry is a way to make one type. Its witness and its files may be those of an earlier snapshot.
type Entry struct {
	Kind       schemaindex.Kind
	Provider   *schemaindex.Provider
	Registered schemaindex.Fact
	Witness    *workspace.Decl

	Key   string            // the same in two snapshots when the type is made the same way
	Files []*workspace.File // where it is made

	value  interp.Exported
	prefix string
}

type discovery struct {
	*framework.Host
	snapshot     *workspace.Snapshot
	catalog      Catalog
	constructors map[*workspace.Decl]bool // and whether a provider's list has it
	seen         map[string]bool
	meta         interp.Value // what the SDK's provider has been given to share
	unstarted    *interp.Stop // why an init function was given up, which leaves every list in doubt
}

// attempt is [interp.Machine.Run] for the code at a place, which it adds to Unfollowed if it is given up.
func (d *discovery) attempt(at workspace.Span, budget interp.Budget, work func()) *interp.Stop {
	stop := d.Run(budget, work)
	if stop != nil {
		stop.Site = stop.Site.Or(at.FirstLine())
		d.catalog.Unfollowed = append(d.catalog.Unfollowed, schemaindex.Gap{Span: at.FirstLine(), Reason: stop.Reason})
	}
	return stop
}

// Discover finds the providers and types of a snapshot.
func (f *Finder) Discover(ctx context.Context, s *workspace.Snapshot) *Catalog {
	packages := s.Packages()
	found := f.candidates(packages)
	d := &discovery{Host: newHost(ctx, s.NewView()), snapshot: s, constructors: map[*workspace.Decl]bool{}, seen: map[string]bool{}}
	for _, c := range found {
		for _, decl := range c.constructors {
			d.constructors[decl] = false
		}
	}
	d.Hooks.Call, d.Whole = d.deferConstructors, true
	for _, p := range packages {
		for _, name := range found[p].providers {
			d.provider(p, name)
			d.catalog.providerStructs = append(d.catalog.providerStructs, name)
		}
	}
	for _, p := range packages {
		d.unlisted(found[p])
	}
	catalog := new(d.catalog) // a copy, which does not keep the machine alive
	catalog.grounds, catalog.index = d.grounds(), sync.OnceValue(catalog.makeIndex)
	return catalog
}

func newHost(ctx context.Context, view *workspace.View) *framework.Host {
	m := interp.New(ctx, view)
	m.Optimistic = true
	return framework.NewHost(m)
}

// deferConstructors keeps a list of thousands of types from making them all.
func (d *discovery) deferConstructors(c *interp.Call) (interp.Value, bool) {
	if result, ok := d.sharedBySDK(c); ok {
		return result, true
	}
	_, isConstructor := d.constructors[c.Decl]
	switch {
	case isConstructor:
		d.constructors[c.Decl] = true
		if _, mayFail := constructs(c.Decl); !mayFail {
			return &interp.Deferred{Func: c.Func}, true
		}
	case c.Name != "" || len(c.Args) > 1 || !d.isFactory(c.Func):
		return d.Answer(c)
	}
	return interp.Tuple{&interp.Deferred{Func: c.Func}, interp.Nil{}}, true
}

// isFactory reports whether a closure takes at most a context, and returns a type and an error.
func (d *discovery) isFactory(closure *interp.Func) bool {
	params, results := d.Signature(closure)
	if len(results) != 2 || len(params) > 0 && !params[0].Is("context", "Context") {
		return false
	}
	_, ok := kindOfInterface(results[0])
	return ok
}

func (d *discovery) provider(p *workspace.Package, name string) {
	var t *interp.Type
	at := p.Lookup(name, "Resources").Span
	d.attempt(at, Budget, func() {
		if decl := d.MethodDecl(d.Type(p.Path, name), "Schema"); decl != nil {
			if params, _ := d.Signature(&interp.Func{Decl: decl}); len(params) == 3 && params[1].Is(APIs[schemaindex.ProviderBlock].Package, "SchemaRequest") {
				t = d.Type(p.Path, name)
			}
		}
	})
	if t == nil {
		return
	}
	main, listed := d.start(p), len(d.catalog.Listed)
	provider := d.ask(at, func() interp.Value { return d.newProvider(p, t) })
	if main != nil && (len(provider.Open) > 0 || provider.Name == "") {
		// What it lists may come from the arguments that main gives its constructor.
		if served := d.served(main, t); served != nil {
			for _, e := range d.catalog.Listed[listed:] {
				delete(d.seen, e.Key)
			}
			d.catalog.Listed = d.catalog.Listed[:listed]
			provider = d.ask(at, func() interp.Value { return served })
		}
	}
	if main != nil {
		provider.Address = d.address(main)
	}
	provider.GoName, provider.GoPackage = name, p.Path
	d.catalog.Providers = append(d.catalog.Providers, provider)
}

// ask makes a provider, and adds it and all that it lists to the catalog.
func (d *discovery) ask(at workspace.Span, construct func() interp.Value) *schemaindex.Provider {
	provider := &schemaindex.Provider{Registers: map[schemaindex.Kind]workspace.Span{}, Open: map[schemaindex.Kind]schemaindex.Gap{}}
	var instance interp.Value
	failed := d.attempt(at, ListBudget, func() {
		instance = construct()
		provider.Name, _ = interp.AsString(typeName(d.Host, instance, ""))
		d.add(&d.catalog.Listed, schemaindex.ProviderBlock, provider, schemaindex.True, instance)
	})
	for kind, api := range APIs[:schemaindex.ProviderBlock] {
		kind, stop := schemaindex.Kind(kind), failed
		if stop == nil {
			stop = d.attempt(at, ListBudget, func() { d.list(provider, kind, instance, api.lister) })
		}
		if _, lists := provider.Registers[kind]; stop == nil && lists {
			stop = d.unstarted
		}
		if stop != nil {
			provider.Open[kind] = schemaindex.Gap{Span: stop.Site, Reason: stop.Reason}
		}
	}
	if failed == nil {
		provider.Functions = d.functions(provider, instance)
	} else {
		provider.Functions.Open = &schemaindex.Gap{Span: failed.Site, Reason: failed.Reason}
	}
	return provider
}

// newProvider makes a provider as its constructor does, or else with every field undetermined.
func (d *discovery) newProvider(p *workspace.Package, t *interp.Type) interp.Value {
	for _, f := range p.Files {
		for _, decl := range f.Decls {
			if !isFunction(decl) || decl.Recv != "" || !makes(decl, t.Name) {
				continue
			}
			made := d.Call(d.Lookup(p.Path, decl.Names[0]))
			if _, isFactory := made.(*interp.Func); isFactory {
				made = d.Call(made)
			}
			if d.Path == cond.True && made.GoType().Deref().Identical(t) {
				return made
			}
			d.Path = cond.True
		}
	}
	return undeterminedInstance(d.Host, t)
}

func undeterminedInstance(h *framework.Host, t *interp.Type) interp.Value {
	instance := interp.Pointer{Cell: h.NewCell(t, h.Zero(t, t.Span))}
	h.Overwrite(instance, t.Span, nil)
	return instance
}

func (d *discovery) list(provider *schemaindex.Provider, kind schemaindex.Kind, instance interp.Value, lister string) {
	decl := d.MethodDecl(instance.GoType(), lister)
	if decl == nil {
		return
	}
	provider.Registers[kind] = decl.Span
	list := d.Call(d.Method(instance, lister), interp.Context())
	if s, ok := list.(*interp.Slice); ok {
		provider.Registers[kind] = s.Site
	}
	for _, e := range d.Elems(list) {
		if e.Cell.Expr.IsValid() && d.Must(e.When) {
			provider.Registers[kind] = e.Cell.Expr
		}
		if e.Many {
			provider.Open[kind] = gapAt(d.BlameCond(e.When).Or(decl.Span))
		}
		registered := schemaindex.True
		if !d.Must(e.When) {
			registered = schemaindex.Undetermined
		}
		d.Under(e.When, func() {
			for _, alt := range d.Alts(d.Call(d.Load(e.Cell))) {
				if _, open := alt.Value.(*interp.Undetermined); open {
					provider.Open[kind] = gapAt(d.Blame(d.Load(e.Cell)).Or(d.Blame(alt.Value)).Or(decl.Span))
					continue
				}
				d.add(&d.catalog.Listed, kind, provider, registered, alt.Value)
			}
		})
	}
}

func (d *discovery) add(to *[]*Entry, kind schemaindex.Kind, provider *schemaindex.Provider, registered schemaindex.Fact, v interp.Value) *Entry {
	e := &Entry{Kind: kind, Provider: provider, Registered: registered, value: d.Export(v)}
	if provider != nil {
		e.prefix = provider.Name
	}
	e.Key, e.Files = fmt.Sprint(int(kind), e.prefix, e.value.Key), e.value.Files
	if !d.seen[e.Key] {
		d.seen[e.Key] = true
		*to = append(*to, e)
	}
	return e
}

// unlisted adds the constructors that no provider lists. Structs wait until somebody asks, since most are listed.
func (d *discovery) unlisted(found *candidates) {
	d.catalog.schemas = append(d.catalog.schemas, found.schemas...)
	for _, decl := range found.constructors {
		if d.constructors[decl] {
			continue
		}
		d.attempt(decl.Span, Budget, func() {
			fn := &interp.Func{Pkg: decl.File().PkgPath, Name: decl.Names[0], Decl: decl}
			if _, results := d.Signature(fn); len(results) > 0 {
				if kind, ok := kindOfInterface(results[0]); ok {
					d.addUnlisted(&d.catalog.Constructors, kind, &interp.Deferred{Func: fn}, decl)
				}
			}
		})
	}
}

func (d *discovery) addUnlisted(to *[]*Entry, kind schemaindex.Kind, v interp.Value, witness *workspace.Decl) {
	providers := d.catalog.Providers
	isOpen := func(p *schemaindex.Provider) bool { _, open := p.Open[kind]; return open }
	var provider *schemaindex.Provider
	registered := schemaindex.Undetermined
	if len(providers) > 0 {
		provider = providers[0]
	}
	if provider != nil && kind != schemaindex.ProviderBlock && !slices.ContainsFunc(providers, isOpen) {
		registered = schemaindex.False
	}
	d.add(to, kind, provider, registered, v).Witness = witness
}

// Structs returns an entry for each struct with a Schema method that is wanted: one that reading the other
// entries did not reach. Such a struct is new code, which has no constructor yet.
func (c *Catalog) Structs(ctx context.Context, s *workspace.Snapshot, wanted func(*workspace.Decl) bool) (entries []*Entry, unfollowed []schemaindex.Gap) {
	d := &discovery{Host: newHost(ctx, s.NewView()), catalog: Catalog{Providers: c.Providers}, seen: map[string]bool{}}
	for _, earlier := range c.schemas {
		decl := s.Current(earlier)
		if decl == nil || !wanted(decl) {
			continue
		}
		d.attempt(decl.Span, Budget, func() {
			params, _ := d.Signature(&interp.Func{Decl: decl})
			t := d.Type(decl.File().PkgPath, decl.Recv)
			if len(params) != 3 || strings.Contains(decl.Header(), decl.Recv+"[") {
				return
			}
			if kind, ok := kindOf(params[1], func(API) string { return "" }); ok {
				d.addUnlisted(&entries, kind, undeterminedInstance(d.Host, t), decl)
			}
		})
	}
	return entries, d.catalog.Unfollowed
}
