package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/config"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// SchemaFormats are the formats of schema, the default first.
var SchemaFormats = []string{"markdown", "json"}

// Schema is the command that prints a provider's schemas.
type Schema struct {
	Format string
	Type   string // only the type with this address
	Tags   []string
}

// A listing is what schema prints.
type listing struct {
	types     []*schemaindex.Type
	functions []function
	providers []*schemaindex.Provider // those whose lists of types are of interest
}

// Run prints the schemas of the registered types that have code in the packages which args name.
func (c Schema) Run(ctx context.Context, e *Env, args []string) error {
	modules, err := e.load(ctx, args, c.Tags)
	if err != nil {
		return err
	}
	var l listing
	var problems []string
	for _, m := range modules {
		report, err := m.analyze(ctx, "reading schemas", m.snapshot, analysis.Options{SchemasOnly: true})
		if err != nil {
			return err
		}
		m.noteEmpty(report)
		l.types = append(l.types, m.types(report)...)
		l.functions = append(l.functions, m.functions(report.Providers)...)
		l.providers = append(l.providers, report.Providers...)
		problems = append(problems, problemsOf(report)...)
	}
	if c.Type != "" {
		l, err = l.only(c.Type)
		if err != nil {
			return cmp.Or(e.conclude(problems, false), err)
		}
	}
	all := len(l.types)
	l.types = slices.DeleteFunc(l.types, unregistered)
	if len(l.types) < all {
		e.note("left out %s that no provider registers", count(all-len(l.types), "type"))
	}
	write := e.schemaMarkdown
	if c.Format == "json" {
		write = e.schemaJSON
	}
	if err := write(l); err != nil {
		return err
	}
	return e.conclude(problems, false)
}

func unregistered(t *schemaindex.Type) bool { return t.Registered.IsFalse() }

// only picks the type or function with an address.
func (l listing) only(address string) (listing, error) {
	var addresses []string
	for _, t := range l.types {
		if t.Address() == address && !unregistered(t) {
			return listing{types: []*schemaindex.Type{t}}, nil
		}
		addresses = append(addresses, t.Address())
	}
	for _, f := range l.functions {
		if f.Address() == address {
			return listing{functions: []function{f}}, nil
		}
		addresses = append(addresses, f.Address())
	}
	switch near := config.Nearest(address, addresses); near {
	case address:
		return l, fmt.Errorf("no provider registers %s", address)
	case "":
		return l, fmt.Errorf("there is no type %q; write it as Terraform does, such as example_thing or data.example_thing", address)
	default:
		return l, fmt.Errorf("there is no type %q; did you mean %s?", address, near)
	}
}

// An omission is a part of a schema that is left out because it is undetermined.
type omission struct {
	Type      string `json:"type"`
	Attribute string `json:"attribute"`
	position
	Reason string `json:"reason"`
}

// omissions lists what is undetermined about a type.
func (e *Env) omissions(t *schemaindex.Type) (list []omission) {
	add := func(a *schemaindex.Attribute, at workspace.Span, reason string) {
		list = append(list, omission{t.Address(), a.Path(), e.position(at.Or(t.Decl)), reason})
	}
	if t.Name == "" {
		add(nil, t.Methods["Metadata"], "its name is undetermined")
	}
	if t.Kind == schemaindex.Resource && !t.Schema.VersionKnown && len(t.Schema.Gaps) == 0 {
		add(nil, t.Schema.Root.Literal, "its schema version is undetermined")
	}
	for _, s := range []*schemaindex.Schema{t.Schema, t.Identity} {
		if s == nil {
			continue
		}
		prefix := ""
		if s == t.Identity {
			prefix = "in its identity: "
		}
		for _, gap := range s.Gaps {
			if gap.Children {
				add(gap.Attribute, gap.Span, prefix+"it may have more attributes: "+gap.Reason)
			} else {
				add(gap.Attribute, gap.Span, prefix+gap.Reason)
			}
		}
		for a := range s.Root.Descendants() {
			if a.Gap == nil && !printed(a) {
				add(a, a.Key, prefix+"its type is incomplete")
			}
		}
	}
	return list
}

// openLists lists the kinds of which a provider may register more types than were found.
func (e *Env) openLists(p *schemaindex.Provider) (list []omission) {
	for _, kind := range slices.Sorted(maps.Keys(p.Open)) {
		gap := p.Open[kind]
		list = append(list, omission{
			Type: schemaindex.ProviderBlock.Prefix() + p.Name, position: e.position(gap.Span.Or(p.Registers[kind])),
			Reason: fmt.Sprintf("it may register more %ss: %s", kind, gap.Reason),
		})
	}
	if gap := p.Functions.Open; gap != nil {
		list = append(list, omission{
			Type: schemaindex.ProviderBlock.Prefix() + p.Name, position: e.position(gap.Span),
			Reason: "it may register more functions: " + gap.Reason,
		})
	}
	return list
}

// printed reports whether an attribute can be printed without a guess.
func printed(a *schemaindex.Attribute) bool {
	return a.Gap == nil && (a.Nesting != schemaindex.NotNested || a.Type.Complete())
}

// description returns the text that the framework sends to Terraform, or "" when that is undetermined.
func description(a *schemaindex.Attribute) (text string, markdown bool) {
	switch {
	case a.MarkdownDescription.Undetermined:
		return "", false
	case a.MarkdownDescription.Value != "":
		return a.MarkdownDescription.Value, true
	case a.Description.Undetermined:
		return "", false
	}
	return a.Description.Value, false
}
