package wire

import (
	"cmp"
	"fmt"
	"go/ast"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// declare is the first step. It gives the attribute to the family's schemas, structs and maps of types.
func (f *family) declare() *edit.Change {
	c := new(edit.Change)
	for _, o := range f.objects {
		f.addTwin(c, o)
	}
	for _, h := range f.homes {
		if h.model.Field(f.attr.Name) == nil {
			f.addField(c, h)
		}
	}
	for _, m := range f.maps {
		if m.element == "Type" && !m.hasAttr {
			attrType := edit.Spelled(func(c *edit.Change) string { return c.AttrType(m.span.File, f.attr.Type) })
			f.addEntry(c, m, cmp.Or(attrType, f.customTypeIn(m.span.File)))
		}
	}
	return c
}

func (f *family) addTwin(c *edit.Change, o object) {
	if twin := o.Child(f.attr.Name); twin != nil {
		if schemaindex.Differ(twin.Type, f.attr.Type, true) != nil {
			c.Refuse("%s shares the model, and has %q with another type", o.typ.Address(), f.attr.Name)
		}
		return
	}
	if isTimeouts(f.attr) {
		c.Refuse("a schema of %s shares the model, and needs %q too", o.typ.Address(), f.attr.Name)
		return
	}
	var literals []workspace.Span
	for _, child := range o.Children {
		if !child.Block {
			literals = append(literals, literalOfKey(child.Key))
		}
	}
	// A map that the attribute's own schema takes in too would get the key twice.
	literals = slices.DeleteFunc(commonestFirst(literals), func(literal workspace.Span) bool {
		return slices.ContainsFunc(f.attr.Parent.Children, func(sibling *schemaindex.Attribute) bool { return literal.Contains(sibling.Key) })
	})
	entries := cmp.Or(literals...)
	refuseIfGenerated(c, entries, "the schema of "+o.typ.Address())
	fixes.AddTwin(c, o.typ, o.Attribute, entries, f.attr)
}

func refuseIfGenerated(c *edit.Change, code workspace.Span, what string) {
	if code.IsValid() && !code.File.Editable() {
		c.Refuse("%s is generated, or in another module", what)
	}
}

func (f *family) addField(c *edit.Change, h home) {
	refuseIfGenerated(c, h.body, cmp.Or(h.model.Name, "the model"))
	name, goType := fieldName(h.model, f.attr.Name), f.fieldType(h)
	for _, user := range f.usersOfStruct(h.body) {
		for _, b := range user.typ.Bindings {
			if b.Object == user.Attribute && b.Model.Field(f.attr.Name) == nil {
				f.refuseIfTaken(c, b.Model, name)
			}
		}
	}
	fixes.RefuseIfPositional(c, f.report.Snapshot.NewView(), h.model)
	if goType == "" {
		c.Refuse("the Go type for the values of %q is undetermined", f.attr.Name)
	}
	field := fmt.Sprintf("%s %s %s", name, goType, fixes.TagsFor(h.model, f.attr))
	if previous := f.previousField(h); previous.IsValid() {
		c.Insert(previous.File, int(previous.End), "\n"+field)
	} else {
		c.AddStructField(h.body, field)
	}
}

// previousField returns the last line of the field for the key before the attribute's, unless the struct ends on it.
func (f *family) previousField(h home) (line workspace.Span) {
	var nearest workspace.Span
	for _, sibling := range f.attr.Parent.Children {
		field, key := h.model.Field(sibling.Name), sibling.Key
		if field == nil || around[*ast.StructType](field.NameSpan) != h.body || literalOfKey(key) != literalOfKey(f.attr.Key) {
			continue
		}
		number, _ := h.body.File.Position(int(field.Span.End))
		if key.Compare(f.attr.Key) < 0 && key.Compare(nearest) > 0 && h.body.File.Line(number).End < h.body.End {
			nearest, line = key, h.body.File.Line(number)
		}
	}
	return line
}

func (f *family) refuseIfTaken(c *edit.Change, model *schemaindex.Model, name string) {
	isField := slices.ContainsFunc(model.Fields, func(field *schemaindex.ModelField) bool { return field.Name == name })
	if isField || syntax.HasField(model.Body, name) || model.Name != "" && f.report.Snapshot.Package(model.Package).Lookup(model.Name, name) != nil {
		c.Refuse("%s already has a field or a method %s", cmp.Or(model.Name, "the model"), name)
	}
}

// fieldName spells each word as the model's other fields do, so that it is ProjectId beside OwnerId.
func fieldName(model *schemaindex.Model, attribute string) (name string) {
	spellings := map[string]string{}
	for _, field := range model.Fields {
		if rest := field.Name; strings.ToLower(rest) == strings.ReplaceAll(field.Tag, "_", "") {
			for word := range strings.SplitSeq(field.Tag, "_") {
				spellings[word], rest = rest[:len(word)], rest[len(word):]
			}
		}
	}
	for word := range strings.SplitSeq(attribute, "_") {
		name += cmp.Or(spellings[word], edit.FieldName(word))
	}
	return strings.ToUpper(name[:1]) + name[1:]
}

// fieldType is the one that all siblings with the same type and flags have, such as []types.String, or else the framework's own.
func (f *family) fieldType(h home) string {
	var spellings []string
	for _, sibling := range f.attr.Parent.Children {
		field := h.model.Field(sibling.Name)
		if field != nil && h.body.Contains(field.Span) && roleOf(sibling) == roleOf(f.attr) && sameType(sibling, f.attr) {
			spellings = append(spellings, field.TypeSpan.Text())
		}
	}
	if len(slices.Compact(spellings)) == 1 {
		return spellings[0]
	}
	return edit.Spelled(func(c *edit.Change) string { return c.ValueType(h.body.File, f.attr.Type) })
}

// customTypeIn returns the attribute's CustomType as its schema has it, if that means the same elsewhere in a file.
func (f *family) customTypeIn(file *workspace.File) string {
	if value := f.attr.Field("CustomType").Value; value.File == file && !syntax.NamesLocal(value) {
		return value.Text()
	}
	return ""
}

func (f *family) addEntry(c *edit.Change, m attrMap, value string) {
	if value == "" {
		c.Refuse("the attr.%s for %q cannot be spelled", m.element, f.attr.Name)
	}
	c.AppendElement(m.span, f.keyIn(m.span.File)+": "+value)
}

// keyIn spells the attribute's name in a file: by the constant that its schema uses, if that is in scope.
func (f *family) keyIn(file *workspace.File) string {
	key := f.attr.Key
	pkg, name := syntax.Imported(key.File, edit.NodeAt(key))
	switch {
	case pkg != "" && file.HasImport(pkg):
		return new(edit.Change).Import(file, pkg) + "." + name
	case pkg == "" && key.File.PkgPath == file.PkgPath && !syntax.NamesLocal(key):
		return key.Text()
	}
	return strconv.Quote(f.attr.Name)
}
