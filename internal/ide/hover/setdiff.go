package hover

import (
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// setDiff shows how a plan prints one changed field in a set of objects, and how it would in a map.
func setDiff(set *schemaindex.Attribute) (p page) {
	kept, changed := sampleFields(set)
	width := max(len(kept), len(changed.Name))
	field := func(sign, name, value string) string { return fmt.Sprintf("%s   %-*s = %s", sign, width, name, value) }
	before, after := sampleValues(changed)
	var left []string
	for _, side := range [][2]string{{"-", before}, {"+", after}} {
		left = append(left, side[0]+" {")
		if kept != "" {
			left = append(left, field(side[0], kept, `"a"`))
		}
		left = append(left, field(side[0], changed.Name, side[1]), "  },")
	}
	left = slices.Insert(left, 0, "in a set")
	right := []string{"in a map", `~ "a" = {`, fmt.Sprintf("~   %s = %s -> %s", changed.Name, before, after), "  }"}
	column := len(slices.MaxFunc(left, func(a, b string) int { return len(a) - len(b) })) + 4
	for i, line := range right {
		left[i] = fmt.Sprintf("%-*s%s", column, left[i], line)
	}
	p.add("Changing one field shows in the plan as the whole element removed and added:")
	p.add(slices.Concat([]string{"```text"}, left, []string{"```"})...)
	return p
}

// sampleFields picks a string that could be a map's key, and another argument to change.
func sampleFields(set *schemaindex.Attribute) (kept string, changed *schemaindex.Attribute) {
	arguments := slices.DeleteFunc(slices.Clone(set.Children), func(a *schemaindex.Attribute) bool {
		return !schemaindex.ValidName(a.Name) || !a.Configurable().IsTrue() || a.Type == nil ||
			a.Type.Kind != schemaindex.String && a.Type.Kind != schemaindex.Bool && !a.Type.Kind.IsNumber()
	})
	slices.SortStableFunc(arguments, func(a, b *schemaindex.Attribute) int { return a.Key.Compare(b.Key) })
	if i := slices.IndexFunc(arguments, func(a *schemaindex.Attribute) bool { return a.Type.Kind == schemaindex.String }); i >= 0 && len(arguments) > 1 {
		kept = arguments[i].Name
		arguments = slices.Delete(arguments, i, i+1)
	}
	if len(arguments) == 0 {
		return "", &schemaindex.Attribute{Name: "field", Type: &schemaindex.DataType{Kind: schemaindex.String}}
	}
	return kept, arguments[0]
}

func sampleValues(a *schemaindex.Attribute) (before, after string) {
	switch {
	case a.Type.Kind.IsNumber():
		return "1", "2"
	case a.Type.Kind == schemaindex.Bool:
		return "false", "true"
	}
	return `"old"`, `"new"`
}
