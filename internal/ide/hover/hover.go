// Package hover explains attributes, their validators and plan modifiers, and types in Markdown.
package hover

import (
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/explain"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/navigate"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Hover is what to show for a piece of source.
type Hover struct {
	Span     workspace.Span
	Markdown string
}

// Trails gives an attribute's way through the code, or nil if that is not to be had in time.
type Trails func(navigate.Target) explain.Trail

// At explains the attribute, validator, plan modifier or type at a byte offset. It returns nil where there is nothing to add to gopls.
func At(r *analysis.Report, f *workspace.File, offset int, trails Trails) *Hover {
	cursor := f.Range(offset, offset)
	span, targets := navigate.NamedAt(r, f, offset)
	if len(targets) == 0 {
		span, targets = declaredAt(r, cursor)
	}
	if len(targets) > 0 {
		return &Hover{span, attributePage(r, targets, trails(targets[0])).String()}
	}
	if span, uses := usesAt(r, cursor); len(uses) > 0 {
		return &Hover{span, usePage(r, uses).String()}
	}
	span, targets = typesAt(r, cursor)
	if len(targets) > 0 {
		return &Hover{span, typePage(targets, hoverRows).String()}
	}
	return nil
}

// Schema returns a Markdown page with every attribute of a type, however many there are.
func Schema(_ *analysis.Report, t *schemaindex.Type) string {
	return typePage([]navigate.Target{{Type: t, Attribute: t.Schema.Root}}, allRows).String()
}

var flagNames = []string{"Required", "Optional", "Computed", "Sensitive", "WriteOnly", "RequiredForImport", "OptionalForImport"}

// declaredAt finds a flag, or a key that is no plain string.
func declaredAt(r *analysis.Report, cursor workspace.Span) (found workspace.Span, targets []navigate.Target) {
	for _, t := range r.Involving(cursor.File) {
		for target := range navigate.Targets(t) {
			span := target.Attribute.Key
			for _, field := range target.Attribute.Fields {
				if field.Span.Contains(cursor) && slices.Contains(flagNames, field.Name) {
					span = fromName(field)
				}
			}
			if span.Contains(cursor) {
				found, targets = span, append(targets, target)
			}
		}
	}
	return found, navigate.SortTargets(targets)
}

// fromName leaves out the variable in `attribute.Optional = true`.
func fromName(field schemaindex.Field) workspace.Span {
	span := field.Span
	span.Start += int32(max(strings.Index(span.Text(), field.Name), 0))
	return span
}

// typesAt finds a type's name in Terraform or in Go, or its Schema method.
func typesAt(r *analysis.Report, cursor workspace.Span) (found workspace.Span, roots []navigate.Target) {
	for _, t := range r.Involving(cursor.File) {
		for _, span := range []workspace.Span{t.NameSpan, t.Decl, t.Methods["Schema"]} {
			if span.Contains(cursor) {
				found, roots = span, append(roots, navigate.Target{Type: t, Attribute: t.Schema.Root})
			}
		}
	}
	return found, navigate.SortTargets(roots)
}
