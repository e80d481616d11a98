package fixes

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file has the fixes for an attribute that Read does not take from the API.

// AssignFromReply assigns an attribute from a field of a reply, beside a sibling that is assigned from the same struct.
func (k Kit) AssignFromReply(attr *schemaindex.Attribute, returned flow.Returned) hints.Offer {
	return unsafe("Assign it from the reply's "+returned.Field.Name, func() *edit.Change {
		c := new(edit.Change)
		for _, sibling := range slices.Backward(returned.Beside) {
			field, reply := k.fieldBeside(attr, sibling), replyIn(sibling)
			if field == "" || reply == "" || !isAlwaysAssigned(sibling) {
				continue
			}
			if slices.ContainsFunc(sibling.Method.Values(attr), flow.Value.IsCopiedOnPurpose) {
				return c.Refuse("other code assigns %q on purpose", attr.Path())
			}
			value := k.wrapped(c, sibling.Assigned.File, attr, reply, returned.Field)
			if value == "" {
				return c.Refuse("%s needs a conversion that tfpf-ls cannot tell", returned.Field.Name)
			}
			return assignBeside(c, sibling, attr, field, value)
		}
		return nil
	})
}

// FillAfterImport assigns an attribute from a field of a reply only while it is null, so that the API's spelling never
// takes the place of the configured one.
func (k Kit) FillAfterImport(attr *schemaindex.Attribute, returned flow.Returned) hints.Offer {
	return unsafe("Fill it in from the reply's "+returned.Field.Name+" after an import", func() *edit.Change {
		c := new(edit.Change)
		inOrder := func(a, b flow.Value) int { return a.Site().Compare(b.Site()) }
		for _, sibling := range slices.SortedFunc(slices.Values(returned.Beside), inOrder) {
			field, reply := k.fieldBeside(attr, sibling), replyIn(sibling)
			assignment, isStatement := edit.NodeAt(sibling.Assigned).(*ast.AssignStmt)
			if field == "" || reply == "" || !isStatement || isShared(k, sibling) || !startsFromState(k, attr) {
				continue
			}
			place := withTestOfField(sibling)
			value := k.wrapped(c, place.File, attr, reply, returned.Field)
			if value != "" && !flow.IsConditional(place) {
				return c.InsertBefore(place, fmt.Sprintf("if %s.%s.IsNull() {\n%[1]s.%[2]s = %s\n}", holderIn(sibling.Assigned, assignment), field, value))
			}
		}
		return nil
	})
}

// startsFromState reports whether Read saves the model that it has read, with the attribute as it was.
func startsFromState(k Kit, attr *schemaindex.Attribute) bool {
	return k.Flow.Read != nil && every(k.Flow.Read.Values(attr), func(v flow.Value) bool { return v.From(flow.State) && !v.IsCopiedOnPurpose() })
}

// withTestOfField returns a value's assignment, or the if statement around it that only tests the same field of the reply.
func withTestOfField(v flow.Value) workspace.Span {
	for _, n := range syntax.Around(v.Assigned) {
		if branch, ok := n.(*ast.IfStmt); ok && branch.Init == nil {
			comparison, compares := branch.Cond.(*ast.BinaryExpr)
			if compares && syntax.Alike(comparison.X, replySelector(v)) {
				return v.Assigned.File.Span(branch)
			}
		}
	}
	return v.Assigned
}

func assignBeside(c *edit.Change, sibling flow.Value, attr *schemaindex.Attribute, field, value string) *edit.Change {
	mayBeUnset := attr.Computed.IsFalse() && !attr.MustBeSet()
	assignment, isStatement := edit.NodeAt(sibling.Assigned).(*ast.AssignStmt)
	switch {
	case mayBeUnset && (!isStatement || sibling.Method.Phase != flow.Reading || !every(sibling.Method.Values(attr), func(v flow.Value) bool { return v.From(flow.State) })):
		return c.Refuse("%q is not Computed, so a value that the API chooses would differ from the configuration", attr.Path())
	case !isStatement:
		return c.SetField(edit.ListOf(sibling.Assigned), field, value)
	}
	target := holderIn(sibling.Assigned, assignment) + "." + field
	if mayBeUnset {
		return c.InsertAfter(sibling.Assigned, fmt.Sprintf("if !%s.IsNull() {\n%[1]s = %s\n}", target, value))
	}
	return c.InsertAfter(sibling.Assigned, target+" = "+value)
}

func every[T any](all []T, test func(T) bool) bool {
	return !slices.ContainsFunc(all, func(x T) bool { return !test(x) })
}

// isAlwaysAssigned reports whether a value's assignment is made wherever the object that holds it is saved.
func isAlwaysAssigned(v flow.Value) bool {
	return !slices.ContainsFunc(v.Method.Values(v.Attribute), func(other flow.Value) bool { return other.Save == v.Save && other.Assigned != v.Assigned })
}

// assignedParts returns the name of the field that `x.Field = value` or `Field: value` assigns, and the value.
func assignedParts(site workspace.Span) (field string, value ast.Expr) {
	if !site.IsValid() || !site.File.Local {
		return "", nil
	}
	switch n := edit.NodeAt(site).(type) {
	case *ast.AssignStmt:
		if target, ok := n.Lhs[0].(*ast.SelectorExpr); ok && len(n.Lhs) == 1 && edit.StatementAt(site) == site {
			return target.Sel.Name, n.Rhs[0]
		}
	case *ast.KeyValueExpr:
		if key, ok := n.Key.(*ast.Ident); ok {
			return key.Name, n.Value
		}
	}
	return "", nil
}

// fieldBeside returns the name of an attribute's field in the model to which a sibling is assigned, if it has the
// framework's own type, and else "".
func (k Kit) fieldBeside(attr *schemaindex.Attribute, sibling flow.Value) string {
	assigned, _ := assignedParts(sibling.Assigned)
	for _, b := range k.Type.Bindings {
		hasSibling := slices.ContainsFunc(b.Model.Fields, func(f *schemaindex.ModelField) bool { return f.Name == assigned && f.Tag == sibling.Attribute.Name })
		i := slices.IndexFunc(b.Model.Fields, func(f *schemaindex.ModelField) bool { return f.Tag == attr.Name })
		if b.Object == attr.Parent && hasSibling && i >= 0 && attr.Type != nil && attr.Type.Custom == nil &&
			strings.HasSuffix(strings.TrimSuffix(b.Model.Fields[i].TypeSpan.Text(), "Value"), "."+string(attr.Type.Kind)) {
			return b.Model.Fields[i].Name
		}
	}
	return ""
}

// replySelector returns the x.Field or x.GetField in a value's assignment by which it is taken from a reply, or nil.
func replySelector(v flow.Value) *ast.SelectorExpr {
	_, value := assignedParts(v.Assigned)
	from := v.ReadFrom()
	if value == nil || len(from) != 1 {
		return nil
	}
	for n := range ast.Preorder(value) {
		if selector, ok := n.(*ast.SelectorExpr); ok && strings.TrimPrefix(selector.Sel.Name, "Get") == from[0].Name {
			return selector
		}
	}
	return nil
}

// replyIn returns the x of replySelector, or "".
func replyIn(v flow.Value) string {
	if selector := replySelector(v); selector != nil {
		return v.Assigned.File.Span(selector.X).Text()
	}
	return ""
}

// goScalars has the Go type that each kind of framework value holds.
var goScalars = map[schemaindex.TypeKind]string{
	schemaindex.String: "string", schemaindex.Bool: "bool", schemaindex.Int64: "int64", schemaindex.Int32: "int32",
	schemaindex.Float64: "float64", schemaindex.Float32: "float32",
}

// wrapped spells the framework value for a field of a reply, or gives "" if that may lose something.
func (k Kit) wrapped(c *edit.Change, file *workspace.File, attr *schemaindex.Attribute, reply string, f flow.ClientField) string {
	have, exact := k.Flow.Scalar(f)
	want, operand, form := goScalars[attr.Type.Kind], reply+"."+f.Name, "Value"
	widens := want == "int64" && (have == "int" || have == "int32")
	switch {
	case want == "" || have != want && !widens, f.Pointer && (widens || !exact):
		return ""
	case f.Pointer:
		form = "PointerValue"
	case widens || !exact:
		operand = want + "(" + operand + ")"
	}
	return c.Framework(file, "types", string(attr.Type.Kind)+form) + "(" + operand + ")"
}

// ReadFromField makes a value's assignment take the reply's field in which its attribute is sent.
func (k Kit) ReadFromField(v flow.Value, from, sent flow.ClientField) hints.Offer {
	return unsafe("Read it from "+sent.Name, func() *edit.Change {
		c, selector, fields := new(edit.Change), replySelector(v), k.Flow.Siblings(from)
		i := slices.IndexFunc(fields, sent.Matches)
		switch {
		case selector == nil || selector.Sel.Name != from.Name:
			return nil
		case i < 0 || !fields[i].HasTypeOf(from):
			return c.Refuse("the reply is not known to have a field %s of the same type", sent.Name)
		case flow.IsConditional(v.Assigned):
			return c.Refuse("the test around the assignment may need to change too")
		}
		return c.Replace(v.Assigned.File.Span(selector.Sel), fields[i].Name)
	})
}

// KeepPrior copies an attribute that Read leaves out from the model of the prior state to the one that it saves.
func KeepPrior(dropped flow.Value) hints.Offer {
	return unsafe("Keep the prior value", func() *edit.Change {
		read, attr := dropped.Method, dropped.Attribute
		prior, get := modelReadIn(read, dropped.Save)
		i := slices.IndexFunc(read.Writes(), func(w flow.Write) bool { return w.Site == dropped.Save && w.Function == "Set" })
		if prior == "" || i < 0 || !sameVariable(get.Site, dropped.Save, prior) {
			return nil
		}
		save := read.Writes()[i]
		saved, steps := variableIn(save.Argument), get.Model.Route(attr)
		if saved == "" || saved == prior || len(steps) != 1 || save.GoType().StructName() != get.Model.StructName() || !evaluatedFirst(save.Site, saved) {
			return nil
		}
		return new(edit.Change).InsertBefore(save.Site, fmt.Sprintf("%s.%s = %s.%[2]s", saved, steps[0].Name, prior))
	})
}

// SpareImported makes RequiresReplace pass over a state that has no value yet, so that Update takes the configured one.
func (k Kit) SpareImported(attrs ...*schemaindex.Attribute) hints.Offer {
	return unsafe("Replace only once the state has a value", func() *edit.Change {
		all := new(edit.Change)
		for _, attr := range attrs {
			c := k.spareImported(attr)
			if !c.Applicable() {
				return c
			}
			all.Include(c)
		}
		return all
	})
}

func (k Kit) spareImported(attr *schemaindex.Attribute) *edit.Change {
	c, update, file := editOwnLiteral(attr), k.Flow.Update, attr.Literal.File
	if update == nil || len(update.Values(attr)) == 0 || !every(update.Values(attr), func(v flow.Value) bool { return v.Echoes(flow.Plan) }) {
		return c.Refuse("Update would have to save the configured value")
	}
	if !every(k.Flow.ReadAfterImport.Values(attr), flow.Value.AlwaysNull) || update.Considers(attr, flow.State) {
		return nil
	}
	pkg := "resource/schema/" + strings.ToLower(modifierKind(attr)) + "planmodifier"
	modifier := fmt.Sprintf("%s(\nfunc(_ %s.Context, req %s, resp *%s) {\nresp.RequiresReplace = !req.StateValue.IsNull() // it is null after an import\n},\n%q,\n%[5]q,\n)",
		c.Framework(file, pkg, "RequiresReplaceIf"), c.Import(file, "context"), c.Framework(file, "resource/schema/planmodifier", modifierKind(attr)+"Request"),
		c.Framework(file, pkg, "RequiresReplaceIfFuncResponse"), "Changing this forces replacement, except right after an import.")
	return unlessShared(k, attr, replaceModifier(c, attr, attr.Modifier(schemaindex.Replacing), modifier))
}
