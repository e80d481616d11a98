package rules

import (
	"fmt"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

var _ = register(Rule{
	Name:     "write-only-misuse",
	Severity: hints.Error,
	Doc: Doc{
		Summary: "A write-only attribute is read from the plan or the state, or declared where it may not be.",
		Error:   "Invalid Attribute Definition, Invalid Schema Implementation, or nothing at all",
		Why: `A write-only value is only in the configuration. The plan and the state always have it null, so code that reads it there sends
an empty secret. It may not be Computed, lie in a set or under a Computed parent, or hold attributes that are not write-only.`,
		Bad:  fmt.Sprintf(writeOnlyExample, "Plan"),
		Good: fmt.Sprintf(writeOnlyExample, "Config"),
		Fix:  "Tops the model up from the configuration, or corrects the schema.",
	},
	Check: func(p *Pass) {
		writeOnlySchemaMisuse(p)
		for attr := range p.Type.Attributes() {
			if attr.WriteOnly.IsTrue() && attr.Nesting == schemaindex.NotNested {
				checkWriteOnlyReads(p, attr)
			}
		}
	},
})

const writeOnlyExample = `
"password_wo": schema.StringAttribute{Required: true, WriteOnly: true},

func (r *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var data thingModel
	resp.Diagnostics.Append(req.%s.Get(ctx, &data)...)
	_ = r.client.Send(ctx, data.PasswordWo.ValueString())
	resp.Diagnostics.Append(resp.State.Set(ctx, &data)...)
}`

func checkWriteOnlyReads(p *Pass, attr *schemaindex.Attribute) {
	a := p.Flow
	var f *hints.Finding
	var readers []*runner.Run
	for _, r := range p.applies() {
		if r.Considers(attr, runner.Config) || r == a.Update && attr.ForcesReplacement().IsTrue() {
			continue
		}
		sent := a.Carries(r.Sent(), attr, runner.Plan, runner.State)
		// A test for null is as wrong as a read, since whatever it guards never runs.
		var reads []hints.Occurrence
		for _, use := range r.UsesOf(attr) {
			if source := runner.InputOf(use.Value).Source; source != runner.Config {
				read := hints.Occurrence{Span: use.Site.FirstLine(), Via: r.Method, Severity: p.Rule.Severity}
				read.Message = fmt.Sprintf("%q is write-only, so it is always null in the %s that %s reads", attr.Path(), source, r.Method)
				if !sent || !use.Unwraps() {
					read.Severity = hints.Warning
				}
				reads = append(reads, read)
			}
		}
		if len(reads) == 0 {
			continue
		}
		if f == nil {
			f = p.Report(reads[0].Span, attr, "%s", reads[0].Message).AtMost(reads[0].Severity).Relate(attr.Key, "the attribute")
		}
		f.Occurs(reads...).Relate(reads[0].Span, "%s reads it here too", r.Method)
		readers = append(readers, r)
	}
	if f != nil {
		f.Fix("Read it from the configuration", hints.Unsafe, func() *edit.Change {
			c := new(edit.Change)
			for _, r := range readers {
				topUp(p, c, r, attr)
			}
			return c
		})
	}
}

// topUp follows the statement that reads the plan with one that reads an attribute from the configuration.
func topUp(p *Pass, c *edit.Change, r *runner.Run, attr *schemaindex.Attribute) {
	model, get := modelReadIn(r, r.Span)
	steps := p.Flow.Access(get.Type, attr)
	if model == "" || len(steps) != 1 || get.Type.Kind() == interp.PointerKind || !fieldsInReach(get.Site, model, get.Type) ||
		!strings.Contains(edit.StatementAt(get.Site).Text(), ".Append(") {
		c.Abandon()
		return
	}
	fn := functionAround(get.Site)
	c.InsertAfter(get.Site, fn.report(c, fmt.Sprintf("%s.Config.GetAttribute(%s, %s, &%s.%s)",
		fn.param(c, "Request"), fn.param(c, "Context"), rootPath(c, fn.file, attr), model, steps[0].Name)))
}
