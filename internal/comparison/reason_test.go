package comparison

import (
	"reflect"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// An incident is a failure in one step of a resource.
type incident struct {
	*resource
	*result
	failure
}

// reasons has the failures that no rule reports. docs/lifecycle.md says why, under the same names.
var reasons = []struct {
	name, title string
	applies     func(incident) bool
}{
	{"another value", inconsistent, incident.savesAnotherValue},
	{"stored null", leftUnknown, incident.hasNothingToKeep},
	{"stored null", replaced, incident.hasNothingToKeep},
	{"unknown in a set", replaced, incident.replacesForUnknownInSet},
	{"unknown in a default", replaced, incident.replacesForUnknownInDefault},
	{"pending parent", planChanged, incident.replacesOncePendingIsKnown},
	{"default not stored", unsettled, incident.storesOtherThanDefault},
	{"argument from the API", unsettled, incident.storesUnconfiguredArgument},
	{"unmatched element", unsettled, incident.losesElementOfSet},
}

// reason returns the name of the first reason that applies, or "".
func (in incident) reason() string {
	for _, r := range reasons {
		if r.title == in.title && r.applies(in) {
			return r.name
		}
	}
	return ""
}

// blamed returns the attribute that the failure names, or else the root.
func (in incident) blamed() *attribute { return in.at(strings.Join(in.attributes, "")) }

func (in incident) savesAnotherValue() bool {
	a := in.blamed()
	return either(in.actions.Update(), a.update, a.create).saves == lifecycle.SavedNew
}

// hasNothingToKeep looks below a set and a replacing parent too, since OpenTofu names only those. In a set, only an
// element that stores no computed value is marked unknown at all.
func (in incident) hasNothingToKeep() bool {
	keepsNothing := func(a *attribute) bool {
		replacesSet := in.title == replaced && a.parent.within((*attribute).isSet)
		return in.storesNull(a) && in.isUnknown(a) && (replacesSet || slices.ContainsFunc(a.modifiers, keepsOnlyNonNull))
	}
	a := in.blamed()
	return keepsNothing(a) || (a.isSet() || a.replaces()) && a.hasBelow(keepsNothing)
}

func (in incident) storesNull(a *attribute) bool {
	return in.stored != nil && slices.Contains(a.valuesIn(in.stored), nil)
}

func keepsOnlyNonNull(modifier string) bool {
	return modifier == "UseNonNullStateForUnknown" || modifier == "UseStateForUnknown" && !keepsNull()
}

// replacesForUnknownInSet finds an inner collection, or a member of one. The set's strings are for computed-requires-replace.
func (in incident) replacesForUnknownInSet() bool {
	set := in.blamed()
	return set.isSet() && set.hasBelow(func(a *attribute) bool {
		return (a.parent != set || a.kind != schemaindex.String) && a.replaces() && in.isUnknown(a)
	})
}

func (in incident) replacesForUnknownInDefault() bool {
	a := in.blamed()
	return a.replaces() && in.isUnknown(a) && a.parent.within(func(at *attribute) bool { return at.defaultValue != nil && in.isUnset(at) })
}

func (in incident) replacesOncePendingIsKnown() bool {
	turnsIntoReplacement := func(f failure) bool { return strings.Contains(f.detail, "from Update to DeleteThenCreate") }
	return slices.ContainsFunc(in.applyErrors, turnsIntoReplacement) && in.root.hasBelow(func(a *attribute) bool {
		isPending := slices.ContainsFunc(a.valuesIn(in.config), func(v any) bool { _, is := v.(pending); return is })
		inReplacingSet := a.parent.within(func(at *attribute) bool { return at.isSet() && at.hasBelow((*attribute).replaces) })
		return isPending && (slices.ContainsFunc(a.elementModifiers, isReplacer) || a.hasBelow((*attribute).replaces) || inReplacingSet)
	})
}

// storesOtherThanDefault finds an unset attribute with a default, which the API filled in since all or part of it was unknown.
func (in incident) storesOtherThanDefault() bool {
	return in.hasUnset(func(a *attribute, stored any) bool {
		return a.defaultValue != nil && !reflect.DeepEqual(stored, a.defaultValue)
	})
}

func (in incident) storesUnconfiguredArgument() bool {
	return in.hasUnset(func(a *attribute, stored any) bool {
		return a.optional && a.computed && a.defaultValue == nil && stored != nil && a.hasBelow(func(child *attribute) bool { return !child.computed })
	})
}

// losesElementOfSet finds a set that differs, or any set if nothing does: modifiers may have put all its values back.
func (in incident) losesElementOfSet() bool {
	return in.hasUnset(func(a *attribute, stored any) bool {
		inSet := a.parent.within(func(at *attribute) bool {
			return at.isSet() && (len(in.attributes) == 0 || slices.Contains(in.attributes, at.path()))
		})
		return inSet && a.computed && stored != nil && (a.kind != schemaindex.String || a.parent.parent.within((*attribute).isSet))
	})
}

// hasUnset reports whether a test holds of an attribute that is not configured, in an object that is stored.
func (in incident) hasUnset(test func(a *attribute, stored any) bool) bool {
	return in.root.hasBelow(func(a *attribute) bool {
		return in.isUnset(a) && slices.ContainsFunc(a.valuesIn(in.stored), func(v any) bool { return test(a, v) })
	})
}

func (in incident) isUnset(a *attribute) bool {
	return !slices.ContainsFunc(a.valuesIn(in.config), func(v any) bool { return v != nil })
}

// isUnknown reports whether the framework left an attribute for the provider to fill in.
func (in incident) isUnknown(a *attribute) bool {
	return a.computed && slices.Contains(a.valuesIn(in.planned), any(unknown{}))
}

func (a *attribute) isSet() bool { return a.kind == schemaindex.Set }

func (a *attribute) replaces() bool {
	return slices.ContainsFunc(slices.Concat(a.modifiers, a.elementModifiers), isReplacer)
}

func isReplacer(modifier string) bool { return strings.HasPrefix(modifier, "RequiresReplace") }
