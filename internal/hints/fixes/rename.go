package fixes

import (
	"go/ast"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// RenameToSnakeCase gives an attribute a valid name, if that is free.
func (k Kit) RenameToSnakeCase(attr *schemaindex.Attribute) hints.Offer {
	name := snakeCased(attr.Name)
	return unsafe("Rename it to "+name, func() *edit.Change {
		reserved := attr.Parent.IsRoot() && schemaindex.ReservedName(k.Type.Kind, attr.Block, name)
		rival := func(other *schemaindex.Attribute) bool { return other != attr && snakeCased(other.Name) == name }
		if !schemaindex.ValidName(name) || reserved || slices.ContainsFunc(attr.Parent.Children, rival) {
			return nil
		}
		return renameAttribute(k, attr, name)
	})
}

var (
	acronymEnd = regexp.MustCompile(`([A-Z]+)([A-Z][a-z]{2})`)
	humpStart  = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	separators = regexp.MustCompile(`[^\pL\pN]+`)
)

func snakeCased(name string) string {
	name = humpStart.ReplaceAllString(acronymEnd.ReplaceAllString(name, "${1}_$2"), "${1}_$2")
	return strings.Trim(separators.ReplaceAllString(strings.ToLower(name), "_"), "_")
}

// renameAttribute respells every string that names an attribute. Each must name nothing that has to keep the old name.
func renameAttribute(k Kit, attr *schemaindex.Attribute, name string) *edit.Change {
	c := new(edit.Change)
	if sharedWithPrior(k.Type, attr) {
		return c.Refuse(sharedPrior)
	}
	for _, ref := range k.Type.Refs {
		if ref.Attribute != attr || ref.Kind == schemaindex.FieldName || ref.Kind == schemaindex.FieldUse {
			continue
		}
		switch old, _ := strconv.Unquote(ref.Span.Text()); {
		case ref.Kind == schemaindex.Tag:
			c.Replace(ref.Span, name)
		case old != attr.Name:
			c.Refuse("its name is computed")
		case hasOtherUses(k, ref):
			c.Refuse("%s has other uses", ref.Use.Text())
		default:
			c.Replace(ref.Span, strconv.Quote(name))
		}
	}
	return c
}

// hasOtherUses reports whether a ref's string is the value of a constant or a package's variable that is also used
// where it does not name the attribute, such as in a request to the API.
func hasOtherUses(k Kit, ref schemaindex.Ref) bool {
	nodes := ref.Span.File.Enclosing(ref.Span)
	if len(nodes) != 3 {
		return false
	}
	spec, ok := nodes[1].(*ast.ValueSpec)
	if !ok {
		return false
	}
	for _, id := range spec.Names {
		for _, use := range references(k, packageName{ref.Span.File.PkgPath, id.Name}) {
			namesIt := func(other schemaindex.Ref) bool { return other.Attribute == ref.Attribute && other.Use.Contains(use) }
			if use != ref.Span.File.Span(id) && !slices.ContainsFunc(k.Type.Refs, namesIt) {
				return true
			}
		}
	}
	return false
}
