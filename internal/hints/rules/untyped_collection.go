package rules

import (
	"cmp"
	"fmt"
	"go/ast"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var _ = register(Rule{
	Name:     "untyped-collection",
	Severity: hints.Error,
	Doc: Doc{
		Summary: "A zero List, Set, Map or Object is saved, or used as a Default.",
		Error:   "Value Conversion Error",
		Why: `The zero value of these types has no element or attribute types, so it matches no attribute. It is what a field holds when a
fresh model leaves it out. A zero String, Bool or number is a valid null. It is a hint when the field is set under a condition
that may always hold.`,
		Bad:  fmt.Sprintf(untypedExample, ""),
		Good: fmt.Sprintf(untypedExample, ", Tags: types.ListNull(types.StringType)"),
		Fix:  "Gives it a null of the attribute's type.",
	},
	Check: func(p *Pass) {
		for r := range p.reachable {
			for _, u := range r.Untyped {
				checkUntyped(p, r, u)
			}
		}
		for attr := range p.Type.Attributes() {
			if d := attr.Default; d != nil && d.Is("StaticValue") && len(d.Args) == 1 && d.Args[0].Type != nil && d.Args[0].Type.Missing {
				p.Report(d.Args[0].Span, attr, "the Default of %q is a zero value without element types, so the provider will not load", attr.Path()).
					Fix("Use a typed null", hints.Safe, func() *edit.Change { return replaceWithNull(d.Args[0].Span, attr.Type) })
			}
		}
	},
})

const untypedExample = `
"name": schema.StringAttribute{Computed: true},
"tags": schema.ListAttribute{Computed: true, ElementType: types.StringType},

func (r *thing) Create(ctx context.Context, _ resource.CreateRequest, resp *resource.CreateResponse) {
	state := thingModel{Name: types.StringValue("one")%s}
	resp.Diagnostics.Append(resp.State.Set(ctx, &state)...)
}`

func checkUntyped(p *Pass, r *runner.Run, u framework.Untyped) {
	a, attr := p.Flow, u.Attribute
	// A helper that fails returns a zero value beside its error.
	zero := a.And(u.When, r.Fails.Not())
	if zero == cond.False || !u.Value.Site.IsValid() || !u.Value.Site.File.Local {
		return
	}
	what := "a value"
	if u.Field != nil {
		what = u.Field.Name
		attr = cmp.Or(attr, attributeOfField(p.Type, u.Field.NameSpan))
	}
	f := p.Report(u.Value.Site.FirstLine(), attr, "%s is a zero types.%s, which has no element types, so converting it fails", what, u.Value.Kind).
		Occurs(hints.Occurrence{Via: r.Method}).Relate(u.Site.FirstLine(), "%s converts it here", r.Method)
	f.AtMost(untypedSeverity(a, r, u, zero))
	if attr != nil {
		f.Relate(attr.Key, "the attribute").Fix("Use a typed null", hints.Safe, func() *edit.Change { return typedNull(u, attr) })
	} else if u.Field != nil {
		f.Attribute, _ = framework.Tag(u.Field)
	}
}

func untypedSeverity(a *runner.Analysis, r *runner.Run, u framework.Untyped, zero cond.Cond) hints.Severity {
	site := u.Value.Site
	switch {
	case a.Inevitable(zero, r.Succeeds()):
		return hints.Error
	case u.Assigned.Contains(site) && strings.HasSuffix(strings.TrimSuffix(strings.TrimSuffix(site.Text(), "{}"), "Value"), "."+string(u.Value.Kind)):
		return hints.Warning // it is spelled out, and wrong whenever that line runs
	case u.Field != nil && strings.Contains(site.File.DeclAt(int(site.Start)).Span.Text(), "."+u.Field.Name+" = "):
		return hints.Hint // the cases that assign it may be all there are
	case !r.Approximate && a.Inevitable(zero, a.And(u.Reached, r.Succeeds())) && !strings.HasPrefix(site.Text(), "make("):
		return hints.Warning
	}
	return hints.Hint
}

// attributeOfField returns the attribute of a model's field, given by its name, or nil.
func attributeOfField(t *schemaindex.Type, field workspace.Span) *schemaindex.Attribute {
	for _, ref := range t.Refs {
		if ref.Kind == schemaindex.FieldName && ref.Span == field {
			return ref.Attribute
		}
	}
	return nil
}

func typedNull(u framework.Untyped, attr *schemaindex.Attribute) *edit.Change {
	c, site := new(edit.Change), u.Value.Site
	if attr.Type == nil || attr.Type.Kind != u.Value.Kind || attr.Type.Custom != nil {
		return nil
	}
	null := c.Null(site.File, attr.Type)
	switch node := edit.NodeAt(site).(type) {
	case *ast.CompositeLit:
		if u.Assigned.Contains(site) && len(node.Elts) == 0 {
			return c.Replace(site, null)
		}
		if u.Field != nil && !u.Assigned.IsValid() && u.Direct {
			return c.SetField(site, u.Field.Name, null)
		}
	case *ast.Ident: // var model T
		if u.Field != nil && !u.Assigned.IsValid() {
			return c.InsertAfter(site, fmt.Sprintf("%s.%s = %s", node.Name, u.Field.Name, null))
		}
	}
	return nil
}
