package schemadiff

import (
	"math"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// A domain is the values that a configuration may give to an attribute, or to a part of one such as its elements.
type domain struct {
	typ         *schemaindex.DataType // not nil
	constraints schemaindex.Constraints
	block       bool
}

func newDomain(t *schemaindex.DataType, constraints schemaindex.Constraints) domain {
	if t == nil {
		t = &schemaindex.DataType{}
	}
	return domain{typ: t, constraints: constraints}
}

func domainOf(a *schemaindex.Attribute) domain {
	d := newDomain(a.Type, onValue(a.Validators.Constraints()))
	if inner := onValue(a.ElementValidators.Constraints()); len(inner) > 0 {
		d.constraints = append(d.constraints, schemaindex.Constraint{Kind: schemaindex.EachElement, Inner: inner})
	}
	d.block = a.Block
	return d
}

// onValue leaves out the constraints that are compared as presence, and those that only warn.
func onValue(constraints schemaindex.Constraints) schemaindex.Constraints {
	return slices.DeleteFunc(constraints, func(c schemaindex.Constraint) bool {
		return isRelation(c) || c.Kind == schemaindex.IsRequired || c.Kind == schemaindex.PrefersWriteOnly
	})
}

// own returns the constraints on the whole value.
func (d domain) own() schemaindex.Constraints {
	return slices.DeleteFunc(slices.Clone(d.constraints), func(c schemaindex.Constraint) bool {
		return c.Kind == schemaindex.EachElement || c.Kind == schemaindex.EachKey
	})
}

// part returns the domain of the elements or the keys.
func (d domain) part(kind schemaindex.ConstraintKind, t *schemaindex.DataType) domain {
	var inner schemaindex.Constraints
	for _, c := range d.constraints {
		if c.Kind == kind {
			inner = append(inner, c.Inner.Flat()...)
		}
	}
	return newDomain(t, inner)
}

// numberLimits has the range that each kind of number holds, and what to call it.
var numberLimits = map[schemaindex.TypeKind]struct {
	least, most float64
	name        string
}{
	schemaindex.Int32:   {math.MinInt32, math.MaxInt32, "a 32-bit integer"},
	schemaindex.Int64:   {math.MinInt64, math.MaxInt64, "a 64-bit integer"},
	schemaindex.Float32: {-math.MaxFloat32, math.MaxFloat32, "a 32-bit float"},
	schemaindex.Float64: {-math.MaxFloat64, math.MaxFloat64, "a 64-bit float"},
}

func between(m schemaindex.Measure, least, most float64) schemaindex.Constraint {
	return schemaindex.Constraint{Kind: schemaindex.Bounded, Measure: m, Least: &schemaindex.Arg{Value: least}, Most: &schemaindex.Arg{Value: most}}
}

// all returns the own constraints, and those that go without saying.
func (d domain) all() schemaindex.Constraints {
	all := d.own()
	if limits, ok := numberLimits[d.typ.Kind]; ok {
		all = append(all, between(schemaindex.Magnitude, limits.least, limits.most))
	}
	if d.block { // no blocks are a null, which validators pass
		all = append(all, between(schemaindex.Size, 1, math.Inf(1)))
	}
	return all
}

func (d domain) isWhole() bool {
	return d.typ.Kind == schemaindex.Int32 || d.typ.Kind == schemaindex.Int64
}

// members returns all the values of the domain, if they are a determined list.
func (d domain) members() (values []any, finite bool) {
	if d.typ.Kind == schemaindex.Bool {
		values, finite = []any{true, false}, true
	}
	if list := d.choices(); list != nil && !list.Open && !list.IgnoreCase {
		values, finite = nil, true
		for _, arg := range list.Values {
			values, finite = append(values, arg.Value), finite && arg.Value != nil
		}
	}
	all := d.all()
	return slices.DeleteFunc(values, func(v any) bool { return all.Accepts(v).IsFalse() }), finite
}

// choices returns the first OneOf, or nil.
func (d domain) choices() *schemaindex.Constraint {
	if i := slices.IndexFunc(d.constraints, func(c schemaindex.Constraint) bool { return c.Kind == schemaindex.OneOf }); i >= 0 {
		return &d.constraints[i]
	}
	return nil
}

// implies reports whether every value of the domain certainly passes a constraint.
func (d domain) implies(c schemaindex.Constraint) bool {
	if len(missing(schemaindex.Constraints{c}, d.constraints)) == 0 {
		return true
	}
	if values, finite := d.members(); finite && !slices.ContainsFunc(values, func(v any) bool { return !c.Accepts(v).IsTrue() }) {
		return true
	}
	return d.impliesByKind(c) || slices.ContainsFunc(d.constraints, func(either schemaindex.Constraint) bool {
		return either.Kind == schemaindex.Any && len(either.Inner) > 0 && !slices.ContainsFunc(either.Inner, func(alternative schemaindex.Constraint) bool {
			return !newDomain(d.typ, schemaindex.Constraints{alternative}.Flat()).implies(c)
		})
	})
}

func (d domain) impliesByKind(c schemaindex.Constraint) bool {
	switch c.Kind {
	case schemaindex.All:
		return !slices.ContainsFunc(c.Inner, func(inner schemaindex.Constraint) bool { return !d.implies(inner) })
	case schemaindex.Any:
		return slices.ContainsFunc(c.Inner, d.implies)
	case schemaindex.Bounded:
		least, most, determined := c.Limits()
		from, to := d.reach(c.Measure)
		return determined && least <= from && to <= most
	case schemaindex.OneOf:
		list := d.choices()
		return list != nil && !list.Open && (c.IgnoreCase || !list.IgnoreCase) && len(unlisted(list.Values, c)) == 0
	case schemaindex.NoneOf:
		refusers := d.all()
		if c.IgnoreCase {
			refusers = slices.DeleteFunc(refusers, func(other schemaindex.Constraint) bool { return !other.IgnoreCase })
		}
		return !c.Open && !slices.ContainsFunc(c.Values, func(arg schemaindex.Arg) bool { return !refusers.Accepts(arg.Value).IsFalse() })
	case schemaindex.UniqueElements:
		_, most := d.reach(schemaindex.Size)
		return most <= 1
	}
	return false
}

// unlisted returns the values that a OneOf may not have. One that is undetermined goes by its source.
func unlisted(values []schemaindex.Arg, list schemaindex.Constraint) []schemaindex.Arg {
	return slices.DeleteFunc(slices.Clone(values), func(v schemaindex.Arg) bool {
		return list.Accepts(v.Value).IsTrue() ||
			v.Value == nil && slices.ContainsFunc(list.Values, func(w schemaindex.Arg) bool { return valueOf(v, nil) == valueOf(w, nil) })
	})
}

// reach returns the limits of a measure over the domain, which another measure may make tighter than stated.
func (d domain) reach(m schemaindex.Measure) (least, most float64) {
	all := d.all()
	least, most = all.Range(m)
	if m == schemaindex.Bytes || m == schemaindex.Characters {
		// A string has no more characters than bytes, and is empty by both measures or by neither.
		fewestBytes, mostBytes := all.Range(schemaindex.Bytes)
		fewestCharacters, _ := all.Range(schemaindex.Characters)
		least, most = max(least, fewestCharacters, min(fewestBytes, 1)), min(most, mostBytes)
	}
	if m != schemaindex.Magnitude {
		least = max(least, 0)
	}
	return least, most
}

// refusedBy returns values that a constraint certainly refuses, and that nothing known keeps out of the domain.
func (d domain) refusedBy(c schemaindex.Constraint) []any {
	all := d.all()
	return slices.DeleteFunc(append(d.own(), c).Samples(d.typ.Kind), func(v any) bool {
		return !c.Accepts(v).IsFalse() || all.Accepts(v).IsFalse()
	})
}
