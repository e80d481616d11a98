package rules

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

var _ = register(Rule{
	Name:     "native-type-unknown",
	Severity: hints.Error,
	Doc: Doc{
		Summary: "A native Go type must hold a value that is unknown or null.",
		Error:   "Value Conversion Error",
		Why: `No native type holds an unknown value, and only a pointer, slice or map holds a null. In Create and Update, an unconfigured Computed
attribute is unknown. In ´ValidateConfig´, ´ModifyPlan´, validators, plan modifiers and the provider's ´Configure´, any argument
or element may be: a variable, another resource's attribute, or a ´dynamic´ block. After an import, whatever it did not set is null.
´ModifyPlan´ has no plan on destroy, and no state on create.

An unknown in the provider's ´Configure´ is a warning, since Terraform passes one on, but tells users to give a provider only known values.
It is a hint if a whole block or nested object must be unknown there, or anywhere one that has no arguments. So is a null where ´ModifyPlan´
may fill the object in first, and a value that code which is not understood has looked at.`,
		Bad:  fmt.Sprintf(nativeExample, "[]string"),
		Good: fmt.Sprintf(nativeExample, "types.List"),
		Fix: `Changes the field to a framework type, if it is a scalar or no code or encoder uses it yet. Otherwise it reads and plans only the attributes that the method uses,
returns while the value is unknown or there is no object, or puts a guard around ´As´ or ´ElementsAs´. Where it can, the guard
takes in the code that copies an object into a request, so that one that is not configured is left out.
Planning does not return early if it may demand a replacement, or change a value that the plan has as known.`,
	},
	Check: func(p *Pass) {
		for _, m := range p.Flow.Methods() {
			var reported []flow.Unrepresentable
			for _, u := range m.Unrepresentables() {
				covers := func(outer flow.Unrepresentable) bool {
					return outer.Site == u.Site && u.Input.Attribute.Within(outer.Input.Attribute) && !outer.Input.Attribute.IsRoot()
				}
				if m.Phase != flow.Upgrading && !slices.ContainsFunc(reported, covers) && failsMethod(u) {
					reportUnrepresentable(p, u)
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

// failsMethod reports whether some configuration fails the conversion, and with it the method. Otherwise it is just
// a test that the code makes.
func failsMethod(u flow.Unrepresentable) bool {
	m := u.Method
	return m.May(u, flow.Returns) && !m.May(u, flow.Succeeds) && m.Given(u.IsRead).Shows(u).IsProven()
}

// meetsUnrepresentable tells whether a configuration that somebody would write brings the value to the conversion.
func meetsUnrepresentable(p *Pass, u flow.Unrepresentable) flow.Verdict {
	m, attr := u.Method, u.Input.Attribute
	plannedByCode := u.Null && u.Input.Source == flow.Plan && m.Phase > flow.Planning && lifecycle.CodeMayFill(attr)
	isSettable := func(child *schemaindex.Attribute) bool { return !child.Configurable().IsFalse() }
	hasNothingToSet := len(attr.Children) > 0 && !attr.Open && !slices.ContainsFunc(attr.Children, isSettable)
	return m.Reaches(u).AssumingIf(plannedByCode, flow.CodeLeavesPlan).AssumingIf(u.MayBeGuarded(), flow.PathIsReal).
		AssumingIf(hasNothingToSet && u.IsPending(), flow.SomebodyWritesIt).
		AssumingIf(configuresProvider(p, u) && attr.Nesting != schemaindex.NotNested, flow.SomebodyWritesIt)
}

// configuresProvider reports whether the value is an unknown that a provider is configured with.
func configuresProvider(p *Pass, u flow.Unrepresentable) bool {
	return u.IsPending() && p.Type.Kind == schemaindex.ProviderBlock && u.Method.Phase != flow.Validating
}

func reportUnrepresentable(p *Pass, u flow.Unrepresentable) {
	m, attr, call := u.Method, u.Input.Attribute, u.Site.FirstLine()
	verdict := meetsUnrepresentable(p, u)
	var f *hints.Finding
	switch field := u.GoType.Field; {
	case attr.IsRoot():
		f = p.ReportIf(verdict, call, nil, "%s reads the %s into %s, but there is none %s, so the conversion fails", m.Name, u.Input.Source, u.GoType,
			map[bool]string{true: "on create", false: "on destroy"}[u.Input.Source == flow.State]).
			Offer(fixes.ReturnWithoutObject(u))
	case field == nil:
		f = p.ReportIf(verdict, call, attr, "%s cannot hold %s, so the conversion fails", u.GoType, describeUnrepresentable(u))
	default:
		f = p.ReportIf(verdict, field.TypeSpan.FirstLine(), attr, "%s cannot hold %s, so the conversion fails", u.GoType, describeUnrepresentable(u)).
			Relate(call, "%s reads it here", m.Name)
		if attr.Type != nil {
			f.Offer(p.Fixes.RetypeField(field, attr)).Offer(p.Fixes.RetypeWithUses(field, attr))
		}
	}
	if configuresProvider(p, u) {
		f.AtMost(hints.Warning)
	}
	if !attr.IsRoot() {
		f.Offer(p.Fixes.ReadOnlyUsed(u)).Offer(fixes.ReturnWhileUnknown(u)).Offer(fixes.GuardConversion(u)).Offer(p.Fixes.WaitToConvert(u))
	}
	f.Occurs(hints.Occurrence{Span: call, Via: m.Name}).Relate(attr.Key, "the attribute")
}

// describeUnrepresentable names the value, and says when it is null or unknown.
func describeUnrepresentable(u flow.Unrepresentable) string {
	m, in := u.Method, u.Input
	what, state := strconv.Quote(in.Attribute.Path()), "unknown"
	if in.Element {
		what = "an element of " + what
	}
	if u.Null {
		state = "null"
	}
	switch {
	case in.Source == flow.Imported:
		return what + ", which is null after an import"
	case !u.Null && (m.Phase == flow.Validating || m.Phase == flow.Planning || u.IsPending()):
		return fmt.Sprintf("%s, which may be unknown in %s", what, m.Name)
	case in.Attribute.Configurable().IsFalse():
		return fmt.Sprintf("%s, which is %s in the %s that %s reads", what, state, in.Source, m.Name)
	}
	return fmt.Sprintf("%s, which is %s in %s when it is not configured", what, state, m.Name)
}
