package rules

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

var _ = register(Rule{
	Name:     "invalid-flags",
	Severity: hints.Error,
	Doc: Doc{
		Summary: "An attribute is Required together with Optional or Computed, or has none of the three.",
		Error:   "cannot set both Computed and Required",
		Why: `All schemas load together, so one such attribute breaks every resource of the provider. The schema's own
´ValidateImplementation´ does not check this, so a unit test that calls it passes. There are four valid combinations:

| Flags | Who sets the value |
|---|---|
| Required | the configuration, always |
| Optional | the configuration, or else it is null |
| Optional and Computed | the configuration, or else the provider |
| Computed | the provider, always |

An attribute of an identity needs ´RequiredForImport´ or ´OptionalForImport´.`,
		Bad:  `"size": schema.Int64Attribute{Required: true, Computed: true},`,
		Good: `"size": schema.Int64Attribute{Optional: true, Computed: true},`,
		Fix:  "There is one fix for each valid combination that the attribute may have been meant to have.",
	},
	Check: func(p *Pass) {
		for attr := range p.Type.Attributes() {
			flaw := lifecycle.FlagsFlaw(attr)
			if flaw == "" {
				continue
			}
			f := reportFlaw(p, nameSpan(attr), attr, flaw)
			switch flaw {
			case lifecycle.RequiredAndComputed:
				f.Relate(attr.Field("Required").Span, "Required").Relate(attr.Field("Computed").Span, "Computed")
			case lifecycle.RequiredAndOptional:
				f.Relate(attr.Field("Required").Span, "Required").Relate(attr.Field("Optional").Span, "Optional")
			}
			for _, flags := range flagReadings(p.Type.Kind, attr) {
				f.Offer(fixes.SetFlags(hints.Unsafe, attr, flags...))
			}
		}
		if p.Type.Identity != nil {
			checkIdentityFlags(p)
		}
	},
})

func checkIdentityFlags(p *Pass) {
	for _, attr := range p.Type.Identity.Root.Children {
		if flaw := lifecycle.IdentityFlaw(attr); flaw != "" {
			f := p.Report(nameSpan(attr), attr, "the identity's %q %s, so the provider will not load", attr.Name, flaw)
			for _, flag := range []string{"RequiredForImport", "OptionalForImport"} {
				f.Offer(fixes.AddFlag(attr, flag))
			}
		}
	}
}

// flagReadings returns the valid combinations that an attribute with invalid flags may mean, the likeliest first.
// Without other signs that is Required, under which the provider's code never meets a null or an unknown.
func flagReadings(kind schemaindex.Kind, attr *schemaindex.Attribute) [][]string {
	both := []string{"Optional", "Computed"}
	var readings [][]string
	switch {
	case attr.HasDefault.IsTrue():
		readings = [][]string{both}
	case attr.Optional.IsTrue() && attr.Computed.IsFalse():
		readings = [][]string{{"Required"}, {"Optional"}}
	case attr.Computed.IsTrue():
		readings = [][]string{{"Required"}, both, {"Computed"}}
	default:
		readings = [][]string{{"Required"}, {"Optional"}, both, {"Computed"}}
	}
	if attr.Modifier(schemaindex.Keeping) != nil || attr.Parent.Configurable().IsFalse() {
		slices.Reverse(readings)
		if attr.Required.IsTrue() && len(readings) == 3 {
			readings[0], readings[1] = readings[1], readings[0] // it stays settable
		}
	}
	mayCompute := kind == schemaindex.Resource || kind == schemaindex.DataSource || kind == schemaindex.Ephemeral
	return slices.DeleteFunc(readings, func(flags []string) bool {
		return slices.Contains(flags, "Computed") && (!mayCompute || attr.HoldsWriteOnly())
	})
}
