package schemadiff

import (
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

func (c comparison) compareDefaults(old, now *schemaindex.Attribute) {
	report := func(status Status, format string, args ...any) {
		c.at(status, now, fmt.Sprintf(format, args...), "Default")
	}
	before, after := defaultOf(old), defaultOf(now)
	switch {
	case old.HasDefault == now.HasDefault && before == after:
	case old.HasDefault == schemaindex.Undetermined || now.HasDefault == schemaindex.Undetermined:
		report(Undetermined, "may have another default")
	case old.HasDefault.IsFalse() && old.Required.IsTrue():
		report(Compatible, "now defaults to %s", after.text) // every configuration sets it
	case old.HasDefault.IsFalse() && after.text == "null" && old.Computed.IsFalse():
		report(Compatible, "now defaults to null, as it did without a default")
	case old.HasDefault.IsFalse():
		report(Breaking, "now defaults to %s", after.text)
	case now.HasDefault.IsFalse():
		report(Breaking, "no longer defaults to %s", before.text)
	case before.known && after.known:
		report(Breaking, "now defaults to %s instead of %s", after.text, before.text)
	default:
		report(Undetermined, "now defaults to %s instead of %s, which may be the same", after.text, before.text)
	}
}

func defaultOf(a *schemaindex.Attribute) value {
	switch call := a.Default; {
	case call == nil:
		return value{text: source(a.Field("Default").Value)}
	case call.IsFramework() && len(call.Args) == 1:
		return valueOf(call.Args[0], a.Type)
	default:
		return value{text: signature(call)}
	}
}

// A replacement is what an attribute's own code says about replacing the resource when it changes.
type replacement struct {
	always, ifConfigured bool
	maybe                []string // whatever does so under a condition, or is not understood
}

func (r replacement) certain() bool { return r.always || r.ifConfigured }

func replacementOf(a *schemaindex.Attribute) (r replacement) {
	for _, calls := range []schemaindex.Calls{a.Modifiers, a.ElementModifiers} {
		r.always = r.always || calls.With(schemaindex.Replaces) != nil
		r.ifConfigured = r.ifConfigured || calls.With(schemaindex.ReplacesIfConfigured) != nil
		for _, call := range calls.List {
			if call.Effect&schemaindex.MayReplace != 0 {
				r.maybe = append(r.maybe, callName(call))
			}
		}
		if calls.Open {
			r.maybe = append(r.maybe, "plan modifiers that are undetermined")
		}
	}
	if a.MayReplace.IsValid() {
		r.maybe = append(r.maybe, "ModifyPlan")
	}
	return r
}

// compareReplacement reports a change where it is written, not again at each child that inherits it.
func (c comparison) compareReplacement(old, now *schemaindex.Attribute) {
	before, after := replacementOf(old), replacementOf(now)
	report := func(status Status, message string) { c.at(status, now, message, "PlanModifiers") }
	fresh := slices.DeleteFunc(after.maybe, func(name string) bool { return slices.Contains(before.maybe, name) })
	switch forced := old.ForcesReplacement(); {
	case before.certain() && now.ForcesReplacement().IsFalse():
		report(Compatible, "no longer forces replacement")
	case after.always && before.ifConfigured && !before.always && !old.Required.IsTrue() && old.Parent.ForcesReplacement().IsFalse():
		report(Breaking, "now forces replacement when it is removed from the configuration, too")
	case forced.IsTrue():
	case after.certain() && forced.IsFalse():
		report(Breaking, "now forces replacement")
	case after.certain():
		report(Undetermined, "now forces replacement, and may have done so before")
	case len(fresh) > 0:
		report(Undetermined, "may now force replacement, through "+fresh[0])
	}
}
