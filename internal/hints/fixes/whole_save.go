package fixes

import (
	"fmt"
	"go/ast"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file mends whole saves of Create's, where make_known.go mends single fields.

// A wholeSave is what can be done about all the leaks of one save. Hundreds of findings may share it.
type wholeSave struct {
	unguarded bool                   // guards on single fields would leave something in it unknown
	takesNull bool                   // a null may stand in for each of its unknown values
	lostID    *schemaindex.Attribute // an identifier that it lacks and that no null can stand in for, or nil
	needed    []*schemaindex.Attribute
	saveOnly  *edit.Change // saves just the needed attributes; it may be nil
}

// wholeSaveOf returns what can be done about a leak's save.
func (g *Guards) wholeSaveOf(l Leak) *wholeSave {
	key := leakAt{save: l.Save, method: l.Method}
	if g.whole[key] != nil {
		return g.whole[key]
	}
	isCreate, onSuccess := l.Method == g.kit.Flow.Create, false
	whole := &wholeSave{takesNull: isCreate}
	for _, other := range g.leaks {
		if other.Save == l.Save {
			onSuccess = onSuccess || other.OnSuccess
			whole.unguarded = whole.unguarded || !other.IsOwn() && !g.guard(other).Applicable()
			// After a success, the null stays until Read replaces it.
			whole.takesNull = whole.takesNull && (!other.OnSuccess || isRefreshed(g.kit, other.Attribute)) && !losesObject(g.kit, other)
			if losesObject(g.kit, other) {
				whole.lostID = other.Attribute
			}
		}
	}
	// If Create fails, Terraform marks the resource as tainted, so only Read and Delete ever see the state.
	if isCreate && !onSuccess {
		whole.needed = neededToDelete(g.kit)
	}
	if len(whole.needed) > 0 && len(whole.needed) <= maxSavedAlone {
		whole.saveOnly = saveOnly(g.kit, l, whole.needed)
	}
	g.whole[key] = whole
	return whole
}

// offerForWholeSave offers the fixes for all that a leak's save leaves unknown, at any depth.
func (g *Guards) offerForWholeSave(r *hints.Remedies, l Leak) {
	whole := g.wholeSaveOf(l)
	if whole.saveOnly != nil {
		r.Add("Save only "+strings.ReplaceAll(schemaindex.Listed(whole.needed...), `"`, "")+" until Create is done", hints.Unsafe, whole.saveOnly)
	}
	if whole.takesNull {
		r.Add("Save null for all that is still unknown", hints.Unsafe, g.nullInSavesOf(l.Attribute))
	}
}

// isRefreshed reports whether Read may give an attribute a value.
func isRefreshed(k Kit, attr *schemaindex.Attribute) bool {
	return k.Flow.Read != nil && slices.ContainsFunc(k.Flow.Read.Values(attr), func(v flow.Value) bool { return !v.From(flow.State) && !v.AlwaysNull() })
}

// nullInSavesOf mends each save in which Create leaves an attribute unknown.
func (g *Guards) nullInSavesOf(attr *schemaindex.Attribute) *edit.Change {
	c, done := new(edit.Change), map[workspace.Span]bool{}
	for _, l := range g.leaks {
		if l.Attribute == attr && l.Method == g.kit.Flow.Create && !done[l.Save] {
			done[l.Save] = true
			nullAllUnknown(g.kit, c, l.Save)
		}
	}
	return c
}

// maxSavedAlone is how many attributes are worth a call of SetAttribute each.
const maxSavedAlone = 3

// neededToDelete returns the top-level attributes that Read or Delete looks into, or nil if that is not known.
func neededToDelete(k Kit) (needed []*schemaindex.Attribute) {
	if k.Flow.Read == nil || k.Flow.Delete == nil || k.Type.Identity != nil {
		return nil
	}
	for _, attr := range k.Type.Schema.Root.Children {
		needs := func(m *flow.Method) bool {
			return slices.ContainsFunc(append(slices.Collect(attr.Descendants()), attr), func(at *schemaindex.Attribute) bool { return m.Considers(at, flow.State) })
		}
		if needs(k.Flow.Read) || needs(k.Flow.Delete) {
			needed = append(needed, attr)
		}
	}
	return needed
}

// saveOnly turns the save of a whole model into one of some attributes, which leaves the others null.
func saveOnly(k Kit, l Leak, needed []*schemaindex.Attribute) *edit.Change {
	c, m, fn := new(edit.Change), l.Method, functionAround(l.Save)
	statement := edit.StatementAt(l.Save)
	if m.May(l.IsLastSave(), flow.Succeeds) || statement.Text() != fn.report(c, l.Save.Text()) {
		return nil
	}
	var saves []string
	for _, attr := range needed[0].Parent.Children {
		model, steps := savedModel(k, m, l.Save, attr)
		leaks := func(v flow.Value) bool {
			return v.Save == l.Save && v.Attribute.Within(attr) && m.May(v, v.IsUnknown())
		}
		switch {
		case len(steps) != 1:
			return nil
		case !slices.Contains(needed, attr):
			if !steps[0].IsValue {
				return nil // the field may not take a null
			}
		case slices.ContainsFunc(m.Left(), leaks):
			return nil
		default:
			call := fmt.Sprintf("%s.SetAttribute(%s, %s, %s.%s)", syntax.ReceiverOf(l.Save).Text(), fn.param(c, "Context"), rootPath(c, l.Save.File, attr), model, steps[0].Name)
			saves = append(saves, fn.report(c, call))
		}
	}
	return c.Replace(statement, strings.Join(saves, "\n"))
}

// nullAllUnknown follows a save with a pass over the state. It leaves the model alone, so later code sees no change.
func nullAllUnknown(k Kit, c *edit.Change, save workspace.Span) *edit.Change {
	state, statements := variableIn(syntax.ReceiverOf(save)), edit.StatementsFrom(save)
	if state == "" || len(statements) == 0 {
		return c.Abandon()
	}
	switch statements[0].(type) {
	case *ast.ExprStmt, *ast.AssignStmt:
	default:
		return c.Abandon() // what follows it may not run
	}
	last := save
	if len(statements) > 1 && is[*ast.AssignStmt](statements[0]) && appends(statements[1]) {
		last = save.File.Span(statements[1])
	}
	return c.InsertAfter(last, fmt.Sprintf("%s.Raw = %s(%[1]s.Raw)", state, k.useNullForUnknown(c, save.File)))
}

// appends reports whether a statement hands diagnostics on.
func appends(s ast.Stmt) bool {
	statement, ok := s.(*ast.ExprStmt)
	if !ok {
		return false
	}
	_, method := syntax.MethodCall(statement.X)
	return method == "Append"
}

const nullForUnknownSource = `package %s

import "github.com/hashicorp/terraform-plugin-go/tftypes"

// nullForUnknown returns a state with a null in the place of each unknown value, which Terraform would reject.
// The next refresh fills them in.
func nullForUnknown(state tftypes.Value) tftypes.Value {
	// Transform fails only if its function does.
	known, _ := tftypes.Transform(state, func(_ *tftypes.AttributePath, v tftypes.Value) (tftypes.Value, error) {
		if !v.IsKnown() {
			return tftypes.NewValue(v.Type(), nil), nil
		}
		return v, nil
	})
	return known
}
`

// useNullForUnknown returns the name of that function, and adds it to a file's package unless an earlier fix has.
func (k Kit) useNullForUnknown(c *edit.Change, file *workspace.File) string {
	const name = "nullForUnknown"
	path := filepath.Join(filepath.Dir(file.Path), "null_for_unknown.go")
	switch existing := k.View.Lookup(file.PkgPath, "", name); {
	case existing == nil:
		c.Create(path, fmt.Sprintf(nullForUnknownSource, file.PkgName))
	case existing.File().Path != path:
		c.Refuse("the name %s is taken", name)
	}
	return name
}
