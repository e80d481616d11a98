package framework

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
)

// The methods of the interfaces, other than attr.Value, by which a Go type takes part in its own conversion.
var (
	nullableMethods    = []string{"SetNull", "GetNull", "SetValue", "GetValue"}
	unknownableMethods = []string{"SetUnknown", "GetUnknown", "SetValue", "GetValue"}
	creatorMethods     = []string{"ToTerraform5Value"}
)

// implements reports whether a type, or the one that it points at, has all the methods.
func (h *Host) implements(t *interp.Type, methods []string) bool {
	t = t.Deref()
	return t.Kind() == interp.Named && !slices.ContainsFunc(methods, func(name string) bool { return h.MethodDecl(t, name) == nil })
}

// WritesItself reports whether the framework asks a Go type's methods for the value to write, whatever kind of type
// it is. On reading, a Nullable or an Unknownable is told only of a null or an unknown, and else converts by its kind.
func (h *Host) WritesItself(t *interp.Type) bool {
	return h.implements(t, creatorMethods) || h.implements(t, nullableMethods) || h.implements(t, unknownableMethods)
}
