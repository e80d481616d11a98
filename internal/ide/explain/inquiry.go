package explain

import (
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/tfoutput"
)

// An inquiry is the search for the causes of one problem.
type inquiry struct {
	*subject // nil for a panic, or a conversion, whose type is not known
	problem  tfoutput.Problem

	attr    *schemaindex.Attribute // the deepest on the problem's path that the schema has; it may be the root
	members []string               // the rest of that path
	leads   []lead

	isForeignStack bool // the problem has a stack, and none of its functions is in the main module
}

// resolve finds the problem's attribute.
func (q *inquiry) resolve() error {
	if q.problem.Kind == tfoutput.FailedConversion {
		q.attr = convertedAttribute(q.Type, q.problem)
		return nil
	}
	q.attr = q.root()
	names := q.problem.Path.Names()
	for i, name := range names {
		switch child := q.attr.Child(name); {
		case child != nil:
			q.attr = child
		case q.attr.IsRoot() && !q.attr.Open:
			return &NotFoundError{q.Type.Address(), strings.Join(names, ".")}
		case q.attr.Nesting != schemaindex.MapNested: // there, a plan writes a key as it does a name
			q.members = names[i:]
			return nil
		}
	}
	return nil
}

func (q *inquiry) investigate() {
	switch q.problem.Kind {
	case tfoutput.InconsistentResult:
		q.blameResult()
	case tfoutput.UnsettledPlan:
		q.blameRefresh()
	case tfoutput.InvalidPlan, tfoutput.InconsistentFinalPlan:
		q.blamePlan()
	case tfoutput.InvalidResult:
		q.blameInvalidResult()
	case tfoutput.FailedConversion:
		q.blameConversion()
	}
	q.blameFindings()
	if q.problem.Kind != tfoutput.Other && q.problem.Kind != tfoutput.Panic {
		q.suspect(lastResort, q.declarationOf(q.attr), nil, "%s is declared here, and no statement was found that could cause this", nameOf(q.attr))
	}
}

// isGone reports whether the provider answered that the whole object does not exist.
func (q *inquiry) isGone() bool {
	answer := q.problem.After
	if q.problem.Kind == tfoutput.UnsettledPlan {
		answer = q.problem.Before
	}
	return len(q.problem.Path) == 0 && answer.Class == tfoutput.Null
}

// hidesAttribute reports whether the output names only the object, or an attribute that holds the one at fault.
func (q *inquiry) hidesAttribute() bool {
	switch p := q.problem; p.Change {
	case tfoutput.Unstated:
		isOfValue := p.Kind == tfoutput.InconsistentResult || p.Kind == tfoutput.UnsettledPlan || p.After.Class == tfoutput.Unknown
		return isOfValue && len(p.Path) == 0
	case tfoutput.Concealed:
		return len(q.attr.Children) > 0
	case tfoutput.Vanished, tfoutput.Appeared, tfoutput.Resized:
		return q.attr.Nesting == schemaindex.SetNested
	}
	return false
}

// A difference is what the output shows of one attribute. A side that it does not show is Unshown.
type difference struct {
	attr          *schemaindex.Attribute
	members       []string
	before, after tfoutput.Value
	guessed       bool // the output does not say that this attribute differs
}

// present is a value of which the output tells only that it is not null.
var present = tfoutput.Value{Class: tfoutput.Filled}

// differences returns that of the problem's attribute, and one for each attribute that it may hide.
func (q *inquiry) differences() []difference {
	p := q.problem
	own := difference{attr: q.attr, members: q.members, before: p.Before, after: p.After}
	switch {
	case p.Change == tfoutput.Concealed:
		own.before, own.after = tfoutput.Value{}, tfoutput.Value{}
	case p.Change == tfoutput.Appeared:
		own.before, own.after = tfoutput.Value{}, present
	case p.Change == tfoutput.Vanished:
		own.before, own.after = present, tfoutput.Value{}
	case p.Change != tfoutput.Replaced && p.Change != tfoutput.Unstated:
		own.before, own.after = tfoutput.Value{}, tfoutput.Value{}
	case len(p.Path) > 0 && p.Path[len(p.Path)-1].Name == "": // the values are those of an element
		own.before, own.after = present, present
	}
	var all []difference
	if !q.attr.IsRoot() {
		all = append(all, own)
	}
	if q.hidesAttribute() {
		all = append(all, differencesWithin(q.attr, p.Before, p.After)...)
	}
	return all
}

// differencesWithin takes apart two objects of a nested attribute.
func differencesWithin(parent *schemaindex.Attribute, before, after tfoutput.Value) (all []difference) {
	for _, child := range parent.Children {
		d := difference{attr: child, before: before.Members[child.Name], after: after.Members[child.Name], guessed: true}
		if d.before.Class == tfoutput.Unknown {
			continue // anything may take its place
		}
		all = append(all, d)
		if !isBlank(d.before) && !isBlank(d.after) {
			all = append(all, differencesWithin(child, someObject(child, d.before), someObject(child, d.after))...)
		}
	}
	return all
}

// someObject returns the value of a nested attribute, or its element if it has just one.
func someObject(attr *schemaindex.Attribute, v tfoutput.Value) tfoutput.Value {
	switch {
	case !attr.IsCollection():
		return v
	case len(v.Elements) == 1:
		return v.Elements[0]
	}
	return tfoutput.Value{}
}

// isBlank reports whether a value is null, empty or zero.
func isBlank(v tfoutput.Value) bool { return v.Class == tfoutput.Null || isZero(v) }

func isZero(v tfoutput.Value) bool { return v.Class == tfoutput.Empty || v.Class == tfoutput.Zero }

// listAbove returns the nearest list on the problem's path whose elements may have changed places, or nil.
func (q *inquiry) listAbove() *schemaindex.Attribute {
	p := q.problem
	if p.Change != tfoutput.Replaced || isBlank(p.Before) && isBlank(p.After) || !slices.ContainsFunc(p.Path, func(s tfoutput.Step) bool { return s.Key != "" }) {
		return nil
	}
	for attr := range q.attr.Lineage() {
		if attr.Type != nil && attr.Type.Kind == schemaindex.List {
			return attr
		}
	}
	return nil
}
