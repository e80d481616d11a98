package rules

import (
	"fmt"
	"strconv"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
)

var _ = register(Rule{
	Name:     "model-type-mismatch",
	Severity: hints.Error,
	Doc: Doc{
		Summary: "The Go type of a model's field, or of a conversion's argument, cannot hold its attribute.",
		Error:   "Value Conversion Error",
		Why: `Reading into a framework value needs the very type: ´types.Int64´ does not read an Int32 attribute, ´types.List´ a set, or
´types.String´ one with a ´CustomType´. Writing compares only what Terraform sees, and native Go types convert by kind.
No value but a null is read into ´any´. A Dynamic attribute is read only into ´types.Dynamic´, and takes no other framework value.
The target of a conversion must be a pointer that is not nil, and a bare ´nil´ cannot be written.
It is a warning where the error is only tested, and no mistake if the code then tries another type.`,
		Bad:  fmt.Sprintf(modelExample, "types.Int32 ´tfsdk:\"disk_size\"´"),
		Good: fmt.Sprintf(modelExample, "types.Int64 ´tfsdk:\"disk_size\"´"),
		Fix:  "Changes the field's type, where no code uses the field yet. Passes the target's address, types a `nil`, or wraps a value in `types.DynamicValue`.",
	},
	Check: func(p *Pass) {
		for _, m := range p.Flow.TypeMismatches() {
			if m.Member == "" && !m.IsOfParameter() { // the others are a matter for attr-types-mismatch and invalid-function
				reportTypeMismatch(p, m)
			}
		}
		for _, m := range p.Flow.Methods() {
			for _, bad := range m.BadArguments() {
				reportBadArgument(p, bad)
			}
		}
	},
})

func reportTypeMismatch(p *Pass, m flow.TypeMismatch) {
	site, verdict := p.Flow.Costliest(m.Attribute.Parent, m.Attribute, m.Sites...)
	attr, span := m.Attribute, site.FirstLine()
	if attr.IsRoot() {
		p.ReportIf(verdict, span, nil, "%s is not a struct, so it cannot hold all of %s and the conversion fails", m.GoType, p.Type.Address())
		return
	}
	if field := m.GoType.Field; field != nil {
		span = field.TypeSpan.FirstLine()
	}
	p.ReportIf(verdict, span, attr, "%s, so converting it fails", describeMisfit(m, strconv.Quote(attr.Path()))).
		Relate(attr.Key, "the attribute").Relate(site.FirstLine(), "it is converted here").Offer(p.Fixes.RetypeField(m.GoType.Field, attr)).Offer(p.Fixes.WrapDynamic(m, site))
}

// describeMisfit names the innermost Go type that fails, and the one that would do for what has the given name.
func describeMisfit(m flow.TypeMismatch, name string) string {
	if m.Element {
		name = "an element of " + name
	}
	return fmt.Sprintf("%s cannot hold %s, which needs %s", m.Have, name, m.Want.ValueTypeName())
}

func reportBadArgument(p *Pass, bad flow.BadArgument) {
	verdict := p.Flow.Failing(bad.Method.Reaches(bad, flow.Returns), bad.Site)
	switch span := bad.Argument.FirstLine(); {
	case bad.GoType.Undetermined():
		p.ReportIf(verdict, span, nil, "nil has no type, so %s fails: write a typed null, such as types.StringNull()", bad.Function).Offer(fixes.NullForNil(bad))
	case bad.GoType.IsPointer():
		p.ReportIf(verdict, span, nil, "this %s is nil, so %s has nowhere to put the value and fails: pass its address", bad.GoType, bad.Function).Offer(fixes.PassAddress(bad))
	default:
		p.ReportIf(verdict, span, nil, "%s needs a pointer and is given a %s, so it fails: pass its address", bad.Function, bad.GoType).Offer(fixes.PassAddress(bad))
	}
}
