package rules

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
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
	Name:     "impossible-check",
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "A test for null and unknown always gives the same answer.",
		Why: `No value is both null and unknown, so ´x.IsNull() && x.IsUnknown()´ never holds and ´!x.IsNull() || !x.IsUnknown()´ always does.
Nothing in the state is ever unknown, so ´IsUnknown´ alone does not guard against a value that is missing there.`,
		Bad:  fmt.Sprintf(impossibleExample, "||"),
		Good: fmt.Sprintf(impossibleExample, "&&"),
		Fix:  "Swaps the operator, or tests for null.",
	},
	Check: func(p *Pass) {
		var sites []framework.Use
		onlyState := map[workspace.Span]bool{}
		for _, r := range p.Flow.Runs {
			for _, use := range r.Uses {
				if in := runner.InputOf(use.Value); in != nil && use.IsTest() {
					was, seen := onlyState[use.Site]
					if onlyState[use.Site] = (was || !seen) && in.Source >= runner.State; !seen {
						sites = append(sites, use)
					}
				}
			}
		}
		for _, use := range sites {
			if use.Method == "IsNull" || use.Method == "IsUnknown" && onlyState[use.Site] {
				checkTest(p, use, runner.InputOf(use.Value).Attribute)
			}
		}
	},
})

const impossibleExample = `
"note": schema.StringAttribute{Optional: true},

func (r *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	if !plan.Note.IsNull() %s !plan.Note.IsUnknown() {
		_ = r.client.Send(ctx, plan.Note.ValueString())
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}`

func checkTest(p *Pass, use framework.Use, attr *schemaindex.Attribute) {
	file, value := use.Site.File, receiverOf(use.Site).Text()
	if value == "" {
		return
	}
	isNull, isUnknown := value+".IsNull()", value+".IsUnknown()"
	if use.Method == "IsUnknown" {
		fn := functionAround(use.Site)
		guardsAlone := !strings.Contains(file.Span(fn.body).Text(), isNull) && strings.HasPrefix(edit.StatementAt(use.Site).Text(), "if ")
		if guardsAlone && fn.paramNamed("Request") != "" && !attr.Required.IsTrue() && use.Name.IsValid() {
			f := p.Report(use.Site, attr, "%q comes from the state, where it can be null but never unknown, so this test guards nothing", attr.Path()).
				Fix("Test IsNull instead", hints.Unsafe, func() *edit.Change { return new(edit.Change).Replace(use.Name, "IsNull") })
			if !attr.Computed.IsFalse() && !nullAfterImport(p, use.Site) {
				f.AtMost(hints.Hint) // it may never be null either
			}
		}
		return
	}
	for _, n := range file.Enclosing(use.Site) {
		e, ok := n.(*ast.BinaryExpr)
		if !ok || e.Op != token.LAND && e.Op != token.LOR {
			continue
		}
		not, answer, other := "", "false", "||"
		if e.Op == token.LOR {
			not, answer, other = "!", "true", "&&"
		}
		if operands := operandsOf(file, e, e.Op); slices.Contains(operands, not+isNull) && slices.Contains(operands, not+isUnknown) {
			f := p.Report(file.Span(e).FirstLine(), attr, "no value is both null and unknown, so this test of %s is always %s", value, answer)
			if operator := workspace.Offset(e.OpPos); len(operands) == 2 {
				f.Fix("Use "+other, hints.Unsafe, func() *edit.Change { return new(edit.Change).Replace(file.Range(operator, operator+2), other) })
			}
			return
		}
	}
}

func nullAfterImport(p *Pass, test workspace.Span) bool {
	read := p.Flow.ReadAfterImport
	return read != nil && slices.ContainsFunc(read.Uses, func(use framework.Use) bool { return use.Site == test && use.Value.Null() == cond.True })
}

// operandsOf returns the text of each operand in a chain of one operator.
func operandsOf(file *workspace.File, e ast.Expr, op token.Token) []string {
	if chain, ok := ast.Unparen(e).(*ast.BinaryExpr); ok && chain.Op == op {
		return append(operandsOf(file, chain.X, op), operandsOf(file, chain.Y, op)...)
	}
	return []string{file.Span(ast.Unparen(e)).Text()}
}
