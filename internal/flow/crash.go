package flow

import (
	"go/ast"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Crash is an operation that meets a value on which it panics. As a circumstance, it is that the two do meet.
type Crash struct {
	Event
	Cause   Cause
	Callers []workspace.Span // that lead to it, outermost first; it may be nil for a result of a call
	// Source is the call that gave the value, if one without source did.
	Source Event
	// Evidence is the code that shows that such a value can be nil, where the cause needs any.
	Evidence workspace.Span
	// Argument is the one that an UnsentField stands for, or whose text a ShortSplit takes apart.
	Argument *schemaindex.Attribute

	hazard runner.Hazard
	value  interp.Value // the one at fault, of those that the operand may have
}

// A Cause is what is wrong with the value in a Crash.
type Cause uint8

// The causes.
const (
	KnownNil     Cause = iota // the code that was followed leaves it nil
	NoValue                   // it is null or unknown, and a method of the framework's refuses that
	KnownShort                // the code that was followed leaves it without that element
	ShortSplit                // it is the parts of a text that may lack the separator
	EmptyReply                // it is the list that a query gave, which may have nothing
	TestedNil                 // the way to the operation has found it to be nil
	NilError                  // it is an error, which is nil on some of the ways to the operation
	FailedResult              // it is a result of a call that failed
	NilResult                 // it is a result that the function may leave nil without an error
	NilField                  // it is a pointer in a reply, which other code tests
	NilBody                   // it is the body of a reply, which other code uses only for some statuses
	UnsentField               // it is a pointer in a reply, which the request leaves nil when an argument is not configured
)

// Crashes returns the method's crashes, in order.
func (m *Method) Crashes() (all []Crash) {
	for _, h := range m.run.Hazards {
		all = append(all, m.crashesOf(h)...)
	}
	return all
}

func (m *Method) crashesOf(h runner.Hazard) (found []Crash) {
	logic := m.logic()
	for _, alt := range h.Values() {
		if !logic.MayPanic(h.Hazard, alt.Value) {
			continue
		}
		c := Crash{Event: Event{h.Site, m, cond.False, h.Time}, Callers: h.Callers, hazard: h, value: alt.Value}
		if u, ok := alt.Value.(*interp.Undetermined); ok && u.Call != nil {
			c.Source = Event{u.Call.Site, m, u.Call.When, u.Call.Time}
		}
		for _, crash := range c.causes() {
			crash.when = logic.All(crash.when, alt.When, h.Reached)
			if crash.when != cond.False {
				found = append(found, crash)
			}
		}
	}
	return found
}

// causes returns the ways in which the operation may panic on the value, each with where the value is at fault.
func (c Crash) causes() []Crash {
	u, undetermined := c.value.(*interp.Undetermined)
	switch kind := c.hazard.Kind; {
	case kind == interp.Precondition:
		return c.because(NoValue, c.hazard.Unmet)
	case kind == interp.Indexing:
		return c.shortages()
	case !undetermined:
		return c.because(KnownNil, cond.True)
	case u.Error:
		return c.nilError(u)
	case c.isFoundNil(u):
		return c.because(TestedNil, c.withoutSurprises(u))
	case u.Part:
		return c.nilField(u)
	}
	return c.nilResults(u)
}

func (c Crash) because(cause Cause, when cond.Cond) []Crash {
	c.Cause, c.when = cause, when
	return []Crash{c}
}

func (c Crash) in(m *Method) cond.Cond {
	if c.Method == m {
		return c.when
	}
	some := cond.False
	for _, h := range m.run.Hazards {
		if h.Site != c.Site || h.Callers != nil && c.Callers != nil && !slices.Equal(h.Callers, c.Callers) {
			continue
		}
		for _, other := range m.crashesOf(h) {
			if other.Cause == c.Cause || c.Source.Site.IsValid() && !other.Source.Site.IsValid() { // a replay may know the value
				some = m.logic().Or(some, other.when)
			}
		}
	}
	return some
}

// IsReached is that the method gets to the operation, whatever the value.
func (c Crash) IsReached() Circumstance {
	return question(func(m *Method) cond.Cond {
		if c.Method == m {
			return c.hazard.Reached
		}
		some := cond.False
		for _, h := range m.run.Hazards {
			if h.Site == c.Site {
				some = m.logic().Or(some, h.Reached)
			}
		}
		return some
	})
}

// Operand returns the expression whose value is at fault.
func (c Crash) Operand() workspace.Span {
	operand, _ := c.expressions()
	return operand
}

// Operation returns the expression that panics.
func (c Crash) Operation() workspace.Span {
	_, operation := c.expressions()
	return operation
}

func (c Crash) expressions() (operand, operation workspace.Span) {
	file, byIndex := c.Site.File, c.hazard.Kind == interp.Indexing || c.hazard.Kind == interp.MapWrite
	for _, n := range syntax.Around(c.Site) {
		var x ast.Expr
		switch n := n.(type) {
		case *ast.IndexExpr:
			if byIndex && file.Span(n.Index) == c.Site {
				x = n.X
			}
		case *ast.SelectorExpr:
			x = n.X
		case *ast.StarExpr:
			x = n.X
		}
		if _, indexes := n.(*ast.IndexExpr); x != nil && indexes == byIndex {
			return file.Span(ast.Unparen(x)), file.Span(n)
		}
	}
	return c.Site, c.Site
}

// WritesToMap reports whether the operation assigns to an entry of a map.
func (c Crash) WritesToMap() bool { return c.hazard.Kind == interp.MapWrite }

// Handover returns the call by which the function that has got an error hands it to the helper that crashes on it, or
// the zero Span.
func (c Crash) Handover() (call workspace.Span) {
	if u, ok := c.value.(*interp.Undetermined); ok && u.Error && !c.Site.SameDecl(c.Source.Site) {
		for _, caller := range where(c.Callers, c.Source.Site.SameDecl) {
			call = caller
		}
	}
	return call
}

// Pointee returns the struct that a nil pointer would point at. It has no Name if that is undetermined or generic.
func (c Crash) Pointee() schemaindex.GoType {
	if t := c.value.GoType(); t.Kind() == interp.PointerKind && len(t.Elem.Args) == 0 && c.Method.logic().Underlying(t.Elem).Kind() == interp.StructKind {
		return schemaindex.GoType{Package: t.Elem.Pkg, Name: t.Elem.Name}
	}
	return schemaindex.GoType{}
}

// FollowsOneCall reports whether the method has made just one call to the API before the crash. In Read, that is the
// one that looks for the object itself.
func (c Crash) FollowsOneCall() bool {
	return len(where(c.Method.Calls(), func(call Call) bool { return call.time <= c.time })) == 1
}
