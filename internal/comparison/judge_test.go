package comparison

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/hover"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// A subject is a generated resource as the product read it from its source.
type subject struct {
	lifecycle.Resource
	attributes map[*attribute]*schemaindex.Attribute
	claims     []hover.Claim
	findings   []*hints.Finding
}

func newSubject(r *resource, t *schemaindex.Type, framework string) *subject {
	s := &subject{Resource: lifecycle.Of(t, framework), attributes: map[*attribute]*schemaindex.Attribute{r.root: t.Schema.Root}}
	for a := range r.root.descendants() {
		s.attributes[a] = s.attributes[a.parent].Child(a.name)
		s.claims = append(s.claims, hover.Claims(t, s.attributes[a], framework)...)
	}
	return s
}

// A judge compares the predictions for one step of a trial with its result.
type judge struct {
	*subject
	trial       *trial
	result      *result
	tally       tally
	census      census
	places      map[*attribute]place
	differences []string
}

// compare counts a prediction, and notes it if it is definite and wrong.
func (j *judge) compare(topic string, definite, right bool, format string, args ...any) {
	j.tally.count(topic, definite)
	if definite && !right {
		j.differences = append(j.differences, topic+": "+fmt.Sprintf(format, args...))
	}
}

func (j *judge) compareFact(topic string, predicted schemaindex.Fact, actual bool, about string) {
	j.compare(topic, predicted != schemaindex.Undetermined, predicted.IsTrue() == actual, "%s is %t", about, actual)
}

func (j *judge) run() {
	r := j.result
	if r.planErrors != nil {
		j.differences = append(j.differences, fmt.Sprint("the plan fails: ", r.planErrors))
		return
	}
	j.places = j.trial.places(r.config, r.stored, r.planned)
	situation := j.situation(r.actions.Create())
	if !situation.Creating {
		plan := j.Plan(situation)
		j.compareFact(topicAction, plan.Changes(), !r.actions.NoOp(), "a change")
		j.compareFact(topicAction, plan.Replaces(), r.actions.Replace(), "a replacement")
		j.claimsOfReplacement(situation)
	}
	if r.actions.Replace() {
		situation = j.situation(true)
	}
	plan := j.Plan(situation)
	for a := range j.trial.root.descendants() {
		j.compareValue(topicValue, a, plan.Value(j.attributes[a]))
	}
	j.claimsOfValues(situation)
	if !r.actions.NoOp() {
		j.compareEnding(plan, situation.Creating)
	}
}

// situation describes the configuration and the state in full.
func (j *judge) situation(creating bool) lifecycle.Situation {
	s := lifecycle.Situation{Creating: creating, Given: map[*schemaindex.Attribute]lifecycle.Given{}}
	for a := range j.trial.root.descendants() {
		p, given := j.places[a], lifecycle.Given{Config: lifecycle.Set}
		expected := p.config
		if _, later := p.config.(pending); later {
			given.Config = lifecycle.Pending
		} else if p.config == nil {
			given.Config, expected = lifecycle.Unset, p.byDefault
		}
		switch growth := len(a.objects(p.config)) - len(a.objects(p.stored)); {
		case creating || p.stored == nil:
			given.Stored = lifecycle.StoredNull
		case a.nested && given.Config == lifecycle.Set && growth != 0:
			given.Stored = either(growth > 0, lifecycle.ElementAdded, lifecycle.ElementRemoved)
		case a.nested && given.Config == lifecycle.Set, a.computed && expected == nil, reflect.DeepEqual(p.stored, expected):
			given.Stored = lifecycle.StoredSame
		default:
			given.Stored = lifecycle.StoredOther
		}
		s.Given[j.attributes[a]] = given
	}
	return s
}

func (j *judge) compareValue(topic string, a *attribute, predicted lifecycle.Value) {
	p := j.places[a]
	is := func(expected any) bool {
		if a.nested { // its children have predictions of their own
			return p.planned != unknown{} && (p.planned == nil) == (expected == nil) && len(a.objects(p.planned)) == len(a.objects(expected))
		}
		return reflect.DeepEqual(p.planned, expected)
	}
	right := map[lifecycle.Value]bool{
		lifecycle.Null: p.planned == nil, lifecycle.Unknown: p.planned == unknown{},
		lifecycle.Configured: is(p.config), lifecycle.Default: is(p.byDefault) || p.partOfDefault != nil && is(p.partOfDefault), lifecycle.Prior: is(p.stored),
	}
	j.compare(topic, predicted != lifecycle.Undetermined, right[predicted], "%s is not %v but %#v", a.path(), predicted, p.planned)
}

func (j *judge) claimsOfValues(actual lifecycle.Situation) {
	for a := range j.trial.root.descendants() {
		claimed := false
		for _, c := range j.claims {
			if c.Attribute == j.attributes[a] && c.Value != lifecycle.Undetermined && j.covers(c.When, actual) {
				j.compareValue(topicHoverValue, a, c.Value)
				claimed = true
			}
		}
		// A hover speaks of a creation and of an unrelated update, so it should have a claim for each of those.
		if actual.Creating && j.result.stored == nil || !actual.Creating && j.trial.touched {
			if !a.parent.within(func(at *attribute) bool { return at.configurable() && j.places[at].config == nil }) {
				j.tally.count(topicHoverSpeaks, claimed)
			}
		}
	}
}

func (j *judge) claimsOfReplacement(actual lifecycle.Situation) {
	for _, c := range j.claims {
		if c.Forces == schemaindex.Undetermined || !j.covers(c.When, actual) {
			continue
		}
		own := c.Attribute.Path() + "."
		below := func(path string) bool { return strings.HasPrefix(path+".", own) }
		above := func(path string) bool { return strings.HasPrefix(own, path+".") }
		forces := slices.ContainsFunc(j.result.replacePaths, below)
		if c.Forces.IsTrue() { // a parent may be listed on account of another child, so it cannot refute the opposite
			forces = forces || slices.ContainsFunc(j.result.replacePaths, above)
		}
		j.compareFact(topicHoverReplacement, c.Forces, forces, c.Attribute.Path()+" forcing replacement")
	}
}

// covers reports whether the actual situation is one of those that a claim is about.
func (j *judge) covers(claimed, actual lifecycle.Situation) bool {
	changed := j.attributes[j.trial.changed]
	if claimed.Creating != actual.Creating {
		return false
	}
	if !actual.Creating && (claimed.OtherChange != j.trial.touched || changed != nil && claimed.Given[changed].Stored == lifecycle.AsApplied) {
		return false
	}
	for a, given := range claimed.Given {
		is := actual.Given[a]
		if is.Config == lifecycle.Unset && is.Stored == lifecycle.StoredSame && given.Stored == lifecycle.StoredOther && a.HasDefault.IsFalse() {
			is.Stored = given.Stored // with no value to compare with, the two are alike
		}
		if given.Config != is.Config || given.Stored != lifecycle.AsApplied && given.Stored != is.Stored {
			return false
		}
		for parent := range a.Parent.Lineage() {
			if _, named := claimed.Given[parent]; !named && !isPlainHolder(parent, actual) {
				return false
			}
		}
	}
	return true
}

// isPlainHolder reports whether a parent is as a Situation has it when it does not say: configured if it can be, and stored.
func isPlainHolder(parent *schemaindex.Attribute, actual lifecycle.Situation) bool {
	is := actual.Given[parent]
	return (is.Config == lifecycle.Set || parent.Configurable().IsFalse()) && (actual.Creating || is.Stored != lifecycle.StoredNull)
}

var endings = map[string]lifecycle.Ending{leftUnknown: lifecycle.LeftUnknown, inconsistent: lifecycle.Inconsistent, planChanged: lifecycle.PlanChanged}

func (j *judge) compareEnding(plan *lifecycle.Plan, creating bool) {
	predicted, actual := j.ending(plan, creating), lifecycle.Accepted
	if failures := j.result.applyErrors; len(failures) > 0 {
		actual = endings[failures[0].title]
		j.tally.count(topicFailure, predicted != lifecycle.EndingUndetermined)
	}
	j.compare(topicEnding, predicted != lifecycle.EndingUndetermined, predicted == actual, "not %v but %q", predicted, j.result.applyErrors)
}

func (j *judge) ending(first *lifecycle.Plan, creating bool) lifecycle.Ending {
	j.places = j.trial.places(resolved(j.result.config), j.result.stored, nil)
	final := j.Plan(j.situation(creating))
	if ending := final.Confirms(first); ending != lifecycle.Accepted || final.Changes().IsFalse() {
		return ending
	}
	if !final.Changes().IsTrue() {
		return lifecycle.EndingUndetermined
	}
	var all []lifecycle.Ending
	for _, a := range j.trial.root.children {
		all = append(all, final.Ending(j.attributes[a], either(creating, a.create, a.update).saves))
	}
	return lifecycle.FirstEnding(all...)
}

// report shows all that is needed to see a difference again.
func (j *judge) report() string {
	show := func(v any) string { text, _ := json.Marshal(v); return string(text) }
	t, r, changed := j.trial, j.result, ""
	if t.changed != nil {
		changed = t.changed.path()
	}
	return fmt.Sprintf("%s: %s %s%s, which plans %v %v\n  %s\n%s%s config:  %s\n stored:  %s\n planned: %s (unknown is {})",
		t.address(), t.change, changed, when(t.touched, "but touch"), r.actions, r.replacePaths, strings.Join(j.differences, "\n  "),
		t.root.childrenSource(), t.statements(), show(r.config), show(r.stored), show(r.planned))
}
