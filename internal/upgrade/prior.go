package upgrade

import (
	"fmt"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// This file writes the prior schema. The framework only decodes with it, so it has no descriptions, validators,
// defaults, plan modifiers or custom types.

func (w *writer) declarePriorSchema() {
	w.declare(func() string {
		return w.code("// %s describes the states that were stored with version %d.\nfunc %[1]s() *schema.Schema {\nreturn &schema.Schema{\n%[3]s}\n}",
			w.schema, w.stored, w.children(rootSlot(w.prior.Type.Schema.Root)))
	})
}

// children spells the fields Attributes and Blocks of an object.
func (w *writer) children(object slot) string {
	var attributes, blocks strings.Builder
	for _, m := range object.members() {
		if m.attr.Block {
			blocks.WriteString(w.code("%q: schema.%sBlock{%s},\n", m.name, m.attr.Class, w.fields(m)))
		} else {
			attributes.WriteString(w.code("%q: schema.%sAttribute{%s},\n", m.name, m.attr.Class, w.fields(m)))
		}
	}
	var text string
	if attributes.Len() > 0 {
		text += w.code("Attributes: map[string]schema.Attribute{\n%s},\n", &attributes)
	}
	if blocks.Len() > 0 {
		text += w.code("Blocks: map[string]schema.Block{\n%s},\n", &blocks)
	}
	return text
}

// fields spells what is in the literal of an attribute or a block, on one line unless that has members.
func (w *writer) fields(s slot) string {
	fields, a := flagsOf(s.attr), s.attr
	switch {
	case a.IsCollection() && a.Block:
		fields = append(fields, w.code("NestedObject: schema.NestedBlockObject{\n%s}", w.children(s.element())))
	case a.IsCollection():
		fields = append(fields, w.code("NestedObject: schema.NestedAttributeObject{\n%s}", w.children(s.element())))
	case len(a.Children) > 0:
		fields = append(fields, strings.TrimSuffix(w.children(s), ",\n"))
	case a.Nesting == schemaindex.SingleNested:
	case s.typ.Kind.IsCollection():
		fields = append(fields, "ElementType: "+w.change.AttrType(w.file, s.typ.Elem))
	case s.typ.Kind == schemaindex.Object:
		fields = append(fields, "AttributeTypes: "+w.change.AttrTypes(w.file, s.typ))
	}
	if line := strings.Join(fields, ", "); !strings.Contains(line, "\n") {
		return line
	}
	return fmt.Sprintf("\n%s,\n", strings.Join(fields, ",\n"))
}

func flagsOf(a *schemaindex.Attribute) (flags []string) {
	switch {
	case a.Block:
	case a.Required.IsTrue():
		flags = []string{"Required: true"}
	case !a.Computed.IsTrue():
		flags = []string{"Optional: true"}
	case a.Optional.IsTrue():
		flags = []string{"Optional: true", "Computed: true"}
	default:
		flags = []string{"Computed: true"}
	}
	if a.Sensitive.IsTrue() {
		flags = append(flags, "Sensitive: true")
	}
	return flags
}
