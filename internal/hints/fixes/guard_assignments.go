package fixes

import (
	"go/ast"
	"slices"

	"fmt"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// A Guard is a test of the value that an assignment would replace.
type Guard string

// The guards.
const (
	UnlessNull Guard = "!%s.IsNull()"
	IfUnknown  Guard = "%s.IsUnknown()"
)

// GuardAssignments puts a guard on the assignments that give some values of one attribute. It is withheld unless all
// of them are plain assignments to the model that the method itself read.
func (k Kit) GuardAssignments(guard Guard, values []flow.Value) hints.Offer {
	return unsafe("Guard the assignment", func() *edit.Change {
		c := new(edit.Change)
		for _, v := range values {
			if v.Method == k.Flow.ModifyPlan || v.Method == k.Flow.Import {
				continue // neither starts from a model of the prior values
			}
			if v.Method == k.Flow.Read && fillsAfterImport(k, v.Attribute) {
				return c.Refuse("an import leaves %q null too, so Read would never fill it in", v.Attribute.Path())
			}
			field := assignedField(v)
			if field == "" || v.Method.Given(v).DependsOn(v.Attribute) {
				return c.Refuse("%s does not simply assign to a field of the model that it read", v.Method.Name)
			}
			c.Replace(v.Assigned, fmt.Sprintf("if "+string(guard)+" {\n%s\n}", field, v.Assigned.Text()))
		}
		return c
	})
}

// fillsAfterImport reports whether Read may be what gives an imported resource an attribute's value.
func fillsAfterImport(k Kit, attr *schemaindex.Attribute) bool {
	if k.Flow.Import == nil {
		return false
	}
	imported := k.Flow.Import.Values(attr)
	return len(imported) == 0 || slices.ContainsFunc(imported, func(v flow.Value) bool { return !v.NeverNull() })
}

// assignedField returns the x.Field of a statement `x.Field = value` that gives a value, where x is the model that
// the method read and Field has a framework type. Otherwise it returns "".
func assignedField(v flow.Value) string {
	assignment, ok := edit.NodeAt(v.Assigned).(*ast.AssignStmt)
	model, read := modelReadIn(v.Method, v.Assigned)
	if !ok || len(assignment.Lhs) != 1 || edit.StatementAt(v.Assigned) != v.Assigned || model == "" || !sameVariable(read.Site, v.Assigned, model) {
		return ""
	}
	field, steps := v.Assigned.File.Span(assignment.Lhs[0]).Text(), read.Model.Route(v.Attribute)
	if len(steps) != 1 || steps[0].Pointer || !steps[0].IsValue || field != model+"."+steps[0].Name {
		return ""
	}
	return field
}
