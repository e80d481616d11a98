package framework

import (
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Probe calls the methods of one of the provider's custom strings, numbers or bools as the framework does.
type Probe struct {
	h     *Host
	kind  schemaindex.TypeKind
	value interp.Value // the attr.Type
}

// Probe returns the probe of a custom type, unless its values have parts or it has settings of its own.
func (h *Host) Probe(t *schemaindex.DataType) (Probe, bool) {
	if t == nil || t.Custom == nil || t.Custom.Type.Name == "" || t.Custom.Type.Args != "" || t.Kind.Zero() == nil {
		return Probe{}, false
	}
	goType := h.Type(t.Custom.Type.Package, t.Custom.Type.Name)
	u := h.Underlying(goType)
	if u.Kind() != interp.StructKind || len(u.Fields) != 1 || !goType.Span.IsValid() || !goType.Span.File.Local {
		return Probe{}, false
	}
	return Probe{h, t.Kind, interp.Pointer{Cell: h.NewCell(goType, h.Zero(goType, workspace.Span{}))}}, true
}

// decodesScalar reports whether a call is ValueFromTerraform of the type of a string, number or bool, on a value that is understood.
func decodesScalar(c *interp.Call) bool {
	_, understood := c.Arg(1).(*Value)
	return c.Name == "ValueFromTerraform" && understood && kindOfReceiver(c).Zero() != nil
}

func kindOfReceiver(c *interp.Call) schemaindex.TypeKind {
	return schemaindex.TypeKind(strings.TrimSuffix(c.Recv, "Type"))
}

func decodeScalar(c *interp.Call) interp.Value {
	decoded := *c.Arg(1).(*Value)
	decoded.Kind, decoded.raw = kindOfReceiver(c), false
	return interp.Tuple{&decoded, interp.Nil{}}
}

// call returns the first result of a method, or nil if there is none.
func (p Probe) call(receiver interp.Value, method string, args ...interp.Value) interp.Value {
	fn := p.h.Method(receiver, method)
	if fn == nil {
		return nil
	}
	result := p.h.Call(fn, args...)
	if several, ok := result.(interp.Tuple); ok && len(several) > 0 {
		return several[0]
	}
	return result
}

// declaration returns the first line of one of the provider's own methods, or the zero Span.
func (p Probe) declaration(receiver interp.Value, method string) workspace.Span {
	if decl := p.h.MethodDecl(receiver.GoType(), method); decl != nil && decl.File().Local {
		return decl.Span.FirstLine()
	}
	return workspace.Span{}
}

// Loses returns the declaration of a method such as ValueFromString, if it turns a null, or else an unknown, into a known value.
func (p Probe) Loses(method string, null bool) workspace.Span {
	var given interp.Value = &Value{Kind: p.kind, null: cond.Of(null), unknown: cond.Of(!null)}
	if method == "ValueFromTerraform" {
		given = p.h.asRaw(given)
	}
	made := p.call(p.value, method, interp.Context(), given)
	if made == nil {
		return workspace.Span{}
	}
	results := slices.DeleteFunc(slices.Clone(p.h.Alts(made)), func(alt interp.Alt) bool { _, isNil := alt.Value.(interp.Nil); return isNil })
	mayKeepIt := func(alt interp.Alt) bool {
		base := p.h.Base(alt.Value)
		return base == nil || p.h.Known(base) != cond.True || p.declaration(alt.Value, "IsNull").IsValid()
	}
	if len(results) == 0 || slices.ContainsFunc(results, mayKeepIt) {
		return workspace.Span{}
	}
	return p.declaration(p.value, method)
}

// respellings are pairs of strings that a custom type may take to mean the same.
var respellings = [...][2]string{{"A", "a"}, {"a ", "a"}, {"a.", "a"}, {"a/", "a"}, {"a-b", "a_b"}}

// LooseEqual returns the declaration of the values' Equal, if it accepts what only their semantic equality should: two
// spellings of one string, or whatever the same calls without source decide. The example is such a spelling, or "".
func (p Probe) LooseEqual() (equal workspace.Span, example string) {
	undetermined := func() interp.Value { return p.known(&interp.Undetermined{Type: interp.String("").GoType()}) }
	x, y := undetermined(), undetermined()
	if p.kind != schemaindex.String || x == nil || y == nil || !p.declaration(x, "Equal").IsValid() || p.h.Method(x, "StringSemanticEquals") == nil {
		return workspace.Span{}, ""
	}
	byMeaning, exactly := p.externalCalls(x, "StringSemanticEquals", interp.Context(), y), p.externalCalls(x, "Equal", y)
	confuses := func(pair [2]string) bool {
		x, y := p.known(interp.String(pair[0])), p.known(interp.String(pair[1]))
		return interp.AsGo(p.call(x, "Equal", y)) == true && interp.AsGo(p.call(x, "StringSemanticEquals", interp.Context(), y)) == true
	}
	if i := slices.IndexFunc(respellings[:], confuses); i >= 0 {
		return p.declaration(x, "Equal"), respellings[i][0]
	}
	if len(byMeaning) > 0 && slices.Equal(byMeaning, exactly) {
		return p.declaration(x, "Equal"), ""
	}
	return workspace.Span{}, ""
}

// known returns the custom value that holds a Go value.
func (p Probe) known(content interp.Value) interp.Value {
	return p.call(p.value, "ValueFrom"+string(p.kind), interp.Context(), NewKnown(ScalarType(p.kind), content))
}

// externalCalls returns the names of the calls without source that a method makes, sorted.
func (p Probe) externalCalls(receiver interp.Value, method string, args ...interp.Value) (names []string) {
	defer func() { p.h.External = nil }()
	p.h.External = func(x *interp.External) {
		if !x.Logs && x.Pkg != "" && x.Pkg != "context" && x.Name != "DeepEqual" {
			names = append(names, x.Pkg+"."+x.Name)
		}
	}
	p.call(receiver, method, args...)
	slices.Sort(names)
	return slices.Compact(names)
}
