package extract

import (
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var nestings = map[string]schemaindex.Nesting{
	"SingleNested": schemaindex.SingleNested, "ListNested": schemaindex.ListNested,
	"SetNested": schemaindex.SetNested, "MapNested": schemaindex.MapNested,
}

// literal reads one of the framework's attribute or block structs.
func (d *decoder) literal(a *schemaindex.Attribute, v interp.Value) {
	s := d.frameworkStruct(v)
	if s == nil {
		a.Modifiers.Open, a.Validators.Open = true, true
		d.gap(a, false, d.Blame(v))
		return
	}
	a.Literal = s.Site
	a.Class, a.Block = strings.CutSuffix(strings.TrimSuffix(s.Type.Name, "Attribute"), "Block")
	a.Nesting = nestings[a.Class]
	for _, flag := range [...]*schemaindex.Fact{
		&a.Required, &a.Optional, &a.Computed, &a.Sensitive, &a.WriteOnly, &a.RequiredForImport, &a.OptionalForImport, &a.HasDefault,
	} {
		*flag = schemaindex.False
	}
	d.fields(a, s)
	if a.Nesting == schemaindex.NotNested {
		d.plainType(a, s)
	} else {
		d.nestedType(a, s)
	}
}

// frameworkStruct returns the framework's struct that v is, points at, or embeds without changing its answers.
func (d *decoder) frameworkStruct(v interp.Value) *interp.Struct {
	defer d.Descend().Ascend()
	if p, ok := v.(interp.Pointer); ok {
		v = d.Load(p.Cell)
	}
	s, ok := v.(*interp.Struct)
	if !ok || strings.HasPrefix(s.Type.Pkg, framework.Framework+"/") {
		return s
	}
	overrides := func(method string) bool { return d.View.Lookup(s.Type.Pkg, s.Type.Name, method) != nil }
	if !slices.ContainsFunc([]string{"IsRequired", "IsOptional", "IsComputed", "IsSensitive", "IsWriteOnly", "GetType", "GetNestedObject"}, overrides) {
		for _, field := range s.Fields() {
			if field.Embedded {
				d.Spend(8)
				return d.frameworkStruct(d.Field(s, field.Name))
			}
		}
	}
	return nil
}

// fields reads all that was written in a struct, but for its type and children.
func (d *decoder) fields(a *schemaindex.Attribute, s *interp.Struct) {
	written := make([]schemaindex.Field, 0, 16)
	for i, field := range s.Fields() {
		cell := s.Written(i)
		if cell == nil {
			continue
		}
		if cell.Site.IsValid() {
			written = append(written, schemaindex.Field{Name: field.Name, Span: cell.Site, Value: cell.Expr})
		}
		switch v := d.Load(cell); field.Name {
		case "Required":
			a.Required = d.flag(a, v)
		case "Optional":
			a.Optional = d.flag(a, v)
		case "Computed":
			a.Computed = d.flag(a, v)
		case "Sensitive":
			a.Sensitive = d.flag(a, v)
		case "WriteOnly":
			a.WriteOnly = d.flag(a, v)
		case "RequiredForImport":
			a.RequiredForImport = d.flag(a, v)
		case "OptionalForImport":
			a.OptionalForImport = d.flag(a, v)
		case "Description":
			a.Description = text(v)
		case "MarkdownDescription":
			a.MarkdownDescription = text(v)
		case "DeprecationMessage":
			a.Deprecation = text(v)
		case "Default":
			a.HasDefault = d.fact(d.IsNil(v).Not())
			if a.HasDefault.IsTrue() {
				a.Default = d.call(v, cell.Expr, a, 0)
			}
		case "PlanModifiers":
			a.Modifiers = d.modifiers(v, a, 0)
		case "Validators":
			a.Validators = d.calls(v, a, 0)
		}
	}
	a.Fields = slices.Concat(a.Fields, written) // with no room to spare, since a large provider has very many
}

func (d *decoder) flag(a *schemaindex.Attribute, v interp.Value) schemaindex.Fact {
	fact := d.fact(d.Truth(v))
	if fact == schemaindex.Undetermined {
		d.gap(a, false, d.Blame(v))
	}
	return fact
}

func text(v interp.Value) schemaindex.Text {
	s, known := interp.AsString(v)
	if c, ok := v.(*interp.Const); ok && c.Site.IsValid() {
		if literal := c.Site.Text(); len(literal) == len(s)+2 && literal[1:len(s)+1] == s {
			s = literal[1 : len(s)+1] // the file's own bytes, so that the copy is not kept
		}
	}
	return schemaindex.Text{Value: s, Undetermined: !known}
}

// customOf returns the value of a struct's CustomType, or nil.
func (d *decoder) customOf(s *interp.Struct) interp.Value {
	if v := d.written(s, "CustomType"); v != nil && !d.Must(d.IsNil(v)) {
		return v
	}
	return nil
}

func (d *decoder) plainType(a *schemaindex.Attribute, s *interp.Struct) {
	kind, source := schemaindex.TypeKind(a.Class), interp.Value(nil)
	switch {
	case kind.IsCollection():
		source = d.Field(s, "ElementType")
		a.Type = d.CollectionType(kind, source, a.Field("ElementType").Value)
	case kind == schemaindex.Object:
		source = d.Field(s, "AttributeTypes")
		a.Type = d.ObjectType(source)
	default:
		a.Type = framework.ScalarType(kind)
	}
	if custom := d.customOf(s); custom != nil {
		if t := d.DataType(custom); t != nil && (t.Complete() || !a.Type.Complete()) {
			a.Type = t
		} else if source == nil || a.Type.Complete() {
			// Its element types come by reflection, and the author has spelled them out beside it.
			a.Type = withCustom(a.Type, d.Custom(custom))
		} else {
			a.Type = nil
		}
		source = custom
	}
	if !determined(a.Type) {
		d.gap(a, false, d.blameType(source, nil))
	}
}

// determined is like Complete, but a type that is known to be missing is a mistake, not a gap.
func determined(t *schemaindex.DataType) bool {
	if t == nil || t.Open || t.Kind.IsCollection() && !t.Missing && !determined(t.Elem) {
		return false
	}
	for _, member := range t.Attrs {
		if !determined(member) {
			return false
		}
	}
	return !slices.ContainsFunc(t.Elems, func(e *schemaindex.DataType) bool { return !determined(e) })
}

// blameType looks through an attr.Type for what made it undetermined.
func (d *decoder) blameType(v interp.Value, outside interp.Trail) (blame workspace.Span) {
	d.Spend(64)
	inside, ok := outside.Into(v)
	if !ok {
		return blame
	}
	var parts []interp.Value
	switch v := v.(type) {
	case *interp.Struct:
		for i := range v.Fields() {
			if cell := v.Written(i); cell != nil {
				parts = append(parts, d.Load(cell))
			}
		}
	case *interp.Map:
		for _, e := range v.Elems {
			parts = append(parts, e.Key, d.Load(e.Cell))
		}
	}
	for blame = d.Blame(v); !blame.IsValid() && len(parts) > 0; parts = parts[1:] {
		blame = d.blameType(parts[0], inside)
	}
	return blame
}

func withCustom(t *schemaindex.DataType, custom *schemaindex.CustomType) *schemaindex.DataType {
	if t == nil {
		return nil
	}
	copied := *t
	copied.Custom = custom
	return &copied
}

func (d *decoder) nestedType(a *schemaindex.Attribute, s *interp.Struct) {
	if a.Nesting == schemaindex.SingleNested {
		d.children(a, s)
		a.Type = objectOf(a)
	} else {
		object := d.Field(s, "NestedObject")
		d.children(a, object)
		a.Type = &schemaindex.DataType{Kind: schemaindex.TypeKind(strings.TrimSuffix(a.Class, "Nested")), Elem: objectOf(a)}
		if element, ok := object.(*interp.Struct); ok {
			a.ElementModifiers = d.modifiers(d.written(element, "PlanModifiers"), a, 1)
			a.ElementValidators = d.calls(d.written(element, "Validators"), a, 1)
			if custom := d.customOf(element); custom != nil {
				a.Type.Elem.Custom = d.Custom(custom)
			}
		}
	}
	if custom := d.customOf(s); custom != nil {
		if base := d.DataType(custom); base == nil || base.Custom != nil {
			a.Type.Custom = d.Custom(custom)
		}
	}
}
