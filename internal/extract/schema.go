package extract

import (
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A decoder turns the value of a schema into its model.
type decoder struct {
	*Instance
	gaps  []schemaindex.Gap
	paths []*schemaindex.PathUse
	refs  []schemaindex.Ref
	depth int
	trail interp.Trail // the arguments that are being read
}

func (in *Instance) decode(v interp.Value, at workspace.Span) *schemaindex.Schema {
	d := &decoder{Instance: in}
	root := &schemaindex.Attribute{Nesting: schemaindex.SingleNested, Literal: at}
	schema := &schemaindex.Schema{Root: root, VersionKnown: true}
	if s, ok := v.(*interp.Struct); ok {
		root.Literal = s.Site.Or(at)
		d.fields(root, s)
		if version := d.written(s, "Version"); version != nil {
			schema.Version, schema.VersionKnown = interp.AsInt(version)
		}
	}
	d.children(root, v)
	root.Type = objectOf(root)
	d.resolvePaths(root)
	schema.Gaps, in.Model.Refs = d.gaps, append(in.Model.Refs, d.refs...)
	return schema
}

// written returns the value of a field, or nil if the struct lacks the field or it was never set.
func (d *decoder) written(s *interp.Struct, name string) interp.Value {
	for i, field := range s.Fields() {
		if field.Name == name && s.Written(i) != nil {
			return d.Load(s.Written(i))
		}
	}
	return nil
}

func (d *decoder) gap(a *schemaindex.Attribute, children bool, site workspace.Span) {
	gap := gapAt(site.Or(a.Literal).Or(a.Key))
	gap.Attribute, gap.Children = a, children
	switch {
	case children && !a.Open:
		a.Open = true
	case !children && a.Gap == nil:
		a.Gap = &gap
	default:
		return
	}
	d.gaps = append(d.gaps, gap)
}

// children reads the Attributes and Blocks of a schema, a nested object or a single nested attribute or block.
func (d *decoder) children(parent *schemaindex.Attribute, holder interp.Value) {
	d.depth++
	if d.depth > MaxDepth {
		d.Abandon("attributes are nested more than %d deep", MaxDepth)
	}
	defer func() { d.depth-- }()
	s, ok := holder.(*interp.Struct)
	if !ok {
		d.gap(parent, true, d.Blame(holder))
		return
	}
	for _, field := range [...]string{"Attributes", "Blocks"} {
		if entries := d.written(s, field); entries != nil {
			d.entries(parent, d.Elems(entries))
		}
	}
	slices.SortFunc(parent.Children, func(a, b *schemaindex.Attribute) int { return strings.Compare(a.Name, b.Name) })
}

func (d *decoder) entries(parent *schemaindex.Attribute, elems []*interp.Elem) {
	// A choice of maps gives several entries with one name.
	byName := make(map[string][]*interp.Elem, len(elems))
	for _, e := range elems {
		if name, known := interp.AsString(e.Key); known {
			byName[name] = append(byName[name], e)
		} else {
			d.gap(parent, true, d.Blame(e.Key))
		}
	}
	for _, e := range elems {
		if name, _ := interp.AsString(e.Key); len(byName[name]) > 0 && byName[name][0] == e {
			parent.Children = append(parent.Children, d.attribute(parent, name, byName[name]))
		}
	}
}

// attribute reads an attribute from each value that it may have. They must agree on its shape.
func (d *decoder) attribute(parent *schemaindex.Attribute, name string, elems []*interp.Elem) *schemaindex.Attribute {
	d.Spend(8)
	var a *schemaindex.Attribute
	present := cond.False
	for _, e := range elems {
		present = d.Or(present, e.When)
		for _, alt := range d.Alts(d.Load(e.Cell)) {
			when := d.And(e.When, alt.When)
			d.Under(when, func() {
				variant := &schemaindex.Attribute{Name: name, Parent: parent, Key: e.KeyUse}
				if a == nil {
					a = variant
					d.literal(a, alt.Value)
					d.refs = append(d.refs, schemaindex.Ref{Kind: schemaindex.SchemaKey, Attribute: a, Span: framework.LiteralOf(e.Key), Use: a.Key})
					return
				}
				(&decoder{Instance: d.Instance, depth: d.depth}).literal(variant, alt.Value)
				d.reconcile(a, variant, d.BlameCond(when))
			})
		}
	}
	if a == nil {
		a = &schemaindex.Attribute{Name: name, Parent: parent, Key: elems[0].KeyUse}
		present = cond.False
	}
	if !d.Must(present) {
		d.gap(a, false, d.BlameCond(present))
	}
	return a
}

// reconcile makes undetermined whatever a variant of an attribute has otherwise.
func (d *decoder) reconcile(a, variant *schemaindex.Attribute, blame workspace.Span) {
	if shapeOf(a) != shapeOf(variant) {
		a.Required, a.Optional, a.Computed, a.Sensitive, a.WriteOnly, a.Type = 0, 0, 0, 0, 0, nil
		d.gap(a, false, blame)
	}
	a.Description.Undetermined = a.Description != variant.Description
	a.MarkdownDescription.Undetermined = a.MarkdownDescription != variant.MarkdownDescription
	if a.HasDefault != schemaindex.False || variant.HasDefault != schemaindex.False {
		a.HasDefault, a.Default = schemaindex.Undetermined, nil
	}
	for _, pair := range [...][2]*schemaindex.Calls{{&a.Modifiers, &variant.Modifiers}, {&a.Validators, &variant.Validators}} {
		if len(pair[0].List)+len(pair[1].List) > 0 || pair[1].Open {
			*pair[0] = schemaindex.Calls{Open: true}
		}
	}
}

func shapeOf(a *schemaindex.Attribute) string {
	shape := a.Class + a.Type.String() + string([]byte{byte(a.Required), byte(a.Optional), byte(a.Computed), byte(a.Sensitive), byte(a.WriteOnly)})
	for _, c := range a.Children {
		shape += shapeOf(c)
	}
	return shape
}

func (d *decoder) resolvePaths(root *schemaindex.Attribute) {
	for _, use := range d.paths {
		use.Resolve(root)
	}
	d.Model.Paths = append(d.Model.Paths, d.paths...)
}

func objectOf(a *schemaindex.Attribute) *schemaindex.DataType {
	t := &schemaindex.DataType{Kind: schemaindex.Object, Open: a.Open, Attrs: make(map[string]*schemaindex.DataType, len(a.Children))}
	for _, c := range a.Children {
		t.Attrs[c.Name] = c.Type
		t.Open = t.Open || c.Gap != nil
	}
	return t
}
