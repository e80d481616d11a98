package cli

import (
	"fmt"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

func (e *Env) schemaMarkdown(l listing) error {
	for _, t := range l.types {
		if err := e.print(e.typeMarkdown(t)); err != nil {
			return err
		}
	}
	for _, f := range l.functions {
		if err := e.print(e.functionMarkdown(f)); err != nil {
			return err
		}
	}
	for _, p := range l.providers {
		if err := e.print(omissionsMarkdown("## Undetermined types", e.openLists(p))); err != nil {
			return err
		}
	}
	return nil
}

func (e *Env) typeMarkdown(t *schemaindex.Type) string {
	var b strings.Builder
	fmt.Fprintf(&b, "## %s (%s)\n\n", code(t.Address()), t.Kind)
	if text := prose(t.Schema.Root); text != "" {
		b.WriteString(text + "\n\n")
	}
	arguments, readOnly := splitAttributes(t.Schema.Root)
	writeTable(&b, "Arguments", arguments)
	writeTable(&b, "Read-only attributes", readOnly)
	if t.Identity != nil {
		arguments, readOnly = splitAttributes(t.Identity.Root)
		writeTable(&b, "Identity", append(arguments, readOnly...))
	}
	return b.String() + omissionsMarkdown("### Undetermined", e.omissions(t))
}

// splitAttributes sorts the attributes at every depth by whether a configuration can set them.
func splitAttributes(parent *schemaindex.Attribute) (arguments, readOnly []*schemaindex.Attribute) {
	for _, a := range parent.Children {
		if !printed(a) {
			continue
		}
		if a.Configurable().IsTrue() {
			arguments = append(arguments, a)
		} else {
			readOnly = append(readOnly, a)
		}
		nestedArguments, nestedReadOnly := splitAttributes(a)
		arguments, readOnly = append(arguments, nestedArguments...), append(readOnly, nestedReadOnly...)
	}
	return arguments, readOnly
}

func writeTable(b *strings.Builder, title string, attributes []*schemaindex.Attribute) {
	var rows [][]string
	for _, a := range attributes {
		rows = append(rows, []string{code(a.Path()), code(a.Shape()), flags(a), prose(a)})
	}
	writeRows(b, title, rows)
}

func writeRows(b *strings.Builder, title string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	fmt.Fprintf(b, "### %s\n\n| Name | Type | Flags | Description |\n|---|---|---|---|\n", title)
	for _, cells := range rows {
		for _, cell := range cells {
			b.WriteString("| " + tableCell(cell) + " ")
		}
		b.WriteString("|\n")
	}
	b.WriteString("\n")
}

func flags(a *schemaindex.Attribute) string {
	var words []string
	add := func(fact schemaindex.Fact, word string) {
		if fact.IsTrue() {
			words = append(words, word)
		}
	}
	add(a.Required, "required")
	add(a.Optional, "optional")
	add(a.Computed, "computed")
	add(a.RequiredForImport, "required for import")
	add(a.OptionalForImport, "optional for import")
	add(a.Sensitive, "sensitive")
	add(a.WriteOnly, "write-only")
	add(a.HasDefault, "has a default")
	if a.Configurable().IsTrue() {
		add(lifecycle.ForcesReplacement(a), "forces replacement")
	}
	return strings.Join(words, ", ")
}

// prose returns an attribute's description and deprecation as Markdown.
func prose(a *schemaindex.Attribute) string {
	text, markdown := description(a)
	if !markdown {
		text = escapeMarkdown(text)
	}
	if message := a.Deprecation.Value; message != "" {
		text = "**Deprecated:** " + escapeMarkdown(message) + "\n\n" + text
	}
	return strings.TrimSpace(text)
}

func omissionsMarkdown(heading string, list []omission) string {
	if len(list) == 0 {
		return ""
	}
	text := heading + "\n\n"
	for _, o := range list {
		text += fmt.Sprintf("- %s: %s (%s)\n", code(qualified(o.Type, o.Attribute)), escapeMarkdown(printable(o.Reason)), code(o.place()))
	}
	return text + "\n"
}

// qualified joins a type's address and an attribute's path, which may be empty.
func qualified(address, path string) string { return strings.TrimSuffix(address+"."+path, ".") }
