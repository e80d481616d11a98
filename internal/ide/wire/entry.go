package wire

import (
	"go/ast"
	"go/types"

	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
)

// composeEntry sends a scalar in a request that is a map from the names of attributes to anything.
// An argument that is not configured gets no entry, so its line follows the map's literal.
func (fn *function) composeEntry(p *passage, write mention) []addition {
	field, request := fn.counterpart(fn.source(p), accessor{}), fn.typeOf(write.holder).Underlying().(*types.Map)
	role, scalar := roleOf(fn.attr), goScalars[fn.attr.Type.Kind]
	if field == nil || scalar == nil || role == writeOnly || !types.AssignableTo(scalar, request.Elem()) {
		return nil
	}
	source := fn.text(fn.source(p).holder) + "." + field.Name()
	key, l := fn.keyIn(fn.file.Source), line{value: source + ".Value" + string(fn.attr.Type.Kind) + "()"}
	switch role {
	case optional:
		l.guards = []string{"!" + source + ".IsNull()"}
	case optionalComputed:
		l.guards = []string{"!" + source + ".IsNull()", "!" + source + ".IsUnknown()"}
	}
	variable := mapVariable(write)
	switch {
	case write.isKey() && len(l.guards) == 0:
		return []addition{{inLiteral, write.holder, key + ": " + l.value}}
	case variable == nil:
		return nil
	}
	return []addition{fn.after(p.runWith(write), l.guarded(fn.text(variable)+"["+key+"] = "+l.value))}
}

// mapVariable returns the m of m["key"] = x or of m := map[string]any{"key": x}, or nil.
func mapVariable(write mention) ast.Expr {
	if !write.isKey() {
		return write.holder
	}
	literal := write.whole().Parent()
	if assignment, ok := literal.Parent().Node().(*ast.AssignStmt); ok && len(assignment.Lhs) == 1 {
		return assignment.Lhs[0]
	}
	return nil
}

// mayBeDropped reports whether a passage fills a map that a loop goes over, which may pass on only the sibling's type.
func (fn *function) mayBeDropped(p *passage, write mention) bool {
	if write.member != nil || p.attr.Type != nil && p.attr.Type.Kind == fn.attr.Type.Kind {
		return false
	}
	variable := mapVariable(write)
	return variable != nil && syntax.Has(fn.decl, func(n ast.Node) bool {
		loop, isLoop := n.(*ast.RangeStmt)
		return isLoop && syntax.Alike(loop.X, variable)
	})
}
