package upgrade

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// defaultOf spells a static default, and returns "" for any other.
func (w *writer) defaultOf(s slot) string {
	d := s.declared().Default
	if d == nil || !d.IsFramework() || len(d.Args) != 1 {
		return ""
	}
	return w.constant(s.typ, d.Args[0].Value)
}

// constant spells the value of a [schemaindex.Arg], and returns "" if a part of that is undetermined.
func (w *writer) constant(t *schemaindex.DataType, value any) string {
	switch value := value.(type) {
	case schemaindex.Null:
		return w.change.Null(w.file, t)
	case string, bool, int64, float64:
		if t.Kind.Zero() != nil && t.Kind != schemaindex.Number {
			return w.code("types.%sValue(%#v)", t.Kind, value)
		}
	case []schemaindex.Arg:
		if t.Elem != nil {
			return w.constantSequence(t, value)
		}
	case map[string]schemaindex.Arg:
		if t.Kind == schemaindex.Map || t.Kind == schemaindex.Object && len(t.Attrs) == len(value) {
			return w.constantMapping(t, value)
		}
	}
	return ""
}

func (w *writer) constantSequence(t *schemaindex.DataType, args []schemaindex.Arg) string {
	var elements []string
	for _, arg := range args {
		elements = append(elements, w.constant(t.Elem, arg.Value))
	}
	if slices.Contains(elements, "") {
		return ""
	}
	return w.code("types.%sValueMust(%s, []attr.Value{%s})", t.Kind, w.change.AttrType(w.file, t.Elem), strings.Join(elements, ", "))
}

func (w *writer) constantMapping(t *schemaindex.DataType, args map[string]schemaindex.Arg) string {
	var entries strings.Builder
	for _, key := range slices.Sorted(maps.Keys(args)) {
		member := cmp.Or(t.Elem, t.Attrs[key])
		if member == nil {
			return ""
		}
		value := w.constant(member, args[key].Value)
		if value == "" {
			return ""
		}
		fmt.Fprintf(&entries, "%q: %s,\n", key, value)
	}
	if t.Kind == schemaindex.Map {
		return w.code("types.MapValueMust(%s, map[string]attr.Value{\n%s})", w.change.AttrType(w.file, t.Elem), &entries)
	}
	return w.code("types.ObjectValueMust(%s, map[string]attr.Value{\n%s})", w.change.AttrTypes(w.file, t), &entries)
}
