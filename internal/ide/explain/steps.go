package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A tracker gathers the steps of one trail.
type tracker struct {
	*subject
	attr   *schemaindex.Attribute
	method string
	steps  Trail
}

// trail follows an attribute, or the whole type if that is the root.
func (s *subject) trail(attr *schemaindex.Attribute) Trail {
	t := &tracker{subject: s, attr: attr}
	t.declarations()
	for _, m := range s.Flow.Methods(flow.Planning, flow.Creating, flow.Reading, flow.Updating, flow.Importing, flow.Upgrading, flow.Querying) {
		if m == s.Flow.ReadAfterImport {
			continue
		}
		first := len(t.steps)
		t.method = m.Name
		s.Flow.Try(func() { t.follow(m) })
		slices.SortStableFunc(t.steps[first:], func(a, b Step) int { return cmp.Compare(a.Kind, b.Kind) })
	}
	return t.steps
}

func (t *tracker) add(kind StepKind, at workspace.Span, format string, args ...any) {
	t.keep(Step{Kind: kind, Span: at, Message: fmt.Sprintf(format, args...)})
}

// keep adds a step, unless it lies in a dependency or the trail has it already.
func (t *tracker) keep(step Step) {
	step.Span, step.Attribute, step.Method = step.Span.FirstLine(), t.attr.Path(), t.method
	isSame := func(s Step) bool {
		return s.Kind == step.Kind && s.Span == step.Span && s.Method == step.Method && s.Field == step.Field
	}
	if isLocal(step.Span) && !slices.ContainsFunc(t.steps, isSame) {
		t.steps = append(t.steps, step)
	}
}

func (t *tracker) declarations() {
	attr := t.attr
	if attr.IsRoot() {
		t.add(Declared, t.declarationOf(attr), "the %s is declared here", t.Type.Kind)
		for _, b := range t.Type.Bindings {
			t.add(Held, b.Model.Decl, "%s holds %s", cmp.Or(b.Model.Name, "this struct"), nameOf(b.Object))
		}
		return
	}
	t.add(Declared, t.declarationOf(attr), "declared as %s", describeDeclaration(attr))
	for _, owner := range slices.Backward(slices.Collect(attr.Lineage())) {
		of := ""
		if owner != attr {
			of = " of " + nameOf(owner)
		}
		if owner.Default != nil {
			t.add(Modified, placeOf(owner.Default), "the default%s comes from %s", of, owner.Default)
		}
		for _, modifier := range slices.Concat(owner.Modifiers.List, owner.ElementModifiers.List) {
			t.add(Modified, placeOf(modifier), "the plan%s goes through %s", of, cmp.Or(modifier.Name, "this modifier"))
		}
	}
	for _, holder := range t.holdersOf(attr) {
		t.add(Held, holder.field, "held in %s", strings.TrimPrefix(holder.model+"."+holder.field.Text(), "."))
	}
}

// placeOf returns where the schema lists a default or a modifier.
func placeOf(c *schemaindex.Call) workspace.Span { return c.Entry.Or(c.Span).FirstLine() }

func describeDeclaration(attr *schemaindex.Attribute) string {
	var flags []string
	for i, flag := range []schemaindex.Fact{attr.Required, attr.Optional, attr.Computed, attr.Sensitive, attr.WriteOnly} {
		if flag.IsTrue() {
			flags = append(flags, [...]string{"required", "optional", "computed", "sensitive", "write-only"}[i])
		}
	}
	what := attr.Type.String()
	switch {
	case attr.Block:
		what = attr.Class + " block"
	case attr.Nesting != schemaindex.NotNested:
		what = attr.Class + " attribute"
	}
	return strings.Join(append([]string{what}, flags...), ", ")
}

func (t *tracker) follow(m *flow.Method) {
	switch {
	case t.attr.IsRoot():
		t.wholeMethod(m)
	case m.Phase == flow.Planning:
		for _, v := range replanned(m, t.attr) {
			t.add(Modified, t.statementOf(v), "%s", describeValue(v, t.attr))
		}
	case t.Type.Function != nil:
		t.parameter(m, t.attr)
		t.requests(m, nil)
	default:
		t.requests(m, t.assignments(m))
	}
}

func (t *tracker) wholeMethod(m *flow.Method) {
	if f := t.Type.Function; f != nil {
		for _, parameter := range f.AllParameters() {
			t.parameter(m, &parameter.Attribute)
		}
	}
	for _, call := range m.Calls() {
		t.add(Called, call.Site, "calls %s", calleeOf(call.Site))
	}
	for _, w := range m.Writes() {
		if w.Function == "RemoveResource" {
			t.add(Saved, w.Site, "removes the resource from the state")
		} else {
			t.add(Saved, w.Site, "writes to %s", w.Target)
		}
	}
}

func (t *tracker) parameter(run *flow.Method, parameter *schemaindex.Attribute) {
	target := run.TargetOf(parameter)
	t.add(Held, target, "%s is read into %s", nameOf(parameter), strings.TrimPrefix(target.Text(), "&"))
}

// assignments follows the values that a method leaves, and returns the calls that they come from.
func (t *tracker) assignments(m *flow.Method) (replies []flow.Call) {
	values := slices.DeleteFunc(m.Sources(t.attr), func(v flow.Value) bool {
		isUntouched := v.Attribute != t.attr || v.IsLeftOut()
		return !v.Save.IsValid() || m.Phase == flow.Importing && isUntouched
	})
	// A statement that can give several values is told by the one from the API.
	for _, v := range slices.Concat(slices.DeleteFunc(slices.Clone(values), isNotFromAPI), values) {
		replies = append(replies, v.Replies()...)
		switch at := t.statementOf(v); {
		case isOnlyRead(v):
		case v.IsOwn() && v.IsLeftOut():
			t.add(Omitted, at, "%s", describeValue(v, t.attr))
		case v.Input().Attribute != t.attr || v.IsCopiedOnPurpose() && t.isNamedIn(v.Assigned, t.attr):
			for _, field := range v.ReadFrom() {
				t.keep(Step{Kind: Returned, Span: at, Field: field.String(), Message: "read back from " + field.String()})
			}
			t.keep(Step{Kind: Assigned, Span: at, Message: describeValue(v, t.attr), fromReply: len(v.Replies()) > 0})
		}
		t.add(Saved, t.outsideHelpers(m, v.Save, t.attr), "saved")
	}
	if slices.ContainsFunc(values, func(v flow.Value) bool { return v.Attribute != t.attr || v.Undetermined() }) {
		for _, at := range t.writtenAssignments(t.attr) {
			if enters(m, at) {
				t.add(Assigned, at, "%s is assigned", nameOf(t.attr))
			}
		}
	}
	return replies
}

func isNotFromAPI(v flow.Value) bool { return !v.IsFromAPI() }

func (t *tracker) requests(m *flow.Method, replies []flow.Call) {
	for _, sending := range ownSendings(m, t.attr) {
		field := sending.Field().String()
		t.keep(Step{Kind: Sent, Span: t.outsideHelpers(m, sending.Site, t.attr), Field: field, Message: "sent as " + field})
	}
	for _, call := range m.Calls() {
		switch callee := calleeOf(call.Site); {
		case slices.ContainsFunc(call.Takes.Inputs(), func(in flow.Input) bool { return in.Attribute.Within(t.attr) }):
			t.add(Called, call.Site, "passed to %s", callee)
		case slices.ContainsFunc(replies, func(reply flow.Call) bool { return reply.Site == call.Site }):
			t.add(Fetched, call.Site, "fetched with %s", callee)
		}
	}
}

// replanned returns what a modifier or ModifyPlan may put in the place of an attribute's planned value.
func replanned(m *flow.Method, attr *schemaindex.Attribute) []flow.Value {
	return slices.DeleteFunc(m.Sources(attr), func(v flow.Value) bool { return !v.Undetermined() && v.From(flow.Plan) })
}
