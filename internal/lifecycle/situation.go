package lifecycle

import (
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// A Situation is a configuration and a prior state, as far as they are given. In the zero Situation, any configuration
// has been applied, and is planned again. An answer is definite only if it holds however the rest is filled in.
type Situation struct {
	Creating bool
	// OtherChange says that something not mentioned here changes, and does not itself force replacement.
	OtherChange bool
	// WithoutCode plans as if the code that is not understood changed no value. It may still force replacement.
	WithoutCode bool
	// Given describes attributes. Unless it says otherwise, their parents are configured and stored.
	Given map[*schemaindex.Attribute]Given
}

// Given is what the configuration and the prior state have for one attribute.
type Given struct {
	Config Config
	Stored Stored
}

// Config is what a configuration has for an attribute.
type Config uint8

// The kinds of Config. A nested collection that is set has at least one element.
const (
	SetOrUnset Config = iota
	Set
	Unset
	Pending // known only at apply
)

// Stored is what a prior state has for an attribute.
type Stored uint8

// The kinds of Stored. The children of a nested value tell how they differ themselves.
const (
	AsApplied      Stored = iota // what applying this same configuration leaves
	StoredNull                   // no value
	StoredSame                   // a value, which is the configured one or the default if there is one
	StoredOther                  // a value, which is neither of those
	ElementAdded                 // a collection without its last element, which is the one that the children describe
	ElementRemoved               // a collection with one more element at the end
)

// Some common things to give.
var (
	Edit     = Given{Set, StoredOther}
	Addition = Given{Set, StoredNull}
	Removal  = Given{Unset, StoredOther}
)

// With returns the situation with one more attribute given.
func (s Situation) With(a *schemaindex.Attribute, g Given) Situation {
	given := map[*schemaindex.Attribute]Given{a: g}
	for other, g := range s.Given {
		if other != a {
			given[other] = g
		}
	}
	s.Given = given
	return s
}

// situationFacts answers a Model with constants where a Situation gives them, and with atoms elsewhere.
type situationFacts struct {
	Situation
	logic   cond.Space
	model   *Model
	holders map[*schemaindex.Attribute]bool // the parents of what is given
	answers map[*schemaindex.Attribute]*answers
}

// answers are those given about one attribute, by Question.
type answers struct {
	given [questions]bool
	where [questions]cond.Cond
}

func newSituationFacts(s Situation, framework string) *situationFacts {
	f := &situationFacts{Situation: s, holders: map[*schemaindex.Attribute]bool{}, answers: map[*schemaindex.Attribute]*answers{}}
	f.model = NewModel(&f.logic, f, framework)
	for a := range s.Given {
		for parent := range a.Parent.Lineage() {
			f.holders[parent] = true
		}
	}
	return f
}

func (f *situationFacts) remember(q Question, a *schemaindex.Attribute, answer func() cond.Cond) cond.Cond {
	known := f.answers[a]
	if known == nil {
		known = &answers{}
		f.answers[a] = known
	}
	if !known.given[q] {
		known.where[q] = answer()
		known.given[q] = true
	}
	return known.where[q]
}

func (f *situationFacts) open() cond.Cond { return f.logic.NewAtom(cond.Atom{Class: cond.Opaque}) }

// Ask implements Facts.
func (f *situationFacts) Ask(q Question, a *schemaindex.Attribute) cond.Cond {
	return f.remember(q, a, func() cond.Cond {
		switch q {
		case Creating:
			return cond.Of(f.Creating)
		case CodeActs:
			return cond.Of(!f.WithoutCode)
		case IsMentioned:
			_, given := f.Given[a]
			return cond.Of(given || f.holders[a])
		case IsUnset:
			return f.unset(a)
		case IsPending:
			return cond.Of(f.Given[a].Config == Pending)
		case WasNull:
			return f.wasNull(a)
		case IsEdited:
			return f.edited(a)
		case IsAdded:
			return f.logic.Or(cond.Of(f.Given[a].Stored == ElementAdded), f.Ask(WasNull, a))
		}
		return f.open()
	})
}

// Summarize implements Facts.
func (f *situationFacts) Summarize(q Question, a *schemaindex.Attribute, derive func() cond.Cond) cond.Cond {
	return f.remember(q, a, func() cond.Cond {
		if q == ProposalDiffers && f.OtherChange {
			return cond.True
		}
		if c := derive(); c == cond.True || c == cond.False && (q != ProposalDiffers || !a.Open) {
			return c
		}
		return f.open()
	})
}

func (f *situationFacts) unset(a *schemaindex.Attribute) cond.Cond {
	switch config := f.Given[a].Config; {
	case a.Configurable().IsFalse() || config == Unset:
		return cond.True
	case config != SetOrUnset || f.holders[a] || a.MustBeSet():
		return cond.False
	}
	return f.open()
}

// unconfigured returns where a parent of an attribute is unset, so that whatever is stored there was the provider's choice.
func (f *situationFacts) unconfigured(a *schemaindex.Attribute) cond.Cond {
	some := cond.False
	for parent := range a.Parent.Lineage() {
		some = f.logic.Or(some, f.Ask(IsUnset, parent))
	}
	return some
}

// parentAdded returns where the prior state lacks the object that holds an attribute.
func (f *situationFacts) parentAdded(a *schemaindex.Attribute) cond.Cond {
	if a.Parent.IsRoot() {
		return cond.Of(f.Creating)
	}
	return f.Ask(IsAdded, a.Parent)
}

// nullUnlessComputed returns where an attribute's configured value, or else its default, is null.
func (f *situationFacts) nullUnlessComputed(a *schemaindex.Attribute) cond.Cond {
	if a.HasDefault.IsTrue() {
		return f.logic.And(f.Ask(IsUnset, a), f.model.defaultIsNull(a, staticDefault(a)))
	}
	return f.Ask(IsUnset, a)
}

func (f *situationFacts) wasNull(a *schemaindex.Attribute) cond.Cond {
	l, stored := &f.logic, f.Given[a].Stored
	if added := f.parentAdded(a); added == cond.True || stored != AsApplied || f.holders[a] {
		return l.Or(added, cond.Of(stored == StoredNull))
	}
	null := f.nullUnlessComputed(a)
	if !a.Computed.IsFalse() && !a.HasDefault.IsTrue() {
		null = l.And(null, f.open())
	}
	if unconfigured := f.unconfigured(a); unconfigured != cond.False {
		null = l.If(unconfigured, f.open(), null)
	}
	return l.Or(f.parentAdded(a), null)
}

func (f *situationFacts) edited(a *schemaindex.Attribute) cond.Cond {
	l, unset, stored := &f.logic, f.Ask(IsUnset, a), f.Given[a].Stored
	other := cond.Of(stored == StoredOther || stored == ElementAdded || stored == ElementRemoved)
	if a.Nesting != schemaindex.NotNested {
		if stored == StoredOther {
			other = unset
		}
		if a.HasDefault.IsTrue() && holds(a, isMarkable) { // the provider has since filled in parts of the default
			other = l.If(unset, f.open(), other)
		}
	}
	null := f.nullUnlessComputed(a)
	edited := l.If(f.Ask(WasNull, a), null.Not(), l.Or(null, other))
	if unconfigured := f.unconfigured(a); unconfigured != cond.False && stored == AsApplied {
		edited = l.If(unconfigured, f.open(), edited)
	}
	for parent := range a.Parent.Lineage() {
		if parent.HasDefault.IsTrue() && f.Ask(IsUnset, parent) != cond.False { // which part of that default differs is not given
			edited = l.If(f.Ask(IsUnset, parent), l.And(f.Ask(IsEdited, parent), f.open()), edited)
		}
	}
	return edited
}

func isMarkable(a *schemaindex.Attribute) bool {
	return !a.Computed.IsFalse() && !a.HasDefault.IsTrue()
}
