package rules

import (
	"fmt"
	"go/ast"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex/sdk"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var _ = register(Rule{
	Name:     "dropped-diagnostics",
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "Diagnostics are discarded, overwritten, or added to a copy.",
		Why: `An error that never reaches the response lets the method go on with a zero value, and Terraform reports success. A failed
´ElementsAs´ sends an empty list; a failed ´State.Set´ shows up as missing state. A ´diag.Diagnostics´ parameter is a copy, so what is
added to it is lost. A conversion that cannot fail is left alone, and one that is assigned to ´_´ is a hint.`,
		Bad:  fmt.Sprintf(droppedExample, "plan.Tags.ElementsAs(ctx, &tags, false)"),
		Good: fmt.Sprintf(droppedExample, "resp.Diagnostics.Append(plan.Tags.ElementsAs(ctx, &tags, false)...)"),
		Fix:  "Appends them to the response, and returns if they hold an error.",
	},
	Check: func(p *Pass) {
		var dropped []*sdk.Diag
		heeded := map[workspace.Span]bool{}
		for r := range p.reachable {
			for _, d := range r.Diags {
				if r.Heeds(d) {
					heeded[d.Site] = true
				} else if (d.Error || !d.Raised) && d.Call.Site == d.Site {
					dropped = append(dropped, d)
				}
			}
		}
		for _, d := range dropped {
			if !heeded[d.Site] {
				heeded[d.Site] = true
				reportDropped(p, d)
			}
		}
	},
})

const droppedExample = `
"tags": schema.ListAttribute{Required: true, ElementType: types.StringType},

func (r *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	var tags []string
	%s
	if resp.Diagnostics.HasError() {
		return
	}
	_ = r.client.Send(ctx, tags)
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}`

func reportDropped(p *Pass, d *sdk.Diag) {
	if d.Raised {
		f := p.Report(d.Site.FirstLine(), nil, "this error never reaches the response, so Terraform reports success")
		for _, caller := range d.Callers[:min(len(d.Callers), 2)] {
			f.Relate(caller.FirstLine(), "it is called from here")
		}
		return
	}
	f := p.Report(d.Site.FirstLine(), nil, "the diagnostics of %s are dropped, so a failed conversion goes unnoticed", d.Call.Name)
	c, fn, statement := new(edit.Change), functionAround(d.Site), edit.StatementAt(d.Site)
	stop := func() string {
		if d.Call.Recv == "State" && strings.HasPrefix(d.Call.Name, "Set") || fn.signature.Results != nil || fn.paramNamed("Response") == "" {
			return ""
		}
		return fmt.Sprintf("\nif %s.Diagnostics.HasError() {\nreturn\n}", fn.paramNamed("Response"))
	}
	switch s := edit.NodeAt(statement).(type) {
	case *ast.AssignStmt:
		name := statement.File.Span(s.Lhs[0]).Text()
		if name == "_" {
			f.AtMost(hints.Hint)
			c.Replace(statement, fn.report(c, d.Site.Text())+stop())
		} else if len(s.Lhs) == 1 && statement.File.Span(s.Rhs[0]) == d.Site {
			c.InsertAfter(statement, fn.report(c, name)+stop())
		}
	default:
		if statement == d.Site {
			c.Replace(statement, fn.report(c, d.Site.Text())+stop())
		}
	}
	if strings.HasSuffix(d.Call.Name, "Attribute") {
		f.AtMost(hints.Hint) // it fails only on a wrong path or type, which other rules find
	}
	f.Fix("Append the diagnostics", hints.Unsafe, c)
}
