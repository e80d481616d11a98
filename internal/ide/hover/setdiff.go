package hover

import (
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// setDiff shows how a plan has one changed field in a set of objects, and how it would in a map.
// Each element takes one line, since an editor shows about a dozen.
func setDiff(set *schemaindex.Attribute) (p page) {
	kept, changed := sampleFields(set)
	before, after := sampleValues(changed)
	fields := when(kept != "", kept+` = "a", `) + changed.Name
	p.add(
		"```text",
		fmt.Sprintf(`in a set   - { %s = %s }`, fields, before),
		fmt.Sprintf(`           + { %s = %s }`, fields, after),
		fmt.Sprintf(`in a map   ~ "a" = { %s = %s -> %s }`, changed.Name, before, after),
		"```",
	)
	p.add("In a set, changing one field shows in the plan as the whole element removed and added.")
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
