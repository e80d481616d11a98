package fixes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// SaveCreated ends Create with a save of the model into which it read the plan.
func SaveCreated(create *flow.Method) hints.Offer {
	return unsafe("Save the plan", func() *edit.Change { return saveAtEnd(create) })
}

// SetIdentity ends a method with setting the identity from the attributes of the same names in the state that it leaves.
func (k Kit) SetIdentity(m *flow.Method) hints.Offer {
	return unsafe("Set the identity", func() *edit.Change {
		c, fn := new(edit.Change), functionAround(m.Span)
		if !servesOnly(k, m.Span) {
			return c.Refuse("other types share %s", m.Name)
		}
		ctx, resp := fn.namedParam(c, "Context", "ctx"), fn.namedParam(c, "Response", "resp")
		var statements []string
		for _, part := range k.Type.Identity.Root.Children {
			attr := k.identitySource(c, part)
			if attr == nil {
				return c
			}
			at, value := rootPath(c, fn.File, attr), savedField(m, attr)
			if value == "" {
				value = fn.freshName("identity" + edit.FieldName(attr.Name))
				statements = append(statements, fmt.Sprintf("var %s %s", value, c.ValueType(fn.File, attr.Type)),
					fmt.Sprintf("%s.Diagnostics.Append(%[1]s.State.GetAttribute(%s, %s, &%s)...)", resp, ctx, at, value))
			}
			statements = append(statements, fmt.Sprintf("%s.Diagnostics.Append(%[1]s.Identity.SetAttribute(%s, %s, %s)...)", resp, ctx, at, value))
		}
		return fn.appendStatements(c, strings.Join(statements, "\n"))
	})
}

// identitySource returns the attribute that a part of the identity can be copied from. If there is none, it refuses the change.
func (k Kit) identitySource(c *edit.Change, part *schemaindex.Attribute) *schemaindex.Attribute {
	attr := k.Type.Schema.Root.Child(part.Name)
	switch {
	case attr == nil || attr.Type == nil || part.Type == nil || attr.Type.String() != part.Type.String():
		c.Refuse("the resource has no attribute like the identity's %q", part.Name)
	case k.changesInUpdate(attr) && !k.Type.MutableIdentity.IsTrue():
		c.Refuse("%q can change in place, and an identity may not", attr.Name)
	default:
		return attr
	}
	return nil
}

// changesInUpdate reports whether an attribute is an argument that can change in place, or Update makes it from one.
func (k Kit) changesInUpdate(attr *schemaindex.Attribute) bool {
	isDerived := func(v flow.Value) bool { return v.IsOwn() && !v.Origin().HasReply() && len(v.Origin().Arguments()) > 0 }
	return attr.Configurable().IsTrue() && !lifecycle.InPlace(attr).IsFalse() || k.Flow.Update != nil && slices.ContainsFunc(k.Flow.Update.Values(attr), isDerived)
}

// savedField spells an attribute's field in the model that a method's last statement saves, or returns "".
func savedField(m *flow.Method, attr *schemaindex.Attribute) string {
	for _, w := range slices.Backward(m.Writes()) {
		model, route := variableIn(w.Argument), w.GoType().Route(attr)
		if w.Target == "resp.State" && w.Function == "Set" && model != "" && len(route) == 1 && sameVariable(w.Site, m.LastStatement(), model) {
			return model + "." + route[0].Name
		}
	}
	return ""
}
