package schemadiff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// This file asks package lifecycle what the old configuration plans on the old state. It only describes that state,
// and words the answers.

// declaration is the same for two attributes that are planned alike, with all that is below them.
func declaration(a *schemaindex.Attribute) string {
	var b strings.Builder
	for _, at := range slices.AppendSeq([]*schemaindex.Attribute{a}, a.Descendants()) {
		fmt.Fprintln(&b, at.Path(), at.Shape(), at.MustBeSet(), at.Optional, at.Computed, at.WriteOnly, at.Refresh.Null, at.HasDefault, defaultOf(at), modifiersOf(at))
	}
	return b.String()
}

// modifiersOf is the same for two attributes on whose own plan the same code has the same effects.
func modifiersOf(a *schemaindex.Attribute) string {
	text := fmt.Sprint(a.ModifyPlan.IsValid(), a.MayReplace.IsValid())
	for _, calls := range [...]schemaindex.Calls{a.Modifiers, a.ElementModifiers} {
		text += fmt.Sprint(";", calls.Open)
		for _, call := range calls.List {
			text += fmt.Sprint(" ", callName(call), call.Effect)
		}
	}
	return text
}

// codeWith names the code of an attribute that is not understood and may have an effect: MayChangePlan or MayReplace.
func codeWith(a *schemaindex.Attribute, effect schemaindex.Effect) (names []string) {
	if a == nil {
		return nil
	}
	for _, call := range slices.Concat(a.Modifiers.List, a.ElementModifiers.List) {
		if call.Effect&effect != 0 {
			names = append(names, callName(call))
		}
	}
	if a.Modifiers.Open || a.ElementModifiers.Open {
		names = append(names, "plan modifiers that are undetermined")
	}
	if effect == schemaindex.MayReplace && a.MayReplace.IsValid() || effect == schemaindex.MayChangePlan && a.ModifyPlan.IsValid() {
		names = append(names, "ModifyPlan")
	}
	return names
}

// codeOnlyIn returns the first name that codeWith has for one attribute and not for another, or "".
func codeOnlyIn(a, other *schemaindex.Attribute, effect schemaindex.Effect) string {
	for _, name := range codeWith(a, effect) {
		if !slices.Contains(codeWith(other, effect), name) {
			return name
		}
	}
	return ""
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

func defaultsToValue(a *schemaindex.Attribute) bool {
	return a.HasDefault.IsTrue() && defaultOf(a).text != "null"
}

// stored returns what the old version's state holds for an attribute that the configuration leaves out, when the
// version that has now comes to plan it. Old is nil for a new attribute. If the answer is AsApplied, it is undetermined.
func (c comparison) stored(old, now *schemaindex.Attribute) lifecycle.Stored {
	switch {
	case old != nil && defaultsToValue(old):
		return storedAs(defaultOf(old), now)
	case old != nil && !old.HasDefault.IsTrue() && (!old.Computed.IsFalse() || old.Configurable().IsFalse()):
		return lifecycle.StoredOther // whatever the provider chose
	case old == now, old != nil && now.HasDefault.IsFalse() && !old.Refresh.Null.IsTrue():
		return lifecycle.StoredNull // whatever Read makes of that, it may have done so before
	case now.Refresh.Value != nil:
		return storedAs(valueOf(schemaindex.Arg{Value: now.Refresh.Value}, nil), now)
	case now.Refresh.Null.IsTrue() && c.upgrades().IsFalse():
		return lifecycle.StoredNull
	case now.Refresh.Null.IsFalse() && now.HasDefault.IsFalse():
		return lifecycle.StoredOther
	}
	return lifecycle.AsApplied
}

func storedAs(v value, a *schemaindex.Attribute) lifecycle.Stored {
	if a.HasDefault.IsTrue() && v == defaultOf(a) {
		return lifecycle.StoredSame
	}
	return lifecycle.StoredOther
}

// leftOut describes an old object whose configuration leaves an attribute out. It is given for the version that
// has now, which may be the old one.
func (c comparison) leftOut(old, now *schemaindex.Attribute) lifecycle.Situation {
	s := lifecycle.Situation{Given: map[*schemaindex.Attribute]lifecycle.Given{}}
	var give func(old, now *schemaindex.Attribute)
	give = func(old, now *schemaindex.Attribute) {
		stored := c.stored(old, now)
		s.Given[now] = lifecycle.Given{Config: lifecycle.Unset, Stored: stored}
		if stored == lifecycle.StoredOther && old != nil && old.HasDefault.IsFalse() {
			for _, child := range now.Children {
				give(old.Child(child.Name), child)
			}
		}
	}
	give(old, now)
	return s
}

// consequence words a plan that certainly does something.
func consequence(p *lifecycle.Plan) string {
	if p.Replaces().IsTrue() {
		return "so existing objects are replaced"
	}
	return "so existing objects plan an update"
}

// mayBeLeftOut reports whether an old configuration could have an attribute's parent without the attribute.
func mayBeLeftOut(old *schemaindex.Attribute) bool {
	return !mandatory(old) && !old.Parent.Configurable().IsFalse()
}

// planAdded reports a new attribute if it changes what existing objects plan. What says what it is.
func (c comparison) planAdded(a *schemaindex.Attribute, what string) {
	plan := c.after.Plan(c.leftOut(nil, a))
	differs, undetermined := plan.Differs(a), c.stored(nil, a) == lifecycle.AsApplied
	if defaultsToValue(a) {
		what += " that defaults to " + defaultOf(a).text
	}
	switch code := codeWith(a, schemaindex.MayChangePlan); {
	case differs.IsTrue() && defaultsToValue(a):
		c.at(Breaking, a, what+", "+consequence(plan), "Default")
	case differs.IsTrue():
		c.at(Breaking, a, what+" that Read always fills in, "+consequence(plan))
	case undetermined && defaultsToValue(a):
		c.at(Undetermined, a, what+", "+c.unlessFilled(a), "Default")
	case !differs.IsFalse() && (defaultsToValue(a) || a.HasDefault == schemaindex.Undetermined):
		c.at(Undetermined, a, what+", so existing objects may plan a change", "Default")
	case !differs.IsFalse() && len(code) > 0 && code[0] != "ModifyPlan":
		c.at(Undetermined, a, what+", for which "+code[0]+" may plan a change to existing objects", "PlanModifiers")
	default:
		c.compareOtherUpdates(nil, a)
	}
}

// unlessFilled words what comes of a default when it is undetermined whether the state will have the same.
func (c comparison) unlessFilled(a *schemaindex.Attribute) string {
	filler := "Read"
	if !c.upgrades().IsFalse() {
		filler = "Read or the state upgrader"
	}
	lacking := lifecycle.Situation{}.With(a, lifecycle.Given{Config: lifecycle.Unset, Stored: lifecycle.StoredNull})
	return consequence(c.after.Plan(lacking)) + " unless " + filler + " fills in that value"
}

func (c comparison) compareDefaults(old, now *schemaindex.Attribute) {
	report := func(status Status, format string, args ...any) {
		c.at(status, now, fmt.Sprintf(format, args...), "Default")
	}
	before, after := defaultOf(old), defaultOf(now)
	switch {
	case old.HasDefault == now.HasDefault && before == after:
	case old.HasDefault == schemaindex.Undetermined || now.HasDefault == schemaindex.Undetermined:
		report(Undetermined, "may have another default")
	case now.HasDefault.IsFalse() && (now.Computed.IsFalse() || !defaultsToValue(old)):
		// Its flags say what comes of that.
	case now.HasDefault.IsFalse():
		report(Undetermined, "no longer defaults to %s: existing objects keep that, but new ones get what the provider chooses", before.text)
	case mandatory(old):
		report(Compatible, "now defaults to %s", after.text) // every configuration sets it
	case old.HasDefault.IsFalse():
		c.defaultGained(old, now, "now defaults to "+after.text)
	case after.known && valueOf(now.Default.Args[0], old.Type) == before:
		c.defaultGrew(old, now)
	case before.known && after.known:
		c.defaultGained(old, now, "now defaults to "+after.text+" instead of "+before.text)
	default:
		report(Undetermined, "now defaults to %s instead of %s, which may be the same", after.text, before.text)
	}
}

func (c comparison) defaultGained(old, now *schemaindex.Attribute, message string) {
	plan := c.after.Plan(c.leftOut(old, now))
	switch differs, lost := plan.Differs(now), codeOnlyIn(old, now, schemaindex.MayChangePlan); {
	case c.stored(old, now) == lifecycle.AsApplied && defaultsToValue(now):
		c.at(Undetermined, now, message+", "+c.unlessFilled(now), "Default")
	case differs.IsFalse():
		c.at(Compatible, now, message+", which existing objects have already", "Default")
	case lost != "":
		c.at(Undetermined, now, message+", which "+lost+" may have planned as well", "Default")
	case differs.IsTrue() && old.HasDefault.IsFalse() && old.Computed.IsTrue():
		c.at(Breaking, now, message+", "+consequence(plan)+" if they have another value", "Default")
	case differs.IsTrue():
		c.at(Breaking, now, message+", "+consequence(plan), "Default")
	case old.HasDefault.IsTrue():
		c.at(Breaking, now, message, "Default") // new objects get it, whatever is planned for the others
	default:
		c.at(Undetermined, now, message+", so existing objects may plan a change", "Default")
	}
}

// defaultGrew reports a default that differs only in members which the old version lacks.
func (c comparison) defaultGrew(old, now *schemaindex.Attribute) {
	const message = "has new members in its default"
	mayBeFilled := func(a *schemaindex.Attribute) bool {
		return counterpart(c.old.Schema.Root, a) == nil && c.stored(nil, a) != lifecycle.StoredNull
	}
	if isNested(now) && !hasBelow(now, mayBeFilled) {
		c.defaultGained(old, now, message)
	} else {
		c.at(Undetermined, now, message+", "+c.unlessFilled(now), "Default")
	}
}

// compareAtRest reports an attribute for which an unchanged configuration plans a change, for any other reason.
func (c comparison) compareAtRest(old, now *schemaindex.Attribute) {
	if lost := codeOnlyIn(old, now, schemaindex.MayChangePlan); lost != "" && !old.Configurable().IsFalse() {
		c.at(Undetermined, now, "is no longer planned by "+lost+", which may have hidden a difference", "PlanModifiers")
		return
	}
	if !mayBeLeftOut(old) {
		return
	}
	before, plan := c.before.Plan(c.leftOut(old, old)), c.after.Plan(c.leftOut(old, now))
	// Where its modifier puts the stored value back, the difference in the proposal may still show in other attributes.
	differs := plan.Differs(now).IsTrue() || isNested(now) && plan.Changes().IsTrue() && !before.Changes().IsTrue()
	unsettled := differs && before.Differs(old).IsFalse()
	switch fresh := codeOnlyIn(now, old, schemaindex.MayChangePlan); {
	case unsettled && old.Computed.IsFalse() && now.Computed.IsFalse():
		c.at(Breaking, now, "is now always filled in by Read, "+consequence(plan)+" if they leave it out")
	case unsettled:
		c.at(Breaking, now, "no longer keeps its stored value when it is not configured, "+consequence(plan))
	case fresh != "" && !plan.Differs(now).IsFalse():
		c.at(Undetermined, now, "may now plan a change when it is not configured, through "+fresh, "PlanModifiers")
	}
}
