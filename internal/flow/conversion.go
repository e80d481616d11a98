package flow

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A ModelRead is a call that reads the whole configuration, plan or state into a model.
type ModelRead struct {
	Event
	Model  GoType
	Source Source
}

// ModelReads returns the method's reads of whole models, in order.
func (m *Method) ModelReads() (reads []ModelRead) {
	for _, c := range m.run.Conversions {
		if c.Read && c.Attribute.IsRoot() {
			from, _ := c.From.(*runner.Input)
			reads = append(reads, ModelRead{m.event(c.Event), m.analysis.goType(c.Type, nil), inputOf(from).Source})
		}
	}
	return reads
}

// A Write is a call that sets the state, the plan or another such thing, whole or in part.
type Write struct {
	Event
	Function  string                 // such as "Set" or "RemoveResource"
	Target    string                 // such as "resp.State", whatever the code calls its parameters
	Attribute *schemaindex.Attribute // the root for all of it; nil when undetermined
	Argument  workspace.Span         // that gives the value

	write framework.Write
}

// Writes returns the method's writes, in order.
func (m *Method) Writes() []Write {
	return each(m.run.Writes, func(w framework.Write) Write {
		return Write{m.event(w.Event), w.Method, w.Data.Name, w.Attribute, w.Arg, w}
	})
}

// GoType returns the type of what is written.
func (w Write) GoType() GoType {
	if w.write.Source == nil {
		return GoType{analysis: w.Method.analysis}
	}
	return w.Method.analysis.goType(w.Method.logic().TypeOf(w.write.Source), nil)
}

// Values takes what is written apart, parents first.
func (w Write) Values() []Value {
	values := w.Method.values(w.Method.logic().Outcomes(w.write))
	for i := range values {
		values[i].ofWrite = true
	}
	return values
}

// Mistyped yields the outermost lists, sets, maps and objects in what is written whose own types are not the schema's.
func (w Write) Mistyped(yield func(Value, *schemaindex.Difference) bool) {
	if w.GoType().Undetermined() {
		return // code that picks a value by type may well pick the right one
	}
	var wrong []*schemaindex.Attribute
	for _, v := range w.Values() {
		if v.Type() == nil || !v.Kind().HasParts() || slices.ContainsFunc(wrong, v.Attribute.Within) {
			continue
		}
		want := v.SchemaType()
		if d := schemaindex.Differ(v.Type(), want, false); d != nil && v.Kind() == want.Kind { // another kind is a mistake in the model
			wrong = append(wrong, v.Attribute)
			if !yield(v, d) {
				return
			}
		}
	}
}

// SchemaType returns the type that the schema has for the value.
func (v Value) SchemaType() *schemaindex.DataType {
	if t := v.Attribute.Type; v.Element && t != nil {
		return t.Elem
	}
	return v.Attribute.Type
}

// A Built is a list, set, map or object that is made from a type and its contents.
type Built struct {
	Event
	Declared *schemaindex.DataType
	Contents *schemaindex.DataType // the type that they imply; nil where it is undetermined
	Exact    bool                  // they are framework values, whose types must match exactly
}

// Built returns the values that the method builds.
func (m *Method) Built() []Built {
	return each(m.run.Built, func(b framework.Built) Built {
		built := Built{Event: m.event(b.Event), Declared: b.Value.Type, Exact: b.Exact}
		m.logic().Under(b.When, func() { built.Contents = m.logic().TypeOfContents(b.Value, b.Value.Type) })
		return built
	})
}

// An Unrepresentable is an unknown or null input that is read into a Go type which cannot hold it.
type Unrepresentable struct {
	Event
	IsRead Circumstance // the call is made, whatever the value
	Input  Input
	Null   bool
	GoType GoType
}

// Unrepresentables returns the method's, parents first.
func (m *Method) Unrepresentables() []Unrepresentable {
	return each(m.run.Unrepresentables, func(u framework.Unrepresentable) Unrepresentable {
		return Unrepresentable{m.event(u.Event), paths(u.Reached), inputOf(runner.InputOf(u.Value)), u.Null, m.analysis.goType(u.Type, u.Field)}
	})
}

// Converted returns the input that the call converts, which is the value itself or holds it.
func (u Unrepresentable) Converted() Input {
	for _, c := range u.Method.run.Conversions {
		in, isInput := c.From.(*runner.Input)
		if isInput && c.Read && c.Site == u.Site && in.Source == u.Input.Source && u.Input.Attribute.Within(in.Attribute) {
			return inputOf(in)
		}
	}
	return u.Input
}

// IsPending reports whether the value is unknown only until the configuration's is known.
func (u Unrepresentable) IsPending() bool {
	return !u.Null && u.Method.Given(u).Always(u.Input.IsPending())
}

// MayBeGuarded reports whether the conversion hangs on a test that is not understood, and that looks at the value or at
// one that holds it. All that such a test can find out about a null or an unknown is that it is one.
func (u Unrepresentable) MayBeGuarded() bool {
	m := u.Method
	looksAtIt := func(atom cond.Atom) bool {
		tested, ok := atom.About.(*interp.Undetermined)
		if !ok || atom.Class != cond.Opaque {
			return false
		}
		origin := m.origin(tested.Taint)
		comparesSources := slices.ContainsFunc(origin.Inputs(), func(in Input) bool { return in.Source != u.Input.Source })
		return origin.Has(u.Input.Attribute, u.Input.Source) && !comparesSources
	}
	return !m.logic().CanForce(u.when, cond.True, looksAtIt)
}

// An Untyped is a zero List, Set, Map or Object in a conversion.
type Untyped struct {
	Event
	IsConverted Circumstance // the struct that holds it is, whatever it holds
	Kind        schemaindex.TypeKind
	Zeroed      workspace.Span          // the literal or the declaration that leaves it zero
	Assigned    workspace.Span          // invalid when the field was left out
	Field       *schemaindex.ModelField // nil when it is not a struct's field
	Direct      bool                    // it is the struct's own field, not an embedded one's
	Attribute   *schemaindex.Attribute  // nil when the conversion does not tell
}

// Untyped returns the method's untyped values.
func (m *Method) Untyped() []Untyped {
	return each(m.run.Untyped, func(u framework.Untyped) Untyped {
		return Untyped{m.event(u.Event), paths(u.Reached), u.Value.Kind, u.Value.Site, u.Assigned, modelField(u.Field), u.Direct, u.Attribute}
	})
}

// IsSpelledOut reports whether the code assigns the zero value by name, as with types.List{}.
func (u Untyped) IsSpelledOut() bool {
	for _, n := range syntax.Around(u.Zeroed) {
		if literal, ok := n.(*ast.CompositeLit); ok && u.Zeroed.File.Span(n) == u.Zeroed {
			pkg, _ := syntax.Imported(u.Zeroed.File, literal.Type)
			return u.Assigned.Contains(u.Zeroed) && strings.HasPrefix(pkg, workspace.FrameworkModule)
		}
	}
	return false
}

// MayBeFilledIn reports whether the function that leaves the field zero also assigns to it, or has only made a slice
// whose elements are still to come.
func (u Untyped) MayBeFilledIn() bool {
	if call := syntax.CallAt(u.Zeroed); call != nil && syntax.IsName(call.Fun, "make") {
		return true
	}
	nodes := syntax.Around(u.Zeroed)
	return u.Field != nil && len(nodes) > 0 && syntax.Has(nodes[len(nodes)-1], func(n ast.Node) bool {
		s, ok := n.(*ast.AssignStmt)
		if !ok {
			return false
		}
		return len(where(s.Lhs, func(e ast.Expr) bool {
			target, ok := e.(*ast.SelectorExpr)
			return ok && target.Sel.Name == u.Field.Name
		})) > 0
	})
}
