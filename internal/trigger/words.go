package trigger

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// A Course is what Terraform is doing with a case when it fails.
type Course uint8

// The courses.
const (
	Validate Course = iota
	Apply           // or plan
	Refresh
	Destroy
	Import
)

type writtenKey struct {
	c      *Case
	goal   cond.Cond
	course Course
}

// Write returns the trigger for a case that was found for a goal. Its words have only what the goal needs.
func (s *Search) Write(c *Case, goal cond.Cond, course Course) Trigger {
	key := writtenKey{c, goal, course}
	if s.written[key] != nil {
		return *s.written[key]
	}
	if c.destroys {
		course = Destroy
	}
	t := &Trigger{Steps: []string{writeStep(s.typ, c.Configs[After], course)}}
	if c.upgrade.Attribute != nil {
		t.adopt(s.typ, c)
	} else if c.Holds(Fact{Kind: Updates}) && c.Keys[Before] != c.Keys[After] {
		t.Steps = slices.Insert(t.Steps, 0, writeStep(s.typ, c.Configs[Before], course))
	}
	t.Summary, t.When = s.describe(c, s.particulars(c, goal, course), course)
	s.written[key] = t
	return *t
}

// A phrase is said of an attribute in two ways, each a format for its name.
type phrase struct {
	attribute     *schemaindex.Attribute
	summary, when string
	weight        int // how unusual it is
}

// maxPhrases is how many of the particulars, and of the changes, are put in words.
const maxPhrases = 3

// particulars returns the facts about the failing configuration without which the goal would not hold of a case.
func (s *Search) particulars(c *Case, goal cond.Cond, course Course) (phrases []phrase) {
	for atom := range s.Atoms(goal) {
		f, holds := factOf(atom), c.decides(atom)
		flipped := func(other cond.Atom) bool { return c.decides(other) != (factOf(other) == f) }
		if f.Kind > Compares || f.Step != After && c.Keys[Before] != c.Keys[After] || s.Evaluate(goal, flipped) {
			continue
		}
		add := func(summary, when string) {
			phrases = append(phrases, phrase{f.Attribute, summary, when, cost(atom, holds)})
		}
		switch setting := c.Configs[After][f.Attribute]; {
		case !holds && f.Kind == IsSet:
			add("without %s", "%s is left out")
		case !holds && (f.Kind != Compares || f.Operand != true || len(setting.Values) == 0):
		case f.Kind == IsSet:
			add("with %s set", "%s is set")
		case f.Kind == IsEmpty:
			add("with %s empty", "%s is empty")
		case f.Kind == ElementIsNull:
			add("with a null in %s", "%s holds a null")
		case f.Kind == Compares:
			value := strings.ReplaceAll(fmt.Sprintf("%#v", setting.Values[0]), "%", "%%")
			add("with %s = "+value, "%s is "+value)
		default:
			subject := map[Kind]string{IsPending: "%s", ElementIsPending: "an element of %s"}[f.Kind]
			if course == Validate {
				add("with "+subject+" from a variable", subject+" comes from a variable")
			} else {
				add("with "+subject+" known only at apply", subject+" is known only at apply")
			}
		}
	}
	slices.SortStableFunc(phrases, func(a, b phrase) int {
		return cmp.Or(cmp.Compare(b.weight, a.weight), strings.Compare(a.attribute.Path(), b.attribute.Path()))
	})
	return slices.Compact(phrases)
}

// changes describes how the second configuration differs from the first, below an object that both have.
func (c *Case) changes(object *schemaindex.Attribute) (phrases []phrase) {
	before, after := c.Configs[Before], c.Configs[After]
	for _, a := range object.Children {
		switch was, is := len(before[a].Values), len(after[a].Values); {
		case !after.Differs(before, a):
		case !before.Has(a):
			phrases = append(phrases, phrase{attribute: a, summary: "add %s", when: "%s is added"})
		case !after.Has(a):
			phrases = append(phrases, phrase{attribute: a, summary: "remove %s", when: "%s is removed"})
		case is > was:
			phrases = append(phrases, phrase{attribute: a, summary: "add an element to %s", when: "%s gains an element"})
		case is < was:
			phrases = append(phrases, phrase{attribute: a, summary: "remove an element from %s", when: "%s loses an element"})
		case a.Nesting == schemaindex.NotNested:
			phrases = append(phrases, phrase{attribute: a, summary: "change %s", when: "%s changes"})
		default:
			phrases = append(phrases, c.changes(a)...)
		}
	}
	return phrases
}

// describe returns a trigger's Summary and When.
func (s *Search) describe(c *Case, particulars []phrase, course Course) (summary, when string) {
	var changes []phrase
	if c.Holds(Fact{Kind: Updates}) {
		changes = c.changes(s.typ.Schema.Root)
	}
	all := slices.Concat(particulars, changes)
	particulars = slices.DeleteFunc(particulars, func(p phrase) bool { // that it is set goes without saying if more is said
		saysMore := func(other phrase) bool { return other != p && other.attribute.Within(p.attribute) }
		return p.when == "%s is set" && slices.ContainsFunc(all, saysMore) || slices.ContainsFunc(changes, func(change phrase) bool { return change.attribute == p.attribute })
	})
	with, given := say(particulars)
	change, changed := say(changes)

	first, then, occasion := s.occasion(c, course)
	if len(changes) > 0 {
		then, occasion = change, changed
	} else if course <= Apply && then == "" && given != "" {
		occasion = ""
	}
	return join(", then ", join(" ", first, with), then), "when " + join(" and ", occasion, given)
}

// occasion returns what the user does first and next, and when that is, for a case in which nothing changes.
func (s *Search) occasion(c *Case, course Course) (first, then, when string) {
	switch {
	case c.upgrade.Attribute != nil:
		first, when = c.adoption()
		return first, "", when
	case course == Validate:
		return "validate it", "", "it is validated"
	case course == Import:
		return "import it", "", "it is imported"
	case s.typ.Kind == schemaindex.DataSource:
		return "read it", "", "it is read"
	case s.typ.Kind == schemaindex.ProviderFunction:
		return "call it", "", "it is called"
	case s.typ.Kind != schemaindex.Resource:
		return "use it", "", "it is used"
	case course == Destroy:
		return "create it", "destroy it", "it is destroyed"
	case course == Refresh || c.Holds(Fact{Kind: Updates}):
		return "create it", "plan again", "it is planned again"
	}
	return "create it", "", "it is created"
}

func say(phrases []phrase) (summary, when string) {
	for _, p := range phrases[:min(len(phrases), maxPhrases)] {
		summary = join(" and ", summary, fmt.Sprintf(p.summary, p.attribute.Path()))
		when = join(" and ", when, fmt.Sprintf(p.when, "`"+p.attribute.Path()+"`"))
	}
	return summary, when
}

// join puts a separator between two texts, unless either is empty.
func join(separator, a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + separator + b
}
