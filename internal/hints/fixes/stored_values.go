package fixes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// This file has the changes to a schema that decide what a plan makes of stored values.

// forAll makes one change to each of some attributes, or to none.
func forAll(attrs []*schemaindex.Attribute, change func(*schemaindex.Attribute) *edit.Change) *edit.Change {
	all := new(edit.Change)
	for _, attr := range attrs {
		all.Include(change(attr))
	}
	return all
}

// KeepStored gives attributes UseStateForUnknown. In an object that an update can add, it must be the variant that keeps no null.
func (k Kit) KeepStored(safety hints.Safety, canBeAdded bool, attrs ...*schemaindex.Attribute) hints.Offer {
	name := "UseStateForUnknown"
	if canBeAdded && k.HasFramework(lifecycle.KeepsNullSince) {
		name = "UseNonNullStateForUnknown"
	}
	return offer("Add "+name, safety, func() *edit.Change {
		c := forAll(attrs, func(attr *schemaindex.Attribute) *edit.Change { return addModifier(attr, name) })
		if name != "UseStateForUnknown" && !k.HasFramework(lifecycle.KeepsNonNullSince) {
			c.Refuse("it needs framework %s", lifecycle.KeepsNonNullSince)
		}
		return c
	})
}

// StopKeeping takes UseStateForUnknown off attributes, so that each update plans them as unknown.
func (k Kit) StopKeeping(attrs ...*schemaindex.Attribute) hints.Offer {
	return unsafe("Remove "+attrs[0].Modifier(schemaindex.Keeping).Name, func() *edit.Change {
		return forAll(attrs, func(attr *schemaindex.Attribute) *edit.Change {
			c := unlessShared(k, attr, removeModifier(attr, attr.Modifier(schemaindex.Keeping)))
			update := k.Flow.Update
			if update == nil || leavesPlanned(update, attr, nil) || update.Sent().Has(attr, flow.Plan) && !sendsOnlyKnown(update, attr) {
				c.Refuse("Update needs the planned value of %q", attr.Path())
			}
			return c
		})
	})
}

// sendsOnlyKnown reports whether Update leaves an argument out of its requests while that is unknown.
func sendsOnlyKnown(update *flow.Method, attr *schemaindex.Attribute) bool {
	sendings := update.SendingsOf(attr)
	testsUnknown := slices.ContainsFunc(update.UsesOf(attr), func(use flow.Use) bool { return use.Name == "IsUnknown" })
	return attr.Configurable().IsTrue() && testsUnknown && len(sendings) > 0 && !update.May(flow.AnyOf(sendings...), update.Input(flow.Plan, attr).IsUnknown())
}

// RemoveDefaults takes the Default off attributes that Create always assigns.
func (k Kit) RemoveDefaults(attrs []*schemaindex.Attribute) hints.Offer {
	return unsafe("Remove the Default", func() *edit.Change {
		return forAll(attrs, func(attr *schemaindex.Attribute) *edit.Change {
			return unlessShared(k, attr, editOwnLiteral(attr).RemoveField(attr.Literal, "Default"))
		})
	})
}

// ComputeStored makes Computed the arguments that Create stores in an object which is not configured. One that an
// apply would leave unknown in a configured object gets the constant that Create stores as its Default.
func (k Kit) ComputeStored(object *schemaindex.Attribute, arguments []*schemaindex.Attribute) hints.Offer {
	return unsafe("Make the stored arguments Computed", func() *edit.Change {
		return forAll(arguments, func(attr *schemaindex.Attribute) *edit.Change {
			c := unlessShared(k, attr, editOwnLiteral(attr))
			stored := k.Flow.Create.Given(flow.Reached(object), flow.Unset(object)).Values(attr)
			switch {
			case attr.Required.IsTrue():
				return c.Refuse("%q is Required", attr.Path())
			case k.assignsOnApply(attr):
				return c.Include(setFlags(attr, "Optional", "Computed"))
			case len(stored) != 1 || stored[0].Literal() == nil || !isPlainScalar(attr) || attr.Type.Kind == schemaindex.Number || attr.Field("Computed").Span.IsValid():
				return c.Refuse("Create or Update would leave %q unknown", attr.Path())
			}
			kind := string(attr.Type.Kind)
			static := c.Framework(attr.Literal.File, "resource/schema/"+strings.ToLower(kind)+"default", "Static"+kind)
			return c.SetField(attr.Literal, "Computed", "true", "Optional").SetField(attr.Literal, "Default", fmt.Sprintf("%s(%#v)", static, stored[0].Literal()), "Optional")
		})
	})
}

// OrderElements makes a set a list, unless the API may then give its elements in another order than the configuration.
func (k Kit) OrderElements(set *schemaindex.Attribute) hints.Offer {
	return func(r *hints.Remedies) {
		rebuilds := func(m *flow.Method) bool {
			return slices.ContainsFunc(m.Left(), func(v flow.Value) bool {
				return v.Attribute.Within(set) && v.Origin().HasReply() && v.Attribute.Configurable().IsTrue()
			})
		}
		if !k.Flow.Thorough() || slices.ContainsFunc(k.Flow.Methods(), rebuilds) {
			r.Add("Make "+set.Name+" a list", hints.Unsafe, new(edit.Change).Refuse("the API may give the elements in another order"))
			return
		}
		k.SetToList(set)(r)
	}
}
