package tfoutput

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
)

const unsettledTitle = "The plan is not empty"

// unsettled returns the changes in the plans that no error came of.
func unsettled(plans []resourcePlan, errors []Problem) []Problem {
	failed := map[string]bool{}
	for _, p := range errors {
		failed[p.Address] = true
	}
	anyKnown, failedTest := slices.ContainsFunc(errors, isKnown), false
	var planned, drifted []Problem
	for _, plan := range plans {
		failedTest = failedTest || plan.failedTest
		switch {
		case !failedTest && (anyKnown || failed[plan.address]):
		case plan.action == updates:
			planned = append(planned, plan.problems()...)
		case plan.action == drifts: // the next plan will undo it
			plan.before, plan.after = plan.after, plan.before
			drifted = append(drifted, plan.problems()...)
		case plan.action == creates && failedTest:
			p := Problem{Kind: UnsettledPlan, Title: unsettledTitle, Says: "is created again", Change: Replaced, Before: null, After: present}
			p.locate(plan.address)
			planned = append(planned, p)
		}
	}
	if len(planned) == 0 {
		return drifted
	}
	return planned
}

// problems leaves out the changes that follow from others: any change makes computed values unknown, and a replacement resets them.
func (plan resourcePlan) problems() []Problem {
	all := differences(nil, plan.before, plan.after)
	for i := range all {
		p := &all[i]
		p.Replaces = plan.replacing.overlaps(p.Path)
		switch {
		case !plan.sensitive.overlaps(p.Path):
		case p.After.Class == Unknown:
			p.Before = literal(sensitiveText)
		default:
			p.Change, p.Before, p.After = Concealed, Value{}, Value{}
		}
		p.Says = p.planWords()
	}
	all = only(all, func(p Problem) bool { return p.Replaces })
	all = only(all, func(p Problem) bool { return p.After.Class != Unknown })
	if len(all) == 0 {
		all = []Problem{{Says: "changes, but the output does not show where"}}
	}
	for i := range all {
		all[i].Kind, all[i].Title = UnsettledPlan, unsettledTitle
		all[i].locate(plan.address)
	}
	return all
}

// only returns the problems that pass a test, or all if none does.
func only(problems []Problem, test func(Problem) bool) []Problem {
	if !slices.ContainsFunc(problems, test) {
		return problems
	}
	return slices.DeleteFunc(problems, func(p Problem) bool { return !test(p) })
}

// A pathSet has the names in some paths, as a tree. A path ends where there is a branch named "".
type pathSet map[string]pathSet

func (s pathSet) add(names []string) {
	for _, name := range slices.Concat(names, []string{""}) {
		if s[name] == nil {
			s[name] = pathSet{}
		}
		s = s[name]
	}
}

// overlaps reports whether a path leads to or through one in the set.
func (s pathSet) overlaps(path Path) bool {
	for _, name := range path.Names() {
		if s[""] != nil {
			return true
		}
		s = s[name]
	}
	return len(s) > 0
}

func (p *Problem) planWords() string {
	before, after := briefPair(p.Before.Text, p.After.Text)
	var words string
	switch p.Change {
	case Concealed:
		words = "a sensitive value changes"
	case Vanished:
		words = "loses " + before
	case Appeared:
		words = "gains " + after
	case Reordered:
		words = "the same elements change their order"
	default:
		words = before + " -> " + cmp.Or(after, "the same, but for white space")
	}
	if p.Replaces {
		words += ", which forces replacement"
	}
	return words
}

// differences returns the innermost places at which two values differ.
func differences(path Path, before, after Value) []Problem {
	switch {
	case before.Text == after.Text:
		return nil
	case before.Text == sensitiveText && after.Class == Unshown, before.Class == Unshown && after.Text == sensitiveText:
		return []Problem{{Path: path, Change: Concealed}}
	case before.Members != nil && after.Members != nil:
		return memberDifferences(path, before, after)
	case len(before.Elements) > 0 && after.Class == Empty, before.Class == Empty && len(after.Elements) > 0,
		len(before.Elements) > 0 && len(after.Elements) > 0:
		return elementDifferences(path, before, after)
	}
	return []Problem{{Path: path, Change: Replaced, Before: before, After: after}}
}

func memberDifferences(path Path, before, after Value) []Problem {
	all := maps.Clone(before.Members)
	maps.Copy(all, after.Members)
	var found []Problem
	for _, name := range slices.Sorted(maps.Keys(all)) {
		step := Step{Name: name}
		if before.IsMap || after.IsMap {
			step = Step{Key: strconv.Quote(name)}
		}
		found = append(found, differences(path.with(step), before.member(name), after.member(name))...)
	}
	return found
}

// member takes one that is missing for null, which a plan does not print.
func (v Value) member(name string) Value {
	if member, ok := v.Members[name]; ok {
		return member
	}
	return null
}

// elementDifferences pairs each element that goes with the likest that comes, since a plan shows a change within a set's
// element as one removed and another added.
func elementDifferences(path Path, before, after Value) []Problem {
	gone, come := without(before.Elements, after.Elements), without(after.Elements, before.Elements)
	if len(gone)+len(come) == 0 {
		return []Problem{{Path: path, Change: Reordered, Before: before, After: after}}
	}
	var found []Problem
	for i, element := range gone {
		best, shared := likest(element, come)
		if best < 0 || shared == 0 && len(gone)-i > len(come) {
			found = append(found, Problem{Path: path, Change: Vanished, Before: element})
			continue
		}
		found = append(found, differences(path.with(anyElement), element, come[best])...)
		copy(come[1:], come[:best])
		come = come[1:]
	}
	for _, element := range come {
		found = append(found, Problem{Path: path, Change: Appeared, After: element})
	}
	return found
}

// without returns the elements that are left when each of the others has taken one that is equal to it.
func without(elements, others []Value) []Value {
	count := map[string]int{}
	for _, other := range others {
		count[other.Text]++
	}
	var left []Value
	for _, element := range elements {
		count[element.Text]--
		if count[element.Text] < 0 {
			left = append(left, element)
		}
	}
	return left
}

// likest returns the index of the first candidate that shares the most members with a value, or -1, and how many those are.
func likest(v Value, candidates []Value) (best, most int) {
	const searched = 100 // so that a huge set does not take quadratic time
	best = -1
	for i, candidate := range candidates[:min(len(candidates), searched)] {
		shared := 0
		for name, member := range v.Members {
			if candidate.Members[name].Text == member.Text {
				shared++
			}
		}
		if best < 0 || shared > most {
			best, most = i, shared
		}
	}
	return best, most
}
