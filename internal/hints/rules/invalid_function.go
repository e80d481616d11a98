package rules

import (
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

var _ = register(Rule{
	Name:     "invalid-function",
	Severity: hints.Error,
	Doc: Doc{
		Summary: "A function has no Return, a parameter has no name of its own, or Run's targets do not fit the parameters.",
		Error:   "Invalid function argument",
		Why: `The framework checks every definition when the provider loads. ´Arguments.Get´ needs one target for each parameter, in order and of a type
that can hold it, and one more for all the variadic arguments. ´GetArgument´ counts from 0.`,
		Bad:  fmt.Sprintf(functionExample, "&text, &suffix"),
		Good: fmt.Sprintf(functionExample, "&text"),
		Fix:  "Adds the Return that Run's result has, names a parameter after its target, or removes the targets that have no parameter.",
	},
	Check: func(p *Pass) {
		f := p.Type.Function
		if f == nil {
			return
		}
		if f.LacksReturn {
			p.Report(f.Definition.Literal.FirstLine(), nil, "%s has no Return, so the provider will not load", f.Address()).Offer(p.Fixes.AddReturn())
		}
		checkParameterNames(p, f)
		for _, m := range p.Flow.Methods() {
			for _, miscount := range m.Miscounts() {
				reportMiscount(p, f, miscount)
			}
		}
		for _, m := range p.Flow.TypeMismatches() {
			if m.IsOfParameter() {
				site, verdict := p.Flow.Costliest(nil, m.Attribute, m.Sites...)
				p.ReportIf(verdict, site.FirstLine(), m.Attribute, "%s, so reading the arguments fails", describeMisfit(m, fmt.Sprintf("the parameter %q", m.Attribute.Name))).
					Relate(nameSpan(m.Attribute), "the parameter")
			}
		}
	},
})

const functionExample = `
type shout struct{}

func (shout) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) { resp.Name = "shout" }

func (shout) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{Parameters: []function.Parameter{function.StringParameter{Name: "text"}}, Return: function.StringReturn{}}
}

func (shout) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	text, suffix := "", "!"
	resp.Error = req.Arguments.Get(ctx, %s)
	if resp.Error == nil {
		resp.Error = resp.Result.Set(ctx, text+suffix)
	}
}

func (p *exampleProvider) Functions(context.Context) []func() function.Function {
	return []func() function.Function{func() function.Function { return shout{} }}
}`

func checkParameterNames(p *Pass, f *schemaindex.Function) {
	all := f.AllParameters()
	for i, parameter := range all {
		twin := slices.IndexFunc(all, func(other *schemaindex.Parameter) bool { return other.Name == parameter.Name })
		switch {
		case parameter.Gap != nil || !parameter.Literal.IsValid():
		case parameter.Name == "" && schemaindex.DemandsParameterNames(p.View.FrameworkVersion()):
			p.Report(parameter.Literal.FirstLine(), nil, "parameter %d of %s has no name, so the provider will not load", i+1, f.Address()).Offer(p.Fixes.NameParameter(i))
		case parameter.Name != "" && twin < i:
			p.Report(parameter.Key, &parameter.Attribute, "two parameters of %s are named %q, so the provider will not load", f.Address(), parameter.Name).
				Relate(all[twin].Key, "the other one")
		}
	}
}

func reportMiscount(p *Pass, f *schemaindex.Function, c flow.Miscount) {
	count := len(f.AllParameters())
	problem := fmt.Sprintf("the number of targets is %d", c.Asked)
	if c.Function == "GetArgument" {
		problem = fmt.Sprintf("this reads position %d, counted from 0", c.Asked)
	}
	p.ReportIf(p.Flow.Failing(c.Method.Reaches(c), c.Site), c.Site.FirstLine(), nil, "%s, but the number of parameters of %s is %d, so %s fails", problem, f.Address(), count, c.Function).
		Relate(f.Definition.Literal.FirstLine(), "the definition").Offer(fixes.RemoveTargets(c, count))
}
