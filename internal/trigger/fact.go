package trigger

import (
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// A Step picks one of the two configurations of a [Case].
type Step uint8

// The steps.
const (
	After  Step = iota // the one that fails
	Before             // the one that was applied earlier
)

// A Fact is something that may be true of a [Case].
type Fact struct {
	Kind      Kind
	Step      Step
	Attribute *schemaindex.Attribute
	Op        string // of Compares: "==", "<", "<=", ">" or ">="
	Operand   any    // of Compares; the version, of Upgrades
}

// A Kind is a kind of Fact.
type Kind uint8

// The kinds. They come in groups, which code tells apart by their order.
const (
	// Of an attribute in one step.
	IsSet Kind = iota
	IsEmpty
	IsPending
	ElementIsPending
	ElementIsNull
	Compares // its value, or its first element, with a constant

	// Of an attribute from one step to the next.
	IsEdited // at or below it
	IsAdded  // it, or an element of it

	// Of the case as a whole. With none of them, there is only one configuration.
	Updates  // Before has been applied
	Destroys // After has been applied, and is taken away
	Upgrades // Before is a state that was written for an older schema, whose root is the Attribute

	// The ways to make an edit, which only a draft has.
	changesValue
	losesElement
)

// costs say how much each kind of fact adds to a trigger, where it holds.
var costs = [...]int{IsSet: 2, IsEmpty: 3, IsPending: 5, ElementIsPending: 6, ElementIsNull: 6, Compares: 1, IsEdited: 2, IsAdded: 2, Updates: 4, Destroys: 8, Upgrades: 1}

// settled returns whether the schema alone decides a fact.
func (f Fact) settled() schemaindex.Fact {
	a := f.Attribute
	switch {
	case f.Kind == IsSet && (a.IsRoot() || a.MustBeSet()):
		return schemaindex.True
	case f.Kind <= IsAdded && a.Configurable().IsFalse(),
		f.Kind == IsEmpty && (a.Block || a.MayBeEmpty().IsFalse()),
		(f.Kind == ElementIsNull || f.Kind == ElementIsPending) && a.NeedsEachElement(),
		f.Kind == ElementIsNull && a.Constraints().Accepts([]schemaindex.Arg{{Value: schemaindex.Null{}}}).IsFalse():
		return schemaindex.False
	}
	return schemaindex.Undetermined
}

// passes reports whether a value makes a comparison true.
func (f Fact) passes(value any) bool {
	x, isNumber := schemaindex.NumberOf(value)
	y, alsoNumber := schemaindex.NumberOf(f.Operand)
	if !isNumber || !alsoNumber {
		return value == f.Operand
	}
	return x == y && strings.HasSuffix(f.Op, "=") || x < y && f.Op[0] == '<' || x > y && f.Op[0] == '>'
}

// A Case is a configuration, and what came before it.
type Case struct {
	Configs [2]Config // by Step. Before is nil unless it Updates or Upgrades.
	Keys    [2]string // of those

	root      *schemaindex.Attribute
	collapsed *schemaindex.Attribute // a set that is too small, since its objects could not be made to differ
	destroys  bool
	upgrade   Fact // zero unless it Upgrades
}

// Holds reports whether a fact is true of the case.
func (c *Case) Holds(f Fact) bool {
	before, after, a := c.Configs[Before], c.Configs[After], f.Attribute
	setting, set := c.Configs[f.Step][a]
	switch f.Kind {
	case IsSet:
		return set
	case IsEmpty:
		return set && len(setting.Values) == 0
	case IsPending:
		return setting.Pending
	case ElementIsPending:
		return setting.ElementPending
	case ElementIsNull:
		return setting.ElementNull
	case Compares:
		return len(setting.Values) > 0 && f.passes(setting.Values[0])
	case IsEdited:
		return c.Holds(Fact{Kind: Updates}) && after.Differs(before, a)
	case IsAdded:
		return c.Holds(Fact{Kind: Updates}) && after.Adds(before, a)
	case Updates:
		return before != nil && c.upgrade.Attribute == nil
	case Destroys:
		return c.destroys
	}
	return c.upgrade == f
}

// Situation describes a case that Updates to package lifecycle.
func (c *Case) Situation() lifecycle.Situation {
	before, after := c.Configs[Before], c.Configs[After]
	s := lifecycle.Situation{Given: map[*schemaindex.Attribute]lifecycle.Given{}}
	for _, config := range c.Configs {
		for a := range config {
			given := lifecycle.Given{Config: lifecycle.Set}
			switch was, is := len(before[a].Values), len(after[a].Values); {
			case !after.Reaches(a):
				continue
			case !after.Has(a):
				given = lifecycle.Removal
			case !before.Has(a) && a.Computed.IsFalse():
				given = lifecycle.Addition
			case a.IsCollection() && is > was:
				given.Stored = lifecycle.ElementAdded
			case a.IsCollection() && is < was:
				given.Stored = lifecycle.ElementRemoved
			case after.differsAt(before, a):
				given = lifecycle.Edit
			}
			s.Given[a] = given
		}
	}
	for a := range c.root.Descendants() { // those that a plan may fill in; leaving out any other makes no difference
		if _, given := s.Given[a]; !given && a.Optional.IsTrue() && !a.Computed.IsFalse() && after.Reaches(a) {
			s.Given[a] = lifecycle.Given{Config: lifecycle.Unset}
		}
	}
	return s
}
