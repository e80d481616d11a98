package rules

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var _ = register(Rule{
	Name:     "dropped-diagnostics",
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "Diagnostics are discarded, overwritten, or added to a copy.",
		Why: `An error that never reaches the response lets the method go on with a zero value, and Terraform reports success. A failed
´ElementsAs´ sends an empty list; a failed ´State.Set´ shows up as missing state. A ´diag.Diagnostics´ parameter is a copy, so what is
added to it is lost. A conversion that cannot fail is left alone, and it is a hint where the result is assigned to ´_´, or the
function has no diagnostics to add it to.`,
		Bad:  fmt.Sprintf(droppedExample, "plan.Tags.ElementsAs(ctx, &tags, false)"),
		Good: fmt.Sprintf(droppedExample, "resp.Diagnostics.Append(plan.Tags.ElementsAs(ctx, &tags, false)...)"),
		Fix:  "Appends them to the response, and returns if they hold an error. It is refused where that would reject a valid configuration.",
	},
	Check: func(p *Pass) {
		heeded := map[workspace.Span]bool{}
		for r := range p.reachable {
			for _, d := range r.Diags {
				heeded[d.Site] = heeded[d.Site] || r.Notices(d)
			}
		}
		for r := range p.reachable {
			for _, d := range r.Diags {
				if !heeded[d.Site] && (d.Error || !d.Raised) && d.Call.Site == d.Site && p.Flow.Possible(d.When, r.Returns) {
					heeded[d.Site] = true
					reportDropped(p, r, d)
				}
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

func reportDropped(p *Pass, r *runner.Run, d *framework.Diag) {
	if d.Raised {
		f := p.Report(d.Site.FirstLine(), nil, "this error never reaches the response, so Terraform reports success")
		for _, caller := range slices.Backward(d.Callers) {
			f.Relate(caller.FirstLine(), "it is called from here")
			if s, ok := edit.NodeAt(edit.StatementAt(caller)).(*ast.AssignStmt); ok && caller.File.Span(s.Lhs[len(s.Lhs)-1]).Text() == "_" {
				f.AtMost(hints.Hint)
			}
		}
		return
	}
	f := p.Report(d.Site.FirstLine(), nil, "the diagnostics of %s are dropped, so a failed conversion goes unnoticed", d.Call.Name)
	if s, ok := edit.NodeAt(edit.StatementAt(d.Site)).(*ast.AssignStmt); ok && d.Site.File.Span(s.Lhs[0]).Text() == "_" {
		f.AtMost(hints.Hint)
	}
	if strings.HasSuffix(d.Call.Name, "Attribute") || alreadyConverted(p, r, d) {
		f.AtMost(hints.Hint) // it fails only on a wrong path or type, which other rules find
	}
	if r.Phase == runner.Creating && d.Call.Recv == "State" && d.Call.Name == "Get" {
		f.AtMost(hints.Hint)
		return // there is no state yet, so it always fails, and should be deleted
	}
	if decl := d.Site.File.DeclAt(int(d.Site.Start)); !strings.Contains(decl.Header(), "Response") && !strings.Contains(strings.ToLower(decl.Span.Text()), "diag") {
		f.AtMost(hints.Hint) // the function is written not to fail, so this is no slip
	}
	f.Fix("Append the diagnostics", hints.Unsafe, func() *edit.Change { return appendDiagnostics(p, d) })
}

// appendDiagnostics hands the diagnostics of a conversion to the caller, and returns if they hold an error.
func appendDiagnostics(p *Pass, d *framework.Diag) *edit.Change {
	c, fn, statement := new(edit.Change), functionAround(d.Site), edit.StatementAt(d.Site)
	if reliesOnFailing(p, d.Site) {
		return c.Refuse("it fails for a null or unknown value that is valid, so test for that first")
	}
	stop := ""
	saves := d.Call.Recv == "State" && strings.HasPrefix(d.Call.Name, "Set")
	if !saves && fn.signature.Results == nil && fn.paramNamed("Response") != "" {
		stop = "\n" + fn.returnOnError(c)
	}
	assignment, assigns := edit.NodeAt(statement).(*ast.AssignStmt)
	if statement == d.Site {
		return c.Replace(statement, fn.report(c, d.Site.Text())+stop)
	}
	if !assigns || len(assignment.Lhs) != 1 || statement.File.Span(assignment.Rhs[0]) != d.Site {
		return nil
	}
	if name := statement.File.Span(assignment.Lhs[0]).Text(); name != "_" {
		return c.InsertAfter(statement, fn.report(c, name)+stop)
	}
	return c.Replace(statement, fn.report(c, d.Site.Text())+stop)
}

// alreadyConverted reports whether a Get or Set repeats a conversion that was checked. Only a model's collections
// and objects can have gone wrong since.
func alreadyConverted(p *Pass, r *runner.Run, d *framework.Diag) bool {
	i := slices.IndexFunc(r.Conversions, func(c framework.Conversion) bool { return c.Site == d.Site && c.Attribute.IsRoot() })
	if i < 0 {
		return false
	}
	this := r.Conversions[i]
	checked := func(c framework.Conversion) bool {
		return c.Attribute == this.Attribute && c.Type.Deref().Deref().Identical(this.Type.Deref().Deref()) && !p.Flow.Ignores(c.Site)
	}
	typed := func(attr *schemaindex.Attribute) bool {
		return attr.Type == nil || needsType(attr.Type.Kind) && attr.Name != "timeouts"
	}
	return slices.ContainsFunc(r.Conversions[:i], checked) && (this.Read || !slices.ContainsFunc(this.Attribute.Children, typed))
}

// reliesOnFailing reports whether a conversion fails for a whole value that is null or unknown. Such a configuration
// works only because the error is dropped.
func reliesOnFailing(p *Pass, call workspace.Span) bool {
	for r := range p.reachable {
		for _, u := range r.Unrepresentables {
			if in := runner.InputOf(u.Value); u.Site == call && in != nil && !in.Element && p.Flow.Possible(u.When, r.Succeeds()) {
				return true
			}
		}
	}
	return false
}
