package trigger

import (
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// values returns, for each step, the values that an attribute or its elements may have. The first is the one to use.
func (d draft) values(a *schemaindex.Attribute, steps []Step) (choices [2][]any) {
	all := d.samplesOf(a)
	for _, test := range d.tests[a] {
		all = appendValid(slices.Clip(all), a, around(test.Operand))
	}
	fits := func(step Step, value any) bool {
		return !slices.ContainsFunc(d.tests[a], func(test Fact) bool { return test.Step == step && test.passes(value) != d.facts[test] })
	}
	differs := len(steps) == 2 && d.facts[Fact{Kind: changesValue, Attribute: a}]
	var taken any
	for _, step := range [...]Step{Before, After} {
		if !slices.Contains(steps, step) {
			continue
		}
		fitting := func(value any) bool { return fits(step, value) }
		best := slices.IndexFunc(all, func(value any) bool {
			return fitting(value) && (len(steps) == 1 || fits(1-step, value) != differs) && (!differs || value != taken)
		})
		if best < 0 {
			best = slices.IndexFunc(all, func(value any) bool { return fitting(value) && (!differs || value != taken) })
		}
		best = max(best, 0)
		// Those that were passed over come last, or an edit would only swap two elements of a set.
		taken, choices[step] = all[best], slices.Concat(all[best:], all[:best])
	}
	return choices
}

// around returns a constant and its neighbours.
func around(constant any) []any {
	switch n := constant.(type) {
	case int64:
		return []any{n, n + 1, n - 1}
	case float64:
		return []any{n, n + 1, n - 1}
	}
	return []any{constant}
}

// samplesOf returns at least one value for an attribute or its elements, the plainest first. Its default comes last,
// since setting that shows nothing.
func (s *Search) samplesOf(a *schemaindex.Attribute) []any {
	if samples, ok := s.samples[a]; ok {
		return samples
	}
	t, constraints := scalarOf(a)
	wanted := 0 // enough for each element to have its own, and for an edit and one more element
	for at := range a.Lineage() {
		wanted = max(wanted, leastSize(at)+2)
	}
	samples := appendValid(nil, a, append(s.formatOf(a).values(wanted), plainValues(t, wanted)...))
	if t != nil && len(samples) < wanted {
		samples = appendValid(samples, a, constraints.Samples(t.Kind))
	}
	if i := slices.Index(samples, a.DefaultScalar()); i >= 0 {
		samples = append(slices.Delete(samples, i, i+1), a.DefaultScalar())
	}
	if len(samples) == 0 {
		samples = plainValues(t, wanted) // [Search.Doubts] says that validation may refuse them
	}
	s.samples[a] = samples
	return samples
}

// scalarOf returns the type of an attribute or of its elements, and what validators demand of such a value.
func scalarOf(a *schemaindex.Attribute) (*schemaindex.DataType, schemaindex.Constraints) {
	if a.Type == nil || !a.Type.Kind.IsCollection() {
		return a.Type, a.Constraints()
	}
	return a.Type.Elem, within(a, schemaindex.EachElement)
}

// within returns what an attribute's validators demand of each element, or of each key.
func within(a *schemaindex.Attribute, kind schemaindex.ConstraintKind) (inner schemaindex.Constraints) {
	for _, c := range a.Constraints() {
		if c.Kind == kind {
			inner = append(inner, c.Inner...)
		}
	}
	return inner
}

// maxLength is the longest string that a trigger has.
const maxLength = 300

// appendValid appends those of the values that have an attribute's type, that no validator refuses, and that are new.
func appendValid(samples []any, a *schemaindex.Attribute, values []any) []any {
	t, constraints := scalarOf(a)
	for _, value := range values {
		valid := false
		switch value := value.(type) {
		case Shape:
			samples = append(samples, value)
		case string:
			valid = t == nil || (t.Kind == schemaindex.String || t.Kind == schemaindex.Dynamic) && len(value) <= maxLength
		case bool:
			valid = t != nil && t.Kind == schemaindex.Bool
		case int64:
			valid = t != nil && t.Kind.IsNumber()
		case float64:
			valid = t != nil && t.Kind.IsNumber() && t.Kind != schemaindex.Int64 && t.Kind != schemaindex.Int32
		}
		if valid && !slices.Contains(samples, value) && !constraints.Accepts(value).IsFalse() {
			samples = append(samples, value)
		}
	}
	return samples
}

// plainValues returns up to n different values of a type.
func plainValues(t *schemaindex.DataType, n int) (values []any) {
	if f := formatOfType(t); f != "" {
		return f.values(n)
	}
	for i := range n {
		switch {
		case t == nil || t.Kind == schemaindex.String || t.Kind == schemaindex.Dynamic:
			values = append(values, string(rune('a'+i)))
		case t.Kind == schemaindex.Bool:
			return []any{true, false}
		case t.Kind.IsNumber():
			values = append(values, int64(i+1))
		default:
			values = append(values, Shape(i))
		}
	}
	return values
}

// keysOf returns n keys for a map.
func keysOf(a *schemaindex.Attribute, n int) (keys []string) {
	demands, plain := within(a, schemaindex.EachKey), plainValues(nil, n)
	valid := slices.DeleteFunc(slices.Concat(plain, demands.Samples(schemaindex.String)), func(key any) bool { return demands.Accepts(key).IsFalse() })
	for _, value := range slices.Concat(valid, plain) {
		if key, ok := value.(string); ok && len(keys) < n && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

// Doubts returns the attributes of a case whose values a stock validator or a custom type may refuse.
func (s *Search) Doubts(c *Case) (doubtful []*schemaindex.Attribute) {
	for _, config := range c.Configs {
		for a, setting := range config {
			t, constraints := scalarOf(a)
			refused := func(value any) bool {
				mayRefuse := func(c schemaindex.Constraint) bool { return c.Kind == schemaindex.OneOf && !c.Accepts(value).IsTrue() }
				return a.Nesting == schemaindex.NotNested && (constraints.Accepts(value).IsFalse() || slices.ContainsFunc(constraints, mayRefuse))
			}
			validates := t != nil && t.Custom != nil && t.Custom.Validates && formatOfType(t) == ""
			least, _ := a.Constraints().Range(schemaindex.Size)
			tooFew := len(setting.Values) > 0 && float64(len(setting.Values)) < least
			if (validates || tooFew || a.Gap != nil || slices.ContainsFunc(setting.Values, refused)) && !slices.Contains(doubtful, a) {
				doubtful = append(doubtful, a)
			}
		}
	}
	slices.SortFunc(doubtful, func(a, b *schemaindex.Attribute) int { return strings.Compare(a.Path(), b.Path()) })
	return doubtful
}
