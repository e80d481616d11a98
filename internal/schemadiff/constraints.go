package schemadiff

import (
	"math"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// constraints are what the validators of an attribute or a type accept.
type constraints struct {
	ranges  map[subject]bounds
	choices map[subject]choices
	others  []other // validators whose effect is not understood
	whole   bool    // it is a number that cannot have a fraction
}

// A subject is what a validator looks at, such as the length of each element.
type subject struct{ part, measure string }

func (s subject) String() string { return strings.TrimSpace(s.part + " " + s.measure) }

type bounds struct {
	least, most float64
	span        workspace.Span
}

var unbounded = bounds{least: math.Inf(-1), most: math.Inf(1)}

// choices is the list of a OneOf.
type choices struct {
	values  []string
	anyCase bool
	span    workspace.Span
}

func (c choices) accepts(v string) bool {
	return slices.ContainsFunc(c.values, func(w string) bool { return v == w || c.anyCase && strings.EqualFold(v, w) })
}

type other struct {
	name, signature string
	span            workspace.Span
}

// measures are the validators that set bounds, by what their names have before Between, AtLeast and AtMost.
var measures = map[string]string{"": "", "Length": "length", "UTF8Length": "length in characters", "Size": "size"}

func (c comparison) constraintsOf(a *schemaindex.Attribute) *constraints {
	set := c.constraints(a.Validators)
	c.gather(set, "element", a.ElementValidators)
	if a.Type != nil {
		set.whole = a.Type.Kind == schemaindex.Int64 || a.Type.Kind == schemaindex.Int32
		if a.Type.Kind == schemaindex.Int32 {
			set.bound(subject{}, bounds{math.MinInt32, math.MaxInt32, a.Literal})
		}
	}
	return set
}

func (c comparison) constraints(calls schemaindex.Calls) *constraints {
	set := &constraints{ranges: map[subject]bounds{}, choices: map[subject]choices{}}
	c.gather(set, "", calls)
	return set
}

func (c comparison) gather(set *constraints, part string, calls schemaindex.Calls) {
	if calls.Open {
		set.others = append(set.others, other{name: "one that is undetermined"})
	}
	for _, call := range calls.List {
		inner, wraps := wrappedPart(call)
		switch {
		case wraps:
			nested := schemaindex.Calls{Open: call.Open}
			for _, arg := range call.Args {
				if nested.Open = nested.Open || arg.Call == nil; arg.Call != nil {
					nested.List = append(nested.List, arg.Call)
				}
			}
			c.gather(set, strings.TrimSpace(part+" "+inner), nested)
		case call.Is("IsRequired", "PreferWriteOnlyAttribute"): // one counts as a flag, and the other only warns
		case !set.addChoices(part, call) && !set.addBounds(part, call):
			set.others = append(set.others, c.others(call)...)
		}
	}
}

// wrappedPart reports whether a validator applies all of its arguments, and to which part of the value.
func wrappedPart(call *schemaindex.Call) (string, bool) {
	switch {
	case call.Is("KeysAre"):
		return "key", true
	case call.IsFramework() && strings.HasPrefix(call.Name, "Value") && strings.HasSuffix(call.Name, "Are"):
		return "element", true
	}
	return "", call.Is("All")
}

// others describes a validator so that it compares equal where it accepts the same old configurations.
func (c comparison) others(call *schemaindex.Call) (list []other) {
	add := func(signature string) {
		list = append(list, other{callName(call), signature, call.Entry.Or(call.Span)})
	}
	switch {
	case call.Is("RegexMatches") && len(call.Args) > 0:
		add("RegexMatches " + valueOf(call.Args[0], nil).text) // the second argument is only its message
	case call.Is("ConflictsWith", "Conflicting", "ExactlyOneOf", "AtLeastOneOf") && !call.Open:
		// No old configuration sets a new attribute, so naming one here changes nothing for them.
		var paths []string
		for _, arg := range call.Args {
			if arg.Path == nil || arg.Path.Target == nil {
				paths = append(paths, valueOf(arg, nil).text)
			} else if c.existed(arg.Path.Target) {
				paths = append(paths, arg.Path.Target.Path())
			}
		}
		slices.Sort(paths)
		if call.Is("ConflictsWith") {
			for _, path := range paths {
				add("ConflictsWith " + path)
			}
		} else if len(paths) > 1 || !call.Is("Conflicting") {
			add(call.Name + " " + strings.Join(paths, " "))
		}
	default:
		add(signature(call))
	}
	return list
}

// existed reports whether the old version may have an attribute at the same path.
func (c comparison) existed(a *schemaindex.Attribute) bool {
	at := c.old.Schema.Root
	for name := range strings.SplitSeq(a.Path(), ".") {
		if at.Child(name) == nil {
			return at.Open
		}
		at = at.Child(name)
	}
	return true
}

func (set *constraints) addChoices(part string, call *schemaindex.Call) bool {
	if !call.Is("OneOf", "OneOfCaseInsensitive") || call.Open {
		return false
	}
	list := choices{anyCase: call.Is("OneOfCaseInsensitive"), span: call.Entry.Or(call.Span)}
	for _, arg := range call.Args {
		v := valueOf(arg, nil)
		if !v.known {
			return false
		}
		list.values = append(list.values, v.text)
	}
	if first, ok := set.choices[subject{part: part}]; ok {
		list.values = slices.DeleteFunc(list.values, func(v string) bool { return !first.accepts(v) })
	}
	set.choices[subject{part: part}] = list
	return true
}

func (set *constraints) addBounds(part string, call *schemaindex.Call) bool {
	var limits []float64
	for _, arg := range call.Args {
		switch v := arg.Value.(type) {
		case int64:
			limits = append(limits, float64(v))
		case float64:
			limits = append(limits, v)
		default:
			return false
		}
	}
	for prefix, measure := range measures {
		b := bounds{unbounded.least, unbounded.most, call.Entry.Or(call.Span)}
		switch {
		case call.Is(prefix+"Between") && len(limits) == 2:
			b.least, b.most = limits[0], limits[1]
		case call.Is(prefix+"AtLeast") && len(limits) == 1:
			b.least = limits[0]
		case call.Is(prefix+"AtMost") && len(limits) == 1:
			b.most = limits[0]
		default:
			continue
		}
		set.bound(subject{part, measure}, b)
		return true
	}
	return false
}

func (set *constraints) bound(s subject, b bounds) {
	if s.measure != "" && b.least <= 0 {
		b.least = unbounded.least // nothing is shorter than empty
	}
	current := set.boundsOf(s)
	set.ranges[s] = bounds{max(b.least, current.least), min(b.most, current.most), current.span.Or(b.span)}
}

func (set *constraints) boundsOf(s subject) bounds {
	if b, ok := set.ranges[s]; ok {
		return b
	}
	return unbounded
}
