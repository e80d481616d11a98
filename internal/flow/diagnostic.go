package flow

import (
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Diagnostic is one that the code raises, or stands for those that a call of the framework may return.
type Diagnostic struct {
	Event
	Raised   bool             // by the provider's own code
	IsError  bool             // certainly
	Function string           // the framework's function that makes it, such as "ElementsAs"
	Callers  []workspace.Span // that lead to a raised one, outermost first

	diag *framework.Diag
}

// Diagnostics returns the method's diagnostics, in order.
func (m *Method) Diagnostics() []Diagnostic {
	return each(m.run.Diags, func(d *framework.Diag) Diagnostic {
		return Diagnostic{m.event(d.Event), d.Raised, d.Error, d.Call.Name, d.Callers, d}
	})
}

// Errors returns the errors that the method's own code raises, in order.
func (m *Method) Errors() []Diagnostic {
	return where(m.Diagnostics(), func(d Diagnostic) bool { return d.Raised && d.IsError })
}

// SiteIn returns the call that raises the diagnostic, or leads to it, within the declaration that holds a place.
func (d Diagnostic) SiteIn(place workspace.Span) workspace.Span { return d.diag.SiteIn(place) }

// IsDelivered reports whether the diagnostic can reach the response.
func (d Diagnostic) IsDelivered() bool { return d.Method.run.Delivers(d.diag) }

// ComesFromSave reports whether the diagnostic is that of a write to the state.
func (d Diagnostic) ComesFromSave() bool {
	return d.diag.Call.Recv == "State" && strings.HasPrefix(d.Function, "Set")
}

// A Fate is what becomes of the diagnostics of one call.
type Fate uint8

// The fates.
const (
	Noticed      Fate = iota // some method delivers, tests or logs them
	Discarded                // they are assigned to _
	Unreportable             // they are lost in a function that has no diagnostics to add them to
	Lost                     // they are ignored, overwritten, or added to a copy
)

// Fates yields each call in the provider that can make an error, as the first method to get there meets it, with what
// becomes of that error in all methods.
func (a *Analysis) Fates(yield func(Diagnostic, Fate) bool) {
	var all []Diagnostic
	noticed := map[workspace.Span]bool{}
	for _, m := range a.Methods() {
		for _, d := range m.Diagnostics() {
			all, noticed[d.Site] = append(all, d), noticed[d.Site] || m.run.Notices(d.diag)
		}
	}
	seen := map[workspace.Span]bool{}
	for _, d := range all {
		isWarning, inDependency := d.Raised && !d.IsError, d.diag.Call.Site != d.Site
		if seen[d.Site] || isWarning || inDependency || !d.Method.May(d, Returns) {
			continue
		}
		seen[d.Site] = true
		if !yield(d, fateOf(d, noticed)) {
			return
		}
	}
}

func fateOf(d Diagnostic, noticed map[workspace.Span]bool) Fate {
	switch {
	case noticed[d.Site]:
		return Noticed
	case discardsResult(d.Site) || slices.ContainsFunc(d.Callers, discardsResult):
		return Discarded
	case d.Raised || hasDiagnostics(d.Site):
		return Lost
	}
	for other, isNoticed := range noticed {
		if isNoticed && other.SameDecl(d.Site) {
			return Lost
		}
	}
	return Unreportable
}

// Ignores reports whether every method drops the diagnostics of a call, so that its failure goes unnoticed.
func (a *Analysis) Ignores(call workspace.Span) bool { return a.runs.Ignores(call) }

// ReadsAbsentState reports whether the diagnostic is that of reading the state in Create, which always fails.
func (d Diagnostic) ReadsAbsentState() bool {
	return d.Method.Phase == Creating && d.diag.Call.Recv == "State" && d.Function == "Get"
}

// Asker returns the call that raises the diagnostic or, where a helper does so on its caller's diagnostics, the
// call of that helper.
func (d Diagnostic) Asker() workspace.Span {
	site := d.Site
	for _, caller := range slices.Backward(d.Callers) {
		if !borrowsDiagnostics(site) {
			break
		}
		site = caller
	}
	return site
}

// SucceedsDespite tells whether some method succeeds after it has raised the error at a place.
func (a *Analysis) SucceedsDespite(raised workspace.Span) Verdict {
	var ways []Verdict
	for _, m := range a.Methods() {
		for _, d := range where(m.Errors(), func(d Diagnostic) bool { return d.Site == raised }) {
			ways = append(ways, m.Reaches(d, Succeeds))
		}
	}
	return Surest(ways...)
}
