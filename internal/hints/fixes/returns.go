package fixes

import (
	"fmt"
	"go/ast"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// ReturnWithoutProviderData starts Configure with a guard.
func ReturnWithoutProviderData(configure *flow.Method) hints.Offer {
	return offer("Return when ProviderData is nil", hints.Safe, func() *edit.Change {
		c, fn := new(edit.Change), functionAround(configure.Span)
		if fn.Body == nil || len(fn.Body.List) == 0 {
			return nil
		}
		return c.InsertBefore(fn.File.Span(fn.Body.List[0]), fmt.Sprintf("if %s.ProviderData == nil {\nreturn\n}", fn.param(c, "Request")))
	})
}

// ReturnAfterRemoval makes Read return once it has removed the resource.
func ReturnAfterRemoval(removal flow.Write) hints.Offer {
	return unsafe("Return after removing it", func() *edit.Change {
		c, fn := new(edit.Change), functionAround(removal.Site)
		if !fn.isAround(removal.Method.Span) {
			return c.Refuse("a return there would not leave Read")
		}
		return c.InsertAfter(removal.Site, fn.bareReturn(c))
	})
}

// ReturnAfterError keeps a function from going on to a use, once it has raised an error at a site or below it.
func (k Kit) ReturnAfterError(err flow.Diagnostic, site, use workspace.Span) hints.Offer {
	return unsafe("Return after the error", func() *edit.Change {
		c := returnAfterError(err, site, use)
		for _, m := range flow.Present(k.Flow.Create, k.Flow.Update) {
			for _, d := range m.Errors() {
				if d.Site == err.Site && d.SiteIn(site) == site && savesAfterHelper(d, site) {
					k.returnAfterHelper(c, d, site)
				}
			}
		}
		return c
	})
}

// savesAfterHelper reports whether a method goes on to save its plan, although a helper has raised an error at a site
// before any call to the API has succeeded.
func savesAfterHelper(d flow.Diagnostic, site workspace.Span) bool {
	m := d.Method
	hasWorked := func(call flow.Call) bool { return call.Before(d.Event) && m.May(call, d, flow.Not(call.Failing())) }
	saves := func(w flow.Write) bool {
		return w.Function == "Set" && w.Site.SameDecl(m.Span) && d.Before(w.Event) && m.May(w, d)
	}
	return !site.SameDecl(m.Span) && slices.ContainsFunc(m.Writes(), saves) && !slices.ContainsFunc(m.Calls(), hasWorked)
}

// returnAfterHelper makes a method return too, once its helper has raised an error at a site.
func (k Kit) returnAfterHelper(c *edit.Change, d flow.Diagnostic, site workspace.Span) {
	m, call := d.Method, d.SiteIn(d.Method.Span)
	mayLoseObject := m == k.Flow.Create && !k.Flow.OnlyForgets() && mayBeSavedWithError(d, call)
	if mayLoseObject || edit.StatementAt(call) != call || !reportsToCaller(call, functionAround(site)) {
		c.Refuse("a return there would leave only the helper, and %s would go on to save its plan", m.Name)
		return
	}
	c.InsertAfter(call, functionAround(call).returnOnError(c))
}

// mayBeSavedWithError reports whether a method can get past the call of a helper with another error than d, although
// a call to the API may have succeeded by then. A test for errors would stop there too, and the object would be lost.
func mayBeSavedWithError(d flow.Diagnostic, helper workspace.Span) bool {
	m := d.Method
	saves := slices.DeleteFunc(m.Writes(), func(w flow.Write) bool { return !w.Site.SameDecl(helper) || w.Site.Start < helper.End })
	if len(saves) == 0 {
		return false
	}
	isLater := func(made flow.Call) bool { return made.Site.SameDecl(helper) && made.Site.Start >= helper.End }
	return slices.ContainsFunc(m.Errors(), func(other flow.Diagnostic) bool {
		isAnother := other.Site != d.Site || d.Before(other.Event) || other.Before(d.Event) // several may go through one function
		return isAnother && other.SiteIn(m.Span).Start < helper.End && slices.ContainsFunc(m.Calls(), func(made flow.Call) bool {
			return !isLater(made) && made.Before(saves[0].Event) && m.May(made, flow.Not(made.Failing()), other, flow.AnyOf(saves...))
		})
	})
}

// reportsToCaller reports whether a helper is given the very diagnostics that the function which calls it would test,
// and has no others to report to.
func reportsToCaller(call workspace.Span, helper function) bool {
	diagnostics, e := functionAround(call).diagnostics(new(edit.Change)), syntax.CallAt(call)
	hasBoth := helper.Parameter("Response") != "" && helper.Parameter("Diagnostics") != ""
	return e != nil && !hasBoth && slices.ContainsFunc(e.Args, func(arg ast.Expr) bool {
		given := call.File.Span(arg).Text()
		return given == "&"+diagnostics || given+".Diagnostics" == diagnostics
	})
}

func returnAfterError(d flow.Diagnostic, site, use workspace.Span) *edit.Change {
	c, fn, rest := new(edit.Change), functionAround(site), edit.StatementsFrom(site)
	switch {
	case len(rest) == 0:
		return c.Abandon()
	case site.SameDecl(use) && !fn.File.Span(fn.Body).Contains(use):
		return c.Refuse("a return there would leave only the closure")
	case !alwaysRaises(d, site):
		return c.InsertAfter(site, fn.returnOnError(c)) // the helper decides whether there is an error
	}
	// What the branch does after the error, such as cleaning up, must still be done.
	last := rest[len(rest)-1]
	if slices.ContainsFunc(rest, func(s ast.Stmt) bool { return jumps(s) || fn.File.Span(s).Contains(use) }) {
		last = rest[0]
	}
	return c.InsertAfter(fn.File.Span(last), fn.bareReturn(c))
}

// alwaysRaises reports whether every helper between a call and the error goes straight to it.
func alwaysRaises(d flow.Diagnostic, call workspace.Span) bool {
	chain := append(slices.Clone(d.Callers), d.Site)
	for _, step := range chain[slices.Index(chain, call)+1:] {
		fn, statement := functionAround(step), edit.StatementAt(step)
		if fn.Body == nil {
			return false
		}
		i := slices.IndexFunc(fn.Body.List, func(s ast.Stmt) bool { return fn.File.Span(s) == statement })
		if i < 0 || slices.ContainsFunc(fn.Body.List[:i], jumps) {
			return false
		}
	}
	return true
}
