package flow

import (
	"go/ast"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/trigger"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// InAnyUse returns the verdict on a mistake that every configuration of a type meets, before any of its lifecycle's
// methods. It serves a rule that looks at several types, and so has nothing to replay.
func InAnyUse(t *schemaindex.Type, assuming ...Assumption) Verdict {
	return Verdict{Certainty: Proven, Trigger: new(trigger.Simplest(t))}.Assuming(assuming...).concluded(assuming)
}

// IsStruct reports whether a Go type is declared as a struct, and so is neither an interface nor another name for a type.
func IsStruct(view *workspace.View, t schemaindex.GoType) bool {
	if t.Name == "" {
		return false
	}
	decl := view.LookupDeclared(t.Package, "", t.Name)
	return decl != nil && decl.Syntax().Node != nil && syntax.Has(decl.Syntax().Node, func(n ast.Node) bool {
		spec, ok := n.(*ast.TypeSpec)
		if !ok || spec.Name.Name != t.Name || spec.Assign.IsValid() {
			return false
		}
		_, ok = spec.Type.(*ast.StructType)
		return ok
	})
}
