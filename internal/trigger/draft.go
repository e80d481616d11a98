package trigger

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// A draft is the facts that a case must have. What they leave open is left out, and is the same in both steps.
type draft struct {
	*Search
	facts map[Fact]bool
	tests map[*schemaindex.Attribute][]Fact // the comparisons among them
}

// build makes the simplest case that it can for some facts. It may not manage them all.
func (s *Search) build(needed []cond.Literal) *Case {
	key := s.Conjunction(needed)
	if c := s.built[key]; c != nil {
		return c
	}
	d := draft{s, map[Fact]bool{}, map[*schemaindex.Attribute][]Fact{}}
	c := &Case{Configs: [2]Config{After: {}, Before: {}}, root: s.typ.Schema.Root}
	for _, l := range needed {
		f := factOf(l.Atom)
		d.facts[f] = l.Holds
		switch {
		case f.Kind == Compares:
			d.tests[f.Attribute] = append(d.tests[f.Attribute], f)
		case f.Kind == Upgrades && l.Holds:
			c.upgrade = f
		}
	}
	d.complete(needed)
	c.destroys = d.facts[Fact{Kind: Destroys}]
	if c.upgrade.Attribute != nil {
		d.fill(c, c.upgrade.Attribute, Before)
	}
	if d.facts[Fact{Kind: Updates}] {
		d.fill(c, s.typ.Schema.Root, After, Before)
	} else {
		d.fill(c, s.typ.Schema.Root, After)
	}
	if !d.facts[Fact{Kind: Updates}] && c.upgrade.Attribute == nil {
		c.Configs[Before] = nil
	}
	c.Keys = [2]string{c.Configs[After].Key(), c.Configs[Before].Key()}
	s.built[key] = c
	return c
}

// complete adds the facts that the needed ones rest on, and chooses how to make each edit.
func (d draft) complete(needed []cond.Literal) {
	var edits []Fact
	for _, l := range needed {
		switch f := factOf(l.Atom); {
		case !l.Holds || f.Kind > IsAdded:
		case f.Kind >= IsEdited:
			edits = append(edits, f)
		default:
			d.adopt(presence(f.Attribute, f.Step))
		}
	}
	// An edit deep down serves for all that hold it.
	slices.SortStableFunc(edits, func(a, b Fact) int { return cmp.Compare(len(b.Attribute.Path()), len(a.Attribute.Path())) })
	for _, edit := range edits {
		if edit.Kind == IsAdded {
			d.add(edit.Attribute)
		} else if !d.edits(edit.Attribute) {
			d.edit(edit.Attribute)
		}
	}
}

// presence returns the facts that an attribute and its parents are set in some steps.
func presence(a *schemaindex.Attribute, steps ...Step) map[Fact]bool {
	facts := map[Fact]bool{}
	for at := range a.Lineage() {
		for _, step := range steps {
			facts[Fact{Kind: IsSet, Step: step, Attribute: at}] = true
			if at != a {
				facts[Fact{Kind: IsEmpty, Step: step, Attribute: at}] = false
			}
		}
	}
	return facts
}

// adopt adds facts to the draft, unless it or the schema contradicts any of them.
func (d draft) adopt(facts map[Fact]bool) bool {
	for f, holds := range facts {
		if known, ok := d.facts[f]; ok && known != holds || f.settled() == schemaindex.FactOf(!holds) {
			return false
		}
	}
	maps.Copy(d.facts, facts)
	return true
}

// fill gives the children of an object their settings, in the steps that have the object.
func (d draft) fill(c *Case, object *schemaindex.Attribute, steps ...Step) {
	for _, a := range object.Children {
		set := slices.DeleteFunc(slices.Clone(steps), func(step Step) bool { return !d.chooses(IsSet, step, a) })
		if len(set) == 0 {
			continue
		}
		choices, holding := d.values(a, set), []Step{}
		for _, step := range set {
			fact := func(kind Kind) bool { return d.facts[Fact{Kind: kind, Step: step, Attribute: a}] }
			values := choices[step]
			size := d.size(a, step, len(set) == 2)
			switch {
			case a.Nesting == schemaindex.SetNested && size > 1 && !d.tellApart(a, step):
				size, c.collapsed = 1, a
			case len(values) < size && a.Type != nil && a.Type.Kind != schemaindex.Set:
				values = slices.Repeat(values, size)
			}
			size = min(size, len(values))
			exact := slices.ContainsFunc(d.tests[a], func(test Fact) bool { return test.Op == "==" && (d.facts[test] || test.Operand == true) })
			c.Configs[step][a] = Setting{values[:size], fact(IsPending), fact(ElementIsPending), fact(ElementIsNull), exact, values[size:]}
			if size > 0 {
				holding = append(holding, step)
			}
		}
		d.fill(c, a, holding...)
	}
}

// tellApart sets something in which the objects of a set can differ, since equal ones would be one. It reports whether it could.
func (d draft) tellApart(set *schemaindex.Attribute, step Step) bool {
	var varying []*schemaindex.Attribute
	for a := range set.Descendants() {
		if a.Nesting == schemaindex.NotNested && a.Configurable().IsTrue() && len(d.samplesOf(a)) > 1 {
			varying = append(varying, a)
		}
	}
	isLeftOut := func(a *schemaindex.Attribute) bool { return !d.chooses(IsSet, step, a) || d.chooses(IsEmpty, step, a) }
	return slices.ContainsFunc(varying, func(a *schemaindex.Attribute) bool { return !a.InLineage(isLeftOut) }) ||
		slices.ContainsFunc(varying, func(a *schemaindex.Attribute) bool { return d.adopt(presence(a, step)) })
}

// chooses decides a fact about one step: as the draft has it there, or else in the other step.
func (d draft) chooses(kind Kind, step Step, a *schemaindex.Attribute) bool {
	if settled := (Fact{Kind: kind, Attribute: a}).settled(); settled != schemaindex.Undetermined {
		return settled.IsTrue()
	}
	if holds, ok := d.facts[Fact{Kind: kind, Step: step, Attribute: a}]; ok {
		return holds
	}
	return d.facts[Fact{Kind: kind, Step: 1 - step, Attribute: a}]
}

// size returns how many values an attribute has in a step.
func (d draft) size(a *schemaindex.Attribute, step Step, inBothSteps bool) int {
	switch grows := [...]Kind{After: IsAdded, Before: losesElement}[step]; {
	case !isCollection(a):
		return 1
	case d.chooses(IsEmpty, step, a):
		return 0
	case inBothSteps && d.facts[Fact{Kind: grows, Attribute: a}] && !d.chooses(IsEmpty, 1-step, a) && hasRoom(a):
		return leastSize(a) + 1
	}
	return leastSize(a)
}

func isCollection(a *schemaindex.Attribute) bool {
	return a.IsCollection() || a.Type != nil && a.Type.Kind.IsCollection()
}

// maxSize is the most elements that a trigger gives a collection.
const maxSize = 16

// hasRoom reports whether a collection may have more than its least size.
func hasRoom(a *schemaindex.Attribute) bool {
	_, most := a.Constraints().Range(schemaindex.Size)
	return most > float64(leastSize(a))
}

func leastSize(a *schemaindex.Attribute) int {
	least, _ := a.Constraints().Range(schemaindex.Size)
	return int(min(max(least, 1), maxSize-1))
}
