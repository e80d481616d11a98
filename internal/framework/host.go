// Package framework teaches the evaluator the framework: its values, types, paths and diagnostics.
//
// The framework's schema, request and response structs are plain Go, which the evaluator reads from source. What is
// modelled here works by reflection or on wire values, or is better known by name, as a validator is.
package framework

import (
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// The framework's packages.
const (
	Framework    = workspace.FrameworkModule
	ResourcePkg  = Framework + "/resource"
	TfsdkPkg     = Framework + "/tfsdk"
	DiagPkg      = Framework + "/diag"
	typesPkg     = Framework + "/types"
	basetypesPkg = Framework + "/types/basetypes"
	pathPkg      = Framework + "/path"
	validators   = Framework + "-validators/"
)

// A Host is a machine that knows the framework.
type Host struct {
	*interp.Machine
	// Log records what the running code does with the framework. Replace it to start a new record.
	Log *Log
	// Root is the schema to which the paths of diagnostics refer, once it is known.
	Root *schemaindex.Attribute

	typeTrail   interp.Trail // the attr.Types that are being read
	objectTypes map[objectTypeKey]*schemaindex.DataType
	sizes       map[*schemaindex.DataType]int
	valueTypes  map[string]schemaindex.GoType
	bases       map[string][]*interp.Field
	stockTypes  map[*workspace.Decl]*interp.Type // by constructor
}

// NewHost installs the framework in a machine.
func NewHost(m *interp.Machine) *Host {
	h := &Host{
		Machine: m, Log: &Log{}, sizes: map[*schemaindex.DataType]int{},
		objectTypes: map[objectTypeKey]*schemaindex.DataType{}, valueTypes: map[string]schemaindex.GoType{}, bases: map[string][]*interp.Field{},
		stockTypes: map[*workspace.Decl]*interp.Type{},
	}
	m.Hooks.Zero, m.Hooks.Call, m.Same, m.Reflected = h.zero, h.Answer, h.same, h.reflected
	m.Manner, m.Inert, m.Shared = manner, isSchema, inFramework
	return h
}

func (h *Host) zero(t *interp.Type, site workspace.Span) interp.Value {
	if kind := KindOf(t); kind != "" {
		return zeroValue(kind, site)
	}
	if t.Is(pathPkg, "Path") || t.Is(pathPkg, "Expression") {
		return &Path{typ: t, Site: site}
	}
	return nil
}

// Answer makes a call to the framework without its source, if it is one of those modelled here.
func (h *Host) Answer(c *interp.Call) (interp.Value, bool) {
	var result interp.Value
	switch {
	case c.Name == "": // a closure
	case c.Pkg == "" && c.Receiver.GoType().Is(rawType.Pkg, rawType.Name):
		result = h.rawMethod(c)
	case c.Pkg == "regexp" && c.Name == "MustCompile":
		result = &Stock{c}
	case !strings.HasPrefix(c.Pkg, Framework):
		if c.Decl != nil {
			result = h.generatedCall(c)
		}
	case c.Pkg == DiagPkg:
		result = h.diagCall(c)
	case c.Pkg == pathPkg:
		result = h.pathCall(c)
	case c.Pkg == listPkg && c.Name == "push":
		result = h.push(c)
	case c.Pkg == FunctionPkg:
		result = h.functionCall(c)
	case c.Pkg == privatePkg && (c.Name == "SetKey" || c.Name == "GetKey"):
		result = h.privateCall(c)
	case c.Pkg == TfsdkPkg:
		result = h.dataCall(c)
	case c.Pkg == basetypesPkg && decodesScalar(c):
		result = decodeScalar(c)
	case c.Pkg == basetypesPkg && c.Recv != "":
		result = h.valueMethod(c)
	case c.Pkg == basetypesPkg || c.Pkg == typesPkg:
		result = h.construct(c)
	case c.Recv == "" && makesPart(c.Pkg):
		result = &Stock{c}
	case strings.Contains(c.Pkg, "/internal/") && inFramework(c.Pkg):
		result = h.Derive(nil, h.Site(), c.Args...)
	}
	return result, result != nil
}

// makesPart reports whether a package of the framework holds constructors of defaults, modifiers or validators.
func makesPart(pkg string) bool {
	if strings.HasPrefix(pkg, validators) {
		return strings.HasSuffix(pkg, "validator")
	}
	return strings.HasSuffix(pkg, "planmodifier") || strings.HasSuffix(pkg, "default")
}

// A Stock is a default, plan modifier or validator of the framework's, or a regular expression, known by its call.
type Stock struct{ Call *interp.Call }

// GoType implements interp.Value.
func (*Stock) GoType() *interp.Type { return nil }

// Parts implements interp.Native.
func (*Stock) Parts() (interp.Taint, []interp.Value) { return nil, nil }

// Copy implements interp.Portable.
func (m *Stock) Copy(_ func(interp.Value) interp.Value, call func(*interp.Call) *interp.Call) interp.Value {
	return &Stock{call(m.Call)}
}

// reflected returns the type of a stock value, which its constructor shows when it is run. Reflection that did not
// know it would take each value for every kind of validator at once.
func (h *Host) reflected(v interp.Native) *interp.Type {
	stock, ok := v.(*Stock)
	if !ok || stock.Call.Decl == nil {
		return nil
	}
	if h.stockTypes[stock.Call.Decl] == nil {
		h.stockTypes[stock.Call.Decl] = h.typeMadeBy(*stock.Call)
	}
	return h.stockTypes[stock.Call.Decl]
}

// typeMadeBy runs a stock constructor for the type of its result. It returns nil where the run does not show that:
// a call that is not followed has only its declared type, which may be an interface.
func (h *Host) typeMadeBy(c interp.Call) *interp.Type {
	path := h.Path
	made := h.Proceed(&c)
	h.Path = path // it has returned once, whatever it may panic on
	if inner, ok := made.(*Stock); ok {
		return h.reflected(inner) // as RequiresReplace returns RequiresReplaceIf(…)
	}
	if interp.StructOf(made) == nil {
		return nil
	}
	return made.GoType()
}

// site returns where a call is made, or, for one inside a library, the user's statement that led there.
func (h *Host) site(c *interp.Call) workspace.Span {
	if c.Site.IsValid() && c.Site.File.Local {
		return c.Site
	}
	return h.Site()
}

// GoTypeOf names a type, or the type that it points at.
func GoTypeOf(t *interp.Type) schemaindex.GoType {
	t = t.Deref()
	if t.Kind() != interp.Named {
		return schemaindex.GoType{}
	}
	return schemaindex.GoType{Package: t.Pkg, Name: t.Name, Args: interp.TypeArgs(t.Args)}
}
