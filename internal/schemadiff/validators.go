package schemadiff

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A domainChange compares the values that two versions accept for one part of an attribute.
type domainChange struct {
	comparison
	attribute *schemaindex.Attribute // of the new version
	where     string                 // the part, such as " in each element"
	from, to  domain
}

// compareValues says what a configuration may no longer hold, and what it now may.
func (c comparison) compareValues(a *schemaindex.Attribute, from, to domain) {
	domainChange{c, a, "", from, to}.compare()
}

func (d domainChange) report(status Status, at workspace.Span, message string) {
	d.add(status, d.attribute, at.Or(d.attribute.Key), "%s%s", message, d.where)
}

func (d domainChange) compare() {
	d.compareNumbers()
	d.compareCustomTypes()
	d.compareConstraints()
	inside := func(where string, from, to domain) {
		domainChange{d.comparison, d.attribute, where + d.where, from, to}.compare()
	}
	from, to := d.from.typ, d.to.typ
	if from.Kind == schemaindex.Map {
		key := &schemaindex.DataType{Kind: schemaindex.String}
		inside(" in each key", d.from.part(schemaindex.EachKey, key), d.to.part(schemaindex.EachKey, key))
	}
	if from.Kind.IsCollection() {
		inside(" in each element", d.from.part(schemaindex.EachElement, from.Elem), d.to.part(schemaindex.EachElement, to.Elem))
	}
	if d.attribute.Nesting == schemaindex.NotNested { // or else its children speak for themselves
		for _, name := range slices.Sorted(maps.Keys(from.Attrs)) {
			inside(" in "+name, newDomain(from.Attrs[name], nil), newDomain(to.Attrs[name], nil))
		}
	}
}

// compareNumbers reports a kind of number that holds less, which Terraform cannot tell from the old one.
func (d domainChange) compareNumbers() {
	limits, limited := numberLimits[d.to.typ.Kind]
	if !limited || !d.from.typ.Kind.IsNumber() {
		return
	}
	values, finite := d.from.members()
	hasFraction := func(v any) bool { n, _ := schemaindex.NumberOf(v); return n != math.Trunc(n) }
	var numbers string
	switch {
	case d.to.isWhole() && !d.from.isWhole() && (!finite || slices.ContainsFunc(values, hasFraction)):
		numbers = "whole numbers"
	case !d.from.implies(between(schemaindex.Magnitude, limits.least, limits.most)):
		numbers = "numbers that fit " + limits.name
	default:
		return
	}
	if d.readOnly() {
		d.report(Undetermined, d.attribute.Literal, "may have a value that cannot be read, now that it holds only "+numbers)
	} else {
		d.report(Breaking, d.attribute.Literal, "now accepts only "+numbers)
	}
}

func (d domainChange) readOnly() bool {
	return d.function == nil && d.attribute.Configurable().IsFalse()
}

func (d domainChange) compareCustomTypes() {
	from, to := d.from.typ.Custom, d.to.typ.Custom
	if d.readOnly() || from != nil && to != nil && from.Type.Name == to.Type.Name {
		return // its package and its type arguments do not count, so that moving it is no change
	}
	at := d.attribute.Field("CustomType").Span
	if to != nil && to.Validates {
		d.report(Undetermined, at, "has a new custom type, "+to.Type.Name+", that may reject what was valid")
	} else if to != nil && to.Type.Name == "" {
		d.report(Undetermined, at, "has a new custom type that is undetermined, and may reject what was valid")
	}
	if from != nil && from.ComparesByMeaning && (to == nil || !to.ComparesByMeaning) && d.plans() {
		d.report(Undetermined, at, "lost the semantic equality of "+from.Type.Name+", so Read may now bring a difference")
	}
}

func (d domainChange) compareConstraints() {
	mark := d.mark()
	for _, c := range d.to.own() {
		if d.from.implies(c) {
			continue
		}
		refused := d.from.refusedBy(c)
		if len(refused) == 0 {
			d.report(Undetermined, placeOf(c), "has a new or changed validator, "+nameOf(c)+", that may reject what was valid")
			continue
		}
		for _, message := range d.describe(c, refused) {
			if doubt := d.mayHaveRefused(refused); doubt != "" {
				d.add(Undetermined, d.attribute, placeOf(c), "%s%s, which the old version may have enforced through %s", message, d.where, doubt)
			} else {
				d.report(Breaking, placeOf(c), message)
			}
		}
	}
	if !d.reportedSince(mark, Undetermined) {
		d.reportChoices()
		d.reportLimits()
	}
}

// mayHaveRefused names something that only the old version has, and that may have refused all of some values, or returns "".
func (d domainChange) mayHaveRefused(values []any) string {
	if d.function == nil && d.old.Methods["ValidateConfig"].IsValid() && !d.now.Methods["ValidateConfig"].IsValid() {
		return "ValidateConfig"
	}
	if custom := d.from.typ.Custom; custom != nil && custom.Validates && d.to.typ.Custom == nil {
		return custom.Type.Name
	}
	for _, gone := range missing(d.from.own(), d.to.own()) {
		if !slices.ContainsFunc(values, func(v any) bool { return gone.Accepts(v).IsTrue() }) {
			return nameOf(gone)
		}
	}
	return ""
}

// describe says how a constraint is stricter than the old version, given values that show it.
func (d domainChange) describe(c schemaindex.Constraint, refused []any) (messages []string) {
	switch list := d.from.choices(); {
	case c.Kind == schemaindex.Bounded:
		least, most, _ := c.Limits()
		from, to := d.from.own().Range(c.Measure)
		measure := func(v any) float64 { n, _ := c.Measure.Of(v); return n }
		if slices.ContainsFunc(refused, func(v any) bool { return measure(v) < least }) {
			messages = append(messages, describeLimit("minimum", c.Measure, from, least))
		}
		if slices.ContainsFunc(refused, func(v any) bool { return measure(v) > most }) {
			messages = append(messages, describeLimit("maximum", c.Measure, to, most))
		}
		return messages
	case c.Kind == schemaindex.OneOf && list == nil:
		return []string{"now accepts only " + listedArgs(c.Values)}
	case c.Kind == schemaindex.OneOf && len(unlisted(list.Values, c)) == 0:
		return []string{"is now case-sensitive"}
	case c.Kind == schemaindex.OneOf:
		return []string{"no longer accepts " + listedArgs(unlisted(list.Values, c))}
	case c.Kind == schemaindex.UniqueElements:
		return []string{"no longer accepts duplicate elements"}
	case c.Kind == schemaindex.NoNullElements:
		return []string{"no longer accepts null elements"}
	case d.from.typ.Kind.IsCollection():
		return []string{"has a new or changed validator, " + nameOf(c) + ", that rejects what was valid"}
	}
	return []string{fmt.Sprintf("has a new or changed validator, %s, that rejects %.80s", nameOf(c), valueOf(schemaindex.Arg{Value: refused[0]}, nil).text)}
}

// reportChoices reports what a list of values has gained.
func (d domainChange) reportChoices() {
	switch from, to := d.from.choices(), d.to.choices(); {
	case from == nil:
	case to == nil:
		d.report(Compatible, workspace.Span{}, "is no longer limited to a list of values")
	case !from.Open && len(unlisted(to.Values, *from)) > 0:
		d.report(Compatible, placeOf(*to), "now also accepts "+listedArgs(unlisted(to.Values, *from)))
	}
}

// reportLimits reports the limits that became wider.
func (d domainChange) reportLimits() {
	for m := range schemaindex.Size + 1 {
		var at workspace.Span
		for _, c := range d.to.own() {
			if c.Kind == schemaindex.Bounded && c.Measure == m {
				at = at.Or(placeOf(c))
			}
		}
		oldLeast, oldMost := d.from.own().Range(m)
		least, most := d.to.own().Range(m)
		if least < oldLeast && (m == schemaindex.Magnitude || oldLeast > 0) { // nothing is shorter than empty
			d.report(Compatible, at, describeLimit("minimum", m, oldLeast, least))
		}
		if most > oldMost {
			d.report(Compatible, at, describeLimit("maximum", m, oldMost, most))
		}
	}
}

var measureNames = map[schemaindex.Measure]string{
	schemaindex.Bytes: " length", schemaindex.Characters: " length in characters", schemaindex.Size: " size",
}

func describeLimit(limit string, m schemaindex.Measure, from, to float64) string {
	name := limit + measureNames[m]
	switch {
	case math.IsInf(from, 0):
		return fmt.Sprintf("now has a %s of %s", name, number(to))
	case math.IsInf(to, 0):
		return fmt.Sprintf("no longer has a %s of %s", name, number(from))
	}
	return fmt.Sprintf("now has a %s of %s instead of %s", name, number(to), number(from))
}

// compareNewValidators reports those of a new attribute that are not understood and may refuse its absence.
func (c comparison) compareNewValidators(a *schemaindex.Attribute) {
	for _, v := range onValue(a.Validators.Constraints()) {
		if (v.Kind == schemaindex.ExactlyOneOf || v.Kind == schemaindex.AtLeastOneOf) && !c.presence.mayOmit(a).IsFalse() {
			c.add(Undetermined, a, placeOf(v), "has a validator, %s, that may reject a configuration without it", nameOf(v))
		}
	}
}

// missing returns the constraints of a list that another does not have.
func missing(list, from schemaindex.Constraints) schemaindex.Constraints {
	return slices.DeleteFunc(slices.Clone(list), func(c schemaindex.Constraint) bool {
		signature := signatureOf(c)
		return slices.ContainsFunc(from, func(other schemaindex.Constraint) bool { return signature == signatureOf(other) })
	})
}

// signatureOf is the same for constraints that are written alike, but for their messages.
func signatureOf(c schemaindex.Constraint) string {
	switch {
	case c.Call == nil && c.Kind == schemaindex.Bounded:
		return fmt.Sprint(c.Limits())
	case c.Kind == schemaindex.Matches:
		return "matches " + valueOf(c.Values[0], nil).text
	case c.Call != nil && len(c.Inner) == 0:
		return signature(c.Call)
	}
	var inner []string
	for _, member := range c.Inner {
		inner = append(inner, signatureOf(member))
	}
	return fmt.Sprintf("%d(%s)", c.Kind, strings.Join(inner, ", "))
}

func nameOf(c schemaindex.Constraint) string {
	if c.Call == nil {
		return "one that is undetermined"
	}
	return callName(c.Call)
}

func placeOf(c schemaindex.Constraint) workspace.Span {
	if c.Call == nil {
		return workspace.Span{}
	}
	return c.Call.Entry.Or(c.Call.Span)
}
