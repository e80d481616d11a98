package rules

import (
	"fmt"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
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
		configure := p.Flow.Configure
		if configure == nil {
			return
		}
		report := func(failure flow.Circumstance, site workspace.Span, problem string) *hints.Finding {
			return p.ReportIf(configure.Forces(failure), site.FirstLine(), nil, "%s when ProviderData is nil, as it is during validation, so every plan fails", problem).
				Relate(configure.Span, "Configure has no guard").Offer(fixes.ReturnWithoutProviderData(configure))
		}
		for _, crash := range configure.Panics() {
			// Another nil is no evidence in a type that is not listed, since listing it may wrap it or fill it in.
			if configure.Always(crash) && (p.Type.Registered.IsTrue() || crash.UsesProviderData()) {
				report(crash, crash.Site, "this panics")
				return
			}
		}
		for _, d := range configure.Diagnostics() {
			if d.IsError && d.IsDelivered() && configure.Always(d) {
				report(d, d.Site, "this error is raised").Symptom = hints.RaisesError
				return
			}
		}
	},
})

const configureExample = `
"name": schema.StringAttribute{Required: true},

func (r *thing) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	%sr.client = req.ProviderData.(*api.Client)
}`
