package flow

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A TypeMismatch is a Go type that cannot be converted to or from its attribute's type.
type TypeMismatch struct {
	Sites     []workspace.Span // the conversions
	Attribute *schemaindex.Attribute
	GoType    GoType

	// The innermost types that disagree, and whether they are those of elements.
	Have    GoType                // undetermined when Struct has no field for Member
	Want    *schemaindex.DataType // nil when the object type lacks Member
	Element bool

	// Set when they lie in an object type whose members are not attributes.
	Struct GoType
	Member string
}

// TypeMismatches returns those of all methods, each once.
func (a *Analysis) TypeMismatches() []TypeMismatch {
	return each(a.runs.TypeMismatches, func(m runner.TypeMismatch) TypeMismatch {
		whole, have := a.goType(m.GoType, m.Field), a.goType(m.Have, nil)
		if m.Have == m.GoType {
			have = whole
		}
		return TypeMismatch{m.Sites, m.Attribute, whole, have, m.Want, m.Element, a.goType(m.Struct, nil), m.Member}
	})
}

// Costliest picks, among conversions that fail, the first of those whose failure most surely does harm.
func (a *Analysis) Costliest(object, attr *schemaindex.Attribute, conversions ...workspace.Span) (costliest workspace.Span, harm Verdict) {
	for _, call := range conversions {
		if harm.IsProven() {
			break
		}
		if verdict := a.Failing(a.Reaching(call, object, attr), call).Replayed(); verdict.SurerThan(harm) {
			costliest, harm = call, verdict
		}
	}
	return costliest, harm
}

// Failing turns the verdict that a conversion fails into one on the harm that this does.
func (a *Analysis) Failing(fails Verdict, conversion workspace.Span) Verdict {
	switch {
	case !fails.Holds() || isRetried(conversion):
		return Verdict{}
	case a.Ignores(conversion):
		return fails.Assuming(FailureMatters).AssumingIf(readsForNothing(conversion) || a.writesForNothing(conversion), Unintended)
	case hasFallback(conversion):
		return Verdict{}
	case IsProbe(conversion):
		return fails.Assuming(FailureMatters)
	}
	return fails
}

// writesForNothing reports whether a call writes only what Terraform never gets: a later save replaces it, or it is
// made in Delete, whose state the framework removes.
func (a *Analysis) writesForNothing(call workspace.Span) (idle bool) {
	for _, m := range a.Methods() {
		writes := where(m.Writes(), func(w Write) bool { return w.Site == call })
		for _, w := range writes {
			replaces := func(later Write) bool {
				return w.Before(later.Event) && later.Function == "Set" && later.Target == w.Target && m.Given(w, Succeeds).Always(later)
			}
			if m != a.Delete && !slices.ContainsFunc(m.Writes(), replaces) {
				return false
			}
			idle = true
		}
	}
	return idle
}

// A BadArgument is one that fails a conversion whatever the schema: a target that is not a pointer, or is a nil
// one, or an untyped nil to write.
type BadArgument struct {
	Event
	Function string
	Argument workspace.Span
	GoType   GoType // undetermined for the untyped nil
}

// BadArguments returns the method's, in order.
func (m *Method) BadArguments() []BadArgument {
	return each(m.run.BadArguments, func(b framework.BadArgument) BadArgument {
		return BadArgument{m.event(b.Event), b.Function, b.Arg, m.analysis.goType(b.Type, nil)}
	})
}

// A NilEmbed is a struct that is written while a pointer that it embeds is nil.
type NilEmbed struct {
	Event
	IsConverted Circumstance // the struct is, whatever it holds
	Model       GoType
	Field       *schemaindex.ModelField
}

// NilEmbeds returns the method's, in order.
func (m *Method) NilEmbeds() []NilEmbed {
	return each(m.run.NilEmbeds, func(e framework.NilEmbed) NilEmbed {
		return NilEmbed{m.event(e.Event), paths(e.Reached), m.analysis.goType(e.Model, nil), modelField(e.Field)}
	})
}
