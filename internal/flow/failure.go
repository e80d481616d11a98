package flow

import (
	"go/ast"

	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Panic is a place where the code panics.
type Panic struct{ Event }

// Panics returns the method's panics.
func (m *Method) Panics() []Panic {
	return each(m.run.Panics, func(e framework.Event) Panic { return Panic{m.event(e)} })
}

// UsesProviderData reports whether the statement that panics takes the ProviderData of its function's request.
func (p Panic) UsesProviderData() bool {
	request := syntax.FunctionAround(p.Site).Parameter("Request")
	for _, n := range syntax.Around(p.Site) {
		if _, isStatement := n.(ast.Stmt); isStatement {
			return syntax.Has(n, func(n ast.Node) bool {
				field, ok := n.(*ast.SelectorExpr)
				return ok && syntax.IsName(field.X, request) && field.Sel.Name == "ProviderData"
			})
		}
	}
	return false
}

// A Dereference is a use of a member of the first result of a call that also gives an error.
type Dereference struct {
	Event
	Call          Event
	ReachesAPI    bool         // the call does, and so can fail
	ThroughMethod bool         // the member is a method, which may accept a nil receiver
	CallFailed    Circumstance // the error is not nil
	IsOfStruct    bool         // the result is declared as a struct, which is zero after a failure and not nil
	IsGuarded     bool         // it is made only where the result is not nil
}

// Dereferences returns those of the method's dereferences whose call's error is tested somewhere.
func (m *Method) Dereferences() (all []Dereference) {
	for _, t := range m.run.Touches {
		call := t.Result.Call
		err, _ := call.Results[len(call.Results)-1].(*interp.Undetermined)
		if call.Results[0] != interp.Value(t.Result) || err == nil || !err.Error {
			continue
		}
		failed, tested := err.Failed()
		if !tested {
			continue
		}
		d := Dereference{Event: m.event(t.Event), Call: Event{call.Site, m, call.When, call.Time}, ReachesAPI: call.Remote, CallFailed: paths(failed)}
		present, compared := t.Result.Failed()
		d.IsGuarded, d.ThroughMethod = compared && m.Given(d).Always(paths(present)), namesMethod(t.Site)
		d.IsOfStruct = t.Result.Type.Kind() == interp.Named && m.logic().Underlying(t.Result.Type).Kind() != interp.PointerKind
		all = append(all, d)
	}
	return all
}

// namesMethod reports whether a span is the Name of a call x.Name().
func namesMethod(name workspace.Span) bool {
	for _, n := range syntax.Around(name) {
		if call, ok := n.(*ast.CallExpr); ok {
			selector, ok := call.Fun.(*ast.SelectorExpr)
			return ok && name.File.Span(selector.Sel) == name
		}
	}
	return false
}
