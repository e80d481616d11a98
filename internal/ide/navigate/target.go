package navigate

import (
	"cmp"
	"go/token"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Target is an attribute of one of a type's schemas.
type Target struct {
	Type      *schemaindex.Type
	Attribute *schemaindex.Attribute
}

// String returns the full Terraform name, such as "data.lab_group.rules.rule_id".
func (t Target) String() string {
	if t.Attribute.IsRoot() {
		return t.Type.Address()
	}
	return t.Type.Address() + "." + t.Attribute.Path()
}

// InIdentity reports whether the attribute belongs to the type's identity schema.
func (t Target) InIdentity() bool {
	return t.Type.Identity != nil && t.Attribute.Within(t.Type.Identity.Root)
}

// PriorVersion returns the version of the prior schema that the attribute belongs to, if it is in one.
func (t Target) PriorVersion() (version int64, prior bool) {
	for version, schema := range t.Type.PriorSchemas {
		if schema != nil && t.Attribute.Within(schema.Root) {
			return version, true
		}
	}
	return 0, false
}

// IsCurrent reports whether the attribute belongs to the schema that configurations are written against.
func (t Target) IsCurrent() bool { return t.Attribute.Within(t.Type.Schema.Root) }

// Targets yields the attributes of all of a type's schemas, the current one first.
func Targets(t *schemaindex.Type) iter.Seq[Target] {
	schemas := []*schemaindex.Schema{t.Schema, t.Identity}
	for _, version := range slices.Sorted(maps.Keys(t.PriorSchemas)) {
		schemas = append(schemas, t.PriorSchemas[version])
	}
	return func(yield func(Target) bool) {
		for _, schema := range schemas {
			if schema == nil {
				continue
			}
			for a := range schema.Root.Descendants() {
				if !yield(Target{t, a}) {
					return
				}
			}
		}
	}
}

// SortTargets puts first what a reader most likely means, a resource's current schema, and drops duplicates.
func SortTargets(targets []Target) []Target {
	seen := map[Target]bool{}
	targets = slices.DeleteFunc(targets, func(t Target) bool {
		duplicate := seen[t]
		seen[t] = true
		return duplicate
	})
	slices.SortStableFunc(targets, func(a, b Target) int {
		return cmp.Or(cmp.Compare(rank(b.IsCurrent()), rank(a.IsCurrent())), cmp.Compare(a.Type.Kind, b.Type.Kind))
	})
	return targets
}

func rank(b bool) int {
	if b {
		return 1
	}
	return 0
}

// NamedAt returns the string, tag or identifier at a byte offset, and the attributes that it stands for.
func NamedAt(r *analysis.Report, f *workspace.File, offset int) (workspace.Span, []Target) {
	cursor := f.Range(offset, offset)
	return findTargets(r, cursor, func(ref schemaindex.Ref) workspace.Span {
		if ref.Use.Contains(cursor) && isName(ref.Use.Text()) {
			return ref.Use
		}
		return ref.Span
	})
}

// spelledAt is like NamedAt, but passes over identifiers.
func spelledAt(r *analysis.Report, f *workspace.File, offset int) (workspace.Span, []Target) {
	return findTargets(r, f.Range(offset, offset), func(ref schemaindex.Ref) workspace.Span {
		if isField(ref) || ref.Kind != schemaindex.Tag && !isQuoted(ref.Span.Text()) {
			return workspace.Span{}
		}
		return ref.Span
	})
}

func findTargets(r *analysis.Report, cursor workspace.Span, spanOf func(schemaindex.Ref) workspace.Span) (found workspace.Span, targets []Target) {
	for _, t := range r.Involving(cursor.File) {
		for ref := range refsOf(t) {
			if span := spanOf(ref); span.Contains(cursor) && span == found.Or(span) {
				found, targets = span, append(targets, Target{t, ref.Attribute})
			}
		}
	}
	return found, SortTargets(targets)
}

// refsOf yields a type's refs. Where branches build a map with the same key, one ref has both strings, and counts as two.
func refsOf(t *schemaindex.Type) iter.Seq[schemaindex.Ref] {
	return func(yield func(schemaindex.Ref) bool) {
		for _, ref := range t.Refs {
			if use := ref.Use; use != ref.Span && use.Text() == ref.Span.Text() && isQuoted(use.Text()) {
				if !yield(schemaindex.Ref{Kind: ref.Kind, Attribute: ref.Attribute, Span: use, Use: use}) {
					return
				}
				ref.Use = ref.Span
			}
			if !yield(ref) {
				return
			}
		}
	}
}

// isField reports whether a ref is a Go field, which stands for an attribute without spelling its name.
func isField(ref schemaindex.Ref) bool {
	return ref.Kind == schemaindex.FieldName || ref.Kind == schemaindex.FieldUse
}

// isName reports whether an expression is an identifier, qualified or not.
func isName(expr string) bool {
	for part := range strings.SplitSeq(expr, ".") {
		if !token.IsIdentifier(part) {
			return false
		}
	}
	return true
}

// TypesAt returns the types that the declaration at a byte offset belongs to. Failing that it returns those that the
// file declares, or else all that involve the file.
func TypesAt(r *analysis.Report, f *workspace.File, offset int) []*schemaindex.Type {
	involved, decl := r.Involving(f), f.DeclAt(offset)
	for _, belongs := range []func(*schemaindex.Type) bool{
		func(t *schemaindex.Type) bool { return decl != nil && owns(t, decl) },
		func(t *schemaindex.Type) bool { return t.Decl.File == f || t.Schema.Root.Literal.File == f },
	} {
		if types := slices.DeleteFunc(slices.Clone(involved), func(t *schemaindex.Type) bool { return !belongs(t) }); len(types) > 0 {
			return types
		}
	}
	return involved
}

// owns reports whether a declaration is a method of the type, or holds its name, its schema or one of its refs.
func owns(t *schemaindex.Type, d *workspace.Decl) bool {
	return d.Recv != "" && d.Recv == t.GoName && d.File().PkgPath == t.GoPackage ||
		slices.ContainsFunc([]workspace.Span{t.Decl, t.Constructor, t.Schema.Root.Literal}, d.Span.Contains) ||
		slices.ContainsFunc(t.Refs, func(ref schemaindex.Ref) bool { return d.Span.Contains(ref.Use.Or(ref.Span)) })
}
