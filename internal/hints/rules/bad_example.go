package rules

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/usage"
)

// BadExample is the rule whose findings are in tests, configurations and pages, and not in the provider's source.
var BadExample = register(Rule{
	Name:     "bad-example",
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "An example, a page of the docs or a test does not fit the schema.",
		Error:   "Unsupported argument",
		Why: `People copy examples, and nothing runs them. Acceptance tests need an account, and so may not have run since the schema changed.
This rule finds:

- an argument or block that does not exist, or is read-only. Inside a nested attribute, Terraform drops a wrong name and says nothing;
- a required argument that is missing;
- a block that is written as an argument, or the reverse;
- a reference, a ´TestCheckResourceAttr´ path or a ´tfjsonpath´ that leads nowhere. In ´ImportStateVerifyIgnore´ that is a hint.

It reads the ´.tf´ files in ´examples´, the fences in ´README.md´, ´docs´, ´templates´ and ´website´, and the strings and ´testdata´ files
that a ´resource.TestStep´ is made from. ´%s´, ´{{ .Name }}´ and ´...´ may stand for anything.

It is silent on:

- types of other providers and of SDKv2, generated tests, symbolic links, and what follows a syntax error;
- steps that expect an error or run a released provider, and configurations that only serve to import;
- an example, page or section that is named for an upgrade or a migration, and code that requires a release below some version;
- a path whose resource address is passed to a helper, or is made in another package from anything but the name of a type.

Nothing counts as missing from a block that has ´...´, a ´%s´ of its own or a comment with nothing below it, from an empty resource that may be
there to be imported, or from a block in a page that has none of several required arguments.

To suppress a finding in Terraform code, write ´# tfpf:ignore bad-example REASON´ on its line or above it.`,
		Bad: `
"disk_size": schema.Int64Attribute{Optional: true},
-- examples/resources/example_thing/resource.tf --
resource "example_thing" "a" {
  disksize = 20
}`,
		Good: `
"disk_size": schema.Int64Attribute{Optional: true},
-- examples/resources/example_thing/resource.tf --
resource "example_thing" "a" {
  disk_size = 20
}`,
		Fix: "Corrects a name, where only one is close to it.",
	},
	CheckModule: func(p *Pass) {
		for _, m := range p.Usage.Mistakes(p.Companions()) {
			f := p.Report(m.Span, m.Holder, "%s", describeMistake(m))
			f.Type, f.Subject = m.Type.Address(), m.Type.NameSpan.Or(m.Type.Decl)
			f.Attribute = strings.TrimPrefix(f.Attribute+"."+m.Name, ".")
			for _, attr := range m.Attributes {
				f.Relate(nameSpan(attr), "the schema's %q", attr.Path())
				if m.Fault == usage.Missing {
					f.Attribute = m.Attributes[0].Path()
					f.Occurs(hints.Occurrence{Attribute: attr.Path(), Message: describeMissing(m.Type, attr)})
				}
			}
			if len(m.Attributes) == 0 {
				f.Relate(nameSpan(m.Holder), "the schema")
			}
			if name := fixes.MeantName(m.Name, m.Choices); name != "" {
				f.Message += fmt.Sprintf(": did you mean %q?", name)
				f.Offer(fixes.CorrectName(m.Span, name))
			}
			if m.Ignored && m.Kind == usage.TestPath {
				f.AtMost(hints.Hint)
			}
		}
	},
})

func describeMistake(m usage.Mistake) string {
	holder := m.Type.Address()
	if !m.Holder.IsRoot() {
		holder = strconv.Quote(m.Holder.Path()) + " of " + holder
	}
	switch m.Fault {
	case usage.Missing:
		return describeMissing(m.Type, m.Attributes...)
	case usage.ReadOnly:
		return fmt.Sprintf("%q of %s is read-only, so Terraform refuses a value for it", m.Attributes[0].Path(), m.Type.Address())
	case usage.NotABlock:
		return fmt.Sprintf("%q of %s is an argument, so Terraform refuses it as a block: write %s = ...", m.Attributes[0].Path(), m.Type.Address(), m.Name)
	case usage.NotAnArgument:
		return fmt.Sprintf("%q of %s is a block, so Terraform refuses it as an argument: write %s { ... }", m.Attributes[0].Path(), m.Type.Address(), m.Name)
	case usage.NoElement:
		return fmt.Sprintf("%s is a collection, and this path names %q without stepping into an element", holder, m.Name)
	case usage.NoCollection:
		return fmt.Sprintf("this path steps into %s as a list or set, which it is not", holder)
	}
	switch {
	case m.Kind == usage.Block:
		return fmt.Sprintf("%s has no block %q", holder, m.Name)
	case m.Kind == usage.Argument && m.Ignored:
		return fmt.Sprintf("%s has no argument %q, so Terraform drops it without a word", holder, m.Name)
	case m.Kind == usage.Argument:
		return fmt.Sprintf("%s has no argument %q", holder, m.Name)
	case m.Ignored:
		return fmt.Sprintf("%s has no attribute %q to ignore", holder, m.Name)
	}
	return fmt.Sprintf("%s has no attribute %q", holder, m.Name)
}

func describeMissing(t *schemaindex.Type, attrs ...*schemaindex.Attribute) string {
	return fmt.Sprintf("%s requires %s, which this does not set", t.Address(), schemaindex.Listed(attrs...))
}
