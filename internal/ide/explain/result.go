package explain

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/tfoutput"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file blames the statements by which a method saves another value than the one that it was given.

// blameResult explains an apply whose result is not the plan.
func (q *inquiry) blameResult() {
	methods := flow.Present(q.Flow.Create, q.Flow.Update)
	q.blameSaving(methods, flow.Plan, q.differences())
	q.blameRequests()
	q.blamePromises()
	q.blameUnfollowed("Create", "Update")
}

// blameRefresh explains a plan that is not empty. Either Read has saved something other than what was applied, or the
// plan changes what Read saved.
func (q *inquiry) blameRefresh() {
	if q.problem.After.Class != tfoutput.Unknown {
		differences := q.differences()
		for i, d := range differences {
			differences[i].before, differences[i].after = d.after, d.before
		}
		q.blameSaving(flow.Present(q.Flow.Read), flow.State, differences)
		q.blameRequests()
		q.blameUnfollowed("Read")
	}
	q.blameReplanning()
}

// blameSaving blames the methods that should have kept the values of a source.
func (q *inquiry) blameSaving(methods []*flow.Method, source flow.Source, differences []difference) {
	if q.isGone() {
		for _, m := range methods {
			q.blameRemoval(m)
		}
		return
	}
	for _, d := range differences {
		first := len(q.leads)
		for _, c := range q.comparisons(methods, source, d) {
			q.Flow.Try(c.compare)
		}
		q.attribute(first, d.attr)
		for i := first; i < len(q.leads) && d.guessed; i++ {
			q.leads[i].weight += proneness(d)
		}
	}
	for _, m := range methods {
		q.Flow.Try(func() { q.blameOrder(m) })
	}
	if !q.attr.IsRoot() && !slices.ContainsFunc(q.leads, func(l lead) bool { return l.weight > contributes }) {
		q.blameRuledOut(methods)
	}
}

// blameRuledOut blames the assignments that seemed unable to cause the problem. It did happen, so the runs have missed a path.
func (q *inquiry) blameRuledOut(methods []*flow.Method) {
	for _, m := range methods {
		statements := slices.DeleteFunc(q.writtenAssignments(q.attr), func(at workspace.Span) bool { return !enters(m, at) })
		q.Flow.Try(func() {
			for _, v := range m.Values(q.attr) {
				if v.IsOwn() && !isOnlyRead(v) {
					statements = append(statements, q.statementOf(v))
				}
			}
		})
		for _, at := range statements {
			q.suspect(leadsThere+nudge, at, m, "%s is assigned, although no way was found in which that gives what came back", nameOf(q.attr))
		}
	}
}

func (q *inquiry) blameRemoval(m *flow.Method) {
	for _, w := range m.Removals() {
		q.suspect(evident, w.Site, m, "the resource is removed from the state")
		q.suspect(contributes, q.handover(m, w.Site), m, "this calls the code that removes the resource from the state")
	}
	q.suspect(involved, m.Span, nil, "%s may have left the state empty", m.Name)
}

// A comparison looks for one difference in one method.
type comparison struct {
	*inquiry
	difference
	method   *flow.Method
	source   flow.Source   // that has the value which the method should have kept
	scenario flow.Scenario // in which it succeeds on that value
}

// comparisons returns one for each method that can be given the value, as Create cannot if only the prior state has it.
// If none can, the runs have missed a path, and all count.
func (q *inquiry) comparisons(methods []*flow.Method, source flow.Source, d difference) []comparison {
	var all, fitting []comparison
	for _, m := range methods {
		q.Flow.Try(func() {
			c := comparison{q, d, m, source, m.Given(flow.Succeeds)}
			all = append(all, c)
			switch input := m.Input(source, d.attr); {
			case c.isAboutElements():
				c.scenario = given(c.scenario, input, present)
			case len(d.members) == 0:
				c.scenario = given(c.scenario, input, d.before)
			}
			if c.scenario.May() {
				fitting = append(fitting, c)
			}
		})
	}
	if len(fitting) == 0 {
		return all
	}
	return fitting
}

func (c comparison) compare() {
	attr, m := c.difference.attr, c.method
	values := c.scenario.Sources(attr)
	for _, v := range values {
		switch {
		case v.Attribute != attr || v.Undetermined():
			c.blameUndetermined(v)
		case len(c.difference.members) > 0:
			c.blameMembers(v)
		default:
			c.blameValue(v, values)
		}
	}
	if c.isAboutElements() {
		for _, element := range slices.DeleteFunc(c.scenario.Elements(attr), func(v flow.Value) bool { return !v.IsOwn() || isOnlyRead(v) }) {
			c.suspect(contributes, c.statementOf(element), m, "an element of %s is made", nameOf(attr))
		}
	}
}

// isAboutElements reports whether the attribute is a collection that came back, with other elements.
func (c comparison) isAboutElements() bool {
	return !c.guessed && slices.Contains([]tfoutput.Change{tfoutput.Vanished, tfoutput.Appeared, tfoutput.Resized, tfoutput.Reordered}, c.problem.Change)
}

// blameValue weighs one of the values that the method may leave in the attribute.
func (c comparison) blameValue(v flow.Value, all []flow.Value) {
	switch {
	case v.From(c.source) || mustBe(v, c.before) || !mayBe(c.scenario, v, c.after):
	case v.AlwaysNull() && c.isAboutElements():
	case v.From(flow.State) || c.source != flow.State && isOnlyRead(v) && v.Attribute.Nesting == schemaindex.NotNested && v.Echoes(flow.State):
		c.blameOldValue(v, all)
	case isOnlyRead(v):
	case mustBe(v, c.after):
		c.blameStatements(evident, v)
		c.blamePassedOver(v, all)
	case !mayBe(c.scenario, v, c.before):
		c.blameStatements(evident, v)
	case v.Attribute.Nesting == schemaindex.NotNested && v.Echoes(c.source) || !v.IsOwn() && v.Input().Attribute == v.Attribute:
		c.blameStatements(leadsThere, v)
	case c.guessed && v.Attribute.Nesting == schemaindex.SingleNested:
		c.blameStatements(leadsThere, v) // its children tell more
	default:
		c.blameStatements(possible, v)
	}
}

// blameStatements blames the statement that assigns a value, and those that make it and lead to it.
func (c comparison) blameStatements(w weight, v flow.Value) {
	m, statement, what := c.method, c.statementOf(v), describeValue(v, c.difference.attr, c.difference.members...)
	if !isLocal(statement) {
		return
	}
	switch constructor := v.Constructor(); {
	case !isLocal(constructor) || constructor == v.Save || v.Assigned.Contains(constructor) || isGeneric(v, statement):
	case constructor.SameDecl(statement):
		c.suspect(w, constructor, m, "%s", what)
		w, what = w-2*nudge, "the value of "+nameOf(v.Attribute)+" is assigned"
	default:
		c.suspect(w-nudge, constructor, m, "%s", what)
		what += ", by the function that this calls"
	}
	c.suspect(w, statement, m, "%s", what)
	c.suspect(min(w-nudge, leadsThere), c.handover(m, statement), m, "this calls the code that sets %s", nameOf(c.difference.attr))
	c.suspect(involved-nudge, v.Save, m, "%s is saved", nameOf(v.Attribute))
}

// blamePassedOver blames the assignments that the method skips where it leaves a constant or an old value.
func (c comparison) blamePassedOver(left flow.Value, all []flow.Value) {
	for _, v := range all {
		at := c.statementOf(v)
		if v.Attribute != left.Attribute || !v.IsFromAPI() || !isLocal(at) || v.Assigned == left.Assigned {
			continue
		}
		if branch := syntax.BranchAround(at, c.statementOf(left)); branch.IsValid() {
			c.suspect(possible+nudge, at, c.method, "%s gets a value from the API only if line %d lets this run", nameOf(v.Attribute), lineNumber(branch))
		}
	}
}

// blameOldValue blames an Update that saves the prior state.
func (c comparison) blameOldValue(v flow.Value, all []flow.Value) {
	m, name := c.method, nameOf(v.Attribute)
	if !c.scenario.May(v, flow.Changed(v.Attribute)) {
		return
	}
	w := contributes
	if c.scenario.Given(flow.Changed(v.Attribute)).Always(v) {
		w = possible // and no more, since the output does not say that it was an update
	}
	switch {
	case !v.Save.IsValid():
		c.suspect(w, m.Span, nil, "%s can succeed without saving, which leaves the old value of %s in the state", m.Name, name)
	case c.isNamedIn(v.Assigned, v.Attribute):
		c.suspect(w, v.Site(), m, "%s", describeValue(v, v.Attribute))
	default:
		c.suspect(w, v.Save, m, "a model that was read from the prior state is saved, with the old value of %s", name)
		c.blamePassedOver(v, all)
	}
}

// blameMembers looks into a value whose parts the schema describes only by their types.
func (c comparison) blameMembers(v flow.Value) {
	members := v.Members(c.difference.members[len(c.difference.members)-1])
	for _, member := range members {
		if member.IsOwn() {
			c.blameValue(member, members)
		}
	}
	switch {
	case v.From(c.source) || v.AlwaysNull():
	case len(members) > 0:
		c.blameStatements(contributes, v)
	default:
		c.blameStatements(possible, v)
	}
}

// blameUndetermined blames code that was not followed, and whatever is seen to assign the attribute on the way.
func (c comparison) blameUndetermined(v flow.Value) {
	attr, w := c.difference.attr, possible
	if len(v.Replies()) == 0 {
		w = contributes // it may only move the planned value about
	}
	for _, at := range c.writtenAssignments(attr) {
		switch {
		case enters(c.method, at):
			c.suspect(possible, at, c.method, "%s is assigned", nameOf(attr))
		case !c.isInMethod(at):
			c.suspect(possible-nudge, at, nil, "%s is assigned here, and code that could not be followed may call this", nameOf(attr))
		default:
			continue
		}
		w = contributes
	}
	c.blameStatements(w, v)
}

// blameOrder blames the making of a list, whose elements Terraform compares by their positions.
func (q *inquiry) blameOrder(m *flow.Method) {
	list := q.listAbove()
	if list == nil || list == q.attr {
		return
	}
	for _, v := range m.Given(flow.Succeeds).Sources(list) {
		if v.IsOwn() && v.IsFromAPI() && !isOnlyRead(v) {
			q.suspect(contributes, q.statementOf(v), m, "%s gets its elements from the API, whose order may not be the configuration's", nameOf(list))
		}
	}
}

// blameRequests blames the ways in which an argument is sent.
func (q *inquiry) blameRequests() {
	for _, m := range flow.Present(q.Flow.Create, q.Flow.Update) {
		q.Flow.Try(func() {
			for _, sending := range ownSendings(m, q.attr) {
				q.suspect(involved, q.outsideHelpers(m, sending.Site, q.attr), m, "%s is sent as %s", nameOf(q.attr), sending.Field())
			}
		})
	}
}

// blameUnfollowed points at the assignments that are written out, where a method as a whole could not be followed.
func (q *inquiry) blameUnfollowed(methods ...string) {
	for _, method := range methods {
		if !slices.Contains(q.Type.Unfollowed, method) {
			continue
		}
		for _, at := range q.writtenAssignments(q.attr) {
			q.suspect(possible-nudge, at, nil, "%s is assigned here, and %s was too complex to follow", nameOf(q.attr), method)
		}
		q.suspect(involved, q.Type.Methods[method], nil, "%s was too complex to follow", method)
	}
}

func lineNumber(span workspace.Span) int {
	line, _ := span.File.Position(int(span.Start))
	return line
}
