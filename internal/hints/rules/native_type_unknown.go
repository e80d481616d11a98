package rules

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
)

var _ = register(Rule{
	Name:     "native-type-unknown",
	Severity: hints.Error,
	Doc: Doc{
		Summary: "A native Go type must hold a value that is unknown or null.",
		Error:   "Value Conversion Error",
		Why: `No native type holds an unknown value, and only a pointer, slice or map holds a null. In Create and Update, an unconfigured Computed
attribute is unknown. In ´ValidateConfig´, ´ModifyPlan´, validators and plan modifiers, any argument may be: a variable, another
resource's attribute, or a ´dynamic´ block. After an import, whatever it did not set is null.`,
		Bad:  fmt.Sprintf(nativeExample, "[]string"),
		Good: fmt.Sprintf(nativeExample, "types.List"),
		Fix:  "Changes the field to a framework type, where no code uses the field yet.",
	},
	Check: func(p *Pass) {
		for r := range p.reachable {
			var reported []framework.Unrepresentable
			for _, u := range r.Unrepresentables {
				in := runner.InputOf(u.Value)
				covered := func(outer framework.Unrepresentable) bool {
					above := runner.InputOf(outer.Value).Attribute
					return outer.Site == u.Site && in.Attribute.Within(above) && !above.IsRoot()
				}
				if r.Phase != runner.Upgrading && !slices.ContainsFunc(reported, covered) && fails(p.Flow, r, u) && p.Flow.Certain(u.When, u.Reached) {
					reportUnrepresentable(p, r, u, in)
					reported = append(reported, u)
				}
			}
		}
	},
})

const nativeExample = `
"zones": schema.ListAttribute{Required: true, ElementType: types.StringType},

type thingModel struct {
	Zones %s ´tfsdk:"zones"´
}

func (r *thing) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var config thingModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &config)...)
}`

// fails reports whether a failed conversion fails the method, and is not just a test that the code makes.
func fails(a *runner.Analysis, r *runner.Run, u framework.Unrepresentable) bool {
	return a.Possible(u.When, r.Returns) && !a.Possible(u.When, r.Succeeds())
}

func reportUnrepresentable(p *Pass, r *runner.Run, u framework.Unrepresentable, in *runner.Input) {
	attr, call := in.Attribute, u.Site.FirstLine()
	goType, what, state := describeGoType(u.Type, u.Field), strconv.Quote(attr.Path()), "unknown"
	if in.Element {
		what = "an element of " + what
	}
	if u.Null {
		state = "null"
	}
	var f *hints.Finding
	switch {
	case attr.IsRoot():
		f = p.Report(call, nil, "%s reads the %s into %s, but there is none %s, so the conversion fails", r.Method, in.Source, goType,
			map[bool]string{true: "on create", false: "on destroy"}[in.Source == runner.State])
	case u.Field == nil:
		f = p.Report(call, attr, "%s cannot hold %s, which %s, so the conversion fails", goType, what, whenUnfit(r, in, state))
	default:
		f = p.Report(u.Field.TypeSpan.FirstLine(), attr, "%s cannot hold %s, which %s, so the conversion fails", goType, what, whenUnfit(r, in, state)).
			Relate(call, "%s reads it here", r.Method)
		if attr.Type != nil {
			f.Fix("Change the type to "+describeValueType(attr.Type), hints.Unsafe, func() *edit.Change { return retypeField(p, u.Field, attr) })
		}
	}
	f.Occurs(hints.Occurrence{Span: call, Via: r.Method}).Relate(attr.Key, "the attribute")
	// Any argument can be unknown, but few configurations make a block or a single element so.
	rare := !u.Null && (attr.Block || in.Element || r.Phase == runner.Planning && attr.Computed.IsFalse())
	if rare || !p.Flow.Certain(u.When, r.Returns) {
		f.AtMost(hints.Warning)
	}
}

func whenUnfit(r *runner.Run, in *runner.Input, state string) string {
	switch {
	case in.Source == runner.Imported:
		return "is null after an import"
	case state == "unknown" && (r.Phase == runner.Validating || r.Phase == runner.Planning):
		return fmt.Sprintf("may be unknown in %s", r.Method)
	case in.Attribute.Configurable().IsFalse():
		return fmt.Sprintf("is %s in the %s that %s reads", state, in.Source, r.Method)
	}
	return fmt.Sprintf("is %s in %s when it is not configured", state, r.Method)
}
