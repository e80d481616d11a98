package runner

import (
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/trigger"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file runs the upgraders of a state and of an identity, and the state movers.

// An adoption is what a run of an adopter and its replays share.
type adoption struct {
	*schemaindex.Adopter
	root *schemaindex.Attribute // of the schema that it reads; open and empty if it has none

	sourceType, sourceVersion *interp.Undetermined // what a mover is told in the run on all paths
}

func newAdoption(adopter *schemaindex.Adopter) *adoption {
	if adopter.Schema == nil {
		return &adoption{Adopter: adopter, root: &schemaindex.Attribute{Open: true}}
	}
	return &adoption{Adopter: adopter, root: adopter.Schema.Root}
}

func (a *Analysis) adopters() {
	for _, adopter := range a.typ.Adopters {
		method := adopter.Kind.Names().Method
		r := &Run{Method: method, Phase: Upgrading, Span: a.typ.Methods[method], Unreachable: a.typ.NeverCalls(adopter), adoption: newAdoption(adopter)}
		a.run(r, func() interp.Value { return a.instance.Adopters[adopter] })
	}
}

// Stored returns a run of no code at all, in which Terraform has a state or an identity of the adopter's version.
func (a *Analysis) Stored(adopter *schemaindex.Adopter) *Run {
	r := a.Bare(Upgrading)
	r.adoption = newAdoption(adopter)
	return r
}

// Adopter returns the upgrader or mover that is run, or nil.
func (r *Run) Adopter() *schemaindex.Adopter {
	if r.adoption == nil {
		return nil
	}
	return r.adoption.Adopter
}

// adopted returns what an adopter's request or response has in a field, or nil if that is as for any other method.
func (r *Run) adopted(name string, t *interp.Type) interp.Value {
	adopter, names := r.adoption, r.adoption.Kind.Names()
	switch name {
	case "req." + names.Request:
		if adopter.HasSchema.IsFalse() {
			return interp.Nil{Type: t, Tag: adopter.Adopter}
		}
		if len(adopter.root.Children) == 0 {
			return &interp.Undetermined{Type: t, Site: r.Span}
		}
		return r.data(name, t, adopter.root, r.input(State, adopter.root, false).value)
	case "resp." + names.Response:
		return r.data(name, t, r.a.typ.Target(adopter.Kind).Root, nullObject())
	case "resp.DynamicValue":
		return interp.Nil{Type: t}
	case "req.SourceTypeName":
		return r.source(&adopter.sourceType, t)
	case "req.SourceSchemaVersion":
		return r.source(&adopter.sourceVersion, t)
	}
	return nil
}

// source makes a part of what a mover is told of the other resource, and keeps that of the run on all paths.
func (r *Run) source(kept **interp.Undetermined, t *interp.Type) interp.Value {
	told := &interp.Undetermined{Type: t, Site: r.Span}
	if !r.IsReplay() {
		*kept = told
	}
	return told
}

func nullObject() *framework.Value {
	return framework.NewNull(&schemaindex.DataType{Kind: schemaindex.Object}, workspace.Span{})
}

// adoptionFact returns the fact that Terraform has what the run takes over.
func (r *Run) adoptionFact() trigger.Fact {
	fact := trigger.Fact{Kind: trigger.Upgrades, Attribute: r.adoption.root, Operand: r.adoption.Version}
	switch r.adoption.Kind {
	case schemaindex.IdentityUpgrader:
		fact.Operand = trigger.IdentityVersion(r.adoption.Version)
	case schemaindex.StateMover:
		var move trigger.Move
		move.Type, _ = r.expected(r.adoption.sourceType).(string)
		move.Version, _ = r.expected(r.adoption.sourceVersion).(int64)
		fact.Operand = move
	}
	return fact
}

// expected returns the first constant that a value can equal where the run converts something, or nil.
func (r *Run) expected(told *interp.Undetermined) any {
	for _, c := range r.Conversions {
		for atom, holds := range r.a.Atoms(c.When) {
			if op, operand, _ := interp.Comparison(atom); atom.About == told && op == "==" && r.a.Possible(c.When, holds) {
				return operand
			}
		}
	}
	return nil
}
