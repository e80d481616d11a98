package flow

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file tells where a method still has an attribute's prior value: the plan's, or in Read the state's.

// priorSource returns where the method finds the values that it must keep.
func (m *Method) priorSource() Source {
	if m.Phase == Reading {
		return State
	}
	return Plan
}

// priorIs is that an attribute's prior value is a string, number or bool. A run on all paths does not know that the plan
// has what the configuration has.
func priorIs(attr *schemaindex.Attribute, value any) Circumstance {
	return question(func(m *Method) cond.Cond {
		return m.logic().Equal(m.run.Input(m.priorSource(), attr).Content(), interp.FromGo(value, nil))
	})
}

// ReplacesOnlyPrior reports whether the field that a statement assigns has an attribute's prior value until then,
// whichever method runs it.
func (a *Analysis) ReplacesOnlyPrior(statement workspace.Span, attr *schemaindex.Attribute) bool {
	return a.replacesOnly(statement, func(m *Method, old interp.Value) bool { return m.isPrior(sentAs(old), attr) })
}

// StartsFromPrior is like ReplacesOnlyPrior, but the statement may also meet what an earlier run of it has assigned,
// and a prior value that code without source has had a pointer to.
func (a *Analysis) StartsFromPrior(statement workspace.Span, attr *schemaindex.Attribute) bool {
	ran := map[*Method]bool{}
	return a.replacesOnly(statement, func(m *Method, old interp.Value) bool {
		u, isUndetermined := old.(*interp.Undetermined)
		if m.isPrior(sentAs(old), attr) || isUndetermined && m.origin(u.Taint).Has(attr, m.priorSource()) && !m.origin(u.Taint).HasReply() {
			ran[m] = true
			return true
		}
		made, _ := old.(*framework.Value)
		return ran[m] && made != nil && slices.ContainsFunc(m.leftIn(attr), func(v Value) bool { return v.IsOwn() && v.Constructor() == made.Site })
	})
}

// replacesOnly reports whether some method runs an assignment, and all that it replaces passes a test, in order.
func (a *Analysis) replacesOnly(statement workspace.Span, passes func(*Method, interp.Value) bool) bool {
	runs := false
	for _, m := range a.methods {
		for _, o := range m.run.Overwrites {
			if o.Site != statement || o.InCopy || m == a.ReadAfterImport {
				continue
			}
			if slices.ContainsFunc(m.replacedBy(o), func(old interp.Value) bool { return !passes(m, old) }) {
				return false
			}
			runs = true
		}
	}
	return runs
}

// LeavesPriorAlone reports whether no assignment replaces an attribute's prior value in a model that the method has read.
func (m *Method) LeavesPriorAlone(attr *schemaindex.Attribute) bool {
	return !slices.ContainsFunc(m.run.Overwrites, func(o runner.Overwrite) bool {
		return slices.ContainsFunc(m.replacedBy(o), func(old interp.Value) bool { return m.isPrior(sentAs(old), attr) })
	})
}

func (m *Method) isPrior(in Input, attr *schemaindex.Attribute) bool {
	// The configuration differs from the plan only in what is Computed.
	return in.Attribute == attr && !in.Element && (in.Source == m.priorSource() || in.Source == Config && attr.Computed.IsFalse())
}

// replacedBy returns what an assignment may replace.
func (m *Method) replacedBy(o runner.Overwrite) (old []interp.Value) {
	m.logic().Under(o.When, func() {
		old = each(m.logic().Alts(o.Old), func(alt interp.Alt) interp.Value { return alt.Value })
	})
	return old
}

// sentAs returns the input that a value is, or the zero Input if Terraform did not send it.
func sentAs(value interp.Value) Input {
	v, _ := value.(*framework.Value)
	return inputOf(runner.InputOf(v))
}
