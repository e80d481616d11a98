package framework

import (
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A converter turns Go values into framework values, as the framework does by reflection. The results are
// copies, made of *Value, and of *interp.Undetermined where that is undetermined.
type converter struct {
	*Host
	at       Event
	embedded bool // it is reading the fields of an embedded struct
	trail    interp.Trail
}

func (h *Host) converter(at Event) converter { return converter{Host: h, at: at} }

// into returns the converter for the parts of v, and fails as [interp.Trail.Into] does.
func (c converter) into(v interp.Value) (inside converter, ok bool) {
	c.trail, ok = c.trail.Into(v)
	return c, ok
}

// fromGo converts v for a type, and for an attribute if that is known.
func (c converter) fromGo(v interp.Value, t *schemaindex.DataType, attribute *schemaindex.Attribute) interp.Value {
	c.Spend(2)
	c.embedded = false
	return c.Each(v, func(v interp.Value) interp.Value {
		if converted, ok := v.(*Value); ok {
			return converted
		}
		c, ok := c.into(v)
		if !ok || c.WritesItself(v.GoType()) && !c.IsValueType(v.GoType().Deref()) {
			return c.Derive(nil, c.at.Site, v)
		}
		made := NewInput(nil, t)
		made.Type, made.Site = nil, c.at.Site
		switch v := v.(type) {
		case interp.Nil:
			made.null = cond.True
		case interp.Pointer:
			return c.fromGo(c.Load(v.Cell), t, attribute)
		case *interp.Struct:
			if c.stateField(v.Type) != nil {
				return c.generated(v, t, attribute)
			}
			if c.IsValueType(v.Type) {
				return c.custom(v)
			}
			members := c.NewMap(nil, v.Site)
			c.fields(v, members, t, attribute)
			made.Kind, made.Site, made.content = schemaindex.Object, v.Site, members
			made.Model, made.Converted = v.Type, c.at.Site
		case *interp.Slice:
			made.content = c.elements(v, schemaindex.List, t, attribute)
		case *interp.Map:
			made.content = c.elements(v, schemaindex.Map, t, attribute)
		case *interp.Undetermined:
			switch u := c.Underlying(v.Type); {
			case u.Kind() == interp.Basic:
			case u.Kind() == interp.SliceKind || u.Kind() == interp.MapKind || u.Kind() == interp.PointerKind && c.Underlying(u.Elem).Kind() == interp.Basic:
				made.null = c.IsNil(v)
			default:
				return v
			}
			made.content = v
		default:
			made.content = v
		}
		return made
	})
}

func (c converter) custom(s *interp.Struct) interp.Value {
	defer c.Descend().Ascend()
	via := c.EmbeddedBase(s.Type)
	if via == nil || c.MethodDecl(s.Type, "IsNull").File().PkgPath != basetypesPkg {
		return c.Derive(s.Type, c.at.Site, s) // it keeps its own state
	}
	return c.Each(c.Field(s, via[0].Name), func(embedded interp.Value) interp.Value {
		if inner, ok := embedded.(*interp.Struct); ok {
			return c.custom(inner)
		}
		base, ok := embedded.(*Value)
		if !ok {
			return embedded
		}
		marked := *base
		marked.Custom = true
		return &marked
	})
}

func (c converter) fields(s *interp.Struct, members *interp.Map, t *schemaindex.DataType, attribute *schemaindex.Attribute) {
	defer c.Descend().Ascend()
	for _, field := range s.Fields() {
		tag, mapped := Tag(field)
		if !mapped {
			continue
		}
		if field.Embedded {
			c.embed(s, field, members, t, attribute)
			continue
		}
		if tag == "" {
			c.Put(members, &interp.Undetermined{}, &interp.Undetermined{}, workspace.Span{})
			continue
		}
		memberType, child := memberOf(t, attribute, tag)
		key := interp.String(tag)
		key.Site = field.TagSpan
		v, site := c.held(c.Cell(s, field.Name), memberType, child, field)
		c.Put(members, key, v, site)
	}
}

// embed converts the fields that a struct has through one that it embeds, by value or by pointer.
func (c converter) embed(s *interp.Struct, field *interp.Field, members *interp.Map, t *schemaindex.DataType, attribute *schemaindex.Attribute) {
	reached := c.Path
	c.embedded = true
	c.Each(c.Field(s, field.Name), func(v interp.Value) interp.Value {
		if _, isNil := v.(interp.Nil); isNil && field.Type.Kind() == interp.PointerKind {
			c.Log.NilEmbeds = append(c.Log.NilEmbeds, NilEmbed{Event{c.at.Site, c.Path, c.at.Time}, reached, s.Type, field})
		}
		if inside, ok := c.into(v); ok && interp.StructOf(v) != nil {
			inside.fields(interp.StructOf(v), members, t, attribute)
		} else {
			c.Put(members, &interp.Undetermined{}, &interp.Undetermined{}, workspace.Span{})
		}
		return v
	})
}

func memberOf(t *schemaindex.DataType, attribute *schemaindex.Attribute, name string) (*schemaindex.DataType, *schemaindex.Attribute) {
	var memberType *schemaindex.DataType
	if t != nil {
		memberType = t.Attrs[name]
	}
	if attribute == nil {
		return memberType, nil
	}
	return memberType, attribute.Child(name)
}

// held converts what a cell holds, keeping the assignment of each alternative. The site is for a result that has only one.
func (c converter) held(cell *interp.Cell, t *schemaindex.DataType, attribute *schemaindex.Attribute, field *interp.Field) (interp.Value, workspace.Span) {
	reached := c.Path
	var alts []interp.Alt
	for _, alt := range c.Held(cell) {
		c.Under(alt.When, func() {
			if v := c.Base(alt.Value); v != nil && v.Zero && v.Kind.HasParts() && c.encodesAsBase(alt.Value) && !hasNoMembers(t) {
				c.Log.Untyped = append(c.Log.Untyped, Untyped{Event{c.at.Site, c.Path, c.at.Time}, reached, v, field, !c.embedded, alt.Site, attribute})
			}
			for _, converted := range c.Alts(c.fromGo(alt.Value, t, attribute)) {
				alts = append(alts, interp.Alt{When: c.And(alt.When, converted.When), Value: converted.Value, Site: alt.Site})
			}
		})
	}
	merged := c.Merge(alts)
	if _, several := merged.(*interp.Choice); several || len(alts) == 0 {
		return merged, workspace.Span{}
	}
	return merged, alts[0].Site
}

// hasNoMembers reports whether a type may be that of an object without attributes, which a zero Object has too.
func hasNoMembers(t *schemaindex.DataType) bool {
	return t != nil && t.Kind == schemaindex.Object && len(t.Attrs) == 0
}

// encodesAsBase reports whether a framework value is a base value, or leaves its encoding to the one that it embeds.
func (c converter) encodesAsBase(v interp.Value) bool {
	s, custom := v.(*interp.Struct)
	return !custom || !c.declaresOwn(s.Type, "ToTerraformValue")
}

// elements converts the elements of a slice or the entries of a map.
func (c converter) elements(v interp.Value, kind schemaindex.TypeKind, t *schemaindex.DataType, attribute *schemaindex.Attribute) interp.Value {
	var elemType *schemaindex.DataType
	if t != nil {
		elemType = t.Elem
	}
	keyed := kind == schemaindex.Map || kind == schemaindex.Object
	list, dict := &interp.Slice{}, c.NewMap(nil, workspace.Span{})
	for _, e := range c.Elems(v) {
		c.Under(e.When, func() {
			converted, site := c.held(e.Cell, elemType, attribute, nil)
			if keyed && e.Key != nil {
				c.Put(dict, e.Key, converted, site).KeyUse = e.KeyUse
				return
			}
			elem := c.NewElem(nil, converted, site)
			elem.When, elem.Many = e.When, e.Many
			list.Elems = append(list.Elems, elem)
		})
	}
	if keyed {
		return dict
	}
	return list
}
