package flow

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Rejection is an error that can be raised while an argument is unknown, with the code's last look at that argument.
type Rejection struct {
	Error Diagnostic
	Use   Use
}

// Rejections returns one for each error and each argument that can be unknown when it is raised.
func (m *Method) Rejections() (all []Rejection) {
	for _, err := range m.Errors() {
		seen := map[Input]bool{{}: true}
		for _, use := range slices.Backward(m.Uses()) {
			tellsUnknownApart, onlyWordsIt := use.Name != "IsNull", err.Site.Contains(use.Site)
			if !seen[use.Input] && tellsUnknownApart && !onlyWordsIt && !err.Before(use.Event) && m.May(use, err, use.Input.IsPending()) {
				seen[use.Input], all = true, append(all, Rejection{err, use})
			}
		}
	}
	return all
}

// Attribute returns the argument.
func (r Rejection) Attribute() *schemaindex.Attribute { return r.Use.Input.Attribute }

// Test returns where the code tests the argument. That is the call of a general helper, such as IsDefined(x), rather
// than the test inside it.
func (r Rejection) Test() workspace.Span {
	if call := len(r.Use.Callers) - 1; call >= 0 && !r.Error.SiteIn(r.Use.Site).SameDecl(r.Use.Site) {
		return r.Use.Callers[call]
	}
	return r.Use.Site
}

// alsoPossible reports whether changing only the argument can turn one and the same rejection into each of some others.
func (r Rejection) alsoPossible(instead ...Circumstance) bool {
	m := r.Use.Method
	return m.Given(r.Error, r.Use.Input.IsPending()).allElseEqual(r.Attribute(), each(instead, func(c Circumstance) Scenario { return m.Given(c) })...)
}

func (r Rejection) isAccepted() Circumstance { return AllOf(Succeeds, r.Use.Input.IsSet()) }

// AcceptedOnceKnown reports whether the argument causes the error, and the same configuration passes with some known value.
func (r Rejection) AcceptedOnceKnown() bool {
	return r.Use.Method.Given(r.Error).DependsOn(r.Attribute()) && r.alsoPossible(r.isAccepted())
}

// IsMistaken reports whether the error turns down a valid configuration by accident. A conflict check that counts an
// unknown value as set takes it neither for empty nor for missing.
func (r Rejection) IsMistaken() bool {
	misjudged := r.TakesItForEmpty() || (r.TakesItForMissing() && !r.SinglesItOut())
	return misjudged && r.Error.IsDelivered() && r.AcceptedOnceKnown()
}

// TakesItForEmpty reports whether the code judges the zero that unwrapping the unknown value gives.
func (r Rejection) TakesItForEmpty() bool { return r.Use.Unwraps() }

// TakesItForMissing reports whether leaving the argument out raises the error too where setting it does not,
// or would if that were allowed.
func (r Rejection) TakesItForMissing() bool {
	in := r.Use.Input
	isRequired := !r.Use.Method.May(in.IsUnset())
	return isRequired || r.alsoPossible(AllOf(r.Error, in.IsUnset()), r.isAccepted())
}

// SinglesItOut reports whether the error is for an unknown value alone, under a test that a null would not pass.
func (r Rejection) SinglesItOut() bool {
	likeNull := func(c Condition) bool { return c.CommonAnswer(Null, Unknown) != schemaindex.Undetermined }
	return r.Test() == r.Use.Site && !slices.ContainsFunc(r.Use.Conditions(), likeNull) &&
		r.Use.Method.Given(r.Error).Always(r.Use.Input.IsPending())
}

// Verdict tells whether the unknown value does raise the error. It is Proven unless unfamiliar code may accept its
// zero. Whatever does not concern the argument may go as it must.
func (r Rejection) Verdict() Verdict {
	m := r.Use.Method
	own := m.logic().Owns(r.Attribute())
	mayAccept := func(atom cond.Atom) bool {
		u, undetermined := atom.About.(*interp.Undetermined)
		return undetermined && atom.Class != cond.Input && own(atom) && (u.Call == nil || !checkers.has(u.Call))
	}
	return m.Given(r.Use.Input.IsPending()).judge(claim{outcome: []Circumstance{r.Error}, beyondControl: mayAccept, otherwise: Doubtful})
}
