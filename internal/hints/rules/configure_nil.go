package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var _ = register(Rule{
	Name:     "configure-nil",
	Severity: hints.Error,
	Doc: Doc{
		Summary: "Configure panics or reports an error when ProviderData is nil.",
		Error:   "Plugin did not respond, or Configure's own error",
		Why:     "The framework also calls ´Configure´ for validation, before the provider is configured. ´ProviderData´ is nil then, in every plan.",
		Bad:     fmt.Sprintf(configureExample, ""),
		Good:    fmt.Sprintf(configureExample, "if req.ProviderData == nil {\n\t\treturn\n\t}\n\t"),
		Fix:     "Returns at once when `ProviderData` is nil.",
	},
	Check: func(p *Pass) {
		r := p.Flow.Configure
		if r == nil {
			return
		}
		var f *hints.Finding
		// Another nil is no evidence in a type that is not listed, since listing it may wrap it or fill it in.
		certain := func(e framework.Event) bool {
			return e.When == cond.True && (p.Type.Registered.IsTrue() || strings.Contains(edit.StatementAt(e.Site).Text(), "ProviderData"))
		}
		if i := slices.IndexFunc(r.Panics, certain); i >= 0 {
			f = p.Report(r.Panics[i].Site.FirstLine(), nil, "this panics when ProviderData is nil, as it is during validation, so every plan fails")
		} else if i := slices.IndexFunc(r.Diags, func(d *framework.Diag) bool { return d.Error && d.When == cond.True && r.Delivers(d) }); i >= 0 {
			f = p.Report(r.Diags[i].Site.FirstLine(), nil, "this error is raised when ProviderData is nil, as it is during validation, so every plan fails")
		} else {
			return
		}
		f.Relate(r.Span, "Configure has no guard").
			Fix("Return when ProviderData is nil", hints.Safe, func() *edit.Change { return guardProviderData(r.Span) })
	},
})

func guardProviderData(configure workspace.Span) *edit.Change {
	c, fn := new(edit.Change), functionAround(configure)
	if fn.body == nil || len(fn.body.List) == 0 {
		return nil
	}
	return c.InsertBefore(fn.file.Span(fn.body.List[0]), fmt.Sprintf("if %s.ProviderData == nil {\nreturn\n}", fn.param(c, "Request")))
}

const configureExample = `
"name": schema.StringAttribute{Required: true},

func (r *thing) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	%sr.client = req.ProviderData.(*api.Client)
}`
