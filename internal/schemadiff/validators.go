package schemadiff

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// maxListed is how many values of a OneOf a message names.
const maxListed = 6

// A verdict is what became of one constraint.
type verdict struct {
	narrower bool
	message  string
	span     workspace.Span
}

// compareValidators says what a configuration may no longer hold, and what it now may.
func (c comparison) compareValidators(a *schemaindex.Attribute, old, now *constraints) {
	var verdicts []verdict
	for _, s := range subjects(old.choices, now.choices) {
		verdicts = append(verdicts, compareChoices(s, old, now)...)
	}
	for _, s := range subjects(old.ranges, now.ranges) {
		verdicts = append(verdicts, compareBounds(s, old, now)...)
	}
	if now.whole && !old.whole {
		verdicts = append(verdicts, verdict{true, "now accepts only whole numbers", a.Literal})
	}
	gone, fresh := missing(old.others, now.others), missing(now.others, old.others)
	for _, v := range verdicts {
		switch at := v.span.Or(a.Key); {
		case v.narrower && len(gone) > 0:
			c.add(Undetermined, a, at, "%s, which the old version may have enforced through %s", v.message, gone[0].name)
		case v.narrower:
			c.add(Breaking, a, at, "%s", v.message)
		case len(fresh) == 0:
			c.add(Compatible, a, at, "%s", v.message)
		}
	}
	for _, o := range fresh {
		c.add(Undetermined, a, o.span.Or(a.Key), "has a new or changed validator, %s, that may reject what was valid", o.name)
	}
}

func subjects[T any](old, now map[subject]T) []subject {
	all := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(now))
	slices.SortFunc(all, func(a, b subject) int { return strings.Compare(a.String(), b.String()) })
	return slices.Compact(all)
}

func missing(list, from []other) []other {
	return slices.DeleteFunc(slices.Clone(list), func(o other) bool {
		return slices.ContainsFunc(from, func(p other) bool { return o.signature == p.signature })
	})
}

func compareChoices(s subject, old, now *constraints) (verdicts []verdict) {
	before, limitedBefore := old.choices[s]
	after, limited := now.choices[s]
	where := ""
	if s.part != "" {
		where = " in each " + s.part
	}
	switch {
	case !limited:
		return []verdict{{message: "is no longer limited to a list of values" + where}}
	case !limitedBefore:
		return []verdict{{true, "now accepts only " + listed(after.values) + where, after.span}}
	}
	if lost := slices.DeleteFunc(slices.Clone(before.values), after.accepts); len(lost) > 0 {
		verdicts = append(verdicts, verdict{true, "no longer accepts " + listed(lost) + where, after.span})
	} else if before.anyCase && !after.anyCase {
		verdicts = append(verdicts, verdict{true, "is now case-sensitive" + where, after.span})
	}
	if gained := slices.DeleteFunc(slices.Clone(after.values), before.accepts); len(gained) > 0 {
		verdicts = append(verdicts, verdict{false, "now also accepts " + listed(gained) + where, after.span})
	}
	return verdicts
}

func listed(values []string) string {
	if more := len(values) - maxListed; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(values[:maxListed], ", "), more)
	}
	return strings.Join(values, ", ")
}

func compareBounds(s subject, old, now *constraints) (verdicts []verdict) {
	before, after := old.boundsOf(s), now.boundsOf(s)
	used := old.reach(s)
	compare := func(limit string, from, to float64, narrower bool) {
		name := strings.TrimSpace(limit + " " + s.String())
		switch {
		case from == to:
		case from == unbounded.least || from == unbounded.most:
			verdicts = append(verdicts, verdict{narrower, fmt.Sprintf("now has a %s of %s", name, number(to)), after.span})
		case to == unbounded.least || to == unbounded.most:
			verdicts = append(verdicts, verdict{false, fmt.Sprintf("no longer has a %s of %s", name, number(from)), after.span})
		default:
			verdicts = append(verdicts, verdict{narrower, fmt.Sprintf("now has a %s of %s instead of %s", name, number(to), number(from)), after.span})
		}
	}
	compare("minimum", before.least, after.least, after.least > used.least)
	compare("maximum", before.most, after.most, after.most < used.most)
	return verdicts
}

// reach returns the bounds of what was accepted, which a OneOf or another measure may make tighter than stated.
func (set *constraints) reach(s subject) bounds {
	b := set.boundsOf(s)
	if strings.HasPrefix(s.measure, "length") {
		// A string has no more characters than bytes, and is empty by both measures or by neither.
		bytes, characters := set.boundsOf(subject{s.part, measures["Length"]}), set.boundsOf(subject{s.part, measures["UTF8Length"]})
		b.least, b.most = max(b.least, characters.least, min(bytes.least, 1)), min(b.most, bytes.most)
	}
	list, limited := set.choices[subject{part: s.part}]
	if !limited {
		return b
	}
	least, most := unbounded.most, unbounded.least
	for _, v := range list.values {
		n, _ := strconv.ParseFloat(v, 64)
		if text, err := strconv.Unquote(v); err == nil && s.measure == measures["Length"] {
			n = float64(len(text))
		} else if err == nil {
			n = float64(utf8.RuneCountInString(text))
		}
		least, most = min(least, n), max(most, n)
	}
	return bounds{least: max(b.least, least), most: min(b.most, most)}
}

func number(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }
