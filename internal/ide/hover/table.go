package hover

import (
	"fmt"
	"math"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/ide/navigate"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// Limits on the table of a type's attributes.
const (
	hoverRows = 50
	allRows   = math.MaxInt
)

// typePage lists the attributes of the first root, with their descriptions when there is room for all.
func typePage(roots []navigate.Target, limit int) (p page) {
	t, full := roots[0].Type, limit == allRows
	title := code(t.Address()) + " · " + t.Kind.String() + when(t.Schema.Version != 0, fmt.Sprintf(", schema version %d", t.Schema.Version)) +
		when(t.Name == "", ", name undetermined") + when(t.Registered.IsFalse(), ", not registered with the provider")
	p.add(when(full, "# ") + title)
	p.add(description(t.Schema.Root, max(maxDescription, limit)))
	if len(roots) > 1 {
		p.add("Shared with " + enumerate(each(roots[1:], func(t navigate.Target) string { return code(t.String()) }), "and", maxSharers) + ".")
	}
	p.add(typeItems(t, full)...)
	all := slices.Collect(t.Attributes())
	shown := shallowest(all, limit)
	p.add(attributeTable(shown, full)...)
	switch {
	case len(shown) < len(all):
		p.add(fmt.Sprintf("%d of %d attributes. The *show schema* command and `tfpf-ls schema` list them all.", len(shown), len(all)))
	case len(all) == 0 && len(t.Schema.Gaps) == 0:
		p.add("It has no attributes.")
	}
	return p
}

func typeItems(t *schemaindex.Type, full bool) []string {
	items := []string{
		rejectionItem(navigate.Target{Type: t, Attribute: t.Schema.Root}),
		item("Deprecated", text(shorten(t.Schema.Root.Deprecation.Value, maxDescription))),
		item("Validators", describeAll(schemaindex.Calls{List: t.ConfigValidators, Open: t.ConfigValidatorsOpen}, validator)),
	}
	if t.Identity != nil {
		items = append(items, item("Identity", enumerate(each(t.Identity.Root.Children, func(a *schemaindex.Attribute) string { return code(a.Name) }), "and", maxValues)))
	}
	for i, gap := range t.Schema.Gaps {
		if i > maxSharers && !full {
			return append(items, item("Undetermined", fmt.Sprintf("%d more", len(t.Schema.Gaps)-i)))
		}
		subject := "the schema"
		if path := gap.Attribute.Path(); path != "" {
			subject = code(path)
		}
		items = append(items, item("Undetermined", subject+when(gap.Children, " may have more attributes")+": "+cause(gap)))
	}
	return items
}

// shallowest leaves out the deepest levels until the rest fits, and then the last of the top level.
func shallowest(attributes []*schemaindex.Attribute, limit int) []*schemaindex.Attribute {
	depthOf := func(a *schemaindex.Attribute) int { return len(slices.Collect(a.Lineage())) }
	attributes = slices.Clone(attributes)
	for len(attributes) > limit {
		deepest := depthOf(slices.MaxFunc(attributes, func(a, b *schemaindex.Attribute) int { return depthOf(a) - depthOf(b) }))
		if deepest == 1 {
			return attributes[:limit]
		}
		attributes = slices.DeleteFunc(attributes, func(a *schemaindex.Attribute) bool { return depthOf(a) == deepest })
	}
	return attributes
}

func attributeTable(attributes []*schemaindex.Attribute, described bool) []string {
	if len(attributes) == 0 {
		return nil
	}
	columns := []string{"Attribute", "Type", "Flags"}
	if described {
		columns = append(columns, "Description")
	}
	rows := [][]string{columns}
	for _, a := range attributes {
		cells := []string{code(a.Path()), navigate.TypeName(a), navigate.Flags(a)}
		if described {
			cells = append(cells, description(a, math.MaxInt))
		}
		rows = append(rows, cells)
	}
	if !described {
		rows = spaced(rows)
	}
	return table(rows)
}
