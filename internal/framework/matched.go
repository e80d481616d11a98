package framework

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// This file has the paths that PathMatches finds in the elements of a collection. They exist already, so a write to
// one adds no element and no parent, and leaves the elements' other attributes as they are.

func isElementStep(step schemaindex.Step) bool {
	return step.Kind != schemaindex.NameStep && step.Kind != schemaindex.ParentStep
}

// foundInElements reports whether a value is what PathMatches has found for an expression in the elements of a collection.
func (p *Path) foundInElements(v interp.Value) bool {
	found, ok := v.(*Path)
	return ok && found.inElements && found.Site == p.Site
}

// replaceInElements is [Host.replace] for such a path.
func (h *Host) replaceInElements(root interp.Value, path []schemaindex.Step, data *Data, w Write) interp.Value {
	if len(path) == 0 || path[0].Attribute == nil {
		return h.Derive(nil, w.Site, root, w.Value)
	}
	outermost, _ := h.member(root, path[0].Attribute, data)
	w.Value = h.undetermineAt(outermost, path[1:], w)
	return h.replace(root, path[:1], data, data.Root, w)
}

// undetermineAt returns a copy of a value in which all that a path leads to may be what it was, or what a write has.
func (h *Host) undetermineAt(old interp.Value, path []schemaindex.Step, w Write) interp.Value {
	return h.Each(old, func(old interp.Value) interp.Value {
		holder, ok := old.(*Value)
		if len(path) == 0 || !ok || holder.Input != nil {
			return h.Derive(nil, w.Site, old, w.Value)
		}
		if holder.content == nil {
			return holder
		}
		changed := *holder
		changed.content = h.Each(holder.content, func(content interp.Value) interp.Value { return h.undetermineParts(content, path, w) })
		return &changed
	})
}

func (h *Host) undetermineParts(content interp.Value, path []schemaindex.Step, w Write) interp.Value {
	changed := func(e *interp.Elem) *interp.Cell {
		if name, _ := interp.AsString(e.Key); path[0].Kind == schemaindex.NameStep && name != path[0].Name {
			return e.Cell
		}
		return h.NewCell(nil, h.undetermineAt(h.Load(e.Cell), path[1:], w))
	}
	switch content := content.(type) {
	case interp.Nil:
		return content
	case *interp.Slice:
		elems := slices.Clone(content.Elems)
		for i, e := range elems {
			copied := *e
			copied.Cell = changed(e)
			elems[i] = &copied
		}
		return &interp.Slice{Type: content.Type, Elems: elems, Site: content.Site}
	case *interp.Map:
		entries := h.NewMap(content.Type, content.Site)
		for _, e := range content.Elems {
			entry := h.Put(entries, e.Key, h.Load(e.Cell), e.Cell.Site)
			entry.Cell, entry.When, entry.Many, entry.Tag = changed(e), e.When, e.Many, e.Tag
		}
		return entries
	}
	return h.Derive(nil, w.Site, content, w.Value)
}
