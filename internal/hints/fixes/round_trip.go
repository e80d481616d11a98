package fixes

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// A Breach is a way in which an argument does not survive an apply or a refresh.
type Breach uint8

// The breaches.
const (
	Filled    Breach = iota // it was null, and is not
	Blanked                 // it was empty or zero, and is null
	Dropped                 // it is null, whatever it was
	Replaced                // it has another value, whatever it was
	Respelled               // it has the same value, written in another way
)

// MendRoundTrip offers the fixes for an argument, given the values that take its place in all methods.
func (k Kit) MendRoundTrip(breach Breach, attr *schemaindex.Attribute, values []flow.Value) hints.Offer {
	return func(r *hints.Remedies) {
		// Neither ModifyPlan nor ImportState starts from a model of the prior values.
		saved := slices.DeleteFunc(slices.Clone(values), func(v flow.Value) bool { return v.Method == k.Flow.ModifyPlan || v.Method == k.Flow.Import })
		add := func(title string, c *edit.Change) { r.Add(title, hints.Unsafe, c) }
		switch breach {
		case Filled:
			computedFirst := prefersComputed(k, attr, saved)
			if computedFirst {
				add(makeComputed(k, attr, values))
			}
			if mayComeBackBlank(attr, saved) {
				add("Keep it null when the API has nothing", keepIfBlank(k, breach, attr, saved))
			}
			add("Import it as null", importNull(k, attr, values))
			add("Guard the assignment", guardAssignments(k, unlessNull, saved))
			if !computedFirst {
				add(makeComputed(k, attr, values))
			}
		case Blanked:
			add("Keep the prior value when both are empty", keepIfBlank(k, breach, attr, saved))
			add("Store it empty", storeEmpty(k, attr, saved))
			add("Forbid the empty value", forbidEmpty(k, attr, saved))
		default:
			if attr.Computed.IsTrue() && breach != Respelled {
				add("Guard the assignment", guardAssignments(k, ifUnknown, saved))
			}
			add("Keep the configured value", keepConfigured(k, breach, attr, saved))
		}
	}
}

// prefersComputed reports whether to offer Computed first, which cures whatever the API fills in. Keeping the null
// cures only a zero, and for a number or a flag that is not worth a function of its own.
func prefersComputed(k Kit, attr *schemaindex.Attribute, values []flow.Value) bool {
	if kind := attr.Type.Kind; kind.IsNumber() || kind == schemaindex.Bool {
		if mayComeBackBlank(attr, values) && !keepInModel(k, Filled, attr, values).Applicable() {
			return true
		}
	}
	return apiChooses(k, attr, values)
}

// apiChooses reports whether what fills in an argument seems to be a default of the API's, and not a zero.
func apiChooses(k Kit, attr *schemaindex.Attribute, values []flow.Value) bool {
	return mayComeBackBlank(attr, values) && k.Flow.SeemsDefaulted(attr) && slices.ContainsFunc(values, func(v flow.Value) bool { return v.Constant() == nil })
}

// mayComeBackBlank reports whether what fills in an argument may be just "", 0, false or empty. A value that the code
// works out is not, and a custom string type seldom has an empty value.
func mayComeBackBlank(attr *schemaindex.Attribute, values []flow.Value) bool {
	if attr.Type.Kind.IsCollection() {
		return !slices.ContainsFunc(values, flow.Value.IsMadeUp)
	}
	workedOut := func(v flow.Value) bool {
		return v.IsMadeUp() || v.Constant() == nil && !v.Origin().HasReply() && !v.Origin().Has(attr) && !v.IsPartOfResult()
	}
	return attr.Type.Custom == nil && !slices.ContainsFunc(values, workedOut)
}

// importNull puts a null in the place of the empty collection that ImportState assigns.
func importNull(k Kit, attr *schemaindex.Attribute, values []flow.Value) *edit.Change {
	c := new(edit.Change)
	for _, v := range values {
		site := v.Constructor()
		if v.Method != k.Flow.Import || !v.AlwaysEmpty() || !site.SameDecl(v.Method.Span) || !v.Assigned.Contains(site) || v.IsCustom() {
			return nil
		}
		if value := assignedValue(v); value == nil || site.File.Span(value) != site {
			return nil
		}
		c.ReplaceExpression(site, c.Null(site.File, attr.Type))
	}
	return c
}
